// The batched lane with the real queue, dispatcher and step code. The tests stand in for Argo, which test/cluster has.
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import type { BatchWorkflow } from '../../controller/workflow-api.ts';
import { documentKey } from '../../core/document.ts';
import { Failure } from '../../core/errors.ts';
import { runBatchSteps } from '../../pipeline/lanes/batch-step.ts';
import { queueJobs } from '../../pipeline/lanes/batched-lane.ts';
import { Sweep } from '../../pipeline/sweep.ts';
import { enqueue, entriesOf } from '../../store/queue.ts';
import { Store } from '../../store/store.ts';
import { lanesOn, runWhole, texts } from '../support/batched-lane.ts';
import { example } from '../support/docai.ts';
import { CAUSE, usePipelines } from '../support/pipeline.ts';
import { ANNOUNCER, PAGE_COUNT, pluginFiles, RESULTS } from '../support/plugins.ts';

const laneOn = lanesOn(usePipelines());

test('batches are cut by count and by size, and their reports add up', async () => {
  const lane = await laneOn(
    { ...texts(5), 'large.txt': 'word '.repeat(100), 'zero.txt': '' },
    { DOCAI_BATCH_FILES: '3', DOCAI_BATCH_SIZE: '300' },
  );
  expect(await lane.report('text-extraction')).toMatchObject({ status: 'running', total: 7, progress: 0 });
  expect((await lane.sync()).leftAlone.inProgress).toBe(7);

  for (let done = 0; done < 7;) {
    const workflow = await lane.next();
    const entries = await entriesOf(lane.store, workflow.id);
    expect(entries.length).toBeLessThanOrEqual(entries.some(({ size }) => size > 300) ? 1 : 3);
    await runWhole(lane, workflow);
    done += entries.length;
    expect(await lane.report('text-extraction')).toMatchObject({
      total: 7,
      processed: done,
      progress: expect.closeTo(done / 7),
    });
  }
  expect(await lane.report('text-extraction')).toMatchObject({
    status: 'completed',
    refused: 1,
    pages: 6,
    model: expect.stringMatching(/^txt-\d+$/),
  });
  expect(await lane.report('classification')).toMatchObject({
    processed: 6,
    skipped_documents: [{ name: expect.stringContaining('zero.txt'), reason: 'It has no result of text-extraction.' }],
  });
  expect(new Set(Object.values(await lane.column('status')))).toEqual(new Set(['complete', 'refused']));
});

test('a place is kept for fresh uploads', async () => {
  const lane = await laneOn(texts(4), { DOCAI_BATCH_FILES: '1', DOCAI_MAX_BATCHES: '3' });
  await lane.dispatcher.tick();
  expect(lane.started.map(({ line }) => line)).toEqual(['backlog', 'backlog']);
  lane.put('fresh.txt', 'Just uploaded.');
  for await (const jobs of new Sweep(lane.folder, lane.runner).jobs())
    await queueJobs(lane.store, jobs, 'events', 'fresh');
  await lane.dispatcher.tick();
  expect(lane.started.map(({ line }) => line)).toEqual(['backlog', 'backlog', 'fresh']);
});

test('while a batch runs, a stream of uploads gathers until it pauses or has waited ten times as long', async () => {
  const lane = await laneOn({}, { DOCAI_BATCH_GATHER: '3' });
  const [start, clock] = [await lane.store.clock(), vi.spyOn(lane.store, 'clock')];
  const cuts: [second: number, files: number][] = [];
  for (let second = 0; second <= 46; second += 2) {
    clock.mockResolvedValue(start + second * 1e6);
    const key = documentKey({ bucket: 'inbox', path: `${second}.txt` }, '1');
    const order = { 'text-extraction': 0 };
    if (second <= 40)
      await enqueue(lane.store, [{ ...key, size: 1, run: 'events', order, line: 'fresh', setbacks: 0 }]);
    await lane.dispatcher.tick();
    for (const { id } of lane.started.splice(0)) cuts.push([second, (await entriesOf(lane.store, id)).length]);
  }
  expect(cuts).toEqual([
    [4, 3],
    [36, 16],
    [44, 2],
  ]);
});

test('a scanned PDF is handed on, so that the others are classified first', async () => {
  const lane = await laneOn({ ...texts(1), 'scan.pdf': readFileSync(example('scanned-letter.pdf')) });
  await runWhole(lane, await lane.next());
  expect(await lane.column('status')).toEqual({ '0.txt': 'complete', 'scan.pdf': 'pending' });
  expect(await lane.report('classification')).toMatchObject({ status: 'running', total: 2, processed: 1 });

  const scans = await lane.next();
  expect(scans).toMatchObject({
    line: 'backlog-scans',
    steps: ['text-extraction', 'classification', 'indexing', 'field-extraction'],
  });
  await runWhole(lane, scans);
  expect((await lane.column('classes'))['scan.pdf']).toBe('["letter"]');
  expect(await lane.report('text-extraction')).toMatchObject({
    status: 'completed',
    total: 2,
    processed: 2,
    ocr_pages: 1,
    batches: 2,
  });
});

test('a file that kills its pods is dead-lettered alone, and the rest are done and counted once', async () => {
  const lane = await laneOn(texts(6), { DOCAI_ENABLED_STEPS: 'text-extraction,classification' });
  const { connection, names } = lane.store;
  const read: string[] = [];

  /** It writes nothing more once it has touched the file. */
  function mortalPod(workflow: BatchWorkflow, attempt: number) {
    let isDead = false;
    const insert: typeof connection.insert = (...given) =>
      isDead ? Promise.reject(new Error('Killed.')) : connection.insert(...given);
    const store = new Store(
      { isEmbedded: true, select: connection.select.bind(connection), insert } as typeof connection,
      names,
    );
    const source = {
      read(key: Parameters<typeof lane.source.read>[0]) {
        isDead ||= key.path.endsWith('3.txt');
        if (attempt > 1) read.push(key.path.slice(-5));
        return lane.source.read(key);
      },
    };
    return lane.pod(workflow, 'text-extraction', attempt, { store, source }).then(
      () => true,
      () => false,
    );
  }

  for (let hasSurvived = false; !hasSurvived;) {
    const workflow = await lane.next();
    hasSurvived = (await mortalPod(workflow, 1)) || (await mortalPod(workflow, 2));
    if (hasSurvived) await lane.pod(workflow, 'classification');
    lane.end(workflow, hasSurvived ? 'Succeeded' : 'Failed');
  }
  await lane.dispatcher.tick();
  expect(await lane.column(`(status, ${CAUSE})`)).toEqual({
    ...Object.fromEntries(Object.keys(texts(6)).map((name) => [name, ['complete', '']])),
    '3.txt': ['failed', 'pod-failed'],
  });
  expect(read.filter((name) => name === '0.txt').length).toBeLessThanOrEqual(1);
  expect(await lane.report('text-extraction')).toMatchObject({
    status: 'failed',
    total: 6,
    processed: 5,
    failed: 1,
    pages: 5,
  });
  expect(await lane.report('classification')).toMatchObject({
    status: 'completed',
    total: 6,
    processed: 5,
    skipped: 1,
  });
});

test('the steps of a small batch share a pod, where one that fails stops no other, and have their own after that', async () => {
  const steps = ['text-extraction', 'classification', 'signature-recognition'];
  const env = { DOCAI_ENABLED_STEPS: steps.join(), DOCAI_ONE_POD_STEPS: steps.join() };
  const lane = await laneOn(texts(2), env);
  const workflow = await lane.next();
  expect(workflow.together).toEqual(steps);
  vi.spyOn(lane.store, 'extractedText').mockRejectedValue(new Failure('store-unavailable', 'Down.'));
  await expect(runBatchSteps(steps, workflow.id, lane.runner)).rejects.toThrow('Down.');
  vi.restoreAllMocks();
  lane.end(workflow, 'Failed');
  const again = await lane.next();
  expect(again).toMatchObject({ steps: ['classification'], together: [] });
  await runWhole(lane, again);
  expect(await lane.column('status')).toEqual({ '0.txt': 'complete', '1.txt': 'complete' });
});

test('an outage ends the pod and blames no file', async () => {
  const lane = await laneOn(texts(2), { DOCAI_ENABLED_STEPS: 'text-extraction' });
  const workflow = await lane.next();
  const source = { read: () => Promise.reject(new Failure('source-unavailable', 'Down.')) };
  for (let attempt = 1; attempt <= 5; attempt++)
    await expect(lane.pod(workflow, 'text-extraction', attempt, { source })).rejects.toThrow('Down.');
  await lane.pod(workflow, 'text-extraction', 6);
  expect(await lane.column('status')).toEqual({ '0.txt': 'complete', '1.txt': 'complete' });
});

test('files whose Workflows keep vanishing are given up, and the sweep takes them up again', async () => {
  const lane = await laneOn(texts(1));
  for (let count = 0; count < 3; count++) lane.end(await lane.next(), 'Running', true);
  await lane.dispatcher.tick();
  expect(await lane.column(`(status, ${CAUSE})`)).toEqual({ '0.txt': ['failed', 'abandoned'] });
  expect(await lane.report('text-extraction')).toMatchObject({ status: 'failed', total: 1, failed: 1 });
  await lane.sync();
  expect(await lane.column('status')).toEqual({ '0.txt': 'complete' });
});

test('a plugin follows the steps that it waits for, in this batch or in that of the scans', async () => {
  const env = {
    DOCAI_PLUGINS: pluginFiles(PAGE_COUNT, ANNOUNCER),
    DOCAI_ENABLED_STEPS: 'text-extraction,page-count,announce',
  };
  const lane = await laneOn(
    { ...texts(1), 'empty.txt': '', 'scan.pdf': readFileSync(example('scanned-letter.pdf')) },
    env,
  );
  await runWhole(lane, await lane.next());
  expect(await lane.column(RESULTS)).toEqual({
    '0.txt': '{"announce":{"type":"TXT","classes":null},"page-count":{"pages":1}}',
    'empty.txt': '{"announce":{"type":null,"classes":null}}',
    'scan.pdf': '',
  });
  await runWhole(lane, await lane.next());
  expect((await lane.column(RESULTS))['scan.pdf']).toBe(
    '{"announce":{"type":"PDF","classes":null},"page-count":{"pages":1}}',
  );
  expect(await lane.report('page-count')).toMatchObject({ status: 'completed', total: 3, processed: 2, skipped: 1 });
});

test('a file that changes while it waits is followed', async () => {
  const lane = await laneOn(texts(1));
  lane.put('0.txt', 'Rewritten.');
  await runWhole(lane, await lane.next());
  await runWhole(lane, await lane.next());
  expect(await lane.column('(content, status)')).toEqual({ '0.txt': ['Rewritten.', 'complete'] });
});
