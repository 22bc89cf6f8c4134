import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { readSettings } from '../../core/settings.ts';
import { ClientConnection } from '../../store/connection.ts';
import { noteEvents } from '../../store/events.ts';
import { awaitMutations, removeReplacedParts, startMutations } from '../../store/mutations.ts';
import { RELATIONS } from '../../store/names.ts';
import { purge, PURGED_TABLES } from '../../store/purge.ts';
import type { Store } from '../../store/store.ts';
import { VIEWS } from '../../store/views/index.ts';
import { usePipelines } from '../support/pipeline.ts';
import { useServerStores } from '../support/store.ts';
import { filesWith } from '../support/traces.ts';

const newStore = useServerStores();
const { server } = newStore;
const pipelineOn = usePipelines(newStore);

/** A store in which so many files were there, and have been deleted. */
async function withDeleted(count: number) {
  const { store } = await newStore();
  const locations = Array.from({ length: count }, (_, at) => ({ bucket: 'inbox', path: `${at}.txt`, wanted: {} }));
  const found = { hash: 'h', size: 1, modifiedAt: new Date(0) };
  await store.register([...locations, { ...locations[0]!, path: 'kept' }].map((each) => ({ ...each, at: 1, found })));
  await store.register(locations.map((each) => ({ ...each, at: 2, found: undefined })));
  return store;
}

const pathsIn = async ({ connection, names }: Store, table: 'store' | 'observations') =>
  connection.select(`SELECT DISTINCT file_path AS path FROM ${names.of(table)} ORDER BY path LIMIT 5`);

test('nothing of a file is left in any table, and it is off the disk only once the server has removed the old parts', async () => {
  const pipeline = await pipelineOn({ 'Qzx.txt': 'Wombat first.', 'Qzxvoid.txt': '', 'kept.txt': 'Kept.' });
  const { connection, names } = pipeline.store;
  await pipeline.sync();
  pipeline.remove('Qzx.txt', 'Qzxvoid.txt');
  await pipeline.sync();
  await noteEvents(pipeline.store, [{ bucket: LOCAL_BUCKET, path: join(pipeline.folder, 'Qzx.txt') }]);
  async function tablesWithTraces() {
    const found = [];
    for (const table of RELATIONS.filter((relation) => !VIEWS.some((view) => view === relation)))
      if (/qzx|wombat/i.test(JSON.stringify(await connection.select(`SELECT * FROM ${names.of(table)}`))))
        found.push(table);
    return found.sort();
  }
  // Sorted vectors hold no words. test/search follows them through a purge.
  expect(await tablesWithTraces()).toEqual(
    PURGED_TABLES.filter((table) => !['queue', 'vectors'].includes(table)).sort(),
  );

  expect(await purge(pipeline.store, {})).toEqual({ files: 2, versions: 2, sets: 1, offDisk: false });
  expect(await tablesWithTraces()).toEqual([]);
  expect(await pipeline.column('content', 'versions')).toEqual({ 'kept.txt': 'Kept.' });
  expect(filesWith('Wombat', server.folder)).not.toEqual([]);
  expect(await purge(pipeline.store, {})).toMatchObject({ versions: 0, offDisk: false });

  const admin = await ClientConnection.open(readSettings(server.envOf('default')));
  onTestFinished(() => admin.close());
  await removeReplacedParts({ connection: admin, names }, PURGED_TABLES);
  expect(await purge(pipeline.store, {})).toMatchObject({ versions: 0, offDisk: true });
  expect([...filesWith('Wombat', server.folder), ...filesWith('Qzx', server.folder)]).toEqual([]);
});

test('mutations name their rows, however many there are, so that no replica looks them up for itself', async () => {
  const store = await withDeleted(7000);
  expect(await purge(store, {})).toMatchObject({ files: 7000, versions: 7000 });
  for (const table of ['store', 'observations'] as const)
    expect(await pathsIn(store, table)).toEqual([{ path: 'kept' }]);
  const facts = await store.connection.select(
    `SELECT countIf(command LIKE '%SELECT%') AS subqueries, (SELECT uniqExact(path) FROM ${store.names.of('erasures')}) AS recorded
     FROM system.mutations WHERE table = '${store.names.bare('store')}'`,
  );
  expect(facts).toEqual([{ subqueries: 0, recorded: 7000 }]);
});

test('a long mutation is followed with short requests until it ends', async () => {
  const store = await withDeleted(1);
  const merges = (verb: string) => store.connection.command(`SYSTEM ${verb} MERGES ${store.names.of('store')}`);
  await merges('STOP');
  const onWait = vi.fn();
  const purged = purge(store, { onWait });
  await vi.waitFor(
    () => expect(onWait).toHaveBeenCalledWith([expect.objectContaining({ table: store.names.bare('store') })]),
    { timeout: 30_000 },
  );
  expect(await pathsIn(store, 'store')).toHaveLength(2);
  await merges('START');
  expect(await purged).toMatchObject({ versions: 1 });
  expect(await pathsIn(store, 'store')).toEqual([{ path: 'kept' }]);
});

test('a mutation that fails is reported with its cause', async () => {
  const store = await withDeleted(1);
  const waited = startMutations(store, [{ table: 'store', command: "DELETE WHERE throwIf(file_path = 'kept')" }]).then(
    () => awaitMutations(store, ['store']),
  );
  await expect(waited).rejects.toThrow(/cannot rewrite t\d+_store.*throwIf/);
});

test('with a replica down, every table gets its mutation, and no run succeeds until the replica is back', async () => {
  const store = await withDeleted(1);
  let isDown = true;
  // This server cannot replicate, so the proxy answers as a replica does.
  const unfinished =
    'Code: 341. DB::Exception: Mutation is not finished because some replicas are inactive right now: r2. Mutation will be done asynchronously. (UNFINISHED)';
  server.proxy.answer = (query) => {
    if (query.includes('Replicated|Shared')) return { status: 200, body: `{"table":"${store.names.bare('store')}"}\n` };
    return isDown && query.includes('mutations_sync = 2') ? { status: 500, body: unfinished } : undefined;
  };
  await expect(purge(store, {})).rejects.toThrow(/^A replica is down or behind.* r2\./);
  for (const table of ['store', 'observations'] as const)
    expect(await pathsIn(store, table)).toEqual([{ path: 'kept' }]);
  await expect(purge(store, {})).rejects.toThrow('A replica is down');

  isDown = false;
  const admin = await ClientConnection.open(readSettings(server.envOf('default')));
  onTestFinished(() => admin.close());
  await removeReplacedParts({ connection: admin, names: store.names }, PURGED_TABLES);
  expect(await purge(store, {})).toMatchObject({ versions: 0, offDisk: true });
});
