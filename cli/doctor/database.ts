import type { Settings } from '../../core/settings.ts';
import { migrationGrants, writerGrants } from '../../store/grants.ts';
import { installedVersion, SCHEMA_VERSION } from '../../store/schema.ts';
import {
  isTooOld,
  missingGrants,
  OLDEST_VERSION,
  serverVersion,
  unreplicatedTables,
} from '../../store/server-facts.ts';
import type { Store } from '../../store/store.ts';
import { check, failure, ok, warning, type Finding } from './finding.ts';

const BY_ADMINISTRATOR = 'Have an administrator run what "docai migrate --print" gives.';

export async function* checkStore(
  open: () => Promise<Store>,
  { clickhouse, dataDir }: Settings,
): AsyncGenerator<Finding> {
  const reached = await check(
    'clickhouse',
    'Check CLICKHOUSE_URL, CLICKHOUSE_USER and CLICKHOUSE_PASSWORD, or the data folder.',
    async () => {
      const version = await serverVersion((await open()).connection);
      if (isTooOld(version))
        return failure(`ClickHouse ${version} is too old.`, `Upgrade it to ${OLDEST_VERSION} or later.`);
      return ok(`Version ${version}, ${clickhouse.origin ? `at ${clickhouse.origin}` : `embedded in ${dataDir}`}.`);
    },
  );
  yield reached;
  if (reached.level === 'failure') return;
  const store = await open();

  const schema = await check('schema', 'Choose another table name or database.', async () => {
    const version = await installedVersion(store.connection, store.names);
    if (version >= SCHEMA_VERSION) return ok(`${store.names.database}.${store.names.prefix} is at version ${version}.`);
    return clickhouse.migrate
      ? warning(
          'The tables are missing or older. The first run brings them up to date.',
          'To do it now, run "docai migrate".',
        )
      : failure('The tables are missing, older or not granted, and docai may not migrate.', BY_ADMINISTRATOR);
  });
  yield schema;
  if (schema.level === 'failure' || store.connection.isEmbedded) return;
  if (schema.level === 'warning') {
    yield checkMigrationGrants(store, clickhouse.user);
    return;
  }

  yield check('grants', BY_ADMINISTRATOR, async () => {
    const missing = await missingGrants(store, writerGrants(store.names));
    return missing.length > 0
      ? failure(`${clickhouse.user} lacks ${missing.join('; ')}.`, BY_ADMINISTRATOR)
      : ok(`${clickhouse.user} may read and write.`);
  });

  yield check('replication', BY_ADMINISTRATOR, async () => {
    const alone = await unreplicatedTables(store);
    if (alone.length === 0) return ok('The tables are replicated if the server is.');
    const fix =
      'Set clickhouse.cluster and move the data, as docs/clickhouse.md says; or connect to this one node only.';
    return warning(`The server is replicated, but ${alone.join(', ')} are not: each node would have other rows.`, fix);
  });
}

/** It only warns, because what a migration needs depends on the server's version and on what is there already. */
function checkMigrationGrants(store: Store, user: string): Promise<Finding> {
  const fix = 'Have an administrator run what "docai migrate --print" gives, with the grants for migrating at its end.';
  return check('grants', fix, async () => {
    const missing = await missingGrants(store, migrationGrants(store.names));
    return missing.length > 0
      ? warning(`The migration may fail, because ${user} lacks ${missing.join('; ')}.`, fix)
      : ok(`${user} may migrate.`);
  });
}
