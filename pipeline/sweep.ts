import pMap from 'p-map';
import { chunksOf, count } from '../core/collections.ts';
import { addressOf, LOCAL_BUCKET, type Location } from '../core/document.ts';
import { Failure, Outage } from '../core/errors.ts';
import { leftOutBy } from '../core/file-filter.ts';
import type { Settings } from '../core/settings.ts';
import { NoSuchPath } from '../sources/folder-listing.ts';
import type { ListedFile, Listing, Unreadable } from '../sources/source.ts';
import { locationOf, type Sources } from '../sources/sources.ts';
import { createOrFindRows, LOOKS_AT_ONCE, type RowDependencies } from '../steps/create-or-find-row.ts';
import { childStates, rootsOutOfStep } from '../store/children.ts';
import { writeHolds } from '../store/holds.ts';
import type { DocumentState, Scope } from '../store/states.ts';
import { Activity, type ListWorkflows } from './activity.ts';
import { DeleteGuard } from './delete-guard.ts';
import { KnownFiles } from './known-files.ts';
import { compareWithRows, type Compared } from './listed-files.ts';
import { PathSet } from './path-set.ts';
import { isDeadLetter, jobsFor, withoutOutcome, type Job } from './plan.ts';
import { rowsAgainstListing } from './unlisted-rows.ts';

/** How the rows differ from the files. `unfinished` rows have work left that no one is doing. */
export const DRIFTS = ['missing', 'changed', 'unfinished', 'gone'] as const;
export type Drift = (typeof DRIFTS)[number];

export interface SweepResult {
  listed: number;
  /** What the listing found that is no document. */
  skipped: number;
  drift: Record<Drift, number>;
  /** Of the gone: those whose rows the guard against mass deletes has kept. */
  held: number;
  /** Rows from before their files were left out. They stay as they are, unless `removeLeftOut` is given. */
  leftOutRows: number;
  /** The first addresses of each kind. */
  examples: Record<Drift, string[]>;
  leftAlone: { inProgress: number; deadLetters: number; refused: number };
  unreadable: Unreadable[];
  /** Why rows whose files are gone were not removed. */
  stopped?: string;
}

export interface SweepOptions {
  dryRun?: boolean;
  allowMassDelete?: boolean;
  removeLeftOut?: boolean;
  /** A folder that is missing is expected back, so the sweep fails and removes nothing. */
  awaitsFolder?: boolean;
  listWorkflows?: ListWorkflows;
}

type Dependencies = RowDependencies & {
  source: Pick<Sources, 'pages'>;
  settings: Pick<Settings, 'filter'>;
  signal: AbortSignal;
};

const EXAMPLES_LISTED = 100;
const UNREADABLE_LISTED = 1000;
const FILES_AT_ONCE = 1000;
/** This bounds the memory of the new files that wait for the end of the listing. */
const MOST_POSTPONED = 100_000;

function scopeOf(input: string): Required<Scope> {
  const { bucket, path } = locationOf(input);
  // On a disk a star is part of the folder's name.
  return { bucket, prefix: bucket === LOCAL_BUCKET && path.endsWith('*') ? `${path}/` : path };
}

/** One comparison of a folder or a bucket's prefix with its rows. */
export class Sweep {
  readonly result: SweepResult = {
    listed: 0,
    skipped: 0,
    drift: { missing: 0, changed: 0, unfinished: 0, gone: 0 },
    held: 0,
    leftOutRows: 0,
    examples: { missing: [], changed: [], unfinished: [], gone: [] },
    leftAlone: { inProgress: 0, deadLetters: 0, refused: 0 },
    unreadable: [],
  };
  readonly #input: string;
  readonly #dependencies: Dependencies;
  readonly #options: SweepOptions;
  readonly #activity: Activity;
  /** Files that are compared after the guard has judged the rows. */
  readonly #postponed: ListedFile[] = [];

  constructor(input: string, dependencies: Dependencies, options: SweepOptions = {}) {
    this.#input = input;
    this.#dependencies = dependencies;
    this.#options = options;
    this.#activity = new Activity(dependencies.store, options.listWorkflows);
  }

  /** Gives the work to do, page by page. Meanwhile it registers what is new or changed, and removes what is gone. */
  async *jobs(): AsyncGenerator<Job[]> {
    const { store, settings } = this.#dependencies;
    // A look makes the children's marks equal to their root's again.
    if (!this.#options.dryRun)
      for (const roots of chunksOf(await rootsOutOfStep(store, scopeOf(this.#input)), FILES_AT_ONCE))
        await this.#register(roots);
    const startedAt = await store.clock();
    const known = await KnownFiles.under(scopeOf(this.#input), this.#dependencies);
    const hasRows = !known.paths.isEmpty;
    const listed = new PathSet(known.paths);
    for await (const { files } of this.#pages(hasRows)) {
      for (const { path } of files) listed.add(path);
      const compared = await compareWithRows(this.#withoutDone(files, known), store, settings);
      // A listing of the wrong place is all new files. If they got rows now and the sweep were interrupted,
      // the next one would count them against the files that are gone.
      const postpones = hasRows && this.#postponed.length < MOST_POSTPONED;
      if (postpones) this.#postponed.push(...compared.flatMap(({ file, document }) => (document ? [] : [file])));
      yield await this.#settle(postpones ? compared.filter(({ document }) => document) : compared);
    }
    const areAllThere = !known.hasHolds && listed.hasAllOf(known.paths);
    if (!areAllThere && !this.result.stopped) await this.#removeGone(listed, startedAt);
    for (const files of chunksOf(this.#postponed, FILES_AT_ONCE))
      yield await this.#settle(await compareWithRows(files, store, settings));
  }

  async *#pages(hasRows: boolean): AsyncGenerator<Listing> {
    try {
      for await (const page of this.#dependencies.source.pages(this.#input)) {
        this.result.listed += page.files.length;
        this.result.skipped += page.skipped.length;
        for (const problem of page.unreadable) this.#cannotRead(problem);
        yield page;
      }
    } catch (error) {
      // A path that is missing and has rows was renamed or deleted, and its listing is empty. Any other is a mistake.
      if (error instanceof NoSuchPath && hasRows) {
        if (this.#options.awaitsFolder) throw new Failure('source-unavailable', error.message);
        return;
      }
      if (!(error instanceof Failure)) throw error;
      this.#cannotRead({ address: this.#input, message: error.message });
      this.result.stopped = 'The listing is not whole, so nothing was removed.';
      // Looking at them would only meet the same outage again.
      if (error instanceof Outage) this.#postponed.length = 0;
    }
  }

  #withoutDone(files: ListedFile[], known: KnownFiles): ListedFile[] {
    const states = files.map((file) => known.stateOf(file));
    this.result.leftAlone.refused += count(states, (state) => state === 'refused');
    return files.filter((_, at) => !states[at]);
  }

  async #settle(compared: Compared[]): Promise<Job[]> {
    this.#dependencies.signal.throwIfAborted();
    await this.#activity.refresh();
    const free = compared.filter(({ file }) => !this.#activity.hasWorkflow(file));
    this.result.leftAlone.inProgress += compared.length - free.length;
    const looked = await this.#lookAt(free.filter(({ matches }) => !matches));

    const roots = new Map<DocumentState, boolean>();
    const jobs = free.flatMap(({ file, document: before, matches }) => {
      const now = matches ? { hash: before!.hash, document: before } : looked.get(addressOf(file));
      if (!now) return [];
      const drift = !before ? 'missing' : before.hash === now.hash ? undefined : 'changed';
      if (drift) this.#note(drift, file);
      const document = now.document ?? (drift ? undefined : before);
      if (document) roots.set(document, !matches);
      const due = document ? this.#jobsOf(document, !matches) : [];
      if (!drift && due.length > 0) this.#note('unfinished', file);
      return due;
    });
    const inside = await this.#jobsInside(roots);
    return this.#options.dryRun ? [] : jobs.concat(inside);
  }

  /** No listing shows a child, so its unfinished work is found through its root. The map tells which roots were just looked at. */
  async #jobsInside(roots: Map<DocumentState, boolean>): Promise<Job[]> {
    const looked = new Set([...roots].flatMap(([{ id }, isOwnLook]) => (isOwnLook ? [id] : [])));
    const children = await childStates(this.#dependencies.store, [...roots.keys()], 'unfinished');
    const jobs = children.flatMap((child) => this.#jobsOf(child, looked.has(child.origin!.root.id)));
    for (const { document } of jobs) this.#note('unfinished', document);
    return jobs;
  }

  /** By address: what is there now, and unless this is a dry run, its row. */
  async #lookAt(suspects: Compared[]): Promise<Map<string, { hash: string; document?: DocumentState }>> {
    const locations = suspects.map(({ file }) => file);
    if (!this.#options.dryRun) {
      const { documents } = await this.#register(locations);
      return new Map(documents.map((document) => [addressOf(document), { hash: document.hash, document }]));
    }
    const hashOf = async ({ file, document }: Compared): Promise<string | undefined> => {
      try {
        return document ? (await this.#dependencies.source.look(file, document))?.hash : '';
      } catch (error) {
        if (!(error instanceof Failure) || error instanceof Outage) throw error;
        this.#cannotRead({ address: addressOf(file), message: error.message });
        return undefined;
      }
    };
    const hashes = await pMap(suspects, hashOf, { concurrency: LOOKS_AT_ONCE });
    return new Map(
      locations.flatMap((file, at) => (hashes[at] === undefined ? [] : [[addressOf(file), { hash: hashes[at] }]])),
    );
  }

  async #register(locations: Location[]): ReturnType<typeof createOrFindRows> {
    const rows = await createOrFindRows(locations, this.#dependencies);
    for (const { location, failure } of rows.unreadable)
      this.#cannotRead({ address: addressOf(location), message: failure.message });
    return rows;
  }

  #jobsOf(document: DocumentState, isOwnLook: boolean): Job[] {
    const { settings } = this.#dependencies;
    const { leftAlone } = this.result;
    const open = withoutOutcome(document, settings.steps).filter((step) => document.wanted.includes(step));
    const jobs = jobsFor(
      document,
      open.filter((step) => !isDeadLetter(document, step)),
      settings,
    );
    if (jobs.length > 0 && !this.#activity.isBusy(document, { isOwnLook })) return jobs;
    if (jobs.length > 0) leftAlone.inProgress++;
    else if (Object.values(document.outcomes).some(({ state }) => state === 'Refused')) leftAlone.refused++;
    else if (open.some((step) => isDeadLetter(document, step))) leftAlone.deadLetters++;
    return [];
  }

  /** Goes through the rows twice, to judge and to act, so that their number does not matter to its memory. */
  async #removeGone(listed: PathSet, startedAt: number): Promise<void> {
    const { store, settings, signal } = this.#dependencies;
    const { dryRun, allowMassDelete, removeLeftOut } = this.#options;
    const scope = scopeOf(this.#input);
    const listing = { paths: listed, startedAt, isLeftOut: leftOutBy(settings.filter, scope.prefix) };
    const pages = () => rowsAgainstListing(store, scope, listing);
    const guard = new DeleteGuard();
    if (!dryRun) guard.countPresent(-this.result.drift.missing);
    let isAnyGone = false;
    for await (const { present, unlisted, returned, gone, leftOut } of pages()) {
      signal.throwIfAborted();
      guard.countPresent(present);
      for (const row of gone) guard.countGone(row);
      isAnyGone ||= gone.length > 0;
      this.#postponed.push(...unlisted);
      this.result.leftOutRows += leftOut.length;
      if (removeLeftOut && !dryRun) await this.#recordAbsent(leftOut);
      if (!dryRun) await writeHolds(store, returned, false);
    }
    if (!isAnyGone) return;

    for await (const page of pages()) {
      for (const gone of chunksOf(page.gone, FILES_AT_ONCE)) {
        signal.throwIfAborted();
        const held = new Set(allowMassDelete ? [] : gone.filter((row) => guard.holds(row)));
        const newlyHeld = [...held].filter(({ isHeld }) => !isHeld);
        if (!dryRun) await writeHolds(store, newlyHeld, true);
        const removed = await this.#remove(gone.filter((row) => !held.has(row)));
        this.result.held += held.size;
        for (const location of [...held, ...removed]) this.#note('gone', location);
      }
    }
    if (this.result.held > 0) this.result.stopped = guard.explain(this.result.held);
  }

  /** Each is looked at first: only that, and never a listing, removes a row. Gives those that were really gone. */
  async #remove(locations: Location[]): Promise<Location[]> {
    if (this.#options.dryRun) return locations;
    const { documents, unreadable } = await this.#register(locations);
    const kept = new Set([...documents, ...unreadable.map(({ location }) => location)].map(addressOf));
    return locations.filter((location) => !kept.has(addressOf(location)));
  }

  /** Without a look, for which the rights may be gone. If the filter takes such a file again, its row comes back. */
  async #recordAbsent(locations: Location[]): Promise<void> {
    const { store } = this.#dependencies;
    for (const some of chunksOf(locations, FILES_AT_ONCE)) {
      const at = await store.clock();
      await store.register(some.map(({ bucket, path }) => ({ bucket, path, at, found: undefined, wanted: {} })));
    }
  }

  #note(drift: Drift, location: Location): void {
    if (this.result.drift[drift]++ < EXAMPLES_LISTED) this.result.examples[drift].push(addressOf(location));
  }

  #cannotRead(problem: Unreadable): void {
    if (this.result.unreadable.length < UNREADABLE_LISTED) this.result.unreadable.push(problem);
  }
}
