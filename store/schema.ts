import { UsageError } from '../core/errors.ts';
import type { Connection } from './connection.ts';
import { createDocuments } from './migrations/001-documents.ts';
import { addClassifier } from './migrations/002-classifier.ts';
import { addRuns } from './migrations/003-runs.ts';
import { addSearch } from './migrations/004-search.ts';
import { addReviews } from './migrations/005-reviews.ts';
import { addPageModels } from './migrations/006-page-models.ts';
import type { Names, Relation } from './names.ts';
import { createViews, VIEWS } from './views/index.ts';

/** Migration N is at index N - 1. ClickHouse has no locks, so each statement must be safe for many pods at once. */
const MIGRATIONS = [createDocuments, addClassifier, addRuns, addSearch, addReviews, addPageModels];
export const SCHEMA_VERSION = MIGRATIONS.length;

const OWN_TABLES: Relation[] = ['observations', 'models', 'modelChoices', 'heartbeats'];
const UNDER_VIEWS: Relation[] = ['store', 'queue', 'runRecords', 'entries', 'postings', 'slices'];

/** What docai's own user needs in daily work. */
export const WRITER_GRANTS: [privileges: string, Relation][] = [
  ...VIEWS.map((view): [string, Relation] => ['SELECT', view]),
  ...[...UNDER_VIEWS, ...OWN_TABLES].map((table): [string, Relation] => ['SELECT, INSERT', table]),
  ['SELECT', 'migrations'],
  ['SELECT', 'erasures'],
];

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
  // Asked first, because even IF NOT EXISTS needs the grant to create databases.
  const databases = await connection.select('SELECT name FROM system.databases WHERE name = {name:String}', {
    name: names.database,
  });
  if (databases.length === 0) await connection.command(createDatabase(names));
  for (const statement of statementsAfter(version, names)) await connection.command(statement);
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
  const grant = (privileges: string, target: string, role: string): string =>
    `GRANT${names.onCluster} ${privileges} ON ${target} TO ${role};`;
  const [writer, reader] = [`\`${names.prefix}_writer\``, `\`${names.prefix}_reader\``];
  const tables = (...relations: Relation[]): string[] => relations.map((relation) => names.of(relation));
  // A view reads with its caller's rights, so readers need the tables under it too.
  const readable = tables(...VIEWS, ...UNDER_VIEWS);
  return [
    ...[createDatabase(names), ...statementsAfter(0, names)].map((statement) => `${statement};\n`),
    '-- For people who query:',
    `CREATE ROLE IF NOT EXISTS ${reader}${names.onCluster};`,
    ...readable.map((target) => grant('SELECT', target, reader)),
    '',
    "-- For docai's own user:",
    `CREATE ROLE IF NOT EXISTS ${writer}${names.onCluster};`,
    ...WRITER_GRANTS.map(([privileges, relation]) => grant(privileges, names.of(relation), writer)),
    '',
    '-- Only for whoever runs docai purge:',
    `-- ${grant('INSERT', names.of('erasures'), writer)}`,
    ...tables('store', 'observations', 'queue', 'entries', 'postings').map(
      (target) => `-- ${grant('ALTER DELETE', target, writer)}`,
    ),
    `-- ${grant('ALTER UPDATE', names.of('runRecords'), writer)}`,
    '',
    '-- Only if docai is to migrate by itself:',
    `-- ${grant('CREATE TABLE, CREATE VIEW, DROP VIEW, ALTER ADD COLUMN, ALTER ADD INDEX', `\`${names.database}\`.*`, writer)}`,
    `-- ${grant('INSERT', names.of('migrations'), writer)}`,
    ...(names.cluster ? [`-- ${grant('CLUSTER', '*.*', writer)}`] : []),
    '',
  ].join('\n');
}
