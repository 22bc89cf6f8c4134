// A row is held when its file seems to be gone, and the guard against mass deletes has kept it.
import type { Location } from '../core/document.ts';
import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import { IS_CURRENT, IS_ROOT } from './derived.ts';
import { keyColumns } from './partial-rows.ts';
import { currentStates, type Scope } from './states.ts';
import type { Store } from './store.ts';

export async function hasRowsUnder({ connection, names }: Store, scope: Required<Scope>): Promise<boolean> {
  const rows = await connection.select(
    `SELECT 1 FROM ${names.of('store')} FINAL WHERE bucket = {bucket:String} AND ${IS_UNDER_PREFIX} AND ${IS_CURRENT} AND ${IS_ROOT} LIMIT 1`,
    scope,
  );
  return rows.length > 0;
}

/** A hold also ends by itself when the file is seen again. */
export async function writeHolds(store: Store, locations: Location[], isHeld: boolean): Promise<void> {
  if (locations.length === 0) return;
  const held = [await store.clock(), Number(isHeld)];
  const rows = await currentStates(store, locations);
  await store.insertsInto('store').write(rows.map((key) => ({ ...keyColumns(key), held })));
}
