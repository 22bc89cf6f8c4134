// The pages with a million documents, and under load. Usage: npm run bench:web [-- suite...].
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quantile } from '../core/collections.ts';
import { readSettings } from '../core/settings.ts';
import { Store } from '../store/store.ts';
import { example } from '../test/support/docai.ts';
import { startServer, type Server } from '../test/support/server.ts';
import { DOCUMENTS, fillWithDocuments, KEY_COLUMNS, KEY_VALUES, pathOf } from './million-rows.ts';
import { smallFile } from './small-files.ts';
import { runSuites, type Measured } from './suites.ts';

const ROUNDS = 20;
const UPLOADS = { scans: 10, others: 40 };

async function timed(server: Server, path: string): Promise<number> {
  const started = performance.now();
  const response = await server.call(path);
  if (!response.ok || !(await response.text())) throw new Error(`${path} answered ${response.status}.`);
  return performance.now() - started;
}

async function withServer(prepare: (cwd: string) => Promise<void>, measure: (server: Server) => Promise<Measured>) {
  const cwd = mkdtempSync(join(tmpdir(), 'docai-bench-'));
  try {
    await prepare(cwd);
    const server = await startServer(cwd);
    return await measure(server).finally(() => server.stop());
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

const millionDocuments = () =>
  withServer(
    async (cwd) => {
      const store = await Store.open(readSettings({ DOCAI_DATA_DIR: join(cwd, '.docai') }));
      try {
        await fillWithDocuments(store);
        // One in 20,000 waits for a further step.
        await store.connection.command(
          `INSERT INTO ${store.names.of('store')} (${KEY_COLUMNS}, wanted)
           SELECT ${KEY_VALUES}, map('further', (1, 1)) FROM numbers(${DOCUMENTS}) WHERE number % 20000 = 9`,
        );
      } finally {
        await store.close();
      }
    },
    async (server) => {
      const after = (round: number) =>
        Buffer.from(`inbox/${pathOf(Math.floor((DOCUMENTS * round) / (ROUNDS + 1)))}`).toString('base64url');
      const paths = {
        overview: () => '/',
        list: (round: number) => `/documents?after=${after(round)}`,
        previous: (round: number) => `/documents?before=${after(round + 1)}`,
        pending_filter: () => '/documents?status=pending',
        filter: (round: number) =>
          `/documents?${['class=invoice', 'language=fr', 'status=complete&type=PDF', 'review=true'][round % 4]}&after=${after(round)}`,
        rare_filter: (round: number) =>
          `/documents?${['status=failed', 'signed=true', 'status=refused', 'class=lease'][round % 4]}`,
      };
      const first = await timed(server, '/');
      const times: Record<string, number[]> = {};
      for (let round = 0; round < ROUNDS; round++)
        for (const [name, addressOf] of Object.entries(paths))
          (times[name] ??= []).push(await timed(server, addressOf(round)));
      return {
        figures: Object.fromEntries(
          Object.entries(times).map(([name, all]) => [`${name}_ms`, Math.round(quantile(all, 0.95))]),
        ),
        notes: [
          `the first overview after the start: ${Math.round(first)} ms`,
          `rare filters: ${times.rare_filter!.slice(-4).map(Math.round).join(', ')} ms`,
        ],
      };
    },
  );

const underLoad = () =>
  withServer(
    async () => {},
    async (server) => {
      const scan = readFileSync(example('scanned-letter.pdf'));
      const files = [
        ...Array.from({ length: UPLOADS.scans }, (_, at) => Buffer.concat([scan, Buffer.from(`\n%${at}\n`)])),
        ...(await Promise.all(Array.from({ length: UPLOADS.others }, (_, at) => smallFile(at)))),
      ];
      await Promise.all(files.map((bytes, at) => server.send(`${at}.pdf`, bytes)));
      const times: number[] = [];
      let counts;
      do {
        for (const path of ['/', '/documents', '/documents?q=microscope']) times.push(await timed(server, path));
        await new Promise((resolve) => setTimeout(resolve, 500));
        counts = (await server.json('/api/overview')).statuses;
      } while (counts.pending > 0);
      return {
        figures: { complete: counts.complete, page_ms: Math.round(quantile(times, 0.95)) },
        notes: [`${times.length} pages`],
      };
    },
  );

await runSuites({
  million: [
    millionDocuments,
    ...['overview', 'list', 'previous', 'filter', 'rare_filter', 'pending_filter'].map((name) => ({
      name: `${name}_ms`,
      atMost: 300,
    })),
  ],
  load: [underLoad, { name: 'complete', atLeast: UPLOADS.scans + UPLOADS.others }, { name: 'page_ms', atMost: 1000 }],
});
