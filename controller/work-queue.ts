import PQueue from 'p-queue';

const CONCURRENCY = 8;
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;

/**
 * Keeps the latest item of each key and works on a key once at a time. A failed item is tried again
 * with backoff until it succeeds or a newer one replaces it.
 */
export class WorkQueue<Item> {
  readonly #work: (item: Item) => Promise<void>;
  readonly #onError: (error: unknown, key: string) => void;
  readonly #slots = new PQueue({ concurrency: CONCURRENCY });
  readonly #latest = new Map<string, Item>();
  readonly #scheduled = new Set<string>();
  readonly #timers = new Set<NodeJS.Timeout>();
  #stopped = false;

  constructor(work: (item: Item) => Promise<void>, onError: (error: unknown, key: string) => void) {
    this.#work = work;
    this.#onError = onError;
  }

  add(key: string, item: Item): void {
    if (this.#stopped) return;
    this.#latest.set(key, item);
    if (!this.#scheduled.has(key)) this.#schedule(key, 0);
  }

  /** Finishes the work under way and drops the rest: the next start lists everything again. */
  async stop(): Promise<void> {
    this.#stopped = true;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#slots.clear();
    await this.#slots.onIdle();
  }

  #schedule(key: string, failures: number): void {
    if (this.#stopped) return;
    this.#scheduled.add(key);
    void this.#slots.add(() => this.#attempt(key, failures));
  }

  async #attempt(key: string, failures: number): Promise<void> {
    const item = this.#latest.get(key)!;
    try {
      await this.#work(item);
    } catch (error) {
      this.#onError(error, key);
      return this.#retryLater(key, failures + 1);
    }
    if (this.#latest.get(key) !== item) return this.#schedule(key, 0);
    this.#latest.delete(key);
    this.#scheduled.delete(key);
  }

  #retryLater(key: string, failures: number): void {
    if (this.#stopped) return;
    const delay = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      this.#schedule(key, failures);
    }, delay);
    this.#timers.add(timer);
  }
}
