import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { BATCHED, PATIENCE, Release, tasksRun, WEBHOOK_TOKEN } from './support/release.ts';
import { minio } from './support/services.ts';

const release = new Release('batched');
const FILES = ['invoice.pdf', 'memo.docx', 'scanned-letter.pdf', 'signed-contract.pdf'];
const RESULTS = 'file_hash, content, file_type, classes, tables, signature, signature_metadata, score, status';
const WAIT = { ...PATIENCE, timeout: 5 * 60_000 };

const statuses = async () =>
  Object.fromEntries((await release.rows<{ status: string }>('status')).map((row) => [row.file_path, row.status]));
const batches = async () => (await release.workflows()).filter(({ metadata }) => metadata.labels?.['docai/batch']);

beforeAll(async () => {
  await minio.makeBucket(release.name);
  for (const name of FILES) await release.put(name, readFileSync(example(name)));
  // The schedule is the 29th of February, so that the tests decide when it sweeps.
  await release.install({ ...BATCHED, 'sweep.enable': true, 'sweep.schedule': '0 0 29 2 *' });
  await release.waitForEvents();
});
afterAll(() => release.remove());

test('the sweep gives files from before the install the rows that docai ingest gives', async () => {
  expect(await release.sweep()).toMatch(/4 files: 4 new[^]*Queued 4 documents/);
  const local = { env: { DOCAI_DATA_DIR: temporaryFolder() } };
  await docai(['ingest', ...FILES.map(example)], local);
  const ingested = await sql(
    `SELECT basename(d.file_path) AS file_path, ${RESULTS} FROM documents AS d ORDER BY file_path`,
    local,
  );
  await expect.poll(() => release.rows(RESULTS), WAIT).toEqual(ingested);

  const [first, scans, ...others] = await batches();
  expect([tasksRun(first!), tasksRun(scans!), others]).toEqual([
    ['classification', 'field-extraction', 'indexing', 'signature-recognition', 'text-extraction'],
    ['classification', 'field-extraction', 'indexing', 'text-extraction'],
    [],
  ]);
  expect(JSON.stringify(first)).not.toContain('invoice');
  await expect
    .poll(() => release.docai('status', '--run', 'last'), WAIT)
    .toMatch(/completed, 100% done in 2 batches[^]*text-extraction +completed +4 +4 +0 +0 .* 1 by OCR/);
});

test('events go through the controller, with exact names and no token in any Workflow', async () => {
  const keys = ["dir/é a+b 100% it's.txt", '{{workflow.name}} $(HOME).txt'];
  for (const key of keys) await release.put(key, `This is ${key}`);
  await minio.removeObject(release.name, 'memo.docx');
  await expect
    .poll(statuses, WAIT)
    .toEqual(
      Object.fromEntries([...keys, ...FILES].filter((key) => key !== 'memo.docx').map((key) => [key, 'complete'])),
    );
  expect(JSON.stringify(await release.workflows())).not.toContain(WEBHOOK_TOKEN);

  const request =
    "fetch('http://docai-controller:8080/events', { method: 'POST', headers: { 'x-docai-token': 'wrong' }, body: '{}' })";
  expect(
    await release.kubectl(
      'exec',
      'deployment/docai-controller',
      '--',
      'node',
      '-e',
      `${request}.then((response) => console.log(response.status))`,
    ),
  ).toBe('401\n');
});

test('labels from the values reach every pod, and backfill runs only that step and the one that waits for it', async () => {
  await release.upgrade({
    'textClassification.labels[0].name': 'calibration',
    'textClassification.labels[0].keywords': 'calibration software',
  });
  expect(JSON.parse(await release.docai('backfill', 'classification', '--json'))).toMatchObject({
    changed: 1,
    unchanged: 4,
    failed: 0,
  });
  expect((await release.row('signed-contract.pdf'))?.classes).toBe('["calibration"]');
  expect(tasksRun((await batches()).at(-1)!)).toEqual(['classification', 'field-extraction']);
});

test('a file that kills its pods is dead-lettered alone, and retry finishes it once they have room', async () => {
  const memory = (limit: string) => ({
    'textExtraction.resources.requests.memory': '100Mi',
    'textExtraction.resources.limits.memory': limit,
  });
  await release.upgrade({ ...memory('350Mi'), 'batches.gatherSeconds': 8 });
  // The pod's main process holds a file's bytes twice.
  await release.put('killer.txt', Buffer.alloc(190 * 2 ** 20, 0));
  for (const name of ['a.txt', 'z.txt']) await release.put(name, `This is ${name}.`);
  await expect
    .poll(statuses, PATIENCE)
    .toMatchObject({ 'a.txt': 'complete', 'killer.txt': 'failed', 'z.txt': 'complete' });

  await release.upgrade(memory('3Gi'));
  expect(await release.docai('retry')).toContain('Retried 1 document: none failed again.');
  expect((await release.row('killer.txt'))?.status).toBe('refused');
});
