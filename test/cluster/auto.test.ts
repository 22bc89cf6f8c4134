// One release with the default values, through a trickle, a burst, the sweep and a backfill. The cases build on each other.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { StoredDocument } from '../../store/reports.ts';
import { FIVE_ROWS, fiveFiles, zipOf } from '../support/containers.ts';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import {
  parameter,
  PATIENCE,
  Release,
  run,
  SETUP_TASKS,
  SWEEP_BY_HAND,
  tasksRun,
  TEXT_ALONE,
} from './support/release.ts';
import { minio, SMALLEST_PART } from './support/services.ts';

const release = new Release('auto');
const SWEPT = ['invoice.pdf', 'memo.docx', 'scanned-letter.pdf'];
const CONTRACT = 'signed-contract.pdf';
const STEPS = ['classification', 'field-extraction', 'indexing', 'signature-recognition', 'text-extraction'];
const local = { env: { DOCAI_DATA_DIR: temporaryFolder() } };

const statuses = () => release.statuses();
const untilIdle = () => expect.poll(() => release.isIdle(), PATIENCE).toBe(true);

beforeAll(async () => {
  await minio.makeBucket(release.name);
  for (const name of SWEPT) await release.put(name, readFileSync(example(name)));
  await Promise.all([release.install(SWEEP_BY_HAND), docai(['ingest', ...[CONTRACT, ...SWEPT].map(example)], local)]);
  await release.waitForEvents();
});
afterAll(() => release.remove());

/** All but what depends on where and when: id, bucket, path, times and the Workflow's name. */
function comparable({ metadata, ...row }: StoredDocument) {
  const steps = STEPS.map((name) => ({ ...metadata.steps[name], startedAt: '', finishedAt: '', workflow: '' }));
  return {
    ...row,
    id: '',
    bucket: '',
    file_path: '',
    uploaded_at: '',
    finished_at: '',
    metadata: { ...metadata, steps },
  };
}

async function expectRowOfIngest(name: string) {
  const [row] = await sql<Record<string, string>>(
    `SELECT * FROM documents WHERE endsWith(file_path, '/${name}')`,
    local,
  );
  const ingested = { ...row, metadata: JSON.parse(row!.metadata!) } as StoredDocument;
  expect(comparable((await release.row(name))!)).toEqual(comparable(ingested));
}

async function rowsOfArchive() {
  const rows = await release.rows<{ facts: unknown }>('(file_type, status, signature) AS facts');
  return Object.fromEntries(
    rows.flatMap(({ file_path, facts }) => (file_path.startsWith('in.zip') ? [[file_path, facts]] : [])),
  );
}

test('in a trickle each file gets its own DAG, and argo tells which was refused and why', async () => {
  const broken = 'inbox/Broken Report {{workflow.name}} $(HOME).pdf';
  await release.put(CONTRACT, readFileSync(example(CONTRACT)));
  await release.put(broken, '%PDF-1.7\nThis is where the download stopped.');

  const [good, bad] = [await release.ended(CONTRACT), await release.ended(broken)];
  expect([good.status?.phase, tasksRun(good)]).toEqual(['Succeeded', [...SETUP_TASKS, ...STEPS].sort()]);
  expect((await release.row(CONTRACT))?.metadata.steps['text-extraction']?.workflow).toBe(good.metadata.name);
  await expectRowOfIngest(CONTRACT);

  expect([bad.status?.phase, tasksRun(bad)]).toEqual([
    'Failed',
    [...SETUP_TASKS, 'signature-recognition', 'text-extraction'].sort(),
  ]);
  expect(await release.row(broken)).toMatchObject({ status: 'refused', metadata: { reason: { code: 'corrupt' } } });
  await expect
    .poll(() => run('argo', ['list', '-n', release.name]), PATIENCE)
    .toMatch(/docai-broken-report-[\w-]+ +Failed .* text-extraction: corrupt: /);
  expect(parameter(bad, 'file')).toBe(broken.replace(/[{}$]/g, '?'));
  expect(await release.batches()).toEqual([]);
});

test('the sweep gives files from before the install the rows that docai ingest gives, with one pod for a small batch', async () => {
  expect(await release.sweep()).toMatch(/5 files: 3 new[^]*Queued 3 documents/);
  await expect.poll(statuses, PATIENCE).toMatchObject(Object.fromEntries(SWEPT.map((name) => [name, 'complete'])));
  for (const name of SWEPT) await expectRowOfIngest(name);

  await untilIdle();
  const batches = await release.batches();
  expect(batches.map(tasksRun)).toEqual([['together'], ['together']]);
  expect(JSON.stringify(batches)).not.toContain('invoice');
  expect(await release.docai('status', '--run', 'last')).toMatch(
    /completed, 100% done in 2 batches[^]*text-extraction +completed +3 +3 +0 +0 .* 1 by OCR/,
  );
});

test('a burst goes into batches, with exact names, and the same bytes again change nothing', async () => {
  const keys = ['a b+c.pdf', '100%.pdf', '%2F.pdf', 'dir/é.pdf', '{{workflow.name}}.pdf', '$(HOME).pdf', "it's.pdf"];
  const before = { statuses: await statuses(), contract: await release.row(CONTRACT) };
  await Promise.all(keys.map((key) => release.put(key, `This is ${key}`)));
  await release.put('in.zip', fiveFiles());
  await release.put('empty.pdf', '');
  await release.put('folder/', '');
  await release.put(CONTRACT, readFileSync(example(CONTRACT)));

  await expect.poll(statuses, PATIENCE).toEqual({
    ...before.statuses,
    ...Object.fromEntries(keys.map((key) => [key, 'complete'])),
    ...Object.fromEntries(Object.entries(FIVE_ROWS).map(([key, [, status]]) => [key, status])),
    'empty.pdf': 'refused',
  });
  expect(await rowsOfArchive()).toEqual(FIVE_ROWS);
  for (const key of keys) expect((await release.row(key))?.content).toBe(`This is ${key}`);
  expect({ ...(await release.row(CONTRACT)), uploaded_at: '' }).toEqual({ ...before.contract, uploaded_at: '' });
  expect((await release.workflows()).filter((workflow) => parameter(workflow, 'minio_data'))).toHaveLength(2);
});

test('the controller asks for the token that Kubernetes made, which is in no Workflow and opens nothing else', async () => {
  const address = await release.kubectl('get', 'service/docai-controller', '-o', 'jsonpath={.spec.clusterIP}');
  const token = atob(await release.kubectl('get', 'secret/docai-events-token', '-o', 'jsonpath={.data.token}'));
  const post = async (given: string) =>
    (await fetch(`http://${address}:8080/events`, { method: 'POST', headers: { 'x-docai-token': given }, body: '{}' }))
      .status;
  expect([await post('wrong'), await post(token)]).toEqual([401, 400]);
  expect(JSON.stringify(await release.workflows())).not.toContain(token);
  const account = `--as=system:serviceaccount:${release.name}:docai-events-token`;
  expect(await release.kubectl('auth', 'can-i', '--list', account)).not.toMatch(/argoproj|secrets|pods/);
});

test('labels from the values reach the pods, and backfill runs only that step and the one that waits for it', async () => {
  await untilIdle();
  await release.upgrade({
    'textClassification.labels[0].name': 'calibration',
    'textClassification.labels[0].keywords': 'calibration software',
    'batches.onePodFiles': 0,
  });
  expect(JSON.parse(await release.docai('backfill', 'classification', '--json'))).toMatchObject({ failed: 0 });
  expect((await release.row(CONTRACT))?.classes).toBe('["calibration"]');
  expect(tasksRun((await release.batches()).at(-1)!)).toEqual(['classification', 'field-extraction']);
});

test('a file that kills its pods is dead-lettered alone, and retry finishes it once they have room', async () => {
  const memory = (limit: string) => ({
    'textExtraction.resources.requests.memory': '100Mi',
    'textExtraction.resources.limits.memory': limit,
  });
  await untilIdle();
  await release.upgrade({ ...TEXT_ALONE, ...memory('350Mi'), dispatch: 'batched', 'batches.gatherSeconds': 5 });
  // The pod's main process holds a file's bytes twice.
  await release.put('killer.txt', Buffer.alloc(190 * 2 ** 20, 0));
  for (const name of ['a.txt', 'z.txt']) await release.put(name, `This is ${name}.`);
  await expect
    .poll(statuses, PATIENCE)
    .toMatchObject({ 'a.txt': 'complete', 'killer.txt': 'failed', 'z.txt': 'complete' });

  await release.upgrade({ ...memory('3Gi'), 'batches.gatherSeconds': 1 });
  expect(await release.docai('retry')).toContain('Retried 1 document: none failed again.');
  expect((await release.row('killer.txt'))?.status).toBe('refused');
});

test('a multipart upload arrives, and overwriting or deleting a ZIP leaves none of its rows behind', async () => {
  const { etag } = await release.put('parts.txt', `${'A line of a long file.\n'.repeat(SMALLEST_PART / 20)}The end.`);
  await release.put('in.zip', zipOf({ 'new.txt': 'New words.' }));
  await expect
    .poll(rowsOfArchive, PATIENCE)
    .toEqual({ 'in.zip': ['ZIP', 'complete', 0], 'in.zip!/new.txt': ['TXT', 'complete', 0] });
  await expect.poll(statuses, PATIENCE).toMatchObject({ 'parts.txt': 'complete' });
  const row = (await release.row('parts.txt'))!;
  expect(etag).toMatch(/-\d$/);
  expect([row.file_hash, row.content.slice(-8)]).toEqual([etag, 'The end.']);

  await minio.removeObject(release.name, 'in.zip');
  await expect.poll(rowsOfArchive, PATIENCE).toEqual({});
  expect((await release.row('in.zip', 'documents_versions'))?.version_state).toMatch(/deleted|overwritten/);
});

test('with no events, the sweep alone keeps to the prefixes and leaves out the patterns', async () => {
  const before = await statuses();
  await release.upgrade({ 'events.source': 'none', 'prefixes[0]': 'in/', 'exclude[0]': '*.tmp' });
  for (const key of ['in/a.txt', 'in/b.tmp', 'out/c.txt']) await release.put(key, `This is ${key}.`);
  expect(await release.sweep()).toMatch(/1 file: 1 new/);
  await expect.poll(statuses, PATIENCE).toEqual({ ...before, 'in/a.txt': 'complete' });
  expect(await release.kubectl('get', 'eventbus,eventsources,sensors', '-o', 'name')).toBe('');
  expect(await release.docai('doctor', '--probe')).toContain(`sweep of ${release.name}`);
});
