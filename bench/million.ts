// A million rows: the sweep's memory, finding a file's row, and cutting a batch.
// Usage: npm run bench:million. The rows are made by SQL, and a stand-in serves the bucket's listing.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BatchCutter } from '../controller/batch-cutter.ts';
import { quantile } from '../core/collections.ts';
import { readSettings, type Settings } from '../core/settings.ts';
import { take } from '../store/queue.ts';
import { currentStates, stateOf } from '../store/states.ts';
import { Store } from '../store/store.ts';
import { env } from './corpus.ts';
import { COMMAND, measureNode } from './measure-node.ts';
import { DOCUMENTS, fillWithDocuments, KEY_COLUMNS, KEY_VALUES, ofEachStep, pathOf } from './million-rows.ts';
import { runSuites, type Measured } from './suites.ts';

const PAGE = 1000;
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

function listingServer() {
  return createServer(({ url = '' }, response) => {
    const query = new URL(url, 'http://localhost').searchParams;
    const start = Number(query.get('continuation-token'));
    const count = query.get('prefix') ? 0 : PAGE;
    const objects = Array.from(
      { length: count },
      (_, at) => `<Contents><Key>${pathOf(start + at)}</Key><ETag>"${start + at}"</ETag><Size>1000</Size></Contents>`,
    );
    const next =
      count > 0 && start + count < DOCUMENTS ? `<NextContinuationToken>${start + count}</NextContinuationToken>` : '';
    response.end(
      `<ListBucketResult><IsTruncated>${Boolean(next)}</IsTruncated>${next}${objects.join('')}</ListBucketResult>`,
    );
  });
}

async function million(): Promise<Measured> {
  const dataDir = mkdtempSync(join(tmpdir(), 'docai-million-'));
  const server = listingServer();
  try {
    const settings = readSettings({ DOCAI_DATA_DIR: dataDir });
    const store = await Store.open(settings);
    const times = await fill(store)
      .then(() => lookUps(store, settings))
      .finally(() => store.close());

    await once(server.listen(0, '127.0.0.1'), 'listening');
    const s3 = {
      S3_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      AWS_REGION: 'us-east-1',
      AWS_ACCESS_KEY_ID: 'bench',
      AWS_SECRET_ACCESS_KEY: 'bench',
    };
    const sync = (address: string) => measureNode([COMMAND, 'sync', address, '--data-dir', dataDir], { ...env, ...s3 });
    const [idle, sweep] = [await sync('s3://inbox/nothing'), await sync('s3://inbox')];
    return {
      figures: {
        ...times,
        sweep_extra_mib: sweep.mebibytes - idle.mebibytes,
        idle_mib: idle.mebibytes,
        sweep_seconds: sweep.seconds,
      },
      notes: [],
    };
  } finally {
    server.close();
    rmSync(dataDir, { recursive: true });
  }
}

await runSuites({
  million: [
    million,
    ...['row_by_path_ms', 'row_by_id_ms', 'cut_batch_ms'].map((name) => ({ name, atMost: 100 })),
    { name: 'sweep_extra_mib', atMost: 300 },
    { name: 'idle_mib' },
    { name: 'sweep_seconds' },
  ],
});
