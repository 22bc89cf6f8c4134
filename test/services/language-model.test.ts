import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { makePdf } from '../formats/pdf/make-pdf.ts';
import { temporaryFolder } from '../support/folders.ts';
import { CAUSE, usePipelines } from '../support/pipeline.ts';
import { startLlama } from './support/llama.ts';

const newPipeline = usePipelines();
const apiKey = 'key-for-the-test';
const server = await startLlama({ apiKey, context: 512 });
afterAll(() => server.stop());

const definitions = `
  - { name: colour, description: The colour of the bicycle }
  - { name: buyer, description: The name of the buyer }`;
const SALE = 'Ada Quill has bought a green bicycle.';

async function ask(files: Record<string, string | Buffer>, key = apiKey) {
  const { sync, column, store } = await newPipeline(files, {
    DOCAI_ENABLED_STEPS: 'text-extraction,field-extraction',
    DOCAI_FIELDS: join(temporaryFolder({ 'fields.yaml': definitions }), 'fields.yaml'),
    DOCAI_LLM_URL: server.url,
    DOCAI_LLM_API_KEY: key,
  });
  await sync();
  const fields = await store.connection.select(
    `SELECT name, value, source, length(box) AS sides, review FROM ${store.names.of('fields')} ORDER BY name`,
  );
  return { fields, column };
}

test("llama.cpp's answers are found on the page, which gives their boxes", async () => {
  const { fields } = await ask({ 'a.pdf': await makePdf((sheet) => sheet.text(SALE, 60, 80)) });
  expect(fields).toEqual([
    { name: 'buyer', value: 'Ada Quill', source: 'model', sides: 4, review: true },
    { name: 'colour', value: 'green', source: 'model', sides: 4, review: true },
  ]);
});

test('a text that is too long for its context is asked again, shorter', async () => {
  const { column } = await ask({ 'a.txt': `${SALE}\n\n${'Nothing else was sold that afternoon. '.repeat(80)}` });
  expect(await column('status')).toEqual({ 'a.txt': 'complete' });
});

test('a wrong key degrades the document, and is named', async () => {
  const { column } = await ask({ 'a.txt': SALE }, 'another-key');
  expect(await column(`concat(status, ' ', ${CAUSE})`)).toEqual({ 'a.txt': 'degraded no-answer' });
  expect((await column('metadata'))['a.txt']).toContain('DOCAI_LLM_API_KEY');
});
