import type { Settings } from '../core/settings.ts';
import { migrate, verifySchema } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

/** Makes sure that the tables are ours and up to date. Where docai may not migrate, it only verifies. */
export async function checkDatabase(store: Store, settings: Pick<Settings, 'clickhouse'>): Promise<void> {
  if (settings.clickhouse.migrate) await migrate(store.connection, store.names);
  else await verifySchema(store.connection, store.names);
}
