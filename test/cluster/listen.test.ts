import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, test } from 'vitest';
import type { StoredDocument } from '../../store/reports.ts';
import { FIVE_ROWS, fiveFiles, zipOf } from '../support/containers.ts';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { parameter, PATIENCE, Release, run, SETUP_TASKS, tasksRun } from './support/release.ts';
import { minio, SMALLEST_PART } from './support/services.ts';

const release = new Release('listen');
const FILES = ['signed-contract.pdf', 'memo.docx', 'scanned-letter.pdf'];
const local = { env: { DOCAI_DATA_DIR: temporaryFolder() } };
let localRows: Record<string, string>[];

beforeAll(async () => {
  await release.install({ maxFileSize: 8_000_000 });
  await docai(['ingest', ...FILES.map(example)], local);
  localRows = await sql('SELECT * FROM documents', local);
  await release.waitForEvents();
});
afterAll(() => release.remove());

/** All but what depends on where and when: id, bucket, path, times and the Workflow's name. */
function comparable({ metadata, ...row }: StoredDocument) {
  const steps = Object.entries(metadata.steps).map(([name, step]) => [
    name,
    { ...step, startedAt: '', finishedAt: '', workflow: '' },
  ]);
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

async function rowsOfArchive() {
  const rows = await release.rows<{ facts: unknown }>('(file_type, status, signature) AS facts');
  return Object.fromEntries(
    rows.flatMap(({ file_path, facts }) => (file_path.startsWith('in.zip') ? [[file_path, facts]] : [])),
  );
}

describe.concurrent('a file put in the bucket', () => {
  test.for(FILES)('%s becomes the row that docai ingest gives', async (name, { expect }) => {
    await release.put(name, readFileSync(example(name)));
    const workflow = await release.ended(name);

    expect(workflow.status).toMatchObject({ phase: 'Succeeded' });
    const row = (await release.row(name))!;
    expect(row).toMatchObject({ status: 'complete', signature: Number(name.endsWith('.pdf')) });
    expect(row.metadata.steps['text-extraction']?.workflow).toBe(workflow.metadata.name);
    const ingested = localRows.find(({ file_path }) => file_path === example(name))!;
    expect(comparable(row)).toEqual(comparable({ ...ingested, metadata: JSON.parse(ingested.metadata!) } as never));
  });

  test('a ZIP with a mail gives five rows, by a batch that follows its Workflow', async ({ expect }) => {
    await release.put('in.zip', fiveFiles());
    expect((await release.ended('in.zip')).status).toMatchObject({ phase: 'Succeeded' });
    await expect.poll(rowsOfArchive, PATIENCE).toEqual(FIVE_ROWS);
  });

  test('the same event twice more runs no content step and changes no result', async ({ expect }) => {
    const upload = () => release.put('again.txt', 'Invoice 17. Total due: 40 EUR.');
    await upload();
    await release.ended('again.txt');
    const first = (await release.row('again.txt'))!;
    expect(first.status).toBe('complete');

    for (const count of [2, 3]) {
      await upload();
      const workflow = await release.ended('again.txt', count);
      expect(workflow.status?.phase).toBe('Succeeded');
      expect(tasksRun(workflow)).toEqual(SETUP_TASKS);
      expect({ ...(await release.row('again.txt')), uploaded_at: '' }).toEqual({ ...first, uploaded_at: '' });
    }
  });

  test('a corrupt PDF is refused once, and argo tells which file and why', async ({ expect }) => {
    const key = 'inbox/Broken Report.pdf';
    await release.put(key, '%PDF-1.7\nThis is where the download stopped.');
    const workflow = await release.ended(key);

    expect(workflow.status?.phase).toBe('Failed');
    expect(tasksRun(workflow)).toEqual([...SETUP_TASKS, 'signature-recognition', 'text-extraction']);
    expect(await release.row(key)).toMatchObject({ status: 'refused', metadata: { reason: { code: 'corrupt' } } });
    await expect
      .poll(() => run('argo', ['list', '-n', release.name]), PATIENCE)
      .toMatch(/docai-broken-report-pdf-\w+ +Failed .* text-extraction: corrupt: /);
    expect(await run('argo', ['get', '-n', release.name, workflow.metadata.name])).toContain(key);
  });

  test('a file over the limit is refused once, before any content step', async ({ expect }) => {
    await release.put('huge.txt', Buffer.alloc(8_000_001, 'x'));
    const workflow = await release.ended('huge.txt');

    expect(workflow.status?.phase).toBe('Failed');
    expect(tasksRun(workflow)).toEqual(SETUP_TASKS);
    expect(await release.row('huge.txt')).toMatchObject({
      status: 'refused',
      metadata: { reason: { code: 'too-large' }, size: 8_000_001 },
    });
  });

  test('an empty file is refused', async ({ expect }) => {
    await release.put('empty.pdf', '');
    await release.ended('empty.pdf');
    expect(await release.row('empty.pdf')).toMatchObject({
      status: 'refused',
      metadata: { reason: { code: 'empty' } },
    });
  });

  test('a folder marker makes no row', async ({ expect }) => {
    await release.put('folder/', '');
    const workflow = await release.ended('folder/');

    expect(workflow.status?.phase).toBe('Succeeded');
    expect(tasksRun(workflow)).toEqual(SETUP_TASKS);
    expect(await release.row('folder/', 'documents_versions')).toBeUndefined();
  });
});

// Not concurrent as a whole: the upgrade must wait for the cases above.
describe('with text-extraction alone', () => {
  beforeAll(() =>
    release.upgrade({
      'textClassification.enable': false,
      'signatureDetection.enable': false,
      'indexing.enable': false,
      'fieldExtraction.enable': false,
    }),
  );

  const KEYS = ['a b+c.pdf', '100%.pdf', '%2F.pdf', 'dir/é.pdf', '{{workflow.name}}.pdf', '$(HOME).pdf', "it's.pdf"];
  test.concurrent.for(KEYS)('the key %s arrives with its exact name', async (key, { expect }) => {
    await release.put(key, `This is ${key}`);
    const workflow = await release.ended(key);

    expect(await release.row(key)).toMatchObject({ file_path: key, status: 'complete', content: `This is ${key}` });
    expect(parameter(workflow, 'file')).toBe(key.replace(/[{}$']/g, '?'));
  });

  test.concurrent('overwriting and deleting the ZIP leaves none of its rows behind', async ({ expect }) => {
    await release.put('in.zip', zipOf({ 'new.txt': 'New words.' }));
    await expect
      .poll(rowsOfArchive, PATIENCE)
      .toEqual({ 'in.zip': ['ZIP', 'complete', 0], 'in.zip!/new.txt': ['TXT', 'complete', 0] });
    await minio.removeObject(release.name, 'in.zip');
    await expect.poll(rowsOfArchive, PATIENCE).toEqual({});
  });

  test.concurrent('a multipart upload arrives; a tag starts nothing; a delete hides it', async ({ expect }) => {
    const { etag } = await release.put('parts.txt', `${'A line of a long file.\n'.repeat(SMALLEST_PART / 20)}The end.`);
    expect(etag).toMatch(/-\d$/);
    await release.ended('parts.txt');
    const row = (await release.row('parts.txt'))!;
    expect([row.status, row.file_hash, row.content.slice(-8)]).toEqual(['complete', etag, 'The end.']);

    await minio.setObjectTagging(release.name, 'parts.txt', { seen: 'yes' });
    await minio.removeObject(release.name, 'parts.txt');
    await release.ended('parts.txt', 2);
    expect(await release.workflows('parts.txt')).toHaveLength(2);
    expect(await release.row('parts.txt')).toBeUndefined();
    expect((await release.row('parts.txt', 'documents_versions'))?.version_state).toBe('deleted');
  });
});
