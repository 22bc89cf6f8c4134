// What the pages and the API read of documents.
import { INSIDE, type Location, type Status } from '../core/document.ts';
import type { Doubt } from '../core/review.ts';
import type { Verdict } from '../core/signature-report.ts';
import { CLASSES, DOUBT_LIST, FILE_TYPE, LANGUAGE, PARENT_ID, STATUS, VERDICT } from './derived.ts';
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
  classes: string[];
  language: string;
  verdict: Verdict;
  pages: number | null;
  doubts: Doubt[];
  uploaded_at: string;
}

export const LISTED_COLUMNS = `id, bucket, file_path, ${PARENT_ID} AS parent_id, ${FILE_TYPE} AS file_type, JSONExtractString(properties.3, 'title') AS title,
  ${STATUS} AS status, ${CLASSES} AS classes, ${LANGUAGE} AS language, ${VERDICT} AS verdict,
  JSONExtract(properties.3, 'pages', 'Nullable(UInt32)') AS pages, ${DOUBT_LIST} AS doubts,
  formatDateTime(fromUnixTimestamp64Milli(seen.3), '%FT%TZ', 'UTC') AS uploaded_at`;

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

/** A file of this bucket that has these bytes now. One inside another file does not count. */
export async function currentTwin(store: Store, bucket: string, sha256: string): Promise<DocumentState | undefined> {
  const keys = await store.connection.select<Location & { id: string }>(
    `SELECT DISTINCT id, bucket, file_path AS path FROM ${store.names.of('store')} WHERE bucket = {bucket:String} AND sha256 = {sha256:String}`,
    { bucket, sha256 },
  );
  return [...(await statesOf(store, keys)).values()].find(({ isCurrent, origin }) => isCurrent && !origin);
}

type Key = Location & { id: string };
