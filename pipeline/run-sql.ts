// A user's own SQL, for the command line and for the library. It also works while another process holds the data folder.
import type { Readable } from 'node:stream';
import { UsageError } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { prepareToRead, withSharedStore } from './with-store.ts';

export interface UserQuery {
  query: string;
  /** One of ClickHouse's output formats. */
  format: string;
  /** The values of placeholders such as `{name:String}`. */
  parameters?: Record<string, unknown>;
}

/** `read` gets the answer while the store is open. */
export async function runSql<Result>(
  { query, format, parameters }: UserQuery,
  settings: Settings,
  read: (answer: Readable) => Promise<Result>,
): Promise<Result> {
  if (!query.trim()) throw new UsageError('The query is empty.');
  return withSharedStore(settings, async (store) => {
    // On a server, any query is welcome, also where docai has no tables yet.
    if (store.connection.isEmbedded) await prepareToRead(store, settings);
    return read(await store.connection.runUserQuery(query, format, settings.clickhouse.database, parameters));
  });
}
