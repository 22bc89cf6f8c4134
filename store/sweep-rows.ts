// What a sweep reads of all the current rows under a scope. It needs few columns, and the same memory for any number of rows.
import type { Location } from '../core/document.ts';
import { IS_UNDER_PREFIX, stemOf } from '../core/prefix.ts';
import type { StepName } from '../core/step-state.ts';
import { IS_CURRENT, IS_ROOT } from './derived.ts';
import type { Scope } from './states.ts';
import type { Store } from './store.ts';

export interface LocatedRow extends Location {
  seenAt: number;
  /** See holds.ts. */
  isHeld: boolean;
}

/** A tuple, since with a million of them the names of the fields would be most of the answer. */
export type RowOutline = [
  path: string,
  hash: string,
  /** As `DocumentState` has them. */
  seen: [seenAt: number, size: number, modifiedAt: number],
  fileIdentity: string,
  isHeld: boolean,
  /** Empty for a file of its own. */
  rootPath: string,
  /** Of the steps that are wanted. */
  withoutOutcome: StepName[],
  refused: StepName[],
];

const IS_HELD = 'toBool(held.2 = 1 AND held.1 > seen.1)';
/** Before any merge, a document has one of these from its registration and one from each step. */
const STORED_ROWS_PER_PAGE = 50_000;

/** Of the files that a listing can show, which children are not. */
export function allLocations(store: Store, scope: Required<Scope>): AsyncGenerator<LocatedRow[]> {
  return inRanges(store, scope, `bucket, file_path AS path, seen.1 AS seenAt, ${IS_HELD} AS isHeld`, IS_ROOT);
}

/** Children too. The rows of one path are on one page. */
export async function* allOutlines(store: Store, scope: Required<Scope>): AsyncGenerator<RowOutline[]> {
  const columns = `(file_path, file_hash, seen, identity.2, ${IS_HELD}, root_path,
    arrayFilter((step, wish) -> wish.2 = 1 AND outcomes[step].1 = 0, mapKeys(wanted), mapValues(wanted)),
    arrayFilter((step, outcome) -> outcome.2 = 'Refused', mapKeys(outcomes), mapValues(outcomes))) AS outline`;
  for await (const rows of inRanges<{ outline: RowOutline }>(store, scope, columns, 'true'))
    yield rows.map(({ outline }) => outline);
}

/** FINAL with a LIMIT merges several times as many rows as it gives. So each page's last path is found first, by the key alone. */
async function* inRanges<Row>(
  { connection, names }: Store,
  scope: Required<Scope>,
  columns: string,
  condition: string,
): AsyncGenerator<Row[]> {
  const table = names.of('store');
  const rest = 'bucket = {bucket:String} AND file_path > {after:String}';
  for (let after: string | undefined = ''; after !== undefined;) {
    const [end]: { last: string }[] = await connection.select<{ last: string }>(
      `SELECT file_path AS last FROM ${table} WHERE ${rest} AND startsWith(file_path, {stem:String})
       ORDER BY bucket, file_path LIMIT 1 OFFSET ${STORED_ROWS_PER_PAGE} SETTINGS max_block_size = 4096, max_threads = 1`,
      { bucket: scope.bucket, stem: stemOf(scope.prefix), after },
    );
    yield await connection.select<Row>(
      `SELECT ${columns} FROM ${table} FINAL
       WHERE ${rest} ${end ? 'AND file_path <= {last:String}' : ''} AND ${IS_UNDER_PREFIX} AND ${IS_CURRENT} AND ${condition}
       SETTINGS max_block_size = 4096, max_threads = 1`,
      { ...scope, after, ...end },
    );
    after = end?.last;
  }
}
