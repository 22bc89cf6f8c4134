// Behind a load balancer, a read may miss what the same process has just written.
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { ingest } from '../../pipeline/ingest.ts';
import { reportsOfEndedRun, summariesAfterRun } from '../../pipeline/run-results.ts';
import { createOrFindRow } from '../../steps/create-or-find-row.ts';
import { Store } from '../../store/store.ts';
import { LaggingReads, withChanges } from '../support/lagging-reads.ts';
import { usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();

async function laggingPipeline(files: Record<string, string>, reads = 3) {
  const pipeline = await pipelineOn(files, { DOCAI_ENABLED_STEPS: 'text-extraction', DOCAI_MAX_FILE_SIZE: '20' });
  const lagging = new LaggingReads(pipeline.store.connection, reads);
  const store = new Store(withChanges(lagging.connection, { isEmbedded: false }), pipeline.store.names);
  const runner = { ...pipeline.runner, store };
  const rowOf = (name: string) => createOrFindRow({ bucket: LOCAL_BUCKET, path: join(pipeline.folder, name) }, runner);
  return { ...pipeline, lagging, runner, rowOf };
}

test('a look gives the row of what it found: new, overwritten, too large, deleted and back again', async () => {
  const { rowOf, put, remove, lagging, column } = await laggingPipeline({ 'a.txt': 'One.' });
  expect(await rowOf('a.txt')).toMatchObject({ size: 4, isCurrent: true, wanted: ['text-extraction'] });
  put('a.txt', 'A text over the size limit.');
  expect(await rowOf('a.txt')).toMatchObject({ size: 27, outcomes: { 'text-extraction': { state: 'Refused' } } });
  remove('a.txt');
  expect(await rowOf('a.txt')).toBeUndefined();
  await lagging.catchUp();
  expect(await column('status')).toEqual({});
  put('a.txt', 'One.');
  expect(await rowOf('a.txt')).toMatchObject({ size: 4, isCurrent: true });
});

test('a write that never shows is a failure that may pass, and not an absent file', async () => {
  const { rowOf } = await laggingPipeline({ 'a.txt': 'One.' }, Infinity);
  const started = Date.now();
  let calls = 0;
  const now = vi.spyOn(Date, 'now').mockImplementation(() => started + 20_000 * calls++);
  await expect(rowOf('a.txt').finally(() => now.mockRestore())).rejects.toMatchObject({
    code: 'store-unavailable',
    retryable: true,
  });
});

test('a sweep and an ingest do all their work, and report it as done', async () => {
  const { sync, put, runner, source, folder, column, lagging } = await laggingPipeline({ 'a.txt': 'One.' });
  expect((await sync({}, runner)).drift.missing).toBe(1);
  put('b.txt', 'Two.');
  const { files } = await source.list([join(folder, 'b.txt')]);
  const { run, unreadable } = await ingest(files, runner);
  expect(unreadable).toEqual([]);
  const summaries = await summariesAfterRun(runner.store, files, { run, worked: [files[0]!.path] });
  expect(summaries).toMatchObject([{ status: 'complete' }]);
  expect(await reportsOfEndedRun(runner.store, run)).toMatchObject([{ status: 'completed', processed: 1 }]);
  await lagging.catchUp();
  expect(await column('content')).toEqual({ 'a.txt': 'One.', 'b.txt': 'Two.' });
});
