import { join } from 'node:path';
import { readSettings } from '../../core/settings.ts';
import type { SearchOptions } from '../../search/options.ts';
import { search } from '../../search/search.ts';
import { Store } from '../../store/store.ts';
import { Workbench } from '../corpus.ts';
import type { Measured } from '../suites.ts';
import { copyParaphrased, PARAPHRASES } from './questions.ts';
import { notesOf, RANKED, scored } from './reciprocal-ranks.ts';

/** Whether the words that a paraphrase shares with other passages harm a hybrid search. */
export function paraphrases(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    copyParaphrased(bench.inputs);
    bench.ingest(['text-extraction', 'indexing'], '--no-ocr');
    const settings = readSettings({ DOCAI_DATA_DIR: join(bench.folder, 'data') });
    const store = await Store.open(settings);
    try {
      const by = (mode: SearchOptions['mode']) =>
        scored(
          PARAPHRASES,
          async (text) => (await search(text, { mode, level: 'passage', limit: RANKED }, { store, settings })).hits,
        );
      const scores = { hybrid: await by('hybrid'), keyword: await by('keyword'), semantic: await by('semantic') };
      const leadIn = (half: string) => scores.hybrid[half]! - Math.max(scores.keyword[half]!, scores.semantic[half]!);
      return { figures: { lead_seen: leadIn('seen'), lead_unseen: leadIn('unseen') }, notes: notesOf(scores) };
    } finally {
      await store.close();
    }
  });
}
