import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkHandOff } from '../../cli/doctor/hand-off.ts';
import { readSettings } from '../../core/settings.ts';
import { deliverOwed, HandOffRounds, owedJobs } from '../../pipeline/hand-offs.ts';
import { queueJobs } from '../../pipeline/lanes/batched-lane.ts';
import { withSteps } from '../../pipeline/load-steps.ts';
import type { Job } from '../../pipeline/plan.ts';
import { backfillJobs, deadLetterJobs } from '../../pipeline/redo.ts';
import { Sweep } from '../../pipeline/sweep.ts';
import { Receiver } from '../../steps/hand-off/receiver.ts';
import { owedHandOffs, owedStates } from '../../store/hand-offs.ts';
import { allStates } from '../../store/states.ts';
import { lanesOn, runWhole, texts } from '../support/batched-lane.ts';
import { example } from '../support/docai.ts';
import { usePipelines } from '../support/pipeline.ts';
import { pluginFiles } from '../support/plugins.ts';
import { newSecret, startReceiver } from '../support/receiver.ts';

const pipelineOn = usePipelines();
const FEW_STEPS = { DOCAI_ENABLED_STEPS: 'text-extraction,classification,hand-off' };
const NOTHING_OWED = { waiting: 0, postponed: 0, failed: 0 };

async function newReceiver() {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  let read = 0;
  /** What it has taken since the last call. */
  const news = () =>
    receiver.taken
      .slice(read, (read = receiver.taken.length))
      .map(({ type, data }) => `${basename(data.path)} ${data.status ?? type}`)
      .sort();
  return Object.assign(receiver, { news });
}

async function setUp(files: Record<string, string | Uint8Array>, env: Record<string, string> = {}) {
  const receiver = await newReceiver();
  const pipeline = await pipelineOn(files, { ...FEW_STEPS, ...receiver.env, ...env });
  const { store, runner } = pipeline;
  const counts = { due: 0, upToDate: 0, unfit: 0 };
  return {
    ...pipeline,
    receiver,
    /** As a new process, which knows of no outage. */
    catchUp: (isQuick = true) => deliverOwed(pipeline.with({}), Date.now() + 1, { isQuick }),
    backfill: (step: string, force = false) => pipeline.work(backfillJobs(step, { force }, runner, counts)),
    owed: async () => (await owedHandOffs(store)).counts,
    async stateOf(name: string) {
      for await (const page of allStates(store, {})) return page.find(({ path }) => basename(path) === name)!;
      throw new Error('There are no rows.');
    },
  };
}

test('each finished or refused file is announced once, and so are twins, members, overwrites and deletions', async () => {
  const invoice = readFileSync(example('invoice.pdf'));
  const files = {
    'invoice.pdf': invoice,
    'twin.pdf': invoice,
    'empty.txt': '',
    'large.txt': 'x '.repeat(600_000),
    'pack.zip': zipSync({ 'inner.txt': Buffer.from('A note inside.') }),
  };
  const { receiver, sync, put, remove, catchUp, column, owed } = await setUp(files, {
    DOCAI_ENABLED_STEPS: 'text-extraction,classification,signature-recognition,field-extraction,hand-off',
    DOCAI_MAX_FILE_SIZE: '1MiB',
  });
  await sync();
  expect(receiver.news()).toEqual([
    'empty.txt refused',
    'inner.txt complete',
    'invoice.pdf complete',
    'large.txt refused',
    'pack.zip complete',
    'twin.pdf complete',
  ]);
  const of = (name: string) => receiver.taken.findLast(({ data }) => basename(data.path) === name)!;
  const ids = await column('id');
  for (const name of ['invoice.pdf', 'twin.pdf']) {
    expect(of(name).data).toMatchObject({ id: ids[name], class: 'invoice', verdict: 'unsigned', reason: null });
    expect(of(name).data.fields).toContainEqual(expect.objectContaining({ name: 'total', item: null, part: 1 }));
  }
  expect(of('empty.txt')).toMatchObject({ type: 'document.finished', data: { reason: { code: 'empty' }, fields: [] } });
  expect(of('inner.txt').data.parent_id).toBe(ids['pack.zip']);
  await sync();
  await catchUp(false);
  expect(receiver.news()).toEqual([]);

  const finished = of('pack.zip');
  put('empty.txt', 'Now it has words.');
  remove('pack.zip');
  await sync();
  await catchUp();
  expect(receiver.news()).toEqual([
    'empty.txt complete',
    'empty.txt document.overwritten',
    'inner.txt document.deleted',
    'pack.zip document.deleted',
  ]);
  const deleted = of('pack.zip');
  expect(deleted.data.id).toBe(ids['pack.zip']);

  put('pack.zip', files['pack.zip']);
  await sync();
  await catchUp();
  expect(receiver.news()).toEqual(['inner.txt complete', 'pack.zip complete']);
  expect(finished.timestamp < deleted.timestamp && deleted.timestamp < of('pack.zip').timestamp).toBe(true);
  expect(new Set(receiver.taken.map(({ id }) => id)).size).toBe(receiver.taken.length);
  expect(await owed()).toEqual(NOTHING_OWED);
});

test('a changed outcome gets a new id, also when it changes back, and an unchanged one no message', async () => {
  const { receiver, sync, store, stateOf, catchUp, backfill, owed } = await setUp(texts(1));
  await sync();
  await backfill('text-extraction', true);
  expect(receiver.taken).toHaveLength(1);
  expect(await owed()).toEqual(NOTHING_OWED);

  const document = await stateOf('0.txt');
  for (const classes of [['memo'], ['letter'], ['memo']]) {
    await store.correct(document, { classes });
    await catchUp();
  }
  expect(receiver.taken.slice(1).map(({ data }) => data.class)).toEqual(['memo', 'letter', 'memo']);
  expect(new Set(receiver.taken.map(({ id }) => id)).size).toBe(4);

  await backfill('hand-off', true);
  expect(receiver.taken[4]!.id).toBe(receiver.taken[3]!.id);

  // The receiver has acted on a message whose answer was lost, so it must hear of the way back.
  receiver.answer = () => 500;
  await store.correct(document, { classes: ['letter'] });
  await catchUp();
  receiver.answer = () => 204;
  await store.correct(document, { classes: ['memo'] });
  await catchUp();
  expect(receiver.taken[5]!.data.class).toBe('memo');
  expect(receiver.taken[5]!.id).not.toBe(receiver.taken[4]!.id);
});

test("it waits for plugins, tells of a dead letter, and tells again after that one's retry", async () => {
  const plugin = `import { existsSync } from 'node:fs';
    export default { name: 'picky', needs: ['text-extraction'], version: '1', run: async ({ file }) => {
      if (Object.keys(process.env).some((name) => name.startsWith('DOCAI_HANDOFF'))) throw new Error('A secret is here.');
      if (!existsSync(file.path.replace('0.txt', '.mended'))) throw new Error('Not yet.');
      return null;
    } };`;
  vi.stubEnv('DOCAI_HANDOFF_SECRET', newSecret());
  onTestFinished(() => void vi.unstubAllEnvs());
  const { receiver, sync, put, work, runner } = await setUp(texts(1), {
    DOCAI_ENABLED_STEPS: 'text-extraction,picky,hand-off',
    DOCAI_PLUGINS: pluginFiles(plugin),
  });
  await sync();
  expect(receiver.news()).toEqual(['0.txt failed']);
  expect(receiver.taken[0]!.data.reason).toMatchObject({ step: 'picky', code: 'plugin-failed' });
  put('.mended', '');
  await work(deadLetterJobs({}, runner));
  expect(receiver.news()).toEqual(['0.txt complete']);
});

test('switching it on announces no earlier document, until that is deleted or backfilled', async () => {
  const { receiver, sync, remove, catchUp, backfill, with: changed } = await setUp(texts(3));
  const off = changed({ DOCAI_HANDOFF_URL: '', DOCAI_ENABLED_STEPS: 'text-extraction,classification' });
  await sync({}, off);
  remove('0.txt');
  // Until a file has been seen two seconds after it was written, each sweep takes it for touched.
  await sleep(2100);
  await sync({}, off);
  await sync();
  await catchUp(false);
  expect(receiver.news()).toEqual([]);
  remove('1.txt');
  await sync();
  await catchUp();
  expect(receiver.news()).toEqual(['1.txt document.deleted']);
  await backfill('hand-off');
  expect(receiver.news()).toEqual(['2.txt complete']);
});

test('while the receiver is down, documents complete and it is tried with one; then all follow, under their ids', async () => {
  const { receiver, sync, column, owed, work, runner, with: changed } = await setUp(texts(20));
  receiver.answer = () => 503;
  await sync();
  expect(new Set(Object.values(await column('status')))).toEqual(new Set(['complete']));
  expect(await owed()).toEqual({ ...NOTHING_OWED, postponed: 20 });
  const first = receiver.requests.splice(0);
  expect(first.length).toBeLessThan(12);
  await sync({}, changed({}));
  expect(receiver.requests).toEqual([]);

  const finishedAt = await column('finished_at');
  const rounds = new HandOffRounds(runner, (groups) => work(groups, changed({})));
  await rounds.next(0);
  await rounds.next(1000);
  expect(receiver.requests).toHaveLength(1);
  receiver.answer = () => 204;
  await rounds.next(60_000);
  expect(receiver.taken).toHaveLength(1);
  await rounds.next(60_001);
  expect(receiver.taken).toHaveLength(20);
  expect(receiver.taken.map(({ id, body }) => id + body)).toEqual(
    expect.arrayContaining(first.map(({ id, body }) => id + body)),
  );
  expect(await owed()).toEqual(NOTHING_OWED);
  expect(await column('finished_at')).toEqual(finishedAt);
});

test('a message that a kill has lost is left to its run at first, and then sent', async () => {
  const { receiver, runner, store, folder, work, catchUp, owed } = await setUp(texts(1));
  async function* cutShort() {
    for await (const jobs of new Sweep(folder, runner).jobs())
      yield jobs.map(({ document }) => ({ document, order: { 'text-extraction': 0, classification: 0 } }));
  }
  await work(cutShort());
  expect(await owed()).toEqual({ ...NOTHING_OWED, waiting: 1 });
  for await (const states of owedStates(store, { standings: ['waiting'], graceSeconds: 3600 }))
    expect(states).toEqual([]);
  await catchUp(false);
  expect(receiver.news()).toEqual(['0.txt complete']);
});

test('no parser waits for an answer', async () => {
  const { receiver, sync, column } = await setUp(texts(12));
  let answer!: (status: number) => void;
  const answered = new Promise<number>((resolve) => (answer = resolve));
  receiver.answer = () => answered;
  const syncing = sync();
  const allComplete = async () => expect(Object.values(await column('status'))).toEqual(Array(12).fill('complete'));
  await vi.waitFor(allComplete, { timeout: 60_000, interval: 200 });
  expect(receiver.taken).toEqual([]);
  answer(204);
  await syncing;
});

test('a redirect is a dead letter, also for a refused or deleted file, and no row holds a secret', async () => {
  const {
    receiver,
    sync,
    remove,
    catchUp,
    owed,
    work,
    store,
    with: changed,
  } = await setUp({ ...texts(1), 'empty.txt': '' });
  const secretive = changed({ DOCAI_HANDOFF_URL: `${receiver.url.replace('//', '//ada:hush%401@')}/hush2?key=hush3` });
  receiver.answer = (_, response) => (response.setHeader('location', `${receiver.url}/elsewhere`), 307);
  await sync({}, secretive);
  remove('0.txt');
  await sync({}, secretive);
  await deliverOwed(secretive, Date.now() + 1);
  await catchUp();
  expect(receiver.requests.map(({ url }) => url)).toEqual(Array(3).fill('/hooks/hush2?key=hush3'));
  expect(receiver.requests[0]!.headers.authorization).toBe(`Basic ${btoa('ada:hush@1')}`);
  expect(await owed()).toEqual({ ...NOTHING_OWED, failed: 2 });
  const rows = JSON.stringify([
    await store.connection.select(`SELECT metadata FROM ${store.names.of('versions')}`),
    await store.connection.select(`SELECT * FROM ${store.names.of('runs')}`),
  ]);
  expect(rows).toContain('Redirects are not followed');
  expect(rows).not.toMatch(/hush|whsec/);

  receiver.answer = () => 200;
  await work(deadLetterJobs({}, secretive));
  expect(receiver.news()).toEqual(['0.txt document.deleted', 'empty.txt refused']);
});

test('a message that is not taken for three days becomes a dead letter', async () => {
  const { receiver, sync, catchUp, owed } = await setUp(texts(1));
  receiver.stop();
  await sync();
  expect(await owed()).toEqual({ ...NOTHING_OWED, postponed: 1 });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 73 * 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await catchUp())[0]!.issue.message).toMatch(/could not be reached \(ECONNREFUSED\).*after 3 days/);
  expect(await owed()).toEqual({ ...NOTHING_OWED, failed: 1 });
});

test('a batch announces its files and a deletion, and ends well while the receiver is down', async () => {
  const receiver = await newReceiver();
  const lane = await lanesOn(pipelineOn)({ ...texts(2), 'empty.txt': '' }, { ...FEW_STEPS, ...receiver.env });
  receiver.answer = ({ data }) => (data.path.endsWith('1.txt') ? 500 : 204);
  await runWhole(lane, await lane.next());
  expect(receiver.news()).toEqual(['0.txt complete', 'empty.txt refused']);
  await lane.dispatcher.tick();

  receiver.answer = () => 204;
  lane.remove('0.txt');
  await lane.sync();
  async function queueOwed() {
    const queued: Job[] = [];
    for await (const jobs of owedJobs({ standings: ['waiting', 'postponed'] }, lane.runner)) queued.push(...jobs);
    await queueJobs(lane.store, queued, 'hand-off', 'fresh');
    return queued.length;
  }
  expect([await queueOwed(), await queueOwed()]).toEqual([2, 0]);
  await runWhole(lane, await lane.next());
  expect(receiver.news()).toEqual(['0.txt document.deleted', '1.txt complete']);
});

describe('a request', () => {
  const message = { id: 'msg_1', body: '{"type":"document.finished","data":{"path":"Grüße €.txt"}}' };

  test('is tried again under its id, and is signed with each secret', async () => {
    const receiver = await newReceiver();
    const older = newSecret();
    const { handOff } = readSettings({ ...receiver.env, DOCAI_HANDOFF_SECRET: `${older}, ${receiver.secret}\n` });
    receiver.answer = () => (receiver.requests.length === 1 ? 502 : 200);
    await new Receiver(handOff!).deliver(message, 1);
    expect(receiver.requests.map(({ id }) => id)).toEqual(['msg_1', 'msg_1']);
    const { body, headers } = receiver.taken[0]!;
    expect(new Webhook(older).verify(body, headers as Record<string, string>)).toEqual(JSON.parse(message.body));
  });

  test('is not made while Retry-After lasts', async () => {
    const receiver = await newReceiver();
    receiver.answer = (_, response) => (response.setHeader('retry-after', '300'), 429);
    const sender = new Receiver(readSettings(receiver.env).handOff!);
    for (const retries of [2, 2])
      await expect(sender.deliver(message, retries)).rejects.toMatchObject({ code: 'receiver-unavailable' });
    expect(receiver.requests).toHaveLength(1);
  });

  test('needs a secret of the right form, which no message repeats', () => {
    const env = { DOCAI_HANDOFF_URL: 'http://127.0.0.1/hooks' };
    expect(() => readSettings(env)).toThrow(/needs DOCAI_HANDOFF_SECRET/);
    for (const secret of ['hush-hush', `whsec_${btoa('hush')}`, ' '])
      expect(() => readSettings({ ...env, DOCAI_HANDOFF_SECRET: secret })).toThrow(
        /^DOCAI_HANDOFF_SECRET: must be whsec_(?!.*hush)/,
      );
  });

  test("of the doctor's finds a wrong secret, and a receiver that is down", async () => {
    const receiver = await newReceiver();
    async function levelWith(env: Record<string, string>, probe: boolean) {
      const settings = withSteps(readSettings({ ...receiver.env, ...env }));
      return (await checkHandOff(settings, probe).next()).value.level;
    }
    expect(await levelWith({}, false)).toBe('ok');
    expect(receiver.requests).toEqual([]);
    expect(await levelWith({}, true)).toBe('ok');
    expect(await levelWith({ DOCAI_HANDOFF_SECRET: newSecret() }, true)).toBe('failure');
    receiver.stop();
    expect(await levelWith({}, false)).toBe('failure');
  });
});
