// The rows of the files inside a file. docs/containers.md has the protocol that makes them follow their root.
import { groupBy } from '../core/collections.ts';
import { addressOf, INSIDE, type DocumentKey, type Location } from '../core/document.ts';
import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import type { Origin } from '../core/tree.ts';
import { IS_CURRENT, IS_ROOT, STATUS } from './derived.ts';
import { toJson } from './json.ts';
import type { Marks } from './observations.ts';
import { inParameterChunks } from './parameters.ts';
import { keyColumns, refusedMemberRow, type PartialRow } from './partial-rows.ts';
import { statesWhere, type DocumentState, type Scope } from './states.ts';
import type { Store } from './store.ts';

export interface Child extends DocumentKey {
  origin: Origin;
}

/** What is needed to write a child's marks. */
export interface MarkedChild extends DocumentKey {
  parent: string;
  size: number;
}

export interface StoredChild extends MarkedChild {
  rootPath: string;
  rootId: string;
  seenAt: number;
  goneAt: number;
}

/** The paths of a root's children lie together in the table's key, so only that stretch is read. */
const IN_ROOTS = `bucket = {bucket:String} AND file_path >= {from:String} AND file_path < {to:String}
  AND root_path IN {paths:Array(String)}`;
/** Sorts just behind `INSIDE`. */
const PAST_INSIDE = '!0';

/** Runs a query with the condition that a row lies inside a file at one of these locations, at any depth. */
function insideOf<Row>(
  roots: readonly Location[],
  query: (condition: string, parameters: Record<string, unknown>) => Promise<Row[]>,
): Promise<Row[]> {
  return inParameterChunks(roots, ({ bucket, paths }) => {
    const sorted = (end: string): Buffer[] => paths.map((path) => Buffer.from(path + end)).sort((a, b) => a.compare(b));
    return query(IN_ROOTS, { bucket, paths, from: String(sorted(INSIDE)[0]), to: String(sorted(PAST_INSIDE).at(-1)) });
  });
}

/** Such a row shows only once it has marks. */
export function childRow(child: Child, stamp: number): PartialRow {
  const { root, parent } = child.origin;
  const lineage = { parent: parent.id, root_id: root.id, root_path: root.path };
  return { ...keyColumns(child), ...lineage, origin: [stamp, toJson(child.origin)], dropped: [stamp, 0] };
}

/** For a child that its root no longer yields, when that is unpacked again. */
export function droppedRows(child: DocumentState, stamp: number): PartialRow[] {
  const unnamed = Object.entries(child.outcomes)
    .filter(([, { state }]) => state === 'Refused')
    .map(([step, outcome]) => refusedMemberRow(child.origin!.parent, child, step, outcome.stamp + 1, false));
  return [{ ...keyColumns(child), dropped: [stamp, 1] }, ...unnamed];
}

/** A child is seen when its root is seen, and gone when its root is gone. */
export function childMarks(child: MarkedChild, { seen: [at, , modifiedAt], gone }: Marks): PartialRow {
  return { ...keyColumns(child), parent: child.parent, seen: [at, child.size, modifiedAt], gone };
}

/** The children of every version that has been at these locations, by the address of their root. */
export async function childrenAt(
  { connection, names }: Pick<Store, 'connection' | 'names'>,
  roots: readonly Location[],
): Promise<Map<string, StoredChild[]>> {
  const children = await insideOf(roots, (condition, parameters) =>
    connection.select<StoredChild>(
      `SELECT id, bucket, file_path AS path, file_hash AS hash, parent, JSONExtractUInt(origin.2, 'size') AS size,
         root_path AS rootPath, root_id AS rootId, seen.1 AS seenAt, gone.1 AS goneAt
       FROM ${names.of('store')} FINAL WHERE ${condition}`,
      parameters,
    ),
  );
  return groupBy(children, ({ bucket, rootPath }) => addressOf({ bucket, path: rootPath }));
}

const WHICH = {
  /** Also those that are not current. */
  all: 'true',
  current: IS_CURRENT,
  unfinished: `${IS_CURRENT} AND ${STATUS} IN ('pending', 'failed')`,
};

/** The files inside these very versions, at any depth. It asks nothing if none of them holds any. */
export async function childStates(
  store: Store,
  documents: readonly DocumentState[],
  which: keyof typeof WHICH,
): Promise<DocumentState[]> {
  const roots = documents.filter(({ holdsFiles }) => holdsFiles);
  const ids = new Set(roots.map(({ id }) => id));
  const states = await insideOf(roots, (condition, parameters) =>
    statesWhere(store, `${condition} AND ${WHICH[which]} ORDER BY file_path`, parameters),
  );
  return states.filter(({ origin }) => ids.has(origin!.root.id));
}

/** Where the current files inside the files at these locations are. */
export function childLocations({ connection, names }: Store, roots: readonly Location[]): Promise<Location[]> {
  return insideOf(roots, (condition, parameters) =>
    connection.select<Location>(
      `SELECT bucket, file_path AS path FROM ${names.of('store')} FINAL WHERE ${condition} AND ${IS_CURRENT}`,
      parameters,
    ),
  );
}

/** The roots that have a child which is current while they are not, or the other way round. A lagging replica can cause that. */
export function rootsOutOfStep({ connection, names }: Store, scope: Required<Scope>): Promise<Location[]> {
  const inScope = `bucket = {bucket:String} AND ${IS_UNDER_PREFIX}`;
  // A condition on the key picks the rows before they are merged, which is most of the cost.
  const rows = (onKey: string): string => `FROM ${names.of('store')} FINAL PREWHERE ${onKey} WHERE ${inScope}`;
  const children = rows(`position(file_path, '${INSIDE}') > 0`);
  const roots = rows(`id IN (SELECT id FROM ${names.of('store')} WHERE ${inScope} AND holds_files = 1)`);
  return connection.select(
    `SELECT DISTINCT bucket, root_path AS path ${children} AND root_path != '' AND seen.1 > 0
       AND (seen.1 > gone.1) != (root_id IN (SELECT toString(id) ${roots} AND ${IS_ROOT} AND ${IS_CURRENT}))
     SETTINGS max_block_size = 8192`,
    scope,
  );
}
