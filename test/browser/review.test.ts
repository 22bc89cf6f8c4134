import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { signatureResult } from '../../store/results/signature-result.ts';
import { stateOf } from '../../store/states.ts';
import { Store } from '../../store/store.ts';
import { sql } from '../support/docai.ts';
import { addExample, follow, inspect, open, page, place, see, server } from './support/visit.ts';

test('a reviewer answers each doubt with one key', async () => {
  await server.add(
    'a-code.txt',
    'export function total(lines) {\n  let sum = 0;\n  for (const line of lines) { sum += line.amount; }\n  return sum;\n}',
  );
  await server.add(
    'b-broken.json',
    '{"invoice": "Invoice 77, total due $120.00, payment terms 30 days, bill to Acme", ',
  );
  // No fixture is marginal for every version of the detector, so the verdict is written as the step would.
  const letter = await addExample('scanned-letter.pdf');
  const store = await Store.open(readSettings({ ...place.env, DOCAI_DATA_DIR: join(place.cwd, '.docai') }), 'guest');
  const { signature_metadata: report } = await server.json(`/api/documents/${letter.id}`);
  const outcome = {
    state: 'Succeeded' as const,
    attempts: 1,
    version: '1',
    issues: [],
    startedAt: new Date(),
    finishedAt: new Date(),
  };
  const result = {
    ...report,
    verdict: 'review',
    handwritten: [],
    possible: [{ ...report.handwritten[0], score: 0.4 }],
  };
  await store.writeCompletion((await stateOf(store, letter.id))!, {
    step: 'signature-recognition',
    storage: signatureResult,
    outcome,
    result,
  });

  // Which fields are doubtful depends on the model, so they are taken out of the queue.
  for (const { id } of (await server.json('/api/documents')).documents)
    await server.post(`/api/documents/${id}/corrections`, { fieldsAccepted: true });

  await open('/review');
  await see('What kind of document is this?');
  await inspect('review-class');
  await page.keyboard.press('1');
  await see('Will the text do?');
  await inspect('review-text');
  await page.keyboard.press('j');
  await see('Is this document signed?');
  await inspect('review-signature');
  await page.keyboard.press('s');
  await follow('Go back to those that you skipped');
  await see('Will the text do?');
  await page.waitForLoadState();
  await page.keyboard.press('a');
  await page.getByText('Will the text do?').waitFor({ state: 'detached' });

  const marks =
    "JSONHas(metadata, 'classification', 'correction'), JSONHas(metadata, 'accepted'), JSONHas(signature_metadata, 'correction')";
  expect(
    await sql(
      `SELECT [${marks}] AS marks FROM documents WHERE match(file_path, 'a-code|b-bro|letter') ORDER BY file_path`,
      place,
    ),
  ).toEqual(
    [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map((marks) => ({ marks })),
  );
});
