import { ClientConnection, type Connection, type ConnectionSettings } from './connection.ts';
import type { Access } from './shared-folder.ts';

export type { Access };

export async function openConnection(settings: ConnectionSettings, access: Access = 'holder'): Promise<Connection> {
  if (settings.clickhouse.origin) return ClientConnection.open(settings);
  return (await import('./shared-folder.ts')).openDataFolder(settings, access);
}
