import { countOf } from '../core/collections.ts';
import { LOCAL_BUCKET } from '../core/document.ts';
import type { StepName } from '../core/step-state.ts';
import { touchedAtOf } from '../sources/folder-listing.ts';
import type { ListedFile } from '../sources/source.ts';
import type { RowDependencies } from '../steps/create-or-find-row.ts';
import type { Scope } from '../store/states.ts';
import { allOutlines, type RowOutline } from '../store/sweep-rows.ts';
import { isSeenSince } from './listed-files.ts';
import { PathSet } from './path-set.ts';

type Dependencies = Pick<RowDependencies, 'store' | 'settings'> & { signal: AbortSignal };

const versionOf = (path: string, listed: NonNullable<ListedFile['listed']>): string =>
  'hash' in listed ? `${listed.hash}\0${path}` : `${listed.identity} ${listed.size} ${listed.modifiedAt}\0${path}`;

/**
 * The rows under a scope before its listing, in a few bytes each. Nearly all files are unchanged and have no work left,
 * and this tells so without a query. It only ever spares a file the comparison with its whole row, and decides nothing else.
 */
export class KnownFiles {
  /** Of the files that have a row. */
  readonly paths = new PathSet();
  hasHolds = false;
  readonly #done = { finished: new PathSet(), refused: new PathSet() };
  /** Files with a child that has work left, or with two current rows. */
  readonly #doubtful = new PathSet();

  static async under(scope: Required<Scope>, { store, settings, signal }: Dependencies): Promise<KnownFiles> {
    const known = new KnownFiles();
    for await (const rows of allOutlines(store, scope)) {
      signal.throwIfAborted();
      for (const row of rows) known.#add(row, scope.bucket === LOCAL_BUCKET, settings);
      for (const [path, count] of countOf(rows.map(([path]) => path))) if (count > 1) known.#doubtful.add(path);
    }
    return known;
  }

  /** Undefined unless the file is as its row has it, and a sweep has nothing to do for it. */
  stateOf({ path, listed }: ListedFile): 'finished' | 'refused' | undefined {
    if (!listed || this.#doubtful.has(path)) return undefined;
    const version = versionOf(path, listed);
    return this.#done.finished.has(version) ? 'finished' : this.#done.refused.has(version) ? 'refused' : undefined;
  }

  #add(row: RowOutline, isOnDisk: boolean, { graph, disabledSteps, maxFileSize }: Dependencies['settings']): void {
    const [path, hash, [seenAt, size, modifiedAt], identity, isHeld, rootPath, withoutOutcome, refused] = row;
    const willNeverRun = (step: StepName): boolean =>
      graph
        .needsOf(step)
        .some((need) => refused.includes(need) || (withoutOutcome.includes(need) && willNeverRun(need)));
    const isDone = withoutOutcome.every((step) => willNeverRun(step) && !disabledSteps.includes(step));
    if (rootPath) {
      if (!isDone) this.#doubtful.add(rootPath);
      return;
    }
    this.paths.add(path);
    this.hasHolds ||= isHeld;
    const listed = isOnDisk ? { identity, size, modifiedAt, touchedAt: touchedAtOf(identity) } : { hash };
    if (!isDone || size > maxFileSize || ('touchedAt' in listed && !isSeenSince(seenAt, listed.touchedAt!))) return;
    this.#done[refused.length > 0 ? 'refused' : 'finished'].add(versionOf(path, listed));
  }
}
