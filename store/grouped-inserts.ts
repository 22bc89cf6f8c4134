import { setTimeout as sleep } from 'node:timers/promises';
import { collectGarbage } from '../core/garbage.ts';

const MAX_GROUP_CHARACTERS = 16 * 1024 * 1024;
/** An insert leaves several copies of its rows behind. */
const LARGE_WRITE_CHARACTERS = 2 * 1024 * 1024;
const GATHER_MS = 200;
/** More than one document's steps. */
const CROWD = 4;
const PATIENCE = { ms: 1000, lookEveryMs: 20 };

/** Whether a writer can wait for others, because there is other work meanwhile. */
export type CanWait = () => boolean;

interface Waiting {
  lines: string[];
  characters: number;
  canWait: CanWait | undefined;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Each insert makes a part that ClickHouse must merge. Rows that arrive while an insert is under way
 * share the next one, and a crowd of writers is given time to gather. A lone writer never waits, unless it says that it can.
 */
export class GroupedInserts {
  readonly #insert: (lines: string[]) => Promise<void>;
  readonly #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;

  constructor(insert: (lines: string[]) => Promise<void>) {
    this.#insert = insert;
  }

  /** Resolves once the rows are stored. */
  write(rows: object[], canWait?: CanWait): Promise<void> {
    if (rows.length === 0) return Promise.resolve();
    const lines = rows.map((row) => JSON.stringify(row));
    const characters = lines.reduce((sum, line) => sum + line.length, 0);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ lines, characters, canWait, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  /** Resolves once no write is waiting. */
  async flush(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      const until = performance.now() + PATIENCE.ms;
      while (performance.now() < until && this.#waiting.every(({ canWait }) => canWait?.()))
        await sleep(PATIENCE.lookEveryMs);
      const group = this.#nextGroup();
      try {
        await this.#insert(group.flatMap(({ lines }) => lines));
        for (const writer of group) writer.resolve();
      } catch (error) {
        for (const writer of group) writer.reject(error);
      }
      if (group.some(({ characters }) => characters > LARGE_WRITE_CHARACTERS)) collectGarbage();
      if (this.#waiting.length > 0 && group.length + this.#waiting.length >= CROWD) await sleep(GATHER_MS);
    }
    this.#draining = undefined;
  }

  #nextGroup(): Waiting[] {
    let total = 0;
    const overflow = this.#waiting.findIndex(({ characters }) => (total += characters) > MAX_GROUP_CHARACTERS);
    return this.#waiting.splice(0, overflow === -1 ? Infinity : Math.max(1, overflow));
  }
}
