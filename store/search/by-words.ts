import { ExpiringCache } from '../../core/expiring-cache.ts';
import type { Store } from '../store.ts';
import {
  ENTRY_NUMBER,
  holdingWords,
  isOfPassingSet,
  numberOf,
  parametersOf,
  TUNING,
  type EntryKey,
  type Scope,
} from './scope.ts';

interface Size {
  entries: number;
  meanLength: number;
}

export interface TermStatistics extends Size {
  /** How many entries hold each term. */
  holders: Map<string, number>;
}

export interface WordQuery {
  /** Each term's weight in BM25. Together they make 1, or less when some are left out. */
  terms: Map<string, number>;
  meanLength: number;
  /** Each must be in an entry's `words`. `terms` are those of all of them. */
  phrases: { texts: string[]; terms: string[] };
  /** Multiplies BM25 by the summed weight of the terms that the entry holds. */
  byCoverage: boolean;
  /** These are given if they match at all, and do not count against `limit`. */
  always: EntryKey[];
  limit: number;
}

export interface WordMatch extends EntryKey {
  score: number;
}

const BM25 = { k1: 1.2, b: 0.75 };
/** The mean length is taken of so many entries, which lie in a random order. */
const LENGTH_SAMPLE = 2000;
/** A sum's last digits depend on the order of its terms, and must not move a hit from one page to another. */
const SCORE_DIGITS = 9;
/** The size of so large an index changes too slowly to be counted for each search. */
const LARGE = { entries: 20_000, keptMs: 60_000 };

const sizes = new ExpiringCache<Store, Map<string, Size>>(LARGE.keptMs);

/** These count replaced sets too, until they are purged. That is close enough for a weight. */
export async function termStatistics(store: Store, scope: Scope, terms: string[]): Promise<TermStatistics> {
  const [size, rows] = await Promise.all([
    sizeOf(store, scope),
    store.connection.select<{ term: string; holders: number }>(
      `SELECT term, sum(length(places)) AS holders FROM ${store.names.of('postings')}
       WHERE ${holdingWords(scope)} AND term IN {terms:Array(String)} GROUP BY term`,
      { terms, bucket: scope.filter.bucket },
    ),
  ]);
  return { ...size, holders: new Map(rows.map(({ term, holders }) => [term, holders])) };
}

async function sizeOf(store: Store, scope: Scope): Promise<Size> {
  const known = sizes.getOrMake(store, () => new Map());
  const name = JSON.stringify([scope.level, scope.filter.bucket]);
  if (known.has(name)) return known.get(name)!;
  const entries = `${store.names.of('entries')} WHERE ${holdingWords(scope)}`;
  const [size] = (await store.connection.select(
    `SELECT count() AS entries, (SELECT greatest(sum(term_count), 1) / greatest(count(), 1)
       FROM (SELECT term_count FROM ${entries} LIMIT ${LENGTH_SAMPLE})) AS meanLength FROM ${entries}`,
    { bucket: scope.filter.bucket },
  )) as [Size];
  if (size.entries >= LARGE.entries) known.set(name, size);
  return size;
}

/** The best entries, or on the level of documents the best entry of each. `total` counts all that match. */
export async function matchWords(
  { connection, names }: Store,
  scope: Scope,
  { terms, meanLength, phrases, byCoverage, always, limit }: WordQuery,
): Promise<{ matches: WordMatch[]; total: number }> {
  if (terms.size === 0) return { matches: [], total: 0 };
  // Without FINAL, which takes a third of the time. An insert that was repeated then scores higher until its parts are merged.
  const postings = (which: string) => `${names.of('postings')}
    ARRAY JOIN places AS place, counts AS count, lengths AS length
    WHERE ${holdingWords(scope)} AND term IN {${which}:Array(String)}`;
  const hasPhrases = `(set_id, place) IN (
    SELECT set_id, place FROM ${names.of('entries')}
    WHERE ${holdingWords(scope)} AND ${phrases.texts.map((_, at) => `position(words, {phrases:Array(String)}[${at + 1}]) > 0`).join(' AND ')}
      AND (set_id, place) IN (
        SELECT set_id, place FROM ${postings('phraseTerms')} GROUP BY set_id, place HAVING uniqExact(term) = ${phrases.terms.length}))`;
  const bm25 = `sum(weight * count * ${BM25.k1 + 1} / (count + ${BM25.k1} * (${1 - BM25.b} + ${BM25.b} * length / {meanLength:Float64})))`;
  const entries = `WITH transform(term, {terms:Array(String)}, {weights:Array(Float64)}, 0.) AS weight
    SELECT set_id, place, round(${bm25}${byCoverage ? ' * sum(weight)' : ''}, ${SCORE_DIGITS}) AS score
    FROM ${postings('terms')} AND ${isOfPassingSet(names, scope.filter)}${phrases.texts.length > 0 ? ` AND ${hasPhrases}` : ''}
    GROUP BY set_id, place`;
  const documents = `SELECT set_id, argMax(entry.place, (entry.score, -entry.place)) AS place, max(entry.score) AS score
    FROM (${entries}) AS entry GROUP BY set_id`;
  const isByDocument = scope.level === 'document';
  const rows = await connection.select<WordMatch & { total: number }>(
    `SELECT toString(set_id) AS set, place, score, total FROM (
       SELECT *, count() OVER () AS total FROM (${isByDocument ? documents : entries})
       ORDER BY ${isByDocument ? 'set_id' : ENTRY_NUMBER} IN {always:Array(UInt64)} DESC, score DESC, set_id, place
       LIMIT ${always.length + limit}) ${TUNING}`,
    {
      ...parametersOf(scope),
      meanLength,
      terms: [...terms.keys()],
      weights: [...terms.values()],
      phrases: phrases.texts,
      phraseTerms: phrases.terms,
      always: always.map((key) => (isByDocument ? BigInt(key.set) : numberOf(key))),
    },
  );
  return { matches: rows, total: rows[0]?.total ?? 0 };
}
