// A million rows: finding a file's row and cutting a batch (rows), looking for owed messages (hand-offs), and a
// sweep with nothing to do (sweep).
// Usage: npm run bench:million [-- rows|hand-offs|sweep]. The rows are made by SQL, and a stand-in serves the bucket's listing.
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BatchCutter } from '../controller/batch-cutter.ts';
import { quantile } from '../core/collections.ts';
import { readSettings, type Settings } from '../core/settings.ts';
import { withStore } from '../pipeline/with-store.ts';
import { owedHandOffs } from '../store/hand-offs.ts';
import { take } from '../store/queue.ts';
import { currentStates, stateOf } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { env } from './corpus.ts';
import { COMMAND, measureNode } from './measure-node.ts';
import { serveListing } from './million-listing.ts';
import { DOCUMENTS, fillWithDocuments, KEY_COLUMNS, KEY_VALUES, ofEachStep, pathOf } from './million-rows.ts';
import { runSuites, type Measured } from './suites.ts';

const TRIALS = 41;

async function fill(store: Store): Promise<void> {
  await fillWithDocuments(store);
  // The older half has been taken.
  await store.connection.command(
    `INSERT INTO ${store.names.of('queue')} (${KEY_COLUMNS}, line, queued_at, size, run, steps, batch, is_taken)
     SELECT ${KEY_VALUES}, 2, toUnixTimestamp64Micro(now64(6)) - 3600000000 + intDiv(number, 1000) * 100000, 1000, 'run', ${ofEachStep('0')},
       if(number < ${DOCUMENTS / 2}, toString(intDiv(number, 500)), ''), number < ${DOCUMENTS / 2}
     FROM numbers(${DOCUMENTS})`,
  );
}

async function medianMs(work: (trial: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    const started = performance.now();
    await work(trial);
    times.push(performance.now() - started);
  }
  return quantile(times, 0.5);
}

async function lookUps(store: Store, settings: Settings) {
  const byPath = async (trial: number) =>
    (await currentStates(store, [{ bucket: 'inbox', path: pathOf((trial * 24_007) % DOCUMENTS) }]))[0]!;
  const ids: string[] = [];
  const cutter = new BatchCutter(store, settings.batches);
  return {
    row_by_path_ms: await medianMs(async (trial) => ids.push((await byPath(trial)).id)),
    row_by_id_ms: await medianMs((trial) => stateOf(store, ids[trial]!)),
    cut_batch_ms: await medianMs(async (trial) => {
      const entries = await cutter.next('backlog');
      if (entries.length !== settings.batches.files) throw new Error(`A batch of ${entries.length} files was cut.`);
      await take(store, entries, `batch-${trial}`);
    }),
  };
}

/** The suites work on the same rows, which take minutes to make. */
let filled: Promise<Settings> | undefined;

async function fillDataFolder(): Promise<Settings> {
  const settings = readSettings({ DOCAI_DATA_DIR: mkdtempSync(join(tmpdir(), 'docai-million-')) });
  process.on('exit', () => rmSync(settings.dataDir, { recursive: true }));
  await withStore(settings, fill);
  return settings;
}

async function rows(): Promise<Measured> {
  const settings = await (filled ??= fillDataFolder());
  return { figures: await withStore(settings, (store) => lookUps(store, settings)), notes: [] };
}

async function handOffs(): Promise<Measured> {
  return withStore(await (filled ??= fillDataFolder()), async (store) => {
    const started = performance.now();
    await owedHandOffs(store);
    const thorough_look_ms = performance.now() - started;
    const quick_look_ms = await medianMs(() => owedHandOffs(store, { isQuick: true }));
    return { figures: { quick_look_ms, thorough_look_ms }, notes: [] };
  });
}

async function sweep(): Promise<Measured> {
  const { dataDir } = await (filled ??= fillDataFolder());
  const server = await serveListing();
  try {
    const s3 = {
      S3_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      AWS_REGION: 'us-east-1',
      AWS_ACCESS_KEY_ID: 'bench',
      AWS_SECRET_ACCESS_KEY: 'bench',
    };
    const sync = (address: string) => measureNode([COMMAND, 'sync', address, '--data-dir', dataDir], { ...env, ...s3 });
    const [idle, whole] = [await sync('s3://inbox/nothing'), await sync('s3://inbox')];
    const figures = { seconds: whole.seconds, extra_mib: whole.mebibytes - idle.mebibytes, idle_mib: idle.mebibytes };
    return { figures, notes: [] };
  } finally {
    server.close();
  }
}

await runSuites({
  rows: [rows, ...['row_by_path_ms', 'row_by_id_ms', 'cut_batch_ms'].map((name) => ({ name, atMost: 100 }))],
  'hand-offs': [handOffs, { name: 'quick_look_ms' }, { name: 'thorough_look_ms' }],
  sweep: [sweep, { name: 'seconds', atMost: 45 }, { name: 'extra_mib', atMost: 300 }, { name: 'idle_mib' }],
});
