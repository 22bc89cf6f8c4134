// docs/search.md explains the ranking. No entry's score depends on how many are asked for, so pages neither overlap nor leave gaps.
import { cosinesOf, nearestEntries, type Meaning } from '../store/search/by-meaning.ts';
import { matchWords, type WordQuery } from '../store/search/by-words.ts';
import type { EntryKey, Scope } from '../store/search/scope.ts';
import type { Store } from '../store/store.ts';
import type { SearchOptions } from './options.ts';

export interface Ranked {
  key: EntryKey;
  score: number;
}

export interface Ranking {
  /** In their order, as far as was asked for. */
  best: Ranked[];
  /** How many hold a word of the question. */
  byWords: number;
  /** How many more are near in meaning. */
  byMeaningAlone: number;
}

export interface Asked extends Pick<WordQuery, 'terms' | 'meanLength' | 'phrases' | 'limit'> {
  mode: SearchOptions['mode'];
  meaning?: Meaning;
}

/** An entry that holds every word of the question gains about this much on its cosine. */
export const WORD_WEIGHT: Record<SearchOptions['mode'], number> = { hybrid: 0.4, keyword: 1, semantic: 0 };
const NEAREST = 200;
/** Beside matches by words, so many of the nearest are results without holding any. */
const NEAREST_IN_HYBRID = 50;
/** So many of the best by words have their cosine read. The rest are given the least of those. */
const COMPARED = 30;
/** A code's rounding would swap some of the first ten with those just after them. */
const MADE_EXACT = 15;
/** Unrelated texts reach this. */
const LEAST_COSINE = 0.15;
/** A document whose match by words is weaker than this is shown by its nearest summary, and not by a passage with a stray word. */
const TELLING_MATCH = 0.25;

export async function rank(store: Store, scope: Scope, { mode, meaning, limit, ...words }: Asked): Promise<Ranking> {
  const hasPhrase = words.phrases.texts.length > 0;
  const nearest = meaning && !hasPhrase ? await nearestEntries(store, scope, meaning, NEAREST) : [];
  const { matches, total } =
    mode === 'semantic' && !hasPhrase
      ? { matches: [], total: 0 }
      : await matchWords(store, scope, { ...words, byCoverage: !!meaning, always: nearest, limit: COMPARED + limit });

  const unitOf = ({ set, place }: EntryKey) => (scope.level === 'document' ? set : `${set} ${place}`);
  const near = new Map(nearest.map((entry) => [unitOf(entry), entry]));
  const far = matches.filter((match) => !near.has(unitOf(match)));
  const rough = nearest.slice(0, MADE_EXACT).filter(({ isRough }) => isRough);
  const read = meaning ? await cosinesOf(store, scope, meaning, [...rough, ...far.slice(0, COMPARED)]) : [0];
  rough.forEach((entry, at) => (entry.cosine = read[at]!));
  const cosines = read.slice(rough.length);
  const least = Math.min(...cosines);
  // Beside meaning, a weak match counts less than in proportion, since it is mostly one common word.
  const gainOf = ({ score }: { score: number }) => WORD_WEIGHT[mode] * score * (meaning ? Math.min(score, 1) : 1);

  const both = matches.flatMap((match) => {
    const neighbour = near.get(unitOf(match));
    const isTelling = mode !== 'semantic' && match.score >= TELLING_MATCH;
    return neighbour ? [{ key: isTelling ? match : neighbour, score: neighbour.cosine + gainOf(match) }] : [];
  });
  const matched = new Set(matches.map(unitOf));
  const byMeaningAlone = nearest
    .slice(0, mode === 'hybrid' ? NEAREST_IN_HYBRID : NEAREST)
    .filter((entry) => entry.cosine >= LEAST_COSINE && !matched.has(unitOf(entry)));
  const best = [
    ...both,
    ...byMeaningAlone.map((entry) => ({ key: entry, score: entry.cosine })),
    ...far.map((match, at) => ({ key: match, score: (cosines[at] ?? least) + gainOf(match) })),
  ].sort((a, b) => b.score - a.score);
  return { best: best.slice(0, limit), byWords: total, byMeaningAlone: byMeaningAlone.length };
}
