// The batched lane behind a load balancer, where a read may not show what was just written.
import { expect, onTestFinished, test, vi } from 'vitest';
import { recordSteps } from '../../controller/record-steps.ts';
import { parseWorkflow } from '../../controller/workflow.ts';
import { documentKey } from '../../core/document.ts';
import { enqueue, entriesOf } from '../../store/queue.ts';
import { lanesOn, runWhole, texts } from '../support/batched-lane.ts';
import { CAUSE, usePipelines } from '../support/pipeline.ts';
import { useServerStores } from '../support/store.ts';

const newStore = useServerStores();
const { server } = newStore;
const laneOn = lanesOn(usePipelines(newStore));
const TWO_STEPS = { DOCAI_ENABLED_STEPS: 'text-extraction,classification' };
/** A batch that is full is cut at once. */
const ONE_EACH = { ...TWO_STEPS, DOCAI_BATCH_FILES: '1', DOCAI_MAX_BATCHES: '8' };
const FOUND = { hash: 'h', size: 1, modifiedAt: new Date(0) };

type Lane = Awaited<ReturnType<typeof laneOn>>;

async function cutsOf(lane: Lane) {
  await lane.dispatcher.tick();
  return lane.started.splice(0);
}

/** From now on, the clocks of this process run so many times as fast, so that its patience ends soon. */
function hurry(times: number) {
  for (const clock of [Date, performance]) {
    const now = clock.now.bind(clock);
    const start = now();
    const spy = vi.spyOn(clock, 'now').mockImplementation(() => Math.floor(start + (now() - start) * times));
    onTestFinished(() => spy.mockRestore());
  }
}

test('each file is cut into one batch, though the queue still shows it', async () => {
  const lane = await laneOn(texts(3), ONE_EACH);
  server.proxy.holds = /_queue/;
  const batches = [...(await cutsOf(lane)), ...(await cutsOf(lane))];
  await server.proxy.catchUp();
  const entries = await Promise.all(batches.map(({ id }) => entriesOf(lane.store, id)));
  expect(entries.map((batch) => batch.map(({ path }) => path.slice(-5)).join()).sort()).toEqual(Object.keys(texts(3)));
});

test('with reads 400 ms behind, pods that start at once do every file, and each is counted once', async () => {
  const lane = await laneOn(texts(2), { ...TWO_STEPS, DOCAI_BATCH_FILES: '2' });
  server.proxy.lagMs = 400;
  await runWhole(lane, await lane.next());
  expect(await cutsOf(lane)).toEqual([]);
  await server.proxy.catchUp();
  expect(await cutsOf(lane)).toEqual([]);
  expect(await lane.column('status')).toEqual({ '0.txt': 'complete', '1.txt': 'complete' });
  for (const step of ['text-extraction', 'classification'])
    expect(await lane.report(step)).toMatchObject({ status: 'completed', total: 2, processed: 2, batches: 1 });
});

test('a row that has not arrived is not taken for a purged one, by a pod or by the controller', async () => {
  const lane = await laneOn({}, ONE_EACH);
  const location = { bucket: 'inbox', path: 'a.txt' };
  server.proxy.holds = /_store/;
  await lane.store.register([{ ...location, at: 1, found: FOUND, wanted: { 'text-extraction': true } }]);
  const request = { size: 1, run: 'events', order: { 'text-extraction': 0 }, line: 'fresh' as const, setbacks: 0 };
  await enqueue(lane.store, [{ ...documentKey(location, 'h'), ...request }]);
  const workflow = await lane.next();
  hurry(50);
  await expect(lane.pod(workflow, 'text-extraction')).rejects.toMatchObject({
    message: expect.stringContaining('does not show all of a batch'),
    retryable: true,
  });
  vi.restoreAllMocks();
  lane.end(workflow, 'Failed');
  expect(await cutsOf(lane)).toEqual([]);
  await server.proxy.catchUp();
  expect(await entriesOf(lane.store, (await lane.next()).id)).toMatchObject([location]);
});

test('files whose text is long in coming are queued again for the later step', async () => {
  const lane = await laneOn(texts(1), ONE_EACH);
  const workflow = await lane.next();
  server.proxy.holds = /_store/;
  await lane.pod(workflow, 'text-extraction');
  hurry(50);
  await lane.pod(workflow, 'classification');
  lane.end(workflow);
  await server.proxy.catchUp();
  const again = await lane.next();
  vi.restoreAllMocks();
  expect(again.steps).toEqual(['classification']);
  await runWhole(lane, again);
  expect(await lane.column('status')).toEqual({ '0.txt': 'complete' });
  expect(await lane.report('classification')).toMatchObject({ status: 'completed', total: 1, processed: 1 });
});

test.for(['_queue', '_run_records'])(
  'a batch that fails while %s lags is queued again once, when it shows',
  async (table) => {
    const lane = await laneOn(texts(1), ONE_EACH);
    server.proxy.holds = new RegExp(table);
    lane.end(await lane.next(), 'Failed');
    const again = await cutsOf(lane);
    await server.proxy.catchUp();
    // The record that closes the batch is late too.
    server.proxy.holds = /_run_records/;
    again.push(...(await cutsOf(lane)));
    // The end of any Workflow makes the dispatcher look at all open batches.
    lane.end({ ...again[0]!, id: 'another' }, 'Failed');
    again.push(...(await cutsOf(lane)));
    await server.proxy.catchUp();

    expect(again).toHaveLength(1);
    await runWhole(lane, again[0]!);
    expect(await lane.column('status')).toEqual({ '0.txt': 'complete' });
    expect(await lane.report('text-extraction')).toMatchObject({ total: 1, processed: 1 });
  },
);

test('a Workflow that is deleted before its row shows is recorded when it does', async () => {
  const lane = await laneOn({}, ONE_EACH);
  const location = { bucket: 'inbox', path: `${lane.folder}/a.txt` };
  await lane.store.register([{ ...location, at: 1, found: FOUND, wanted: { 'text-extraction': true } }]);
  const parameters = [{ name: 'row_id', value: documentKey(location, 'h').id }];
  const nodes = {
    find: { displayName: 'create-or-find-row', type: 'Pod', phase: 'Succeeded', outputs: { parameters } },
    read: { displayName: 'text-extraction', type: 'Pod', phase: 'Pending' },
  };
  const record = (creationTimestamp: Date) =>
    recordSteps(parseWorkflow({ metadata: { name: 'w', creationTimestamp }, spec: {}, status: { nodes } }), true, lane);

  server.proxy.answer = (query) => (query.includes('{id:UUID}') ? { status: 200, body: '' } : undefined);
  await expect(record(new Date())).rejects.toThrow('There is no row');
  await expect(record(new Date(0))).resolves.toBeUndefined();
  await server.proxy.catchUp();
  await record(new Date());
  expect(await lane.column(CAUSE)).toEqual({ 'a.txt': 'abandoned' });
});
