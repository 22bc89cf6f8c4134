import type { Settings } from '../core/settings.ts';
import { LINES, linesWithEntries, take, waitingIn, type QueueLine, type QueueEntry } from '../store/queue.ts';
import type { Store } from '../store/store.ts';
import { RecentSet } from './recent-set.ts';

/** An entry is stamped before it is inserted, so it can appear behind newer ones. Most do within this time. */
const LATE_MICROSECONDS = 5e6;
/** The rest are found by reading a line from its start. */
const REWIND_EVERY_MS = 60_000;
/** A steady stream would be cut into many small batches, whose pods cost more than their files. */
const GATHERINGS_IN_A_STREAM = 10;

interface Place {
  since: number;
  rewoundAt: number;
}

const keyOf = ({ line, queuedAt, id, run }: QueueEntry): string => `${line} ${queuedAt} ${id} ${run}`;

/** Finds the next batch of a line. It remembers how far each is taken, so that a long queue costs no more than a short one. */
export class BatchCutter {
  readonly #store: Store;
  readonly #limits: Settings['batches'];
  readonly #places = new Map<QueueLine, Place>();
  readonly #taken = new RecentSet();

  constructor(store: Store, limits: Settings['batches']) {
    this.#store = store;
    this.#limits = limits;
  }

  /** In the order of service. All lines are asked in one query, since most are empty most of the time. */
  async linesInUse(): Promise<QueueLine[]> {
    const now = await this.#store.clock();
    const places = new Map(LINES.map((line) => [line, this.#placeIn(line)]));
    const used = await linesWithEntries(this.#store, (line) => places.get(line)!.since);
    for (const [line, place] of places) {
      const since = used.includes(line) ? place.since : Math.max(place.since, now - LATE_MICROSECONDS);
      this.#places.set(line, { ...place, since });
    }
    return used;
  }

  /** Nothing while too few have gathered, and they have not waited long. `isBusy` says that a batch of the line is running. */
  async next(line: QueueLine, isBusy = false): Promise<QueueEntry[]> {
    const { files, scans, bytes, gatherSeconds } = this.#limits;
    const place = this.#placeIn(line);
    const most = line.endsWith('scans') ? scans : files;
    const now = await this.#store.clock();
    const waiting = await this.#waiting(line, place.since, most);
    const [first] = waiting;
    this.#places.set(line, {
      ...place,
      since: Math.max(place.since, Math.min(first?.queuedAt ?? now, now - LATE_MICROSECONDS)),
    });
    if (!first) return [];

    const alike = entriesLike(first, waiting);
    let size = 0;
    const fitting = alike.filter((entry) => (size += entry.size) <= bytes || entry === first);
    const isFull = waiting.length === most || size >= bytes;
    const gatheringsSince = ({ queuedAt }: QueueEntry): number => (now - queuedAt) / (gatherSeconds * 1e6);
    const isStream = isBusy && gatheringsSince(waiting.at(-1)!) < 1;
    return isFull || gatheringsSince(first) >= (isStream ? GATHERINGS_IN_A_STREAM : 1) ? fitting : [];
  }

  async take(entries: QueueEntry[], batch: string): Promise<void> {
    await take(this.#store, entries, batch);
    for (const entry of entries) this.#taken.add(keyOf(entry));
  }

  #placeIn(line: QueueLine): Place {
    const known = this.#places.get(line);
    return known && performance.now() - known.rewoundAt < REWIND_EVERY_MS
      ? known
      : { since: 0, rewoundAt: performance.now() };
  }

  /** A replica that lags still shows the entries that were just taken, and those must not hide the ones behind them. */
  async #waiting(line: QueueLine, since: number, most: number): Promise<QueueEntry[]> {
    for (let limit = most; ; limit *= 2) {
      const shown = await waitingIn(this.#store, line, since, limit);
      const waiting = shown.filter((entry) => !this.#taken.has(keyOf(entry)));
      if (waiting.length >= most || shown.length < limit) return waiting.slice(0, most);
    }
  }
}

/** A batch has one run, and one order for each file. Files that follow a death go slowly, and stay among themselves. */
function entriesLike(first: QueueEntry, waiting: QueueEntry[]): QueueEntry[] {
  const orders = new Map<string, string>();
  return waiting.filter(({ id, run, setbacks, order }) => {
    if (run !== first.run || setbacks !== first.setbacks) return false;
    if (!orders.has(id)) orders.set(id, JSON.stringify(order));
    return orders.get(id) === JSON.stringify(order);
  });
}
