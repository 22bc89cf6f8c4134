import { groupBy } from '../core/collections.ts';
import { addressOf } from '../core/document.ts';
import type { ListedFile } from '../sources/source.ts';
import { refusalsDue, type RowDependencies } from '../steps/create-or-find-row.ts';
import { currentStates, type DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { withoutOutcome } from './plan.ts';

/** A file that changes again within the file system's tick keeps its times. */
const CLOCK_TICK_MS = 2000;

export const isSeenSince = (seenAt: number, touchedAt: number): boolean => touchedAt + CLOCK_TICK_MS < seenAt / 1000;

export interface Compared {
  file: ListedFile;
  document?: DocumentState;
  /** The listing shows that the row is about the file as it is now, so there is no need to look at it. */
  matches: boolean;
}

export async function compareWithRows(
  files: ListedFile[],
  store: Store,
  settings: RowDependencies['settings'],
): Promise<Compared[]> {
  const rows = groupBy(await currentStates(store, files), addressOf);
  return files.map((file) => {
    // A worker that died between its writes can leave two current rows, or a large file not yet refused.
    const [document, ...others] = rows.get(addressOf(file)) ?? [];
    const isSettled =
      document &&
      others.length === 0 &&
      refusalsDue(document, settings).length === 0 &&
      // A row that waits for a step that has been switched off would stay pending or failed until its file is looked at.
      !withoutOutcome(document, settings.disabledSteps).some((step) => document.wanted.includes(step));
    return { file, document, matches: Boolean(isSettled && isAsListed(document, file)) };
  });
}

function isAsListed(document: DocumentState, { listed }: ListedFile): boolean {
  if (!listed) return false;
  if ('hash' in listed) return listed.hash === document.hash;
  return (
    listed.identity === document.fileIdentity &&
    listed.size === document.size &&
    listed.modifiedAt === document.modifiedAt &&
    isSeenSince(document.seenAt, listed.touchedAt)
  );
}
