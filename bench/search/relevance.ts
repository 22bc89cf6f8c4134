import { join } from 'node:path';
import { readSettings } from '../../core/settings.ts';
import { Indices } from '../../search/opensearch/indices.ts';
import { rebuildProjection } from '../../search/opensearch/rebuild.ts';
import { search } from '../../search/search.ts';
import type { SearchOptions } from '../../search/options.ts';
import { Store } from '../../store/store.ts';
import { startOpenSearch } from '../../test/services/support/opensearch.ts';
import { Workbench } from '../corpus.ts';
import type { Measured } from '../suites.ts';
import { QUESTIONS } from './questions.ts';
import { notesOf, RANKED, scored } from './reciprocal-ranks.ts';

export function relevance(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    bench.addInputs('layout');
    bench.ingest(['text-extraction', 'indexing']);
    const server = await startOpenSearch({ port: 19_220, knn: false });
    const settings = readSettings({ DOCAI_DATA_DIR: join(bench.folder, 'data'), OPENSEARCH_URL: server.url });
    const store = await Store.open(settings);
    try {
      await rebuildProjection(store, settings, {});
      const index = await Indices.use(settings, async (indices) => indices.aliasesOf('_local').chunks);
      const ours = (mode: SearchOptions['mode'], level: SearchOptions['level'] = 'passage') =>
        scored(
          QUESTIONS,
          async (text) => (await search(text, { mode, level, limit: RANKED }, { store, settings })).hits,
        );
      const scores = {
        hybrid: await ours('hybrid'),
        keyword: await ours('keyword'),
        semantic: await ours('semantic'),
        'hybrid, by document': await ours('hybrid', 'document'),
        'OpenSearch BM25': await scored(QUESTIONS, async (text) => {
          const { hits } = await server.call(`${index}/_search`, { size: RANKED, query: { match: { text } } });
          return hits.hits.map(({ _source }) => _source);
        }),
      };
      const { hybrid, keyword, semantic } = scores;
      return {
        figures: {
          hybrid_first_five: hybrid.firstFive,
          hybrid_mrr: hybrid.mrr,
          hybrid_lead: hybrid.mrr! - Math.max(keyword.mrr!, semantic.mrr!),
        },
        notes: notesOf(scores),
      };
    } finally {
      await store.close();
      await server.stop();
    }
  });
}
