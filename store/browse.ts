// What the pages and the API read of documents.
import { INSIDE, type Location, type Status } from '../core/document.ts';
import type { Cell, Table } from '../core/extraction.ts';
import type { Block, Page } from '../core/page-model.ts';
import type { Doubt } from '../core/review.ts';
import type { Verdict } from '../core/signature-report.ts';
import {
  CLASSES,
  DOUBT_LIST,
  FILE_TYPE,
  LANGUAGE,
  OF_DOCUMENT,
  parametersOf,
  PARENT_ID,
  STATUS,
  VERDICT,
} from './derived.ts';
import { conditionsOf, currentRows, rowConditionsOf, type DocumentFilter } from './document-filter.ts';
import { blockOf, type StoredBlock } from './packed-pages.ts';
import { inParameterChunks } from './parameters.ts';
import { statesOf, type DocumentState } from './states.ts';
import type { Store } from './store.ts';
import { blockSlices } from './views/pages.ts';
import { TABLE_HEADS } from './views/tables.ts';

export interface ListedDocument {
  id: string;
  bucket: string;
  file_path: string;
  parent_id: string | null;
  file_type: string;
  title: string;
  status: Status;
  classes: string[];
  language: string;
  verdict: Verdict;
  pages: number | null;
  doubts: Doubt[];
  uploaded_at: string;
}

const LOCATION = 'bucket, file_path AS path';
const AFTER = '(bucket > {afterBucket:String} OR (bucket = {afterBucket:String} AND file_path > {afterPath:String}))';
const FIRST = 'ORDER BY bucket, file_path LIMIT {limit:UInt32}';
/** Some candidates will not pass, for example because a person has corrected them. */
const CANDIDATES_PER_RESULT = 2;

/** In the order of bucket and path, which is the table's own. */
export async function listDocuments(
  store: Store,
  filter: DocumentFilter,
  { after = { bucket: '', path: '' }, limit }: { after?: Location; limit: number },
): Promise<ListedDocument[]> {
  const { connection, names } = store;
  const locate = (query: string, count: number): Promise<Location[]> =>
    connection.select(query, { ...filter, afterBucket: after.bucket, afterPath: after.path, limit: count });
  const scope = [AFTER, ...conditionsOf({ bucket: filter.bucket, prefix: filter.prefix })].join(' AND ');
  const found: ListedDocument[] = [];
  // No document that passes lies between a condition's candidates, so each round goes on after the last one's.
  for (const condition of rowConditionsOf(filter)) {
    const wanted = CANDIDATES_PER_RESULT * limit;
    const candidates = await locate(
      `SELECT DISTINCT ${LOCATION} FROM ${names.of('store')} WHERE ${scope} AND (${condition}) ${FIRST}`,
      wanted,
    );
    found.push(...(await listedAt(store, candidates, filter)));
    if (candidates.length < wanted || found.length >= limit) return found.slice(0, limit);
    after = candidates.at(-1)!;
  }
  // A whole block is merged before the limit can end the reading, so the blocks are kept small.
  const rest = await locate(
    `${currentRows(names, LOCATION, filter)} AND ${AFTER} ${FIRST} SETTINGS max_block_size = 1024`,
    limit - found.length,
  );
  return [...found, ...(await listedAt(store, rest, filter))];
}

/** Those of the documents at these places that pass the filter. */
export function listedAt(
  { connection, names }: Store,
  locations: readonly Location[],
  filter: DocumentFilter = {},
): Promise<ListedDocument[]> {
  const columns = `id, bucket, file_path, ${PARENT_ID} AS parent_id, ${FILE_TYPE} AS file_type, JSONExtractString(properties.3, 'title') AS title,
    ${STATUS} AS status, ${CLASSES} AS classes, ${LANGUAGE} AS language, ${VERDICT} AS verdict,
    JSONExtract(properties.3, 'pages', 'Nullable(UInt32)') AS pages, ${DOUBT_LIST} AS doubts,
    formatDateTime(fromUnixTimestamp64Milli(seen.3), '%FT%TZ', 'UTC') AS uploaded_at`;
  const keys = 'bucket = {locatedIn:String} AND file_path IN {paths:Array(String)}';
  return inParameterChunks(locations, ({ bucket, paths }) =>
    connection.select<ListedDocument>(`${currentRows(names, columns, filter, keys)} ORDER BY file_path`, {
      ...filter,
      locatedIn: bucket,
      paths,
    }),
  );
}

/** The first of the files that lie directly inside this one. */
export function membersOf(store: Store, { id, bucket, path }: Key, limit: number): Promise<ListedDocument[]> {
  return listDocuments(store, { bucket, prefix: path + INSIDE, parent: id }, { limit });
}

export interface ListedVersion {
  id: string;
  file_hash: string;
  status: Status;
  version_state: 'current' | 'overwritten' | 'deleted';
  uploaded_at: string;
  gone_at: string | null;
}

/** The newest first. A child and a real key of its spelling are not versions of each other. */
export function versionsAt(
  { connection, names }: Store,
  { bucket, path, origin }: Location & Pick<DocumentState, 'origin'>,
): Promise<ListedVersion[]> {
  return connection.select(
    `SELECT id, file_hash, status, version_state,
       formatDateTime(version.uploaded_at, '%FT%TZ') AS uploaded_at, formatDateTime(version.gone_at, '%FT%TZ') AS gone_at
     FROM ${names.of('versions')} AS version WHERE bucket = {bucket:String} AND file_path = {path:String}
       AND parent_id IS ${origin ? 'NOT NULL' : 'NULL'} ORDER BY last_seen_at DESC`,
    { bucket, path },
  );
}

/** A file of this bucket that has these bytes now. One inside another file does not count. */
export async function currentTwin(store: Store, bucket: string, sha256: string): Promise<DocumentState | undefined> {
  const keys = await store.connection.select<Location & { id: string }>(
    `SELECT DISTINCT id, bucket, file_path AS path FROM ${store.names.of('store')} WHERE bucket = {bucket:String} AND sha256 = {sha256:String}`,
    { bucket, sha256 },
  );
  return [...(await statesOf(store, keys)).values()].find(({ isCurrent, origin }) => isCurrent && !origin);
}

type Key = Location & { id: string };

export type TableHead = Omit<Table, 'cells'>;

export interface Outline {
  pages: Omit<Page, 'text' | 'blocks' | 'words'>[];
  tables: TableHead[];
}

/** What a document's pages and tables are, without their text. */
export async function outlineOf({ connection, names }: Store, key: Key): Promise<Outline> {
  const [row] = await connection.select<{ facts: string[]; heads: string[] }>(
    `SELECT page_facts.2 AS facts, ${TABLE_HEADS} AS heads FROM ${names.of('store')} FINAL WHERE ${OF_DOCUMENT}`,
    parametersOf(key),
  );
  return {
    pages: row?.facts.map((facts) => JSON.parse(facts) as Page) ?? [],
    tables: row?.heads.map((head) => JSON.parse(head) as TableHead) ?? [],
  };
}

/** The first blocks of a page, up to the one that passes `characters`. `place` counts the pages from 1. */
export async function blocksOfPage(
  { connection, names }: Store,
  key: Key,
  place: number,
  characters: number,
): Promise<Block[]> {
  const rows = await connection.select<{ facts: string; text: string }>(
    `SELECT JSONMergePatch(block, '{"text":""}') AS facts, text FROM (
       SELECT block, JSONExtractUInt(block, 'place') AS block_place,
         leftUTF8(JSONExtractString(block, 'text'), {characters:UInt32}) AS text,
         sum(lengthUTF8(text)) OVER (ORDER BY block_place) - lengthUTF8(text) AS before
       FROM (${blockSlices(names, OF_DOCUMENT)}) ARRAY JOIN JSONExtractArrayRaw(data) AS block
       WHERE ${OF_DOCUMENT} AND JSONExtractUInt(block, 'at') + 1 = {place:UInt32}
         AND NOT (JSONHas(block, 'table') AND JSONHas(block, 'isRest')))
     WHERE before < {characters:UInt32} ORDER BY block_place`,
    { ...parametersOf(key), place, characters },
  );
  return rows.map(({ facts, text }) => ({ ...blockOf(JSON.parse(facts) as StoredBlock), text }));
}

/** Of a current document, by table and row. */
export function cellsOf(
  { connection, names }: Store,
  key: Key,
  tables: number[],
  rows: number = 2 ** 31,
): Promise<(Cell & { table: number })[]> {
  return connection.select(
    `SELECT table_index AS table, row, col, row_span AS rowSpan, col_span AS colSpan, text FROM ${names.of('cells')}
     WHERE ${OF_DOCUMENT} AND table_index IN {tables:Array(UInt32)} AND row < {rows:UInt32} ORDER BY table_index, row, col`,
    { ...parametersOf(key), tables, rows },
  );
}
