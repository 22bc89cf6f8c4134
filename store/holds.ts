// A row is held when its file seems to be gone, and the guard against mass deletes has kept it.
import type { Location } from '../core/document.ts';
import { keyColumns } from './partial-rows.ts';
import { currentStates } from './states.ts';
import type { Store } from './store.ts';

/** A hold also ends by itself when the file is seen again. */
export async function writeHolds(store: Store, locations: Location[], isHeld: boolean): Promise<void> {
  if (locations.length === 0) return;
  const held = [await store.clock(), Number(isHeld)];
  const rows = await currentStates(store, locations);
  await store.insertsInto('store').write(rows.map((key) => ({ ...keyColumns(key), held })));
}
