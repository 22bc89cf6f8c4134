import { expect, test } from 'vitest';
import { appendRevision } from '../../scripts/examples/signing/sign-pdf.ts';
import { germanInvoice } from '../fields/documents.ts';
import { signed } from '../signatures/pdfs.ts';
import { button, field, press, storedField } from './support/reading.ts';
import { follow, inspect, leaveAndStop, open, page, see, server, start } from './support/visit.ts';

const code = (name: string) =>
  `export function ${name}(lines) {\n  let sum = 0;\n  for (const line of lines) { sum += line.size; }\n  return sum;\n}`;
const asked = (name: string) => page.locator('.question').getByRole('link', { name }).waitFor();
const stored = (id: string) => server.json(`/api/documents/${id}`);
const correct = (id: string, body: object) => server.post(`/api/documents/${id}/corrections`, body);

test('a key that is pressed twice answers once, and the answer is named and undone with one key', async () => {
  const [a, b] = [await server.add('a-code.txt', code('first')), await server.add('b-code.txt', code('second'))];
  await open('/review');
  await asked('a-code.txt');
  await inspect('review-class');

  // The second press comes just as the next document is shown.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await press('n');
  await asked('b-code.txt');
  await page.keyboard.press('n');
  await page.clock.resume();
  await page.locator('body:not([aria-busy])').waitFor();
  await see('a-code.txt: no label fits');
  expect((await stored(b.id)).metadata.classification.correction).toBeUndefined();
  await inspect('review-answered');

  await press('1');
  await see('Nothing to review');
  await inspect('review-done');
  await press('z');
  await asked('b-code.txt');
  await press('z');
  await asked('a-code.txt');
  for (const { id } of [a, b]) expect((await stored(id)).metadata.classification.correction).toBeUndefined();
});

test('a label that is not known is asked about before it becomes one', async () => {
  await press('l');
  await page.keyboard.type('invocie\n');
  await see('No label has this name');
  await inspect('review-label');
  await page.keyboard.press('Enter');
  await page.locator('body:not([aria-busy])').waitFor();
  expect(await server.json('/api/labels')).not.toContain('invocie');
  await page.getByLabel('Another label').fill('Invoice');
  await page.keyboard.press('Enter');
  await see('a-code.txt: invoice');

  await press('l');
  await page.locator('body:not([aria-busy])').waitFor();
  await page.keyboard.type('source code\n');
  await button('Make it a new label').click();
  await see('b-code.txt: source code');
});

test('a degraded text is skipped, gone back to and accepted', async () => {
  const { id } = await server.add('c-broken.json', '{"note": "The delivery is late", ');
  await correct(id, { label: 'note' });
  await open('/review');
  await see('Will the text do?');
  await inspect('review-text');
  await press('j');
  await follow('Go back to those that you skipped');
  await asked('c-broken.json');
  await press('a');
  await see('c-broken.json: the text will do');
  expect((await stored(id)).metadata.accepted).toEqual({ at: expect.any(String) });
});

test('a file that was changed after signing says so, can be called invalid, and is overruled only when confirmed', async () => {
  const changed = await appendRevision(await signed(), (pdf) =>
    pdf.getPage(0).drawText('The fee is $900.', { x: 40, y: 600 }),
  );
  const { id } = await server.add('d-changed.pdf', changed);
  await correct(id, { label: 'contract', fieldsAccepted: true });
  await open('/review');
  await see('The file was changed after Ada Marsh signed it.');
  await inspect('review-signature');

  const asking = page.waitForEvent('dialog').then(async (dialog) => (await dialog.dismiss(), dialog.message()));
  await press('s');
  expect(await asking).toContain('Call it signed all the same?');
  expect((await stored(id)).signature_metadata.verdict).toBe('review');
  await press('i');
  await see('d-changed.pdf: invalid');
  expect((await stored(id)).signature_metadata).toMatchObject({ verdict: 'invalid', correction: { found: 'review' } });

  await press('z');
  await asked('d-changed.pdf');
  page.once('dialog', (dialog) => void dialog.accept());
  await press('s');
  await see('d-changed.pdf: signed');
  await follow('d-changed.pdf');
  await see('signed, by overruling');
  expect(await page.locator('.badge.signed').count()).toBe(0);
  await inspect('overruled');
});

let invoice: string;

test('sums that do not add up wait for review, and the document stays until its values are accepted', async () => {
  invoice = (await server.add('e-invoice.pdf', await germanInvoice({ tax: '273,50' }))).id;
  await open('/review');
  await see('The subtotal 1250.00 and the tax 273.50 do not add up to the total 1487.50.');
  await press('f');
  await page.locator('input.doubtful.chosen').waitFor();
  await inspect('review-fields');
  await field('Tax').fill('237,50');
  await page.keyboard.press('Enter');
  await page.locator('input.corrected').waitFor();
  await inspect('review-corrected');

  // What is typed and not yet saved must not be lost to the answer.
  await field('Invoice number').fill('RE-2030');
  await button('These values are right').click();
  await see('e-invoice.pdf: the values are right');
  expect(await storedField(invoice, 'tax')).toMatchObject({ value: '237.50' });
  expect(await storedField(invoice, 'invoice_number')).toMatchObject({ value: 'RE-2030' });
  await press('z');
  await asked('e-invoice.pdf');
});

test("a correction records the user that the operator's header names, and trusts no other", async () => {
  const accept = async () => {
    await open('/review');
    await press('a');
    await see('the values are right');
    await follow('e-invoice.pdf');
  };
  await page.setExtraHTTPHeaders({ 'X-Forwarded-User': 'ada@example.com' });
  await accept();
  await see('Accepted by a person');
  await correct(invoice, { fieldsAccepted: false });

  await leaveAndStop();
  await start({ DOCAI_AUTH_PROXY: 'true', DOCAI_USER_HEADER: 'X-Forwarded-User' });
  await accept();
  await see('Accepted by ada@example.com');
  expect(await storedField(invoice, 'total')).toMatchObject({ reviewed_by: 'ada@example.com' });
});
