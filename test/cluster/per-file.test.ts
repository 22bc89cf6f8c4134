// One release with `dispatch: per-file`, where the Sensor starts each Workflow. The cases build on each other.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { docai, example } from '../support/docai.ts';
import { PAGE_COUNT, pluginFiles } from '../support/plugins.ts';
import { parameter, PATIENCE, Release, SETUP_TASKS, tasksRun, TEXT_ALONE } from './support/release.ts';
import { minio, SERVICES } from './support/services.ts';

const release = new Release('per-file');
const KEY = "dir/é a+b 100% %2F it's {{workflow.name}} $(HOME).pdf";
const upload = () => release.put(KEY, readFileSync(example('signed-contract.pdf')));

const pageCountValues = (source: string) => ({
  'plugins.page-count.source': { file: pluginFiles(source) },
  'plugins.page-count.needs[0]': 'text-extraction',
});

beforeAll(async () => {
  await release.install({ ...TEXT_ALONE, dispatch: 'per-file', 'clickhouse.migrate': false, maxFileSize: 8_000_000 });
  await release.waitForEvents();
});
afterAll(() => release.remove());

test('with clickhouse.migrate=false, missing tables end the Workflow', async () => {
  await release.put('note.txt', 'Call the landlord.');
  expect(tasksRun(await release.ended('note.txt'))).toEqual(['check-database', 'extract-minio-data']);
  await expect
    .poll(async () => (await release.workflows('note.txt'))[0]?.status?.message, PATIENCE)
    .toMatch(/^check-database: The tables of .* are missing/);
});

test('once they are made, a key arrives with its exact name, and a file over the limit is refused before any step', async () => {
  await docai(['migrate'], { env: { ...SERVICES, CLICKHOUSE_DATABASE: release.name } });
  await upload();
  await minio.setObjectTagging(release.name, KEY, { seen: 'yes' });
  await release.put('huge.txt', Buffer.alloc(8_000_001, 'x'));

  const [contract, huge] = [await release.ended(KEY), await release.ended('huge.txt')];
  expect(await release.workflows(KEY), 'a tag starts nothing').toHaveLength(1);
  expect(tasksRun(contract)).toEqual([...SETUP_TASKS, 'text-extraction']);
  expect(parameter(contract, 'file')).toBe(KEY.replace(/[{}$']/g, '?'));
  expect(await release.row(KEY)).toMatchObject({ status: 'complete', signature: 0 });

  expect([huge.status?.phase, tasksRun(huge)]).toEqual(['Failed', SETUP_TASKS]);
  expect(await release.row('huge.txt')).toMatchObject({
    status: 'refused',
    metadata: { reason: { code: 'too-large' }, size: 8_000_001 },
  });
});

test('for the same file again, only a step that was switched on and a new plugin run', async () => {
  const before = (await release.row(KEY))!;
  await release.upgrade({ 'signatureDetection.enable': true, ...pageCountValues(PAGE_COUNT) });
  await upload();
  expect(tasksRun(await release.ended(KEY, 2))).toEqual([...SETUP_TASKS, 'page-count', 'signature-recognition']);
  expect(await release.row(KEY)).toMatchObject({
    status: 'complete',
    signature: 1,
    content: before.content,
    metadata: { steps: before.metadata.steps, results: { 'page-count': { pages: before.metadata.pages } } },
  });
});

test("a plugin's new version is backfilled in a batch", async () => {
  await release.upgrade({
    ...pageCountValues(PAGE_COUNT.replace("version: '1'", "version: '2'")),
    // These are for the next case.
    'textExtraction.resources.requests.memory': '32Mi',
    'textExtraction.resources.limits.memory': '32Mi',
    'signatureDetection.deadlineSeconds': 1,
  });
  const counts = JSON.parse(await release.docai('backfill', 'page-count', '--json'));
  expect(counts).toMatchObject({ changed: 0, unchanged: 1, failed: 0 });
  expect((await release.row(KEY))?.metadata.steps).toMatchObject({ 'page-count': { version: '2' } });
});

test('a controller that was down records a pod killed for memory and one past its deadline', async () => {
  await release.kubectl('scale', 'deployment/docai-controller', '--replicas=0');
  await release.put('invoice.pdf', readFileSync(example('invoice.pdf')));
  const workflow = await release.ended('invoice.pdf');
  expect((await release.row('invoice.pdf'))?.status).toBe('pending');

  await release.kubectl('scale', 'deployment/docai-controller', '--replicas=1');
  const failed = (code: string) => ({ attempts: 2, workflow: workflow.metadata.name, lastError: { code } });
  await expect
    .poll(() => release.row('invoice.pdf'), PATIENCE)
    .toMatchObject({
      status: 'failed',
      metadata: {
        reason: { code: 'out-of-memory' },
        steps: {
          'text-extraction': { state: 'Failed', ...failed('out-of-memory') },
          'signature-recognition': failed('timed-out'),
          'page-count': { state: 'Pending' },
        },
      },
    });
  expect(await release.docai('status')).toContain('1 failed: out-of-memory');
});
