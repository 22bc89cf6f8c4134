import { UsageError } from '../core/errors.ts';
import type { Connection } from './connection.ts';
import { migrationGrants, purgeGrants, readerGrants, writerGrants, type Grant } from './grants.ts';
import { createDocuments } from './migrations/001-documents.ts';
import { addClassifier } from './migrations/002-classifier.ts';
import { addRuns } from './migrations/003-runs.ts';
import { addSearch } from './migrations/004-search.ts';
import { addReviews } from './migrations/005-reviews.ts';
import { addPageModels } from './migrations/006-page-models.ts';
import type { Names } from './names.ts';
import { requireSupportedVersion } from './server-facts.ts';
import { createViews } from './views/index.ts';

/** Migration N is at index N - 1. ClickHouse has no locks, so each statement must be safe for many pods at once. */
const MIGRATIONS = [createDocuments, addClassifier, addRuns, addSearch, addReviews, addPageModels];
export const SCHEMA_VERSION = MIGRATIONS.length;

/** ClickHouse Cloud's databases are Shared. */
const REPLICATED_DATABASES = ['Replicated', 'Shared'];

const createDatabase = (names: Names): string =>
  `CREATE DATABASE IF NOT EXISTS \`${names.database}\`${names.onCluster}`;

function statementsAfter(version: number, names: Names): string[] {
  return [
    `CREATE TABLE IF NOT EXISTS ${names.of('migrations')}${names.onCluster} (
  version UInt32,
  applied_at DateTime('UTC') DEFAULT now()
) ENGINE = ${names.engine('ReplacingMergeTree')}
ORDER BY version
COMMENT '${names.ownerMark}'`,
    ...MIGRATIONS.slice(version).flatMap((migration) => migration(names)),
    ...createViews(names),
    `INSERT INTO ${names.of('migrations')} (version) VALUES (${SCHEMA_VERSION})`,
  ];
}

/** The schema's version; 0 while any of its tables or views is missing. */
export async function installedVersion(connection: Connection, names: Names): Promise<number> {
  if (!connection.isEmbedded) await requireSupportedVersion(connection);
  const found = await connection.select<{ name: string; comment: string }>(
    'SELECT name, comment FROM system.tables WHERE database = {database:String} AND name IN {names:Array(String)}',
    { database: names.database, names: names.all },
  );
  const foreign = found.find(({ comment }) => comment !== names.ownerMark);
  if (foreign) {
    throw new UsageError(
      `The table ${names.database}.${foreign.name} exists and belongs to something else, so docai leaves it alone. ` +
        'Choose another table name (--table-name, or tableName in the chart) or another database.',
    );
  }
  if (found.length < names.all.length) return 0;
  const [latest] = await connection.select<{ version: number }>(
    `SELECT max(version) AS version FROM ${names.of('migrations')}`,
  );
  return latest?.version ?? 0;
}

/** Brings the schema up to date, and says whether there was anything to do. */
export async function migrate(connection: Connection, names: Names): Promise<boolean> {
  const version = await installedVersion(connection, names);
  if (version >= SCHEMA_VERSION) return false;
  // It is asked for first, because even IF NOT EXISTS needs the grant to create databases.
  const [database] = await connection.select<{ engine: string }>(
    'SELECT engine FROM system.databases WHERE name = {name:String}',
    { name: names.database },
  );
  if (!database) await connection.command(createDatabase(names));
  const target = REPLICATED_DATABASES.includes(database?.engine ?? '') ? names.inReplicatedDatabase() : names;
  for (const statement of statementsAfter(version, target)) await connection.command(statement);
  return true;
}

/** A newer schema passes: during an upgrade, pods of two releases run side by side. */
export async function verifySchema(connection: Connection, names: Names): Promise<void> {
  const version = await installedVersion(connection, names);
  if (version >= SCHEMA_VERSION) return;
  const problem =
    version === 0 ? 'are missing, out of date or not granted' : `are at version ${version}, not ${SCHEMA_VERSION}`;
  throw new UsageError(
    `The tables of ${names.database}.${names.prefix} ${problem}. ` +
      'Run "docai migrate", or have an administrator run what "docai migrate --print" gives.',
  );
}

/** The DDL and the least grants, for an administrator. */
export function schemaScript(names: Names): string {
  const [writer, reader] = [`\`${names.prefix}_writer\``, `\`${names.prefix}_reader\``];
  const granting = (grants: Grant[], role: string): string[] =>
    grants.map((grant) => `GRANT${names.onEveryServer} ${grant} TO ${role};`);
  const optional = (grants: Grant[]): string[] => granting(grants, writer).map((line) => `-- ${line}`);
  return [
    names.isInReplicatedDatabase
      ? `-- The database ${names.database} must exist, with the engine Replicated.\n`
      : `-- For a database with the engine Replicated, print this with --replicated-database.\n${createDatabase(names)};\n`,
    ...statementsAfter(0, names).map((statement) => `${statement};\n`),
    '-- For people who query:',
    `CREATE ROLE IF NOT EXISTS ${reader}${names.onEveryServer};`,
    ...granting(readerGrants(names), reader),
    '',
    "-- For docai's own user:",
    `CREATE ROLE IF NOT EXISTS ${writer}${names.onEveryServer};`,
    ...granting(writerGrants(names), writer),
    '',
    '-- Only for whoever runs docai purge:',
    ...optional(purgeGrants(names)),
    '',
    '-- Only if docai is to migrate by itself:',
    ...optional(migrationGrants(names)),
    '',
  ].join('\n');
}
