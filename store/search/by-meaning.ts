// docs/search.md explains the cells and the two passes.
import { DIMENSIONS } from '../../core/search-index.ts';
import { bitsOf, rounded, SIGN_WORDS, signsOf } from '../entry-sets.ts';
import type { Store } from '../store.ts';
import { cellsToRead } from './cells.ts';
import { CODE_SCALE } from './partitionings.ts';
import {
  inBucket,
  isAmongKeys,
  isOfPassingSet,
  numberOf,
  parametersOf,
  parametersOfKeys,
  TUNING,
  type EntryKey,
  type Scope,
} from './scope.ts';

export interface Meaning {
  model: string;
  vector: Float32Array;
}

export interface Neighbour extends EntryKey {
  cosine: number;
  /** The cosine is that of its code. */
  isRough: boolean;
}

/** So many are compared in full, of those whose signs agree best. A code is a quarter of an embedding to read. */
const BY_SIGNS = { entries: 600, cells: 900 };
const VECTOR = '{vector:Array(Float32)}';

/** The nearest first. On the level of documents, the nearest entry of each. */
export async function nearestEntries(
  store: Store,
  scope: Scope,
  meaning: Meaning,
  limit: number,
): Promise<Neighbour[]> {
  const { connection, names } = store;
  const passes = isOfPassingSet(names, scope.filter);
  const bySigns = (count: number) => `ORDER BY ${disagreementWith(meaning.vector)}, set_id, place LIMIT ${count}`;
  // ClickHouse reads the vectors only of the rows that are left after the inner LIMIT.
  const amongEntries = (
    since: number,
  ) => `SELECT set_id, place, toFloat64(dotProduct(embedding, ${VECTOR})) AS cosine, false AS isRough FROM (
    SELECT set_id, place, embedding FROM ${names.of('entries')} PREWHERE written_at >= ${since}
    WHERE level = {level:String} AND ${inBucket(scope.filter)} AND model = {model:String} AND ${passes} ${bySigns(BY_SIGNS.entries)})`;
  const nearestOf = (...queries: string[]) =>
    connection.select<Neighbour>(
      `SELECT toString(set_id) AS set, place, cosine, isRough FROM (${queries.map((query) => `(${query})`).join(' UNION ALL ')})
       ORDER BY cosine DESC, set_id, place LIMIT 1 BY set_id${scope.level === 'document' ? '' : ', place'} LIMIT ${limit} ${TUNING}`,
      { ...parametersOf(scope), model: meaning.model, vector: rounded(meaning.vector) },
    );

  const cells = await cellsToRead(store, scope, meaning.model, meaning.vector);
  if (!cells) return nearestOf(amongEntries(0));
  const amongCells = `SELECT set_id, place, dotProduct(code, ${VECTOR}) / ${CODE_SCALE} AS cosine, true AS isRough FROM (
    SELECT set_id, place, code FROM ${names.of('vectors')} WHERE ${cells.condition} AND ${passes} ${bySigns(BY_SIGNS.cells)})`;
  // Planning the scan of newer entries takes longer than asking whether there are any.
  const newer = await connection.select(
    `SELECT 1 FROM ${names.of('entries')} WHERE written_at >= ${cells.sortedUntil} LIMIT 1`,
  );
  return nearestOf(amongCells, ...newer.map(() => amongEntries(cells.sortedUntil)));
}

/** Counts the signs that differ from the vector's. Those of its larger values count more, and its smallest not at all. */
function disagreementWith(vector: Float32Array): string {
  const sizes = vector.map(Math.abs).sort();
  const signs = signsOf(vector);
  return [0.3, 0.7]
    .map((share) => bitsOf(vector, (value) => Math.abs(value) >= sizes[Math.floor(share * sizes.length)]!))
    .flatMap((mask) =>
      Array.from(
        { length: SIGN_WORDS },
        (_, word) => `bitCount(bitAnd(bitXor(signs_${word}, ${signs[word]}), ${mask[word]}))`,
      ),
    )
    .join(' + ');
}

/** In the order of the keys. An entry without a vector of this model has 0. */
export async function cosinesOf(
  { connection, names }: Store,
  scope: Scope,
  { model, vector }: Meaning,
  keys: EntryKey[],
): Promise<number[]> {
  if (keys.length === 0) return [];
  const rows = await connection.select<EntryKey & { cosine: number }>(
    `SELECT toString(set_id) AS set, place, dotProduct(arrayResize(embedding, ${DIMENSIONS}), ${VECTOR}) AS cosine
     FROM ${names.of('entries')} PREWHERE ${isAmongKeys(scope)} AND model = {model:String} ${TUNING}`,
    { ...parametersOfKeys(scope, keys), model, vector: rounded(vector) },
  );
  const cosines = new Map(rows.map((row) => [numberOf(row), row.cosine]));
  return keys.map((key) => cosines.get(numberOf(key)) ?? 0);
}
