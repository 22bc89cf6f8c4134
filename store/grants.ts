import { PURGED_TABLES } from './purge.ts';
import { RELATIONS, type Names, type Relation } from './names.ts';
import { TABLES_OF_SETS } from './replaced-sets.ts';
import { VIEWS } from './views/index.ts';

/** A grant as it stands between GRANT and TO. */
export type Grant = `${string} ON ${string}`;

/** Only migrate and purge write to these. */
const RECORDS: Relation[] = ['migrations', 'erasures'];

/** A view reads with its caller's rights, and every command first checks that all tables are there. */
export const readerGrants = (names: Names): Grant[] =>
  RELATIONS.map((relation): Grant => `SELECT ON ${names.of(relation)}`);

/** What docai's own user needs in daily work. */
export function writerGrants(names: Names): Grant[] {
  const readOnly = [...VIEWS, ...RECORDS];
  const privilegesOn = (relation: Relation): string =>
    readOnly.includes(relation)
      ? 'SELECT'
      : `SELECT, INSERT${TABLES_OF_SETS.includes(relation) ? ', ALTER DELETE' : ''}`;
  return [
    ...RELATIONS.map((relation): Grant => `${privilegesOn(relation)} ON ${names.of(relation)}`),
    // It shows a user only the tables that the user has a grant on, and so does system.parts.
    'SELECT ON system.mutations',
  ];
}

/** Beside the writer's. */
export function purgeGrants(names: Names): Grant[] {
  return [
    `INSERT ON ${names.of('erasures')}`,
    ...PURGED_TABLES.filter((table) => !TABLES_OF_SETS.includes(table)).map(
      (table): Grant => `ALTER DELETE ON ${names.of(table)}`,
    ),
    `ALTER UPDATE ON ${names.of('runRecords')}`,
    'SELECT ON system.parts',
  ];
}

/** Beside the writer's. They go by the start of a name, so that they also hold for the tables that a later release adds. */
export function migrationGrants(names: Names): Grant[] {
  const beginningWith = (start: string): string => `\`${names.database}\`.\`${start}\`*`;
  const toReplaceViews = 'SELECT, INSERT, CREATE TABLE, CREATE VIEW, DROP TABLE, DROP VIEW';
  const engines = ['ReplacingMergeTree', 'AggregatingMergeTree'].flatMap((engine) => [engine, `Replicated${engine}`]);
  return [
    `CREATE DATABASE ON \`${names.database}\`.*`,
    `${toReplaceViews} ON ${names.of('documents')}`,
    `${toReplaceViews}, ALTER ADD COLUMN, ALTER ADD INDEX, ALTER DELETE ON ${beginningWith(`${names.prefix}_`)}`,
    // CREATE OR REPLACE makes a view under a random name and then renames it, which ClickHouse checks against the user's grants.
    `SELECT, DROP TABLE, DROP VIEW ON ${beginningWith('_tmp_replace_')}`,
    ...engines.map((engine): Grant => `TABLE ENGINE ON ${engine}`),
    ...(names.onCluster ? ['CLUSTER ON *.*' as const] : []),
  ];
}
