import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quantile } from '../../core/collections.ts';
import { readSettings, type Settings } from '../../core/settings.ts';
import { Embedder } from '../../search/embedder.ts';
import { modelOnDisk } from '../../search/models.ts';
import type { SearchOptions } from '../../search/options.ts';
import { search } from '../../search/search.ts';
import { rounded } from '../../store/entry-sets.ts';
import { Names } from '../../store/names.ts';
import { migrate } from '../../store/schema.ts';
import { Store } from '../../store/store.ts';
import { env, Workbench } from '../corpus.ts';
import { COMMAND, measureNode } from '../measure-node.ts';
import type { Measured } from '../suites.ts';
import { fill, prepareReal } from './made-chunks.ts';
import { QUESTIONS } from './questions.ts';

const SIZES = [100_000, 1_000_000];
const RECALL_QUESTIONS = QUESTIONS.filter((_, at) => at % 3 === 0);

async function p95(store: Store, settings: Settings, filter: Partial<SearchOptions>): Promise<number> {
  const times: number[] = [];
  for (const { text } of QUESTIONS) {
    const started = performance.now();
    const { hits } = await search(
      text,
      { mode: 'hybrid', level: 'passage', limit: 10, ...filter },
      { store, settings },
    );
    times.push(performance.now() - started);
    if (hits.length === 0) throw new Error(`Nothing was found for: ${text}`);
  }
  return Math.round(quantile(times, 0.95));
}

/** The share of semantic hits that are as near as the tenth of a scan of all embeddings. */
async function recall(store: Store, settings: Settings): Promise<number> {
  const embedder = await Embedder.of(await modelOnDisk(settings));
  let found = 0;
  for (const { text } of RECALL_QUESTIONS) {
    const [tenth] = await store.connection.select<{ cosine: number }>(
      `SELECT dotProduct(embedding, {vector:Array(Float32)}) AS cosine FROM ${store.names.of('entries')} ORDER BY cosine DESC LIMIT 9, 1`,
      { vector: rounded((await embedder.embed([text]))[0]!) },
    );
    const { hits } = await search(text, { mode: 'semantic', level: 'passage', limit: 10 }, { store, settings });
    found += hits.filter(({ score }) => score >= Number(tenth!.cosine.toFixed(4))).length;
  }
  return found / (10 * RECALL_QUESTIONS.length);
}

/** With BENCH_DATA_DIR, the chunks are kept there for the next run. */
export function millionChunks(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    const DOCAI_DATA_DIR = process.env.BENCH_DATA_DIR ?? join(bench.folder, 'data');
    if (!existsSync(DOCAI_DATA_DIR)) {
      for (const suite of ['layout', 'classes']) bench.addInputs(suite);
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
        if (await migrate(store.connection, store.names)) await fill(store, sources, size);
        const measured = { size, recall: await recall(store, settings), all: await p95(store, settings, {}) };
        results.push({ ...measured, filtered: await p95(store, settings, { class: 'invoice' }) });
      }
      const [first, last] = [results[0]!, results.at(-1)!];
      return {
        figures: {
          p95_ms: last.all,
          filtered_p95_ms: last.filtered,
          recall: last.recall,
          growth: last.all / first.all,
        },
        notes: [`made from ${sources} real chunks`, ...results.map((result) => JSON.stringify(result))],
      };
    } finally {
      await real.close();
    }
  });
}
