import { dirname } from 'node:path';
import { LOCAL_BUCKET, type Location } from '../core/document.ts';
import { listOneFile, vacantFolderAt } from '../sources/folder-listing.ts';
import type { ListedFile } from '../sources/source.ts';
import type { Scope } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { allLocations } from '../store/sweep-rows.ts';
import type { GoneRow } from './delete-guard.ts';
import type { PathSet } from './path-set.ts';

/** A page of the current rows, held against a listing. */
export interface SortedRows {
  /** How many have their file. */
  present: number;
  /** Of those, the ones that a listing skips, such as a hidden file that was named to ingest. */
  unlisted: ListedFile[];
  /** Of those, the ones that an earlier sweep took for gone. */
  returned: Location[];
  gone: GoneRow[];
  /** The user's filter keeps docai away from their files. */
  leftOut: Location[];
}

/**
 * Goes through the rows under a scope once its listing is complete. Three kinds of rows count as neither present nor gone:
 * one that is left out, one that came after the listing began, and one under a folder that cannot be read.
 */
export async function* rowsAgainstListing(
  store: Store,
  scope: Required<Scope>,
  listing: { paths: PathSet; startedAt: number; isLeftOut: (location: Location) => boolean },
): AsyncGenerator<SortedRows> {
  for await (const rows of allLocations(store, scope)) {
    const sorted: SortedRows = { present: 0, unlisted: [], returned: [], gone: [], leftOut: [] };
    const vacantFolders = new Map<string, string | undefined>();
    const vacantFolderOf = (folder: string): string | undefined =>
      (vacantFolders.has(folder) ? vacantFolders : vacantFolders.set(folder, vacantFolderAt(folder))).get(folder);

    for (const row of rows) {
      const isOnDisk = row.bucket === LOCAL_BUCKET;
      if (!listing.paths.has(row.path)) {
        if (listing.isLeftOut(row)) {
          sorted.leftOut.push(row);
          continue;
        }
        const file = row.seenAt > listing.startedAt ? 'unknown' : isOnDisk ? listOneFile(row.path) : 'gone';
        if (file === 'gone')
          sorted.gone.push({ ...row, vacantFolder: isOnDisk ? vacantFolderOf(dirname(row.path)) : undefined });
        if (typeof file === 'string') continue;
        sorted.unlisted.push(file);
      }
      sorted.present++;
      if (row.isHeld) sorted.returned.push(row);
    }
    yield sorted;
  }
}
