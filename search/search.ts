import { Failure } from '../core/errors.ts';
import type { Hit } from '../core/search-results.ts';
import type { Settings } from '../core/settings.ts';
import { rankEntries, termStatistics, type Ranking, type TermStatistics } from '../store/search.ts';
import type { Store } from '../store/store.ts';
import { Embedder } from './embedder.ts';
import { modelOnDisk } from './models.ts';
import type { SearchOptions } from './options.ts';
import { passageOf } from './passage.ts';
import { readQuestion, type Question } from './question.ts';

export interface SearchResult {
  hits: Hit[];
  /** Why a hybrid search went by keywords alone. */
  warning?: string;
}

/** An entry that holds every word of the question gains about this much on its cosine. */
const KEYWORD_WEIGHT = { hybrid: 0.5, keyword: 1, semantic: 0 };
const CODE_WEIGHT = 2;
/** Rarer terms are read first. Those that would exceed this weigh little, and are left out. */
const MOST_POSTINGS = 100_000;

export async function search(
  text: string,
  { mode, level, limit, ...filter }: SearchOptions,
  { store, settings }: { store: Store; settings: Settings },
): Promise<SearchResult> {
  const question = readQuestion(text);
  let warning: string | undefined;
  const [statistics, meaning] = await Promise.all([
    termStatistics(store, question.terms, level, filter),
    mode === 'keyword'
      ? undefined
      : meaningOf(text, settings).catch((error) => {
          if (mode === 'semantic' || !(error instanceof Failure)) throw error;
          return void (warning = `Searched by keywords alone. ${error.message}`);
        }),
  ]);
  const weights = weightsOf(question, statistics);
  const ranked = await rankEntries(store, {
    level,
    filter,
    limit,
    meaning,
    terms: mode === 'semantic' && question.phrases.texts.length === 0 ? new Map<string, number>() : weights,
    keywordWeight: KEYWORD_WEIGHT[mode],
    meanLength: statistics.meanLength,
    phrases: question.phrases,
  });
  const hits = ranked.map((entry) => ({
    id: entry.id,
    bucket: entry.bucket,
    file_path: entry.path,
    parent_id: entry.parentId,
    file_type: entry.fileType,
    title: entry.title,
    classes: entry.classes,
    kind: entry.kind,
    page: entry.firstPage,
    last_page: entry.lastPage,
    headings: entry.headings,
    score: Number(entry.score.toFixed(4)),
    ...passageOf(entry, weights),
    place: entry.place,
    text: entry.text,
    boxes: entry.boxes,
  }));
  return { hits, warning };
}

async function meaningOf(text: string, settings: Settings): Promise<Ranking['meaning']> {
  const model = await modelOnDisk(settings);
  const [vector] = await (await Embedder.of(model)).embed([text]);
  return { model: model.name, vector: vector! };
}

/** Each term's share of the question's inverse document frequency. Terms that nothing holds keep their share. */
function weightsOf({ terms, codes }: Question, { entries, holders }: TermStatistics): Map<string, number> {
  const holding = new Map(Object.entries(holders));
  const rarestFirst = terms
    .map((term) => {
      const count = holding.get(term) ?? 0;
      const rarity = Math.log(1 + (Math.max(entries - count, 0) + 0.5) / (count + 0.5));
      return { term, count, weight: rarity * (codes.includes(term) ? CODE_WEIGHT : 1) };
    })
    .sort((a, b) => a.count - b.count);
  const total = rarestFirst.reduce((sum, { weight }) => sum + weight, 0);
  let read = 0;
  const affordable = rarestFirst.filter(
    ({ count }) => count > 0 && ((read += count) <= MOST_POSTINGS || read === count),
  );
  return new Map(affordable.map(({ term, weight }) => [term, weight / total]));
}
