import { Failure } from '../core/errors.ts';
import type { Hit, PageOfHits } from '../core/search-results.ts';
import type { Settings } from '../core/settings.ts';
import type { Meaning } from '../store/search/by-meaning.ts';
import { termStatistics, type TermStatistics } from '../store/search/by-words.ts';
import { entriesAt } from '../store/search/found.ts';
import type { Store } from '../store/store.ts';
import { findByName, type NamedDocument } from './by-name.ts';
import { Embedder } from './embedder.ts';
import { modelOnDisk } from './models.ts';
import { LAST_OFFSET, type SearchOptions } from './options.ts';
import { passageOf } from './passage.ts';
import { readQuestion, type Question } from './question.ts';
import { rank, WORD_WEIGHT } from './ranking.ts';

export interface SearchResult extends PageOfHits {
  /** Why a hybrid search went by keywords alone. */
  warning?: string;
}

const CODE_WEIGHT = 2;
/** Rarer terms are read first. Those that would exceed this weigh little, and are left out. */
const MOST_POSTINGS = 50_000;
/** No entry scores more. */
const WHOLE_NAME_SCORE = 3;

export async function search(
  text: string,
  { mode, level, limit, offset = 0, ...filter }: Omit<SearchOptions, 'offset'> & { offset?: number },
  { store, settings }: { store: Store; settings: Settings },
): Promise<SearchResult> {
  const question = readQuestion(text);
  const scope = { level, filter };
  let warning: string | undefined;
  const [statistics, named, meaning] = await Promise.all([
    termStatistics(store, scope, question.terms),
    mode === 'semantic' ? [] : findByName(store, scope, question),
    mode === 'keyword'
      ? undefined
      : meaningOf(text, settings).catch((error) => {
          if (mode === 'semantic' || !(error instanceof Failure)) throw error;
          return void (warning = `Searched by keywords alone. ${error.message}`);
        }),
  ]);
  const terms = weightsOf(question, statistics);
  const end = offset + limit;
  const { best, byWords, byMeaningAlone } = await rank(store, scope, {
    mode,
    meaning,
    terms,
    meanLength: statistics.meanLength,
    phrases: question.phrases,
    limit: end,
  });

  const byName = named.map((each) => hitOnName(each, question, each.isWhole ? WHOLE_NAME_SCORE : WORD_WEIGHT[mode]));
  const page = [...byName, ...best].sort((a, b) => b.score - a.score).slice(offset, end);
  const keys = page.flatMap((item) => ('key' in item ? [item.key] : []));
  const entries = await entriesAt(store, scope, keys);
  const hits = page.flatMap((item): Hit[] => {
    if (!('key' in item)) return [item];
    const entry = entries[keys.indexOf(item.key)];
    return entry ? [{ ...entry, score: Number(item.score.toFixed(4)), ...passageOf(entry, terms) }] : [];
  });
  const total = named.length + byWords + byMeaningAlone;
  return {
    hits,
    total,
    next: end < total && end <= LAST_OFFSET ? end : null,
    noWordMatches: mode === 'hybrid' && total > 0 && total === byMeaningAlone,
    warning,
  };
}

function hitOnName({ document, name }: NamedDocument, { terms }: Question, score: number): Hit {
  const entry = { page: null, last_page: null, headings: [], place: 0, text: name, boxes: [] };
  return { ...document, kind: 'name', ...entry, score, ...passageOf(entry, new Map(terms.map((term) => [term, 1]))) };
}

async function meaningOf(text: string, settings: Settings): Promise<Meaning> {
  const model = await modelOnDisk(settings);
  const [vector] = await (await Embedder.of(model)).embed([text]);
  return { model: model.name, vector: vector! };
}

/** Each term's share of the question's inverse document frequency. Terms that nothing holds keep their share. */
function weightsOf({ terms, codes }: Question, { entries, holders }: TermStatistics): Map<string, number> {
  const rarestFirst = terms
    .map((term) => {
      const count = holders.get(term) ?? 0;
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
