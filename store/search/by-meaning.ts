// docs/search.md explains the cells and the two passes.
import { DIMENSIONS } from '../../core/search-index.ts';
import { bitsOf, rounded, SIGN_WORDS, signsOf } from '../entry-sets.ts';
import type { Store } from '../store.ts';
import { CODE_SCALE, partitioningsOf, type Partitioning } from './partitionings.ts';
import {
  inBucket,
  isAmongKeys,
  isOfPassingSet,
  numberOf,
  parametersOf,
  parametersOfKeys,
  passingRows,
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
}

/** So many are compared in full, of those whose signs agree best. */
const BY_SIGNS = 600;
/** There are twice the root of the number of vectors, so the rows that are read grow with that root. */
const CELLS_READ = 400;
/** Reading a set's own rows costs about this many times as much for each as reading cells does. */
const SCATTERED_COST = 20;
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
  const bySigns = `ORDER BY ${disagreementWith(meaning.vector)}, set_id, place LIMIT ${BY_SIGNS}`;
  // ClickHouse reads the vectors only of the rows that are left after the inner LIMIT.
  const amongEntries = (
    since: number,
  ) => `SELECT set_id, place, toFloat64(dotProduct(embedding, ${VECTOR})) AS cosine FROM (
    SELECT set_id, place, embedding FROM ${names.of('entries')} PREWHERE written_at >= ${since}
    WHERE level = {level:String} AND ${inBucket(scope.filter)} AND model = {model:String} AND ${passes} ${bySigns})`;
  const nearestOf = (...queries: string[]) =>
    connection.select<Neighbour>(
      `SELECT toString(set_id) AS set, place, cosine FROM (${queries.map((query) => `(${query})`).join(' UNION ALL ')})
       ORDER BY cosine DESC, set_id, place LIMIT 1 BY set_id${scope.level === 'document' ? '' : ', place'} LIMIT ${limit} ${TUNING}`,
      { ...parametersOf(scope), model: meaning.model, vector: rounded(meaning.vector) },
    );

  const partitioning = (await partitioningsOf(store, scope.level, meaning.model)).find(
    ({ sortedUntil }) => sortedUntil > 0,
  );
  const cells = partitioning && (await cellsToRead(store, scope, meaning, partitioning));
  if (!cells) return nearestOf(amongEntries(0));
  return nearestOf(
    amongEntries(partitioning.sortedUntil),
    `SELECT set_id, place, dotProduct(code, ${VECTOR}) / ${CODE_SCALE} AS cosine FROM (
       SELECT set_id, place, code FROM ${names.of('vectors')} WHERE ${cells} AND ${passes} ${bySigns})`,
  );
}

/** A condition on the sorted vectors; none if so few pass the filter that their own rows are read more quickly. */
async function cellsToRead(
  { connection, names }: Store,
  scope: Scope,
  { vector }: Meaning,
  { id, entries, cells }: Partitioning,
): Promise<string | undefined> {
  const all = `partitioning = ${id}`;
  const nearest = (count: number) => `${all} AND cell IN (
    SELECT cell FROM (SELECT centres AS own FROM ${names.of('partitionings')} WHERE id = ${id} LIMIT 1)
    ARRAY JOIN own AS centre, arrayEnumerate(own) AS cell ORDER BY dotProduct(centre, ${VECTOR}) DESC, cell LIMIT ${count})`;
  if (Object.values(scope.filter).every((value) => value === undefined)) return nearest(CELLS_READ);

  const parameters = { ...parametersOf(scope), vector: rounded(vector) };
  const [{ share }] = (await connection.select(
    passingRows(
      names,
      `sum(entry_set.3) / greatest((SELECT count() FROM ${names.of('entries')} WHERE level = 'passage'), 1) AS share`,
      scope.filter,
    ),
    parameters,
  )) as [{ share: number }];
  if (share * SCATTERED_COST < Math.min(1, CELLS_READ / cells)) return undefined;
  // The fewer pass, the farther away the nearest of them lie.
  const count = Math.ceil(CELLS_READ / share ** 0.25);
  if (count >= cells) return all;
  // What passes may lie apart from the question, as invoices do from one about leases. The near cells then hold too little of it.
  const enough = Math.floor((share * entries * count) / cells / 2);
  const [{ found }] = (await connection.select(
    `SELECT count() AS found FROM (SELECT 1 FROM ${names.of('vectors')}
     WHERE ${nearest(count)} AND ${isOfPassingSet(names, scope.filter)} LIMIT ${enough}) ${TUNING}`,
    parameters,
  )) as [{ found: number }];
  return found < enough ? all : nearest(count);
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
        (_, word) => `bitCount(bitAnd(bitXor(signs_${word}, toUInt64(${signs[word]})), toUInt64(${mask[word]})))`,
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
  const rows = await connection.select<Neighbour>(
    `SELECT toString(set_id) AS set, place, dotProduct(arrayResize(embedding, ${DIMENSIONS}), ${VECTOR}) AS cosine
     FROM ${names.of('entries')} PREWHERE ${isAmongKeys(scope)} AND model = {model:String} ${TUNING}`,
    { ...parametersOfKeys(scope, keys), model, vector: rounded(vector) },
  );
  const cosines = new Map(rows.map((row) => [numberOf(row), row.cosine]));
  return keys.map((key) => cosines.get(numberOf(key)) ?? 0);
}
