// What the pages and the API read of documents.
import { INSIDE, type Location, type Status } from '../core/document.ts';
import type { Doubt } from '../core/review.ts';
import type { Verdict } from '../core/signature-report.ts';
import {
  CLASSES,
  DOCUMENT_DATE,
  DOUBT_LIST,
  FILE_TYPE,
  LANGUAGE,
  PARENT_ID,
  REASON,
  STATUS,
  STEP_STATES,
  VERDICT,
  VERSION_STATE,
} from './derived.ts';
import { conditionsOf, currentRows, rowConditionsOf, type DocumentFilter } from './document-filter.ts';
import { inParameterChunks } from './parameters.ts';
import { statesOf, type DocumentState } from './states.ts';
import type { Store } from './store.ts';

export interface ListedDocument {
  id: string;
  bucket: string;
  file_path: string;
  parent_id: string | null;
  file_type: string;
  title: string;
  status: Status;
  /** The code of its worst issue, and what that says. Both are empty if it has none. */
  cause: string;
  reason: string;
  classes: string[];
  language: string;
  verdict: Verdict;
  pages: number | null;
  doubts: Doubt[];
  /** The day that the filters `from` and `to` go by. */
  date: string;
  uploaded_at: string;
}

export const LISTED_COLUMNS = `id, bucket, file_path, ${PARENT_ID} AS parent_id, ${FILE_TYPE} AS file_type, JSONExtractString(properties.3, 'title') AS title,
  ${STATUS} AS status, ${CLASSES} AS classes, ${LANGUAGE} AS language, ${VERDICT} AS verdict,
  JSONExtract(properties.3, 'pages', 'Nullable(UInt32)') AS pages, ${DOUBT_LIST} AS doubts,
  JSONExtractString(${REASON}, 'code') AS cause, JSONExtractString(${REASON}, 'message') AS reason, ${DOCUMENT_DATE} AS date,
  formatDateTime(fromUnixTimestamp64Milli(seen.3), '%FT%TZ', 'UTC') AS uploaded_at`;

/** `before` goes backwards: the document next to it comes first. */
export interface Paging {
  after?: Location;
  before?: Location;
  limit: number;
}

const LOCATION = 'bucket, file_path AS path';
const beyond = (side: '<' | '>'): string =>
  `(bucket ${side} {startBucket:String} OR (bucket = {startBucket:String} AND file_path ${side} {startPath:String}))`;
/** Some candidates will not pass, for example because a person has corrected them. */
const CANDIDATES_PER_RESULT = 2;

/** In the order of bucket and path, which is the table's own. */
export async function listDocuments(store: Store, filter: DocumentFilter, paging: Paging): Promise<ListedDocument[]> {
  const { connection, names } = store;
  const { after, before, limit } = paging;
  let start = before ?? after ?? { bucket: '', path: '' };
  const locate = (query: string, count: number): Promise<Location[]> =>
    connection.select(query, { ...filter, startBucket: start.bucket, startPath: start.path, limit: count });
  const ahead = beyond(before ? '<' : '>');
  const nearest = `ORDER BY ${before ? 'bucket DESC, file_path DESC' : 'bucket, file_path'} LIMIT {limit:UInt32}`;
  const scope = [ahead, ...conditionsOf({ bucket: filter.bucket, prefix: filter.prefix })].join(' AND ');
  const found: ListedDocument[] = [];
  // No document that passes lies between a condition's candidates, so each round goes on after the last one's.
  // ClickHouse cannot merge rows backwards, so in that direction the nearest documents of any kind are tried too.
  for (const condition of [...rowConditionsOf(filter), ...(before ? ['seen.1 > 0'] : [])]) {
    const wanted = CANDIDATES_PER_RESULT * limit;
    const candidates = await locate(
      `SELECT DISTINCT ${LOCATION} FROM ${names.of('store')} WHERE ${scope} AND (${condition}) ${nearest}`,
      wanted,
    );
    found.push(...(await listedInOrder(store, candidates, filter, paging)));
    if (candidates.length < wanted || found.length >= limit) return found.slice(0, limit);
    start = candidates.at(-1)!;
  }
  // A whole block is merged before the limit can end the reading, so the blocks are kept small.
  const rest = await locate(
    `${currentRows(names, LOCATION, filter)} AND ${ahead} ${nearest} SETTINGS max_block_size = 1024`,
    limit - found.length,
  );
  return [...found, ...(await listedInOrder(store, rest, filter, paging))];
}

/** `listedAt` for places that are in the order of this paging. */
export async function listedInOrder(
  store: Store,
  places: Location[],
  filter: DocumentFilter,
  { before }: Paging,
): Promise<ListedDocument[]> {
  return before ? (await listedAt(store, places.toReversed(), filter)).reverse() : listedAt(store, places, filter);
}

/** How many pass the filter, and how many of them come before a place. It merges every row in the filter's folder. */
export async function countDocuments(
  { connection, names }: Store,
  filter: DocumentFilter,
  { bucket, path }: Location,
): Promise<{ total: number; earlier: number }> {
  const [counts] = await connection.select<{ total: number; earlier: number }>(
    currentRows(names, `count() AS total, countIf(${beyond('<')}) AS earlier`, filter),
    { ...filter, startBucket: bucket, startPath: path },
  );
  return counts!;
}

/** Those of the documents at these places that pass the filter. */
export function listedAt(
  { connection, names }: Store,
  locations: readonly Location[],
  filter: DocumentFilter = {},
): Promise<ListedDocument[]> {
  const keys = 'bucket = {locatedIn:String} AND file_path IN {paths:Array(String)}';
  return inParameterChunks(locations, ({ bucket, paths }) =>
    connection.select<ListedDocument>(`${currentRows(names, LISTED_COLUMNS, filter, keys)} ORDER BY file_path`, {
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

export interface Progress extends Pick<ListedVersion, 'id' | 'status' | 'version_state'> {
  reason: string;
  /** The state of each step. */
  steps: Record<string, string>;
}

/** How far these versions have come. An id that is not known is left out. */
export function progressOf({ connection, names }: Store, ids: string[]): Promise<Progress[]> {
  return connection.select(
    `WITH ${STEP_STATES} SELECT id, ${STATUS} AS status, ${VERSION_STATE} AS version_state,
       JSONExtractString(${REASON}, 'message') AS reason, mapFromArrays(own_steps, states) AS steps
     FROM ${names.of('store')} FINAL WHERE id IN {ids:Array(UUID)} AND seen.1 > 0`,
    { ids },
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
