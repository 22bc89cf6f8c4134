import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { count, quantile } from '../../core/collections.ts';
import { readSettings, type Settings } from '../../core/settings.ts';
import { Embedder } from '../../search/embedder.ts';
import { modelOnDisk } from '../../search/models.ts';
import { partitionVectors } from '../../search/partition-vectors.ts';
import { rank } from '../../search/ranking.ts';
import { search } from '../../search/search.ts';
import type { DocumentFilter } from '../../store/document-filter.ts';
import { rounded } from '../../store/entry-sets.ts';
import { Names } from '../../store/names.ts';
import { migrate } from '../../store/schema.ts';
import { isOfPassingSet } from '../../store/search/scope.ts';
import { Store } from '../../store/store.ts';
import { env, Workbench } from '../corpus.ts';
import { COMMAND, measureNode } from '../measure-node.ts';
import type { Measured } from '../suites.ts';
import { fill, prepareReal } from './made-chunks.ts';
import { copyParaphrased, QUESTIONS } from './questions.ts';

const SIZES = [100_000, 1_000_000];
const RECALL_QUESTIONS = QUESTIONS.filter((_, at) => at % 3 === 0);
const NO_WORDS = { terms: new Map<string, number>(), meanLength: 1, phrases: { texts: [], terms: [] } };
const ROUNDING = 1e-6;
/** A tenth of the documents are invoices. */
const FILTERS: Record<string, Filter> = { all: {}, filtered: { class: 'invoice' } };

type Filter = Pick<DocumentFilter, 'class'>;

interface Place {
  store: Store;
  settings: Settings;
}

/** In milliseconds, of the clock and of all threads together. */
async function p95(place: Place, filter: Filter): Promise<{ ms: number; cpuMs: number }> {
  const times: { ms: number; cpuMs: number }[] = [];
  for (const { text } of QUESTIONS) {
    const [started, used] = [performance.now(), process.cpuUsage()];
    const { hits } = await search(text, { mode: 'hybrid', level: 'passage', limit: 10, ...filter }, place);
    const { user, system } = process.cpuUsage(used);
    times.push({ ms: performance.now() - started, cpuMs: (user + system) / 1000 });
    if (hits.length === 0) throw new Error(`Nothing was found for: ${text}`);
  }
  const of = (unit: 'ms' | 'cpuMs') =>
    Math.round(
      quantile(
        times.map((time) => time[unit]),
        0.95,
      ),
    );
  return { ms: of('ms'), cpuMs: of('cpuMs') };
}

/** The share of the ten nearest that are as near as the tenth of a scan of all embeddings that pass. */
export async function recall({ store, settings }: Place, filter: Filter): Promise<number> {
  const model = await modelOnDisk(settings);
  const vectors = await (await Embedder.of(model)).embed(RECALL_QUESTIONS.map(({ text }) => text));
  const tenthOf = (vector: Float32Array) =>
    `-groupArraySorted(10)(-dotProduct(embedding, CAST('[${rounded(vector).join()}]' AS Array(Float32))))[10]`;
  const [exact] = await store.connection.select<{ tenths: number[] }>(
    `SELECT [${vectors.map(tenthOf).join()}] AS tenths FROM ${store.names.of('entries')}
     WHERE ${isOfPassingSet(store.names, filter)} SETTINGS max_block_size = 1024`,
    { ...filter },
  );
  let found = 0;
  for (const [at, vector] of vectors.entries()) {
    const meaning = { model: model.name, vector };
    const { best } = await rank(
      store,
      { level: 'passage', filter },
      { ...NO_WORDS, mode: 'semantic', meaning, limit: 10 },
    );
    found += count(best, ({ score }) => score >= exact!.tenths[at]! - ROUNDING);
  }
  return found / (10 * vectors.length);
}

/** With BENCH_DATA_DIR, the chunks are kept there for the next run. */
export function millionChunks(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    const DOCAI_DATA_DIR = process.env.BENCH_DATA_DIR ?? join(bench.folder, 'data');
    if (!existsSync(DOCAI_DATA_DIR)) {
      bench.addInputs('layout');
      copyParaphrased(bench.inputs);
      const words = ['ingest', bench.inputs, '--steps', 'text-extraction,indexing', '--no-ocr'];
      await measureNode([COMMAND, ...words], { ...env, DOCAI_DATA_DIR });
    }
    const real = await Store.open(readSettings({ DOCAI_DATA_DIR }));
    try {
      const sources = await prepareReal(real);
      const results = [];
      for (const size of SIZES) {
        const settings = readSettings({ DOCAI_DATA_DIR, DOCAI_TABLE_NAME: `made_${size}` });
        const store = new Store(real.connection, new Names(settings));
        const { connection, names } = store;
        await migrate(connection, names);
        if ((await connection.select(`SELECT 1 FROM ${names.of('store')} LIMIT 1`)).length === 0)
          await fill(store, sources, size);
        await partitionVectors({ store });
        while ((await connection.select('SELECT 1 FROM system.merges')).length > 0)
          await connection.select('SELECT sleep(2)');
        for (const [name, filter] of Object.entries(FILTERS))
          results.push({
            size,
            name,
            recall: await recall({ store, settings }, filter),
            ...(await p95({ store, settings }, filter)),
          });
      }
      const [small, smallFiltered, large, filtered] = results;
      return {
        figures: {
          p95_ms: large!.ms,
          filtered_p95_ms: filtered!.ms,
          recall: Math.min(...results.map((result) => result.recall)),
          growth: Math.max(large!.ms / small!.ms, filtered!.ms / smallFiltered!.ms),
        },
        notes: [`made from ${sources} real chunks`, ...results.map((result) => JSON.stringify(result))],
      };
    } finally {
      await real.close();
    }
  });
}
