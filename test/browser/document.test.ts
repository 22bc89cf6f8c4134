import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { PDFDocument } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { germanInvoice } from '../fields/documents.ts';
import { cell, docx, filesOf, para, table, zip } from '../formats/office/build.ts';
import { zipOf } from '../support/containers.ts';
import { docai, example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { button, drawnWiderThan, field, onPage, pick, press, storedField } from './support/reading.ts';
import { addExample, follow, inspect, open, page, place, see, server } from './support/visit.ts';

const visit = async (name: string, content: string | Uint8Array) => {
  const { id } = await server.add(name, content);
  await open(`/documents/${id}`);
  return id as string;
};
const textsOf = (selector: string) => page.locator(selector).allTextContents();
const upTo = (length: number) => Array.from({ length }, (_, at) => at + 1);
const chosenBox = async () =>
  Promise.all(['x', 'y'].map(async (side) => Number(await page.locator('rect.chosen').getAttribute(side))));

async function downloaded(link: string) {
  const download = page.waitForEvent('download');
  await follow(link);
  return readFileSync(await (await download).path(), 'utf8')
    .slice(1)
    .trimEnd()
    .split('\r\n');
}

async function openHit(question: string, id: string) {
  const { hits } = await server.json(`/api/search?mode=keyword&q=${encodeURIComponent(question)}`);
  const hit = hits.find((each: { id: string }) => each.id === id);
  await open(`/documents/${id}?hit=${hit.place}&q=${encodeURIComponent(question)}`);
}

let lease: string;

test('pages are turned, jumped to and enlarged', async () => {
  lease = (await addExample('lease.pdf')).id;
  await open(`/documents/${lease}?page=2&show=both`);
  await press('ArrowLeft');
  await onPage(1);
  await inspect('document');
  expect(await page.locator('.sheet rect.table').count()).toBe(1);
  const width = async () => (await page.locator('.sheet').boundingBox())!.width;
  const fitted = await width();
  await press('+');
  await press('g');
  await page.keyboard.type('2\n');
  await onPage(2);
  await drawnWiderThan(2000);
  expect((await width()) / fitted).toBeCloseTo(1.5, 1);
  await press('0');
  expect(await width()).toBeCloseTo(fitted, 0);
});

test('a table is downloaded across its pages, with amounts that add up', async () => {
  await open(`/documents/${lease}`);
  const rent = await downloaded('Table 1 as CSV');
  expect(rent.map((row) => row.split(',')[0])).toEqual(['Lease year', ...upTo(15).map((year) => `Year ${year}`)]);
  expect(rent[1]).toMatch(/,6500.00,78000.00$/);
  await visit('refunds.csv', 'Item,Amount\nDeposit,-$300.00\nCleaning,-99.50 €\nKeys,-\nOther,=1+1\n');
  expect(await downloaded('Download CSV')).toEqual([
    'Item,Amount,Currency',
    'Deposit,-300.00,$',
    'Cleaning,-99.50,EUR',
    'Keys,-,',
    "Other,'=1+1,",
  ]);
});

test('a hit opens its page with the passage marked, on the image and in the text', async () => {
  await openHit('unpaid rent', lease);
  await onPage(2);
  expect(await page.locator('rect.passage').count()).toBeGreaterThan(0);
  await inspect('hit');
  await follow('Text');
  await page.locator('.passage mark', { hasText: 'unpaid' }).waitFor();
});

test('a field is shown on its page when it is chosen, and a party is corrected without the other', async () => {
  await open(`/documents/${lease}?page=2`);
  await field('Party').first().focus();
  await onPage(1);
  await page.locator('rect.chosen').waitFor();
  const other = await field('Party').nth(1).inputValue();
  await field('Party').first().fill('Quay Road Holdings LLC');
  await page.keyboard.press('Enter');
  await page.locator('input.corrected').first().waitFor();
  const fields: { name: string; value: string }[] = await server.json(`/api/documents/${lease}/fields`);
  expect(
    fields
      .filter(({ name }) => name === 'party')
      .map(({ value }) => value)
      .sort(),
  ).toEqual([other, 'Quay Road Holdings LLC'].sort());
});

test("an invoice's fields stand beside its page", async () => {
  const { id } = await addExample('invoice.pdf');
  await open(`/documents/${id}`);
  await field('Total').click();
  const { box } = (await storedField(id, 'total'))!;
  expect(await chosenBox()).toEqual(box.slice(0, 2).map((side) => expect.closeTo(side, 2)));
  await inspect('invoice');
});

test('a field is corrected by picking words or by typing, and is removed and brought back', async () => {
  const id = await visit('rechnung.pdf', await germanInvoice());
  const saved = async (key = 'Enter') => {
    await page.locator('input.changed').waitFor();
    await page.keyboard.press(key);
    await page.locator('input.chosen').waitFor({ state: 'detached' });
  };
  await field('Customer').click();
  await pick('Marktplatz', '12');
  await saved();
  expect(await storedField(id, 'customer')).toMatchObject({ value: 'Marktplatz 12', source: 'person' });
  await field('Total').click();
  await pick('1.000,00');
  await saved();
  expect(await storedField(id, 'total')).toMatchObject({ value: '1000.00', text: '1.000,00' });
  await see('do not add up to the total 1000.00');

  await field('Date').fill('31. Februar 2025');
  await page.keyboard.press('Enter');
  await see('must be a date');
  await inspect('field-refused');
  await field('Date').fill('5. März 2025');
  await saved();
  expect(await field('Date').inputValue()).toBe('2025-03-05');
  await field('Tax').fill('1');
  await saved('Escape');
  expect(await field('Tax').inputValue()).toBe('237.50');

  await field('Due date').fill('');
  await saved();
  expect(await storedField(id, 'due_date')).toBeUndefined();
  await field('Due date').click();
  await button('Take back').click();
  await page.locator('input[value="2025-03-18"]').waitFor();
});

test('a missing field is added by selecting its words in a text that has no page image', async () => {
  const { id } = await server.add('bill.txt', 'Amsel\n\nPlease pay for the shelves.');
  await server.post(`/api/documents/${id}/corrections`, { label: 'invoice' });
  await open(`/documents/${id}`);
  await page.getByText('Add a field').click();
  await field('Customer').click();
  await page
    .locator('.text')
    .getByText('Amsel')
    .dblclick({ position: { x: 8, y: 8 } });
  await inspect('add-field');
  await page.keyboard.press('Enter');
  await page.locator('input.corrected').waitFor();
  expect(await storedField(id, 'customer')).toMatchObject({ value: 'Amsel', source: 'person' });
});

test('the text says what the page says, and reads none of it as markup', async () => {
  await visit('clauses.pdf', readFileSync(packageFile('test/golden/fixtures/clauses.pdf')));
  expect(await textsOf('.text li.numbered')).toEqual([
    '3. The rent is due on the first day.',
    '7. Keys are returned to the office.',
    '(a) A lost key is charged at cost.',
    '12. No pets may be kept.',
  ]);
  expect(await textsOf('.text p')).toContain('# of units: 12');
  await visit('cold.txt', 'The low of the night:\n\n- 5 degrees');
  expect(await textsOf('.text > *')).toEqual(['The low of the night:', '- 5 degrees']);
});

test('a long Word file is shown whole, with all its tables, and a hit near its end is found', async () => {
  const clause = (at: number) => `Clause ${at}. ${'The tenant keeps the rooms in order. '.repeat(14)}End of ${at}.`;
  const tables = upTo(25).map(
    (at) => para(`Annex ${at}`) + table([cell('Berth'), cell('Fee')], [cell(`pier${at}`), cell(`${at}.50`)]),
  );
  const id = await visit(
    'long.docx',
    zip(
      filesOf(
        docx(
          upTo(200)
            .map((at) => para(clause(at)))
            .join('') + tables.join(''),
        ),
      ),
    ),
  );
  const first = await textsOf('.text > p');
  await follow('The text goes on');
  await see('Text 2 of 2');
  const clauses = [...first, ...(await textsOf('.text > p'))].filter((text) => text.startsWith('Clause'));
  expect(clauses).toEqual(upTo(200).map(clause));
  expect(await page.getByRole('link', { name: 'Download CSV' }).count()).toBe(25);

  await openHit('pier25', id);
  await page.waitForLoadState();
  const { y } = (await page.locator('tr.passage mark', { hasText: 'pier25' }).boundingBox())!;
  expect(y).toBeLessThan(860);
  await inspect('word');
});

test('sheets are listed by name', async () => {
  const { id } = await addExample('budget.xlsx');
  await open(`/documents/${id}`);
  const sheets = page.getByRole('navigation', { name: 'Sheets' }).getByRole('link');
  const name = (await sheets.last().innerText()).trim();
  await sheets.last().click();
  await page.locator('.text').getByRole('heading', { name }).waitFor();
  expect(await sheets.count()).toBeGreaterThan(1);
  await inspect('sheets');
});

test('the parts of a packet are walked through, each with its own fields', async () => {
  const packet = await PDFDocument.create();
  for (const bytes of [readFileSync(example('invoice.pdf')), await germanInvoice()]) {
    const one = await PDFDocument.load(bytes);
    for (const copy of await packet.copyPages(one, one.getPageIndices())) packet.addPage(copy);
  }
  const id = await visit('packet.pdf', await packet.save());
  await server.post(`/api/documents/${id}/corrections`, { fieldsAccepted: true });
  await follow('2. invoice');
  await onPage(2);
  expect(await field('Invoice number').inputValue()).toBe('RE-2031');
  await inspect('packet');
  await field('Invoice number').fill('RE-2032');
  await page.keyboard.press('Enter');
  await page.locator('input.corrected').waitFor();
  expect(await server.json(`/api/documents/${id}/fields`)).toContainEqual(
    expect.objectContaining({ part: 2, value: 'RE-2032' }),
  );
});

test("the files inside a file are walked through, and a refused one's steps are not pending", async () => {
  await visit('post.zip', zipOf({ 'a.txt': 'The first note.', 'b.pdf': '%PDF-1.7\nCut short.' }));
  await page.locator('.rows .badge.refused').waitFor();
  await inspect('archive');
  await follow('a.txt');
  await see('File 1 of 2 inside');
  await press('j');
  await see('File 2 of 2 inside');
  await see('There is no text');
  expect(await textsOf('.rows .badge')).toContain('skipped');
  expect(await textsOf('.badge')).not.toContain('pending');
  await inspect('refused');
});

test('an original that has been moved is explained, and its text is still there', async () => {
  const folder = temporaryFolder({ 'moved.pdf': await germanInvoice({ number: 'RE-7' }) });
  await docai(['ingest', join(folder, 'moved.pdf')], place);
  renameSync(join(folder, 'moved.pdf'), join(folder, 'elsewhere.pdf'));
  const [{ id }] = (await server.json(`/api/documents?prefix=${folder}`)).documents;
  await open(`/documents/${id}`);
  await see('The page cannot be shown. The file has been moved');
  await see('Rechnungsnummer: RE-7');
  await follow('Download');
  await see('The original cannot be fetched');
  await inspect('moved');
});

test('a signed document says who signed and shows where, and a phone shows the verdict at once', async () => {
  const [contract, letter] = await Promise.all(['signed-contract.pdf', 'scanned-letter.pdf'].map(addExample));
  await open(`/documents/${contract.id}`);
  await see('The file has not changed since.');
  await inspect('signed');
  await open(`/documents/${letter.id}`);
  await page.locator('.sheet rect.signature').waitFor();
  await inspect('scan');
  await page.setViewportSize({ width: 380, height: 640 });
  expect((await page.locator('.badge.signed').first().boundingBox())!.y).toBeLessThan(320);
});
