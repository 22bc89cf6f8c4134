// From an event to its row and its Workflow or queue entry, on the real store. The tests stand in for Argo.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { eventReceiver } from '../../controller/events.ts';
import { FileWorkflows } from '../../controller/file-workflows.ts';
import { Intake } from '../../controller/intake.ts';
import { serve } from '../../controller/server.ts';
import type { FileWorkflow } from '../../controller/workflow-api.ts';
import { parseWorkflow } from '../../controller/workflow.ts';
import { LOCAL_BUCKET, type Location } from '../../core/document.ts';
import { Outage } from '../../core/errors.ts';
import { createLog } from '../../core/log.ts';
import { extractMinioData } from '../../steps/extract-minio-data.ts';
import { openEvents } from '../../store/events.ts';
import { waitingIn } from '../../store/queue.ts';
import { usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
const GATHERING_MS = 3001;

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date', 'performance'] }));
afterEach(() => void vi.useRealTimers());

async function controllerOn(env: Record<string, string> = {}) {
  const pipeline = await pipelineOn({}, { DOCAI_FILE_TEMPLATE: 'docai', DOCAI_MAX_FILE_WORKFLOWS: '2', ...env });
  const { runner, store, folder } = pipeline;
  const started: FileWorkflow[] = [];
  const api = { createForFile: vi.fn(async (workflow: FileWorkflow) => void started.push(workflow)) };
  const files = new FileWorkflows({ ...runner, api, state: { synced: true } });
  const restart = () => new Intake({ ...runner, files });
  const intake = restart();
  const locate = (name: string) => ({ bucket: LOCAL_BUCKET, path: join(folder, name) });
  return {
    ...{ ...pipeline, intake, restart, api, started, locate },
    async upload(...names: string[]) {
      for (const name of names) {
        pipeline.put(name, `This is ${name}.`);
        await intake.accept([locate(name)]);
      }
    },
    async tickAfter(ms: number) {
      vi.advanceTimersByTime(ms);
      await intake.tick();
    },
    end({ name }: FileWorkflow) {
      const object = { metadata: { name, creationTimestamp: new Date() }, spec: {}, status: { phase: 'Succeeded' } };
      files.observe(parseWorkflow(object), false);
    },
    async dispatched() {
      const queued = await waitingIn(store, 'fresh', 0, 100);
      return {
        alone: started.map(({ file }) => basename(file)),
        queued: queued.map(({ path }) => basename(path)).sort(),
      };
    },
  };
}

test('a trickle gets its rows at once and then a Workflow each, and what would wait is queued', async () => {
  const { upload, tickAfter, column, dispatched, end, started, store } = await controllerOn();
  await upload('a.txt', 'b.txt', 'a.txt');
  await tickAfter(0);
  expect(await column('status')).toEqual({ 'a.txt': 'pending', 'b.txt': 'pending' });
  expect(await dispatched()).toEqual({ alone: [], queued: [] });
  await tickAfter(GATHERING_MS);
  expect(await dispatched()).toEqual({ alone: ['a.txt', 'b.txt'], queued: [] });

  await upload('c.txt');
  await tickAfter(0);
  end(started[0]!);
  await tickAfter(GATHERING_MS);
  await upload('d.txt');
  await tickAfter(0);
  await tickAfter(GATHERING_MS);
  expect(await dispatched()).toEqual({ alone: ['a.txt', 'b.txt', 'd.txt'], queued: ['c.txt'] });
  expect(await openEvents(store, 100)).toEqual([]);
});

test('the first and the last file of a burst are queued with the rest, and a group shares its inserts', async () => {
  const { upload, tickAfter, dispatched, store } = await controllerOn();
  const names = Array.from({ length: 10 }, (_, index) => `${index}.txt`);
  await upload(names[0]!);
  await tickAfter(0);
  const insert = vi.spyOn(store.connection, 'insert');
  onTestFinished(() => insert.mockRestore());
  await upload(...names.slice(1, -1));
  await tickAfter(1500);
  expect(insert).toHaveBeenCalledTimes(8 + 5);
  await upload(names.at(-1)!);
  await tickAfter(GATHERING_MS);
  expect(await dispatched()).toEqual({ alone: [], queued: names });
});

test('a file that is deleted while it gathers starts nothing, and one whose Workflow is refused is queued', async () => {
  const { upload, tickAfter, dispatched, intake, locate, remove, api, column } = await controllerOn();
  await upload('gone.txt', 'kept.txt');
  await tickAfter(0);
  remove('gone.txt');
  await intake.accept([locate('gone.txt')]);
  api.createForFile.mockRejectedValueOnce(new Error('Forbidden.'));
  await tickAfter(GATHERING_MS);
  expect(await column('status')).toEqual({ 'kept.txt': 'pending' });
  expect(await dispatched()).toEqual({ alone: [], queued: ['kept.txt'] });
});

test('answered events outlive the controller, also those that had their rows', async () => {
  const { upload, tickAfter, dispatched, restart } = await controllerOn();
  await upload('a.txt');
  await tickAfter(0);
  await upload('b.txt', 'c.txt');
  await restart().tick();
  expect(await dispatched()).toEqual({ alone: [], queued: ['a.txt', 'b.txt', 'c.txt'] });
  expect(await restart().tick()).toBe(0);
});

test('events wait for a bucket that is down, and hold up no other', async () => {
  const { upload, tickAfter, dispatched, intake, source, store } = await controllerOn({ DOCAI_FILE_TEMPLATE: '' });
  const look = source.look.bind(source);
  const found = { hash: '1', size: 1, modifiedAt: new Date() };
  let isDown = true;
  vi.spyOn(source, 'look').mockImplementation(async (location: Location) => {
    if (location.bucket === LOCAL_BUCKET) return look(location);
    if (isDown) throw new Outage('Down.');
    return found;
  });
  await intake.accept([{ bucket: 'other', path: 'late.txt' }]);
  await upload('a.txt');
  await tickAfter(0);
  expect(await openEvents(store, 100)).toMatchObject([{ path: 'late.txt' }]);
  isDown = false;
  await tickAfter(10_000);
  expect(await dispatched()).toEqual({ alone: [], queued: ['a.txt', 'late.txt'] });
});

test("a Workflow's name and parameters hold nothing that Argo would evaluate, and its event has the exact key", async () => {
  const { settings, api, started } = await controllerOn();
  const path = `dir/é {{workflow.name}} $(HOME) a+b ${'x'.repeat(80)}.pdf`;
  await new FileWorkflows({ settings, api, state: { synced: true } }).start({
    id: '',
    bucket: 'inbox',
    path,
    hash: '1',
  });
  expect(started[0]!.name).toMatch(/^docai-workflow-name-home-a-b-x{27}-[0-9a-f]{6}$/);
  expect(started[0]!.file).toBe(path.replace(/[{}$]/g, '?'));
  expect(extractMinioData(started[0]!.minioData)).toMatchObject({ bucket: 'inbox', path });
});

test('POST /events answers 202, with an empty body, only for an event that is stored', async () => {
  const accept = vi.fn<(locations: Location[]) => Promise<void>>();
  const receiver = eventReceiver('token', accept, createLog({ logLevel: 'silent' }));
  const server = await serve(0, { synced: true, lastStart: 0 }, async () => '', receiver);
  onTestFinished(async () => void (await once(server.close(), 'close')));
  const event = { notification: [{ s3: { bucket: { name: 'inbox' }, object: { key: 'a.txt' } } }] };
  const post = (token: string, minio_data = btoa(JSON.stringify(event))) =>
    fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}/events`, {
      method: 'POST',
      headers: { 'x-docai-token': token },
      body: JSON.stringify({ minio_data }),
    });

  expect([(await post('wrong')).status, (await post('token', 'junk')).status]).toEqual([401, 400]);
  expect(accept).not.toHaveBeenCalled();
  accept.mockRejectedValueOnce(new Error('Down.'));
  expect((await post('token')).status).toBe(503);
  const { status, headers } = await post('token');
  expect([status, headers.get('content-length')]).toEqual([202, '0']);
  expect(accept.mock.lastCall).toMatchObject([[{ bucket: 'inbox', path: 'a.txt' }]]);
});
