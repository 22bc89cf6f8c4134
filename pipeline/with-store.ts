import type { Settings } from '../core/settings.ts';
import { checkDatabase } from '../steps/check-database.ts';
import type { Access } from '../store/open-connection.ts';
import { verifySchema } from '../store/schema.ts';
import { Store } from '../store/store.ts';

export async function withStore<Result>(
  settings: Settings,
  use: (store: Store) => Promise<Result>,
  access?: Access,
): Promise<Result> {
  const store = await Store.open(settings, access);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

/** Also works while another process holds the data folder. */
export function withSharedStore<Result>(settings: Settings, use: (store: Store) => Promise<Result>): Promise<Result> {
  return withStore(settings, use, 'guest');
}

/** A command that only reads never changes a server's schema. A data folder is the user's own, and is kept up to date. */
export function prepareToRead(store: Store, settings: Settings): Promise<void> {
  return store.connection.isEmbedded ? checkDatabase(store, settings) : verifySchema(store.connection, store.names);
}
