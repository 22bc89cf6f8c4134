// What a sweep reads of all the current rows under a scope. It needs few columns, and the same memory for any number of rows.
import { LOCAL_BUCKET, type Location } from '../core/document.ts';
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
const STORED_ROWS_PER_PAGE = 100_000;

/** Of the files that a listing can show, which children are not. */
export async function* allLocations(store: Store, scope: Required<Scope>): AsyncGenerator<LocatedRow[]> {
  for await (const rows of inRanges<[string, number, boolean]>(
    store,
    scope,
    `(file_path, seen.1, ${IS_HELD})`,
    IS_ROOT,
  ))
    yield rows.map(([path, seenAt, isHeld]) => ({ bucket: scope.bucket, path, seenAt, isHeld }));
}

/** Children too. The rows of one path are on one page. */
export function allOutlines(store: Store, scope: Required<Scope>): AsyncGenerator<RowOutline[]> {
  // Each column that is merged adds a tenth to the time.
  const identity = scope.bucket === LOCAL_BUCKET ? 'identity.2' : "''";
  const tuple = `(file_path, file_hash, seen, ${identity}, ${IS_HELD}, root_path,
    arrayFilter((step, wish) -> wish.2 = 1 AND outcomes[step].1 = 0, mapKeys(wanted), mapValues(wanted)),
    arrayFilter((step, outcome) -> outcome.2 = 'Refused', mapKeys(outcomes), mapValues(outcomes)))`;
  return inRanges(store, scope, tuple, 'true');
}

/** FINAL with a LIMIT merges several times as many rows as it gives. So each page's last path is found first, by the key alone. */
async function* inRanges<Row>(
  { connection, names }: Store,
  scope: Required<Scope>,
  tuple: string,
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
    // The client takes longer over a line of the answer than over what is in it.
    const [page] = await connection.select<{ rows: Row[] }>(
      `SELECT groupArray(${tuple}) AS rows FROM ${table} FINAL
       WHERE ${rest} ${end ? 'AND file_path <= {last:String}' : ''} AND ${IS_UNDER_PREFIX} AND ${IS_CURRENT} AND ${condition}
       SETTINGS max_block_size = 4096, max_threads = 2`,
      { ...scope, after, ...end },
    );
    yield page?.rows ?? [];
    after = end?.last;
  }
}
