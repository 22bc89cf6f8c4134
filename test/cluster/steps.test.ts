import { readFileSync } from 'node:fs';
import { describe, test, type TestContext } from 'vitest';
import { docai, example } from '../support/docai.ts';
import { PAGE_COUNT, pluginFiles } from '../support/plugins.ts';
import { PATIENCE, Release, SETUP_TASKS, tasksRun } from './support/release.ts';
import { SERVICES } from './support/services.ts';

/** These Workflows are submitted by hand, so the releases need no EventBus. */
async function install(purpose: string, values: Parameters<Release['install']>[0], { onTestFinished }: TestContext) {
  const release = new Release(purpose);
  onTestFinished(() => release.remove());
  await release.install({ 'eventBus.create': false, ...values });
  return release;
}

const pageCountValues = (source: string) => ({
  'plugins.page-count.source': { file: pluginFiles(source) },
  'plugins.page-count.needs[0]': 'text-extraction',
});

describe.concurrent('steps and the controller', () => {
  test('a disabled step and a new plugin are the only ones to run once they are switched on', async (context) => {
    const { expect } = context;
    const release = await install('switch', { 'signatureDetection.enable': false }, context);
    await release.put('contract.pdf', readFileSync(example('signed-contract.pdf')));

    await release.submit('contract.pdf');
    expect(tasksRun(await release.ended('contract.pdf'))).toEqual(
      [...SETUP_TASKS, 'classification', 'field-extraction', 'indexing', 'text-extraction'].sort(),
    );
    const before = (await release.row('contract.pdf'))!;
    expect(before).toMatchObject({ status: 'complete', signature: 0 });
    expect(Object.keys(before.metadata.steps)).toEqual([
      'classification',
      'field-extraction',
      'indexing',
      'text-extraction',
    ]);

    await release.upgrade({ 'signatureDetection.enable': true, ...pageCountValues(PAGE_COUNT) });
    await release.submit('contract.pdf');
    expect(tasksRun(await release.ended('contract.pdf', 2))).toEqual([
      ...SETUP_TASKS,
      'page-count',
      'signature-recognition',
    ]);
    expect(await release.row('contract.pdf')).toMatchObject({
      status: 'complete',
      signature: 1,
      content: before.content,
      metadata: { steps: before.metadata.steps, results: { 'page-count': { pages: before.metadata.pages } } },
    });

    // A backfill goes through a batch, so this also covers the plugin's other template.
    await release.upgrade(pageCountValues(PAGE_COUNT.replace("version: '1'", "version: '2'")));
    const counts = JSON.parse(await release.docai('backfill', 'page-count', '--json'));
    expect(counts).toMatchObject({ changed: 0, unchanged: 1, failed: 0 });
    expect((await release.row('contract.pdf'))?.metadata.steps).toMatchObject({ 'page-count': { version: '2' } });
  });

  test('a controller that was down records a pod killed for memory and one past its deadline', async (context) => {
    const { expect } = context;
    const values = {
      'textExtraction.resources.requests.memory': '32Mi',
      'textExtraction.resources.limits.memory': '32Mi',
      'signatureDetection.deadlineSeconds': 1,
    };
    const release = await install('starved', values, context);
    await release.kubectl('scale', 'deployment/docai-controller', '--replicas=0');
    await release.put('invoice.pdf', readFileSync(example('invoice.pdf')));
    await release.submit('invoice.pdf');
    const workflow = await release.ended('invoice.pdf');
    expect((await release.row('invoice.pdf'))?.status).toBe('pending');

    await release.kubectl('scale', 'deployment/docai-controller', '--replicas=1');
    const failed = (code: string) => ({ attempts: 2, workflow: workflow.metadata.name, lastError: { code } });
    await expect
      .poll(() => release.row('invoice.pdf'), { ...PATIENCE, timeout: 180_000 })
      .toMatchObject({
        status: 'failed',
        metadata: {
          reason: { code: 'out-of-memory' },
          steps: {
            'text-extraction': { state: 'Failed', ...failed('out-of-memory') },
            'signature-recognition': failed('timed-out'),
            classification: { state: 'Pending' },
          },
        },
      });
    expect(await release.kubectl('exec', 'deployment/docai-controller', '--', 'docai', 'status')).toContain(
      '1 failed: out-of-memory',
    );
  });

  test('with clickhouse.migrate=false, missing tables end the Workflow until they are made', async (context) => {
    const { expect } = context;
    const values = {
      'clickhouse.migrate': false,
      'textClassification.enable': false,
      'signatureDetection.enable': false,
      'fieldExtraction.enable': false,
    };
    const release = await install('verify', values, context);
    await release.put('note.txt', 'Call the landlord.');

    await release.submit('note.txt');
    expect(tasksRun(await release.ended('note.txt'))).toEqual(['check-database', 'extract-minio-data']);
    await expect
      .poll(async () => (await release.workflows())[0]?.status?.message, { ...PATIENCE, timeout: 60_000 })
      .toMatch(/^check-database: The tables of .* are missing/);

    await docai(['migrate'], { env: { ...SERVICES, CLICKHOUSE_DATABASE: release.name } });
    await release.submit('note.txt');
    await release.ended('note.txt', 2);
    expect((await release.row('note.txt'))?.status).toBe('complete');
  });
});
