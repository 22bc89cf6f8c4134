/** Far longer than a healthy replica lags. */
const MEMORY_MS = 600_000;

/** Remembers for a while what this process has written, because a replica that lags still shows what was there before. */
export class RecentSet {
  readonly #addedAt = new Map<string, number>();

  add(key: string): void {
    const now = performance.now();
    for (const [oldest, addedAt] of this.#addedAt) {
      if (now - addedAt < MEMORY_MS) break;
      this.#addedAt.delete(oldest);
    }
    this.#addedAt.delete(key);
    this.#addedAt.set(key, now);
  }

  has(key: string): boolean {
    return performance.now() - (this.#addedAt.get(key) ?? -Infinity) < MEMORY_MS;
  }
}
