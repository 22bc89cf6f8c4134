// No single row shows that a document is pending, and merging a million documents to find a few takes seconds.
// But one that is pending now either was at the last census, or has a row in a part of the table that is newer.
import { chunksOf } from '../core/collections.ts';
import type { Location } from '../core/document.ts';
import { stemOf } from '../core/prefix.ts';
import { listDocuments, listedInOrder, type ListedDocument, type Paging } from './browse.ts';
import { census, PENDING_NOTED, type Group } from './census.ts';
import { LACKS_AN_OUTCOME, type DocumentFilter } from './document-filter.ts';
import type { Store } from './store.ts';

/** A census, and the parts of the table that it has covered. */
export interface Survey {
  groups: Group[];
  parts: string[];
}

const CHECKED_AT_ONCE = 200;

export async function survey(store: Store): Promise<Survey> {
  // The parts are listed first, so that a write in between counts as a later one.
  const parts = await store.connection.select<{ part: string }>(
    `SELECT _part AS part FROM ${store.names.of('store')} GROUP BY part`,
  );
  return { parts: parts.map(({ part }) => part), groups: await census(store) };
}

/** ClickHouse orders texts by their bytes. */
const keyOf = ({ bucket, path }: Location): Buffer => Buffer.from(`${bucket}\0${path}`);
const compare = (a: Location, b: Location): number => Buffer.compare(keyOf(a), keyOf(b));

/** The first places that may hold a pending document, in order. If there are more, `horizon` is the last of these. */
async function shortlist(
  { connection, names }: Store,
  { groups, parts }: Survey,
): Promise<{ places: Location[]; horizon?: Location }> {
  const written = await connection.select<Location>(
    `SELECT DISTINCT bucket, file_path AS path FROM ${names.of('store')}
     WHERE NOT has({parts:Array(String)}, _part) AND (empty(wanted) OR ${LACKS_AN_OUTCOME})
     ORDER BY bucket, file_path LIMIT ${PENDING_NOTED}`,
    { parts },
  );
  const lists = [written, ...groups.map(({ bucket, pendingPaths }) => pendingPaths.map((path) => ({ bucket, path })))];
  const [horizon] = lists.flatMap((list) => list[PENDING_NOTED - 1] ?? []).sort(compare);
  const places = lists
    .flat()
    .filter((place) => !horizon || compare(place, horizon) <= 0)
    .sort(compare);
  return { places: places.filter((place, at) => at === 0 || compare(places[at - 1]!, place) < 0), horizon };
}

/** Gives what `listDocuments` gives for a filter on the status `pending`, however old the survey is. */
export async function listPending(
  store: Store,
  filter: DocumentFilter,
  paging: Paging,
  earlier: Survey,
): Promise<ListedDocument[]> {
  const { after, before, limit } = paging;
  const { places, horizon } = await shortlist(store, earlier);
  const start = before ?? after;
  if (horizon && start && compare(start, horizon) > 0) return listDocuments(store, filter, paging);
  const ahead = places
    .filter(({ bucket, path }) => bucket === (filter.bucket ?? bucket) && path.startsWith(stemOf(filter.prefix ?? '')))
    .filter((place) => (before ? compare(place, before) < 0 : !after || compare(place, after) > 0));
  const found: ListedDocument[] = [];
  for (const some of chunksOf(before ? ahead.reverse() : ahead, CHECKED_AT_ONCE)) {
    found.push(...(await listedInOrder(store, some, filter, paging)));
    if (found.length >= limit) return found.slice(0, limit);
  }
  if (before || !horizon) return found;
  return [...found, ...(await listDocuments(store, filter, { after: horizon, limit: limit - found.length }))];
}
