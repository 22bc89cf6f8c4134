// docs/search.md explains the ranking.
import { DIMENSIONS, type Entry, type EntryKind, type Level } from '../core/search-index.ts';
import { currentRows, type DocumentFilter } from './document-filter.ts';
import { bitsOf, rounded, SIGN_WORDS, signsOf } from './entry-sets.ts';
import type { Store } from './store.ts';
import { CLASSES, FILE_TYPE, HAS_TEXT, LANGUAGE, PARENT_ID } from './derived.ts';

export interface Ranking {
  level: Level;
  filter: DocumentFilter;
  limit: number;
  /** Each term's weight in BM25. Together they make 1. */
  terms: Map<string, number>;
  meanLength: number;
  /** What BM25 counts for, beside a cosine. */
  keywordWeight: number;
  /** Each must be in an entry's `words`. `terms` are those of all of them. */
  phrases: { texts: string[]; terms: string[] };
  meaning?: { model: string; vector: Float32Array };
}

export interface RankedEntry {
  id: string;
  bucket: string;
  path: string;
  parentId: string | null;
  fileType: string;
  title: string;
  classes: string[];
  kind: EntryKind;
  /** Its index among the document's entries. */
  place: number;
  boxes: NonNullable<Entry['boxes']>;
  headings: string[];
  firstPage: number | null;
  lastPage: number | null;
  text: string;
  score: number;
}

export interface TermStatistics {
  entries: number;
  meanLength: number;
  /** How many entries hold each term. */
  holders: Record<string, number>;
}

const BM25 = { k1: 1.2, b: 0.75 };
const CANDIDATES = { bySigns: 600, moreByKeyword: 15 };
/** Unrelated texts reach this. */
const LEAST_COSINE = 0.15;
/** Each was measured: with small granules and a new vector each time, the usual shortcuts cost more than they save. */
const SETTINGS = `SETTINGS use_index_for_in_with_subqueries_max_values = 2000, query_plan_max_limit_for_lazy_materialization = 2000,
  merge_tree_coarse_index_granularity = 2, optimize_move_to_prewhere = 0, use_query_condition_cache = 0, compile_expressions = 0`;
/** The mean length is taken of so many entries, which lie in a random order. */
const LENGTH_SAMPLE = 2000;

const scopeOf = ({ bucket }: DocumentFilter): string =>
  `level = {level:String}${bucket === undefined ? '' : ' AND bucket = {bucket:String}'}`;

/** These count replaced sets too, until they are purged. That is close enough for a weight. */
export async function termStatistics(
  { connection, names }: Store,
  terms: string[],
  level: Level,
  filter: DocumentFilter,
): Promise<TermStatistics> {
  const [row] = await connection.select<TermStatistics>(
    `SELECT count() AS entries,
       (SELECT greatest(sum(term_count), 1) / greatest(count(), 1)
        FROM (SELECT term_count FROM ${names.of('entries')} WHERE ${scopeOf(filter)} LIMIT ${LENGTH_SAMPLE})) AS meanLength,
       (SELECT sumMap(map(term, length(places))) FROM ${names.of('postings')}
        WHERE ${scopeOf(filter)} AND term IN {terms:Array(String)}) AS holders
     FROM ${names.of('entries')} WHERE ${scopeOf(filter)}`,
    { terms, level, bucket: filter.bucket },
  );
  return row!;
}

export async function rankEntries(store: Store, ranking: Ranking): Promise<RankedEntry[]> {
  const { filter, limit } = ranking;
  // Listing the current sets reads a row of every document. Most sets are current, so it is first tried without.
  if (Object.entries(filter).every(([name, value]) => name === 'bucket' || value === undefined)) {
    const best = await fused(store, ranking, await candidatesFor(store, ranking, '1'), 2 * limit);
    const current = await withDocuments(store, best, filter);
    if (current.length >= limit || current.length === best.length) return current.slice(0, limit);
  }
  const isCurrent = `set_id IN (${currentRows(store.names, 'toUInt64OrZero(entry_set.2)', filter)})`;
  return withDocuments(
    store,
    await fused(store, ranking, await candidatesFor(store, ranking, isCurrent), limit),
    filter,
  );
}

type Candidate = { set: string; place: number; bm25: number };
type OfDocument = Pick<RankedEntry, 'path' | 'fileType' | 'title' | 'classes'>;
type Fused = Omit<RankedEntry, keyof OfDocument> & { set: string };

const COSINE = `if(model = {model:String}, dotProduct(arrayResize(embedding, ${DIMENSIONS}), {vector:Array(Float32)}), 0)`;
const parametersOf = ({ filter, level, meaning }: Ranking) => ({
  ...filter,
  level,
  ...(meaning && { model: meaning.model, vector: rounded(meaning.vector) }),
});

/** The best by keywords and the best by meaning, of the sets for which `condition` holds. */
async function candidatesFor({ names, connection }: Store, ranking: Ranking, condition: string): Promise<Candidate[]> {
  const { level, filter, limit, terms, phrases, meaning, meanLength } = ranking;
  const scope = scopeOf(filter);
  const postings = (which: string) => `${names.of('postings')} FINAL
    ARRAY JOIN places AS place, counts AS count, lengths AS length
    WHERE ${scope} AND term IN {${which}:Array(String)}`;
  const hasPhrases = `(set_id, place) IN (
    SELECT set_id, place FROM ${names.of('entries')}
    WHERE ${scope} AND ${phrases.texts.map((_, at) => `position(words, {phrases:Array(String)}[${at + 1}]) > 0`).join(' AND ')}
      AND (set_id, place) IN (
        SELECT set_id, place FROM ${postings('phraseTerms')} GROUP BY set_id, place HAVING count() = ${phrases.terms.length}))`;
  const best = (count: number) => `${level === 'document' ? 'LIMIT 1 BY set_id' : ''} LIMIT ${count}`;

  const queries: string[] = [];
  if (terms.size > 0) {
    queries.push(`SELECT set_id, place,
        sum(transform(term, {terms:Array(String)}, {weights:Array(Float64)}, 0.)
          * count * ${BM25.k1 + 1} / (count + ${BM25.k1} * (${1 - BM25.b} + ${BM25.b} * length / {meanLength:Float64}))) AS bm25
      FROM ${postings('terms')} AND ${condition}${phrases.texts.length > 0 ? ` AND ${hasPhrases}` : ''}
      GROUP BY set_id, place ORDER BY bm25 DESC, set_id, place ${best(2 * limit + (meaning ? CANDIDATES.moreByKeyword : 0))}`);
  }
  if (meaning && phrases.texts.length === 0) {
    // ClickHouse reads the embeddings only of the rows that are left after the inner LIMIT.
    queries.push(`SELECT set_id, place, 0. AS bm25 FROM (
        SELECT set_id, place, embedding FROM ${names.of('entries')} WHERE ${scope} AND model = {model:String} AND ${condition}
        ORDER BY ${disagreementWith(meaning.vector)} LIMIT ${CANDIDATES.bySigns + 2 * limit})
      ORDER BY dotProduct(embedding, {vector:Array(Float32)}) DESC ${best(2 * limit)}`);
  }
  if (queries.length === 0) return [];
  return connection.select(
    `SELECT toString(set_id) AS set, place, max(found.bm25) AS bm25
     FROM (${queries.map((query) => `(${query})`).join(' UNION ALL ')}) AS found GROUP BY set_id, place ${SETTINGS}`,
    {
      ...parametersOf(ranking),
      meanLength,
      terms: [...terms.keys()],
      weights: [...terms.values()],
      phrases: phrases.texts,
      phraseTerms: phrases.terms,
    },
  );
}

async function fused(
  { names, connection }: Store,
  ranking: Ranking,
  candidates: Candidate[],
  limit: number,
): Promise<Fused[]> {
  if (candidates.length === 0) return [];
  // The primary index is several times quicker with the sets alone than with pairs of set and place.
  const rows = await connection.select<Fused>(
    `WITH bitXor(set_id, place) AS key, ${ranking.meaning ? COSINE : '0'} AS cosine,
       transform(key, {keys:Array(UInt64)}, {scores:Array(Float64)}, 0.) AS bm25
     SELECT toString(set_id) AS set, place, id, bucket, kind, headings, first_page AS firstPage, last_page AS lastPage, boxes, text,
       cosine + {keywordWeight:Float64} * bm25 AS score
     FROM ${names.of('entries')}
     PREWHERE ${scopeOf(ranking.filter)} AND set_id IN {sets:Array(UInt64)} AND key IN {keys:Array(UInt64)}
     WHERE bm25 > 0 OR cosine >= ${LEAST_COSINE}
     ORDER BY score DESC, id, place ${ranking.level === 'document' ? 'LIMIT 1 BY set_id' : ''} LIMIT ${limit} ${SETTINGS}`,
    {
      ...parametersOf(ranking),
      keywordWeight: ranking.keywordWeight,
      sets: candidates.map(({ set }) => BigInt(set)),
      keys: candidates.map(({ set, place }) => BigInt(set) ^ BigInt(place)),
      scores: candidates.map(({ bm25 }) => bm25),
    },
  );
  // An insert that was repeated is there twice until a merge.
  return [...new Map(rows.map((row) => [`${row.set} ${row.place}`, row])).values()];
}

/** Leaves out the entries whose set is not that of a current document. */
async function withDocuments(
  { connection, names }: Store,
  entries: Fused[],
  filter: DocumentFilter,
): Promise<RankedEntry[]> {
  if (entries.length === 0) return [];
  const columns = `entry_set.2 AS set, file_path AS path, ${FILE_TYPE} AS fileType, JSONExtractString(profile.2, 'title') AS title,
    ${CLASSES} AS classes, ${PARENT_ID} AS parentId`;
  const rows = await connection.select<OfDocument & { set: string }>(
    `${currentRows(names, columns, { bucket: filter.bucket })} AND id IN {ids:Array(UUID)}`,
    { bucket: filter.bucket, ids: entries.map(({ id }) => id) },
  );
  const documents = new Map(rows.map((row) => [row.set, row]));
  return entries.flatMap((entry) => (documents.has(entry.set) ? [{ ...entry, ...documents.get(entry.set)! }] : []));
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

export interface IndexCoverage {
  /** Empty for documents that have no vectors. */
  model: string;
  /** Empty where it is not known. */
  language: string;
  isIndexed: boolean;
  count: number;
}

/** Of the documents that have text. */
export function indexCoverage({ connection, names }: Store, bucket?: string): Promise<IndexCoverage[]> {
  const columns = `JSONExtractString(profile.2, 'model') AS model, ${LANGUAGE} AS language,
    toBool(entry_set.2 != '') AS isIndexed, count() AS count`;
  return connection.select(
    `${currentRows(names, columns, { bucket })} AND ${HAS_TEXT}
     GROUP BY ALL ORDER BY count DESC, language`,
    { bucket },
  );
}
