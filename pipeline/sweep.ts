import { sep } from 'node:path';
import pMap from 'p-map';
import { addressOf, LOCAL_BUCKET, type Location } from '../core/document.ts';
import { Failure } from '../core/errors.ts';
import type { Listing, Unreadable } from '../sources/source.ts';
import { locationOf, type Sources } from '../sources/sources.ts';
import { createOrFindRows, LOOKS_AT_ONCE, type RowDependencies } from '../steps/create-or-find-row.ts';
import { allLocations, type DocumentState } from '../store/states.ts';
import { Activity, type ListWorkflows } from './activity.ts';
import { compareWithRows, type Compared } from './listed-files.ts';
import { PathSet } from './path-set.ts';
import { isDeadLetter, jobsFor, withoutOutcome, type Job, type PlanSettings } from './plan.ts';

/** How the rows differ from the files. `unfinished` rows have work left that no one is doing. */
export const DRIFTS = ['missing', 'changed', 'unfinished', 'gone'] as const;
export type Drift = (typeof DRIFTS)[number];

export interface SweepResult {
  listed: number;
  drift: Record<Drift, number>;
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
  listWorkflows?: ListWorkflows;
}

type Dependencies = RowDependencies & { settings: PlanSettings; source: Pick<Sources, 'pages'>; signal: AbortSignal };

const EXAMPLES_LISTED = 100;
const UNREADABLE_LISTED = 1000;
const REMOVALS_AT_ONCE = 1000;
/** In a bucket this small, most of the files are one or two. */
const FEWEST_MASS_DELETED = 3;

/** One comparison of a folder or a bucket's prefix with its rows. */
export class Sweep {
  readonly result: SweepResult = {
    listed: 0,
    drift: { missing: 0, changed: 0, unfinished: 0, gone: 0 },
    examples: { missing: [], changed: [], unfinished: [], gone: [] },
    leftAlone: { inProgress: 0, deadLetters: 0, refused: 0 },
    unreadable: [],
  };
  readonly #input: string;
  readonly #dependencies: Dependencies;
  readonly #options: SweepOptions;
  readonly #activity: Activity;
  readonly #listed = new PathSet();

  constructor(input: string, dependencies: Dependencies, options: SweepOptions = {}) {
    this.#input = input;
    this.#dependencies = dependencies;
    this.#options = options;
    this.#activity = new Activity(dependencies.store, options.listWorkflows);
  }

  /** Registers what is new and gives the work to do, page by page. At the end it removes what is gone. */
  async *jobs(): AsyncGenerator<Job[]> {
    let isWhole = true;
    try {
      for await (const page of this.#dependencies.source.pages(this.#input)) {
        isWhole &&= page.unreadable.length === 0;
        const jobs = await this.#compare(page);
        if (!this.#options.dryRun) yield jobs;
      }
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== 'source-unavailable') throw error;
      this.#cannotRead({ address: this.#input, message: error.message });
      isWhole = false;
    }
    if (isWhole) await this.#removeGone();
    else this.result.stopped = 'The listing is not whole, so nothing was removed.';
  }

  async #compare({ files, unreadable }: Listing): Promise<Job[]> {
    const { store, settings, signal } = this.#dependencies;
    signal.throwIfAborted();
    await this.#activity.refresh();
    this.result.listed += files.length;
    for (const { path } of files) this.#listed.add(path);
    for (const problem of unreadable) this.#cannotRead(problem);

    const compared = await compareWithRows(files, store, settings);
    const free = compared.filter(({ file }) => !this.#activity.hasWorkflow(file));
    this.result.leftAlone.inProgress += compared.length - free.length;
    const looked = await this.#lookAt(free.filter(({ matches }) => !matches));

    return free.flatMap(({ file, document: before, matches }) => {
      const now = matches ? { hash: before!.hash, document: before } : looked.get(addressOf(file));
      if (!now) return [];
      const drift = !before ? 'missing' : before.hash === now.hash ? undefined : 'changed';
      if (drift) this.#note(drift, file);
      const document = now.document ?? (drift ? undefined : before);
      const jobs = document ? this.#jobsOf(document, !matches) : [];
      if (!drift && jobs.length > 0) this.#note('unfinished', file);
      return jobs;
    });
  }

  /** By address: what is there now, and unless this is a dry run, its row. */
  async #lookAt(suspects: Compared[]): Promise<Map<string, { hash: string; document?: DocumentState }>> {
    const locations = suspects.map(({ file }) => file);
    if (!this.#options.dryRun) {
      const { documents } = await this.#register(locations);
      return new Map(documents.map((document) => [addressOf(document), { hash: document.hash, document }]));
    }
    const hashOf = async ({ file, document }: Compared) =>
      document ? (await this.#dependencies.source.look(file))?.hash : '';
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

  async #removeGone(): Promise<void> {
    const { dryRun, allowMassDelete } = this.#options;
    let rows = 0;
    for await (const { total, gone } of this.#unlisted()) {
      rows += total;
      for (const location of gone) this.#note('gone', location);
    }
    const { gone } = this.result.drift;
    // Without those that this sweep has added: a listing of the wrong place is all new files.
    const earlierRows = Math.max(gone, rows - (dryRun ? 0 : this.result.drift.missing));
    if (!allowMassDelete && gone >= FEWEST_MASS_DELETED && gone > earlierRows / 2) {
      this.result.stopped = `${gone} of ${earlierRows} files seem to be gone, so nothing was removed. If that is right, run again with --allow-mass-delete.`;
    }
    if (dryRun || gone === 0 || this.result.stopped) return;

    // Each is looked at first: only that, and never a listing, removes a row.
    for await (const page of this.#unlisted()) {
      for (let start = 0; start < page.gone.length; start += REMOVALS_AT_ONCE) {
        this.#dependencies.signal.throwIfAborted();
        const { documents, unreadable } = await this.#register(page.gone.slice(start, start + REMOVALS_AT_ONCE));
        this.result.drift.gone -= documents.length + unreadable.length;
      }
    }
    this.result.drift.gone = Math.max(this.result.drift.gone, 0);
  }

  /** The current rows under the input that the listing did not have. */
  async *#unlisted(): AsyncGenerator<{ total: number; gone: Location[] }> {
    const { store, source } = this.#dependencies;
    const { bucket, path: prefix } = locationOf(this.#input);
    const isInside = (path: string) =>
      bucket !== LOCAL_BUCKET || path === prefix || path.startsWith(prefix.endsWith(sep) ? prefix : prefix + sep);
    for await (const page of allLocations(store, { bucket, prefix })) {
      const inside = page.filter(({ path }) => isInside(path));
      const gone: Location[] = [];
      for (const location of inside.filter(({ path }) => !this.#listed.has(path))) {
        // A hidden file is in no listing, but can have been named to ingest.
        const isHidden = bucket === LOCAL_BUCKET && location.path.includes(`${sep}.`, prefix.length - 1);
        if (!isHidden || !(await source.look(location))) gone.push(location);
      }
      yield { total: inside.length, gone };
    }
  }

  #note(drift: Drift, location: Location): void {
    if (this.result.drift[drift]++ < EXAMPLES_LISTED) this.result.examples[drift].push(addressOf(location));
  }

  #cannotRead(problem: Unreadable): void {
    if (this.result.unreadable.length < UNREADABLE_LISTED) this.result.unreadable.push(problem);
  }
}
