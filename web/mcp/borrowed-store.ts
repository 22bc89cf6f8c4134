import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';
import { prepareToRead } from '../../pipeline/with-store.ts';
import { Store } from '../../store/store.ts';

/** An agent stays connected for hours, so a data folder is open only while a call is under way. Calls that overlap share it. */
export class BorrowedStore {
  readonly #settings: Settings;
  #opened: Promise<Store> | undefined;
  #closed: Promise<void> = Promise.resolve();
  #calls = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async use<Result>(read: (store: Store) => Promise<Result>): Promise<Result> {
    this.#calls++;
    try {
      return await read(await (this.#opened ??= this.#open()));
    } finally {
      if (--this.#calls === 0) await this.#close();
    }
  }

  async #open(): Promise<Store> {
    const { clickhouse, dataDir } = this.#settings;
    await this.#closed;
    // A client starts the command in a folder of its own choice, where an empty data folder would only mislead.
    if (!clickhouse.origin && !existsSync(join(dataDir, 'clickhouse')))
      throw new UsageError(
        `There is no data folder at ${dataDir}. Start docai mcp with --data-dir, or set CLICKHOUSE_URL.`,
      );
    const store = await Store.open(this.#settings, 'guest');
    try {
      await prepareToRead(store, this.#settings);
      return store;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  #close(): Promise<void> {
    const opened = this.#opened!;
    this.#opened = undefined;
    return (this.#closed = opened.then((store) => store.close()).catch(() => {}));
  }
}
