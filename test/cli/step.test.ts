import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { zipOf } from '../support/containers.ts';
import { docai, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { PAGE_COUNT, pluginFiles } from '../support/plugins.ts';

/** Runs tasks as their pods do, on one file on disk. */
function podsFor(content: string | Buffer, env = {}) {
  const cwd = temporaryFolder({ 'a.txt': content });
  async function step(name: string, ...words: string[]) {
    const folder = temporaryFolder();
    const where = ['--outputs', folder, '--termination-log', join(folder, 'reason')];
    const { code } = await docai(['step', name, ...words, ...where], { cwd, env });
    const files = readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]);
    return { code, ...Object.fromEntries(files) };
  }
  const path = Buffer.from(join(cwd, 'a.txt')).toString('base64url');
  return { cwd, step, findRow: () => step('create-or-find-row', '--bucket-name', '_local', `--file-path=${path}`) };
}

test('extract-minio-data hands the key on as base64url', async () => {
  const event = { notification: [{ s3: { bucket: { name: 'inbox' }, object: { key: '$(HOME)?>', eTag: 'abc' } } }] };
  const data = Buffer.from(JSON.stringify(event)).toString('base64');
  expect(await podsFor('').step('extract-minio-data', '--minio-data', data)).toEqual({
    code: 0,
    bucket_name: 'inbox',
    file_path: 'JChIT01FKT8-',
    file_hash: 'abc',
  });
});

test('the steps and a plugin, one process each, make a complete row and are not due again', async () => {
  const plugin = { name: 'page-count', needs: ['text-extraction'], after: [], path: pluginFiles(PAGE_COUNT) };
  const env = { DOCAI_DECLARED_PLUGINS: JSON.stringify([plugin]) };
  const { cwd, step, findRow } = podsFor('Invoice 17. Total due: 40 EUR.', env);
  const states = (state: string) => ({
    'text-extraction-state': state,
    'text-classification-state': state,
    'signature-recognition-state': state,
    'indexing-state': state,
    'field-extraction-state': state,
    'page-count-state': state,
    'hand-off-state': 'Skipped',
  });
  await step('check-database');
  const { row_id, ...outputs } = await findRow();
  expect(outputs).toEqual({ code: 0, ...states('Pending') });

  for (const name of [
    'signature-recognition',
    'text-extraction',
    'classification',
    'indexing',
    'field-extraction',
    'page-count',
  ]) {
    expect(await step(name, '--row-id', row_id, '--workflow', 'docai-x7k2p', '--retries', '1')).toEqual({ code: 0 });
  }
  expect(await findRow()).toEqual({ code: 0, row_id, ...states('Succeeded') });
  const [row] = await sql<{ metadata: string }>('SELECT metadata FROM documents', { cwd });
  expect(JSON.parse(row!.metadata)).toMatchObject({
    status: 'complete',
    results: { 'page-count': { pages: 1 } },
    steps: { classification: { attempts: 2, workflow: 'docai-x7k2p' } },
  });
});

test('the pod that reads an archive queues the files inside it', async () => {
  const { cwd, step, findRow } = podsFor(zipOf({ 'b.txt': 'Inside.' }));
  await step('check-database');
  expect(await step('text-extraction', '--row-id', (await findRow()).row_id)).toEqual({ code: 0 });
  expect(await sql('SELECT file_path, length(steps) > 3 AS allSteps FROM documents_queue', { cwd })).toEqual([
    { file_path: expect.stringMatching(/a\.txt!\/b\.txt$/), allSteps: 1 },
  ]);
});

test('a refusal exits with 65 and leaves its reason', async () => {
  const { step, findRow } = podsFor('');
  await step('check-database');
  expect(await step('text-extraction', '--row-id', (await findRow()).row_id)).toEqual({
    code: 65,
    reason: expect.stringMatching(/^empty: The file is empty/),
  });
});
