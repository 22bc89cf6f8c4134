const MAX_GROUP_CHARACTERS = 16 * 1024 * 1024;

interface Waiting {
  lines: string[];
  characters: number;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Each insert makes a part that ClickHouse must merge. Rows that arrive while an insert is under way
 * share the next one; a lone writer never waits.
 */
export class GroupedInserts {
  readonly #insert: (lines: string[]) => Promise<void>;
  readonly #waiting: Waiting[] = [];
  #busy = false;

  constructor(insert: (lines: string[]) => Promise<void>) {
    this.#insert = insert;
  }

  /** Resolves once the rows are stored. */
  write(rows: object[]): Promise<void> {
    if (rows.length === 0) return Promise.resolve();
    const lines = rows.map((row) => JSON.stringify(row));
    const characters = lines.reduce((sum, line) => sum + line.length, 0);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ lines, characters, resolve, reject });
      if (!this.#busy) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    while (this.#waiting.length > 0) {
      const group = this.#nextGroup();
      try {
        await this.#insert(group.flatMap(({ lines }) => lines));
        for (const writer of group) writer.resolve();
      } catch (error) {
        for (const writer of group) writer.reject(error);
      }
    }
    this.#busy = false;
  }

  #nextGroup(): Waiting[] {
    let total = 0;
    const overflow = this.#waiting.findIndex(({ characters }) => (total += characters) > MAX_GROUP_CHARACTERS);
    return this.#waiting.splice(0, overflow === -1 ? Infinity : Math.max(1, overflow));
  }
}
