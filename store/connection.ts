import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import {
  ClickHouseLogLevel,
  createClient,
  ResultSet,
  type ClickHouseClient,
  type ClickHouseSettings,
} from '@clickhouse/client';
import { retrying } from '../core/retrying.ts';
import type { Settings } from '../core/settings.ts';
import { checkedAnswer } from './answers.ts';
import { explainStoreError } from './errors.ts';
import { withShortUrl } from './parameters.ts';

const REQUEST_TIMEOUT_MS = 300_000;

// Parallel parsing refuses a row above 100 MB, and one large spreadsheet is such a row.
// Merging rows while they are inserted copies it several times, and every read merges anyway.
const INSERT: ClickHouseSettings = { input_format_parallel_parsing: 0, optimize_on_insert: 0 };
// Recent versions gather inserts by default, which one process gains nothing from.
const DIRECT_INSERT: ClickHouseSettings = { ...INSERT, async_insert: 0 };
// The server gathers the small inserts of many pods, and answers once they are stored.
const SERVER_INSERT: ClickHouseSettings = { ...INSERT, async_insert: 1, wait_for_async_insert: 1 };
// A profile may turn this on, and our integers all fit a double. Even a read-only user may name the value that it has already.
const SERVER_SELECT: ClickHouseSettings = { output_format_json_quote_64bit_integers: 0 };
// Before 25.11, an error in mid-answer would otherwise be written as if it were data.
const ERRORS_APART: ClickHouseSettings = { http_write_exception_in_output_format: 0 };
const TUNING = /\sSETTINGS\s[\w\s=,.]+$/;

export type ConnectionSettings = Pick<Settings, 'clickhouse' | 'dataDir' | 'retries'>;

/** All of docai's own statements are safe to repeat. */
export interface Connection {
  readonly isEmbedded: boolean;
  /** A SETTINGS clause at the query's end may only tune it, because it is left out for a user who may change none. */
  select<Row>(query: string, parameters?: Record<string, unknown>): Promise<Row[]>;
  command(query: string, parameters?: Record<string, unknown>): Promise<void>;
  /** Each line is one row as JSON. An urgent insert does not wait for the server to gather others, which takes 50 ms or more. */
  insert(table: string, lines: string[], options?: { isUrgent?: boolean }): Promise<void>;
  /** A user's own statement, which is never repeated. */
  runUserQuery(
    query: string,
    format: string,
    database: string,
    parameters?: Record<string, unknown>,
  ): Promise<Readable>;
  close(): Promise<void>;
}

/** One code path to a server or to the embedded engine. */
export class ClientConnection implements Connection {
  beforeClose: (() => Promise<void>) | undefined;
  readonly #client: ClickHouseClient;
  readonly #settings: ConnectionSettings;
  #hasFixedSettings: boolean | undefined;

  private constructor(client: ClickHouseClient, settings: ConnectionSettings) {
    this.#client = client;
    this.#settings = settings;
  }

  static async open(settings: ConnectionSettings): Promise<ClientConnection> {
    const { origin, user, password } = settings.clickhouse;
    const target = origin
      ? { url: origin, username: user, password, request_timeout: REQUEST_TIMEOUT_MS }
      : { connection: await (await import('./embedded.ts')).openEmbedded(settings.dataDir) };
    const client = createClient({ ...target, application: 'docai', log: { level: ClickHouseLogLevel.OFF } });
    const connection = new ClientConnection(client, settings);
    // Handing each small read to another thread takes longer than the read.
    if (!origin) await connection.command("SET local_filesystem_read_method = 'pread'");
    return connection;
  }

  get isEmbedded(): boolean {
    return this.#settings.clickhouse.origin === undefined;
  }

  select<Row>(query: string, parameters: Record<string, unknown> = {}): Promise<Row[]> {
    return this.#retrying(async () => {
      const isFixed = await this.#areSettingsFixed();
      const { stream, query_id } = await this.#client.exec({
        ...this.#request(isFixed ? query.replace(TUNING, '') : query, parameters),
        clickhouse_settings: { ...(!this.isEmbedded && SERVER_SELECT), ...(await this.#answerIn('JSONEachRow')) },
      });
      return new ResultSet<'JSONEachRow'>(
        Readable.from(checkedAnswer(stream)),
        'JSONEachRow',
        query_id,
        () => {},
      ).json<Row>();
    });
  }

  async command(query: string, parameters: Record<string, unknown> = {}): Promise<void> {
    await this.#retrying(() =>
      this.#client.command({ ...this.#request(query, parameters), clickhouse_settings: { wait_end_of_query: 1 } }),
    );
  }

  async insert(table: string, lines: string[], { isUrgent = false } = {}): Promise<void> {
    await this.#retrying(async () => {
      const { stream } = await this.#client.exec({
        query: `INSERT INTO ${table} FORMAT JSONEachRow`,
        values: Readable.from(lines.flatMap((line) => [line, '\n'])),
        clickhouse_settings: this.isEmbedded || isUrgent ? DIRECT_INSERT : SERVER_INSERT,
      });
      await text(stream);
    });
  }

  async runUserQuery(
    query: string,
    format: string,
    database: string,
    parameters?: Record<string, unknown>,
  ): Promise<Readable> {
    // The embedded engine ignores the client's database, but keeps a session.
    if (this.isEmbedded) await this.command('USE {database:Identifier}', { database });
    try {
      const clickhouse_settings = { ...(await this.#answerIn(format)), ...(!this.isEmbedded && { database }) };
      const { stream } = await this.#client.exec({ query, query_params: parameters, clickhouse_settings });
      return Readable.from(this.#explained(checkedAnswer(stream)), { objectMode: false });
    } catch (error) {
      throw explainStoreError(error, this.#settings);
    }
  }

  async close(): Promise<void> {
    await this.beforeClose?.();
    await this.#client.close();
  }

  #request(query: string, parameters: Record<string, unknown>) {
    return this.isEmbedded ? { query, query_params: parameters } : withShortUrl(query, parameters);
  }

  async #answerIn(format: string): Promise<ClickHouseSettings> {
    const default_format = format as ClickHouseSettings['default_format'];
    return this.isEmbedded || (await this.#areSettingsFixed())
      ? { default_format }
      : { default_format, ...ERRORS_APART };
  }

  /** ClickHouse refuses any query that changes a setting from a user whose profile has `readonly = 1`. */
  async #areSettingsFixed(): Promise<boolean> {
    if (this.isEmbedded) return false;
    if (this.#hasFixedSettings === undefined) {
      const { stream } = await this.#client.exec({ query: "SELECT getSetting('readonly') FORMAT TabSeparated" });
      this.#hasFixedSettings = (await text(stream)).trim() === '1';
    }
    return this.#hasFixedSettings;
  }

  async *#explained(answer: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of answer) yield chunk;
    } catch (error) {
      // The reader may have gone, as `head` does. That is no fault of the store.
      throw (error as NodeJS.ErrnoException).code === 'EPIPE' ? error : explainStoreError(error, this.#settings);
    }
  }

  #retrying<Result>(request: () => Promise<Result>): Promise<Result> {
    const explained = () => request().catch((error) => Promise.reject(explainStoreError(error, this.#settings)));
    return retrying(explained, this.#settings);
  }
}
