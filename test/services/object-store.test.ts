// Denied and archived objects, outages and large uploads, on MinIO under the least rights.
import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkServices } from '../../cli/doctor/services.ts';
import { Intake } from '../../controller/intake.ts';
import { Outage, UsageError } from '../../core/errors.ts';
import { readSettings } from '../../core/settings.ts';
import { dueJobs } from '../../pipeline/plan.ts';
import { deadLetterJobs } from '../../pipeline/redo.ts';
import { Sweep } from '../../pipeline/sweep.ts';
import { workThrough } from '../../pipeline/work-through.ts';
import { Sources } from '../../sources/sources.ts';
import { createOrFindRows } from '../../steps/create-or-find-row.ts';
import { openEvents } from '../../store/events.ts';
import { temporaryFolder } from '../support/folders.ts';
import { CAUSE, usePipelines } from '../support/pipeline.ts';
import { s3Error, useMinio } from './support/minio.ts';

const [newBucket, newPipeline] = [useMinio(), usePipelines()];
const texts = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, `This is ${key}.`]));
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `${index}.txt`);
const isGetOf = (key: string, { method, url }: IncomingMessage) => method === 'GET' && url!.endsWith(key);

async function pipelineOn(files: Record<string, string>, deniedPrefix?: string) {
  const s3 = await newBucket(files, deniedPrefix);
  const pipeline = await newPipeline(
    {},
    { ...s3.env, DOCAI_BUCKETS: s3.bucket, DOCAI_ENABLED_STEPS: 'text-extraction' },
  );
  const { store, settings } = pipeline;
  const stop = new AbortController();
  const waiter = { log: pipeline.log, signal: stop.signal };
  const runner = { ...pipeline.runner, ...waiter, source: new Sources(settings, waiter) };
  return {
    ...s3,
    runner,
    stop,
    retry: () => pipeline.work(deadLetterJobs({}, runner), runner),
    async sync() {
      const sweep = new Sweep(`s3://${s3.bucket}`, runner);
      await pipeline.work(sweep.jobs(), runner);
      return sweep.result;
    },
    /** For each key, the code of its failure, or else its status. */
    async rows() {
      const rows = await store.connection.select<Record<string, string>>(
        `SELECT file_path, status, ${CAUSE} AS cause FROM ${store.names.of('documents')}`,
      );
      return Object.fromEntries(rows.map(({ file_path, status, cause }) => [file_path, cause || status]));
    },
    async doctor() {
      for await (const finding of checkServices(settings)) return finding;
    },
    /** Gives the keys whose events still wait. */
    async sendEvents(...keys: string[]) {
      const intake = new Intake({ ...runner, files: { room: 0, start: () => Promise.resolve() } });
      await intake.accept(keys.map((path) => ({ bucket: s3.bucket, path })));
      await intake.tick();
      return (await openEvents(store, 10)).map(({ path }) => path);
    },
  };
}

test('a denied object is its own failure: in a sweep, for an event, and to doctor', async () => {
  const files = texts('a.txt', 'hr/pay/a b+é.txt', 'hr/pay/gone.txt', 'z.txt', '~$memo.docx');
  const { sync, rows, doctor, sendEvents, retry, put, deny, root, bucket } = await pipelineOn(files, 'hr/');
  expect(await sync()).toMatchObject({ listed: 4, skipped: 1, drift: { missing: 4 }, unreadable: [] });
  const denied = { 'hr/pay/a b+é.txt': 'access-denied', 'hr/pay/gone.txt': 'access-denied' };
  expect(await rows()).toEqual({ 'a.txt': 'complete', 'z.txt': 'complete', ...denied });
  expect(await sync()).toMatchObject({ drift: { unfinished: 0 }, leftAlone: { deadLetters: 2 } });
  expect(await doctor()).toMatchObject({ level: 'failure', message: expect.stringContaining('hr/pay/a b+é.txt') });

  await root.removeObject(bucket, 'hr/pay/gone.txt');
  await put('hr/new.txt', 'New.');
  await sendEvents('hr/pay/gone.txt', 'hr/new.txt', '~$memo.docx');
  deny(undefined);
  await retry();
  expect(await rows()).toEqual({
    'a.txt': 'complete',
    'z.txt': 'complete',
    'hr/pay/a b+é.txt': 'complete',
    'hr/new.txt': 'pending',
  });
  expect(await doctor()).toMatchObject({ level: 'ok' });
});

test("wrong keys and a missing bucket are no file's failure, and no deletion", async () => {
  const { bucket, env } = await newBucket(texts('a.txt'));
  const key = { bucket, path: 'a.txt', id: '', hash: '', size: 1 };
  const wrong = new Sources(readSettings({ ...env, AWS_SECRET_ACCESS_KEY: 'wrong-password' }));
  await expect(wrong.look(key)).rejects.toThrow(UsageError);
  await expect(wrong.read(key)).rejects.toThrow(/denied access to the bucket/);
  const asRoot = new Sources(
    readSettings({ ...env, AWS_ACCESS_KEY_ID: 'testuser', AWS_SECRET_ACCESS_KEY: 'testpassword' }),
  );
  await expect(asRoot.look({ ...key, bucket: 'nowhere' })).rejects.toThrow(/There is no bucket/);
});

test("an archived object and a broken one cost a batch's pod only themselves, and only the broken one is swept again", async () => {
  const keys = ['0-archived.txt', '0-broken.txt', ...numbered(19)];
  const { runner, bucket, proxy, rows, sync, doctor } = await pipelineOn(texts(...keys));
  proxy.fault = (asked, answer) =>
    isGetOf('archived.txt', asked)
      ? s3Error(answer, 403, 'InvalidObjectState')
      : isGetOf('broken.txt', asked) && s3Error(answer, 500, 'InternalError');
  const { documents } = await createOrFindRows(
    keys.map((path) => ({ bucket, path })),
    runner,
  );
  const messages: unknown[] = [];
  await workThrough(
    dueJobs(documents, runner.settings),
    { ...runner, pod: { workflow: 'batch', attempt: 1, isBatch: true } },
    { mayOcr: true, onEnded: (_, result) => void messages.push(JSON.stringify(result)) },
  );
  const complete = Object.fromEntries(numbered(19).map((key) => [key, 'complete']));
  expect(await rows()).toEqual({ '0-archived.txt': 'archived', '0-broken.txt': 'source-unavailable', ...complete });
  expect(messages).toContainEqual(expect.stringMatching(/archived\. Restore it .*docai retry/));
  expect(await sync()).toMatchObject({ drift: { unfinished: 1 }, leftAlone: { deadLetters: 1 } });
  expect(await doctor()).toMatchObject({ level: 'warning', message: expect.stringContaining('0-archived.txt') });
});

test('the event of a key that keeps giving errors does not hold up the others', async () => {
  const { proxy, sendEvents, rows } = await pipelineOn(texts('a.txt', 'broken.txt'));
  proxy.fault = (asked, answer) => asked.url!.endsWith('/broken.txt') && s3Error(answer, 500, 'InternalError');
  expect(await sendEvents('broken.txt', 'a.txt')).toEqual([]);
  expect(await rows()).toEqual({ 'a.txt': 'pending' });
});

describe('in an outage', () => {
  /** The store goes down after ten reads, and comes back when `isOver` says so. Gives how often it has been probed. */
  async function withOutage(isOver: (probes: number) => boolean, { stillLists = false } = {}) {
    const pipeline = await pipelineOn(texts(...numbered(150)));
    const warn = vi.spyOn(pipeline.runner.log, 'warn');
    const seen = { reads: 0, probes: 0, refused: 0 };
    pipeline.proxy.fault = (asked, answer) => {
      if (isGetOf('.txt', asked)) seen.reads++;
      if (seen.reads <= 10 || (stillLists && asked.url!.includes('list-type'))) return false;
      if (asked.headers.range || asked.url!.includes('max-keys')) seen.probes++;
      if (isOver(seen.probes)) return false;
      seen.refused++;
      return stillLists ? s3Error(answer, 503, 'SlowDown') : asked.socket.destroy();
    };
    const statuses = async () => [...new Set(Object.values(await pipeline.rows()))].sort();
    return { ...pipeline, warn, seen, statuses };
  }

  test.for([false, true])(
    'the run pauses once, and then finishes every file (the store still lists: %s)',
    async (stillLists) => {
      const { sync, warn, seen, statuses } = await withOutage((probes) => probes > 3, { stillLists });
      await sync();
      expect(await statuses()).toEqual(['complete']);
      expect(warn).toHaveBeenCalledTimes(1);
      // Only the requests that were under way when it began, and the probes.
      expect(seen.refused).toBeLessThan(120);
    },
  );

  test('that lasts, the run ends and fails no file, and an event is kept', async () => {
    const { sync, seen, statuses, sendEvents } = await withOutage(() => false);
    const { now } = Date;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + (seen.probes > 2 ? 11 * 60_000 : 0));
    onTestFinished(() => clock.mockRestore());
    await expect(sync()).rejects.toThrow(Outage);
    expect(await statuses()).toEqual(['complete', 'pending']);
    expect(await sendEvents('0.txt')).toEqual(['0.txt']);
  });

  test('a signal ends the pause', async () => {
    const { sync, stop, statuses } = await withOutage(
      (probes) => (probes > 1 && stop.abort(new Error('Stopped.')), false),
    );
    await expect(sync()).rejects.toThrow('Stopped.');
    expect(await statuses()).not.toContain('source-unavailable');
  });
});

test('an upload of over 64 MiB needs only the least rights, and does not replace a file that came meanwhile', async () => {
  const { bucket, env, proxy, put, root } = await newBucket();
  const bytes = Buffer.alloc(65 * 2 ** 20, 'A line of a long file.\n');
  const file = join(temporaryFolder({ large: bytes }), 'large');
  const source = await new Sources(readSettings(env)).buckets();
  expect(await source.put({ bucket, path: 'a b+é.txt' }, file, false)).toBe(true);
  expect(await source.look({ bucket, path: 'a b+é.txt' })).toMatchObject({
    hash: createHash('md5').update(bytes).digest('hex'),
  });

  // AWS reads the header only on the request that makes the object.
  const conditions: unknown[] = [];
  proxy.fault = async ({ method, url, headers }) => {
    if (method === 'HEAD' || method === 'GET') return false;
    conditions.push([method, url, headers['if-none-match']]);
    return void (await put('raced.txt', 'Theirs.'));
  };
  expect(await source.put({ bucket, path: 'raced.txt' }, file, false)).toBe(false);
  expect(conditions).toEqual([['PUT', `/${bucket}/raced.txt`, '*']]);
  expect(await text(await root.getObject(bucket, 'raced.txt'))).toBe('Theirs.');
});

test("an object's user metadata is kept, and is replaced with it", async () => {
  const { bucket, root, runner, sync } = await pipelineOn({});
  const { connection, names } = runner.store;
  const put = (metadata: Record<string, string>) =>
    root.putObject(bucket, 'a.txt', 'The same words.', undefined, { 'Content-Type': 'text/plain', ...metadata });
  const kept = async () => {
    const query = `SELECT JSONExtractRaw(metadata, 'user') AS user FROM ${names.of('documents')}`;
    return JSON.parse((await connection.select<{ user: string }>(query))[0]!.user || 'null');
  };
  await put({ 'X-Amz-Meta-Customer-Id': '4711', Town: `=?UTF-8?B?${Buffer.from('Köln €').toString('base64')}?=` });
  await sync();
  expect(await kept()).toEqual({ 'customer-id': '4711', town: 'Köln €' });
  await put({});
  await createOrFindRows([{ bucket, path: 'a.txt' }], runner);
  expect(await kept()).toBeNull();
});
