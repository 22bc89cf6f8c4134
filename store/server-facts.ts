import { text } from 'node:stream/consumers';
import { UsageError } from '../core/errors.ts';
import type { Connection } from './connection.ts';
import type { Grant } from './grants.ts';
import type { Store } from './store.ts';

/** An older server accepts the tables, and then fails at the queries. */
export const OLDEST_VERSION = '25.8';

export async function serverVersion(connection: Connection): Promise<string> {
  return (await connection.select<{ version: string }>('SELECT version() AS version'))[0]!.version;
}

export const isTooOld = (version: string): boolean =>
  version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0;

export async function requireSupportedVersion(connection: Connection): Promise<void> {
  const version = await serverVersion(connection);
  if (isTooOld(version))
    throw new UsageError(`ClickHouse ${version} is too old for docai. Upgrade it to ${OLDEST_VERSION} or later.`);
}

export async function missingGrants({ connection }: Store, needed: Grant[]): Promise<Grant[]> {
  const missing: Grant[] = [];
  for (const grant of needed) {
    const answer = await text(await connection.runUserQuery(`CHECK GRANT ${grant}`, 'TabSeparated', 'system'));
    if (answer.trim() !== '1') missing.push(grant);
  }
  return missing;
}

/** docai's tables that are not replicated, on a server that has replicated ones or calls itself a replica. */
export async function unreplicatedTables({ connection, names }: Store): Promise<string[]> {
  const tables = await connection.select<{ name: string; isOurs: boolean; isReplicated: boolean }>(
    `SELECT name, toBool(database = {database:String} AND comment = {mark:String}) AS isOurs,
       toBool(match(engine, '^(Replicated|Shared)')) AS isReplicated
     FROM system.tables WHERE engine LIKE '%MergeTree' AND (isOurs OR isReplicated) ORDER BY name`,
    { database: names.database, mark: names.ownerMark },
  );
  // It throws where there is no such macro.
  const isReplica = await connection.select("SELECT getMacro('replica')").then(
    () => true,
    () => false,
  );
  if (!isReplica && !tables.some(({ isReplicated }) => isReplicated)) return [];
  return tables.flatMap(({ name, isOurs, isReplicated }) => (isOurs && !isReplicated ? [name] : []));
}
