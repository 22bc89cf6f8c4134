import { afterAll, beforeAll } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import type { Outcome } from '../../core/step-state.ts';
import { loadSteps } from '../../pipeline/load-steps.ts';
import { ClientConnection, type Connection } from '../../store/connection.ts';
import { Names } from '../../store/names.ts';
import { migrate } from '../../store/schema.ts';
import { Store } from '../../store/store.ts';
import { printedGrants, useClickHouse } from './clickhouse.ts';
import { temporaryFolder } from './folders.ts';

/** Embedded ClickHouse for one test file. Each call of the result gives new, empty tables. */
export function useEmbeddedStores() {
  const dataDir = temporaryFolder();
  let connection: Connection;
  let made = 0;
  beforeAll(async () => {
    connection = await ClientConnection.open(readSettings({ DOCAI_DATA_DIR: dataDir }));
  });
  afterAll(() => connection.close());

  return async (env: Record<string, string> = {}) => {
    const settings = await loadSteps(
      readSettings({
        DOCAI_DATA_DIR: dataDir,
        DOCAI_TABLE_NAME: `t${++made}`,
        DOCAI_LOG_LEVEL: 'silent',
        ...env,
      }),
    );
    const store = new Store(connection, new Names(settings));
    await migrate(connection, store.names);
    return { store, settings };
  };
}

/** A user's grants are fixed when the server starts, so the names of the tables are too. */
const TABLE_NAMES = Array.from({ length: 40 }, (_, at) => `t${at + 1}`);
/** What tests do beyond docai: they steer merges and make rows older. */
const TEST_GRANTS = ['GRANT OPTIMIZE, SYSTEM MERGES, ALTER UPDATE ON docai.*'];

/** The same on a server. The stores have the printed grants of a writer who may purge, and go through the proxy. */
export function useServerStores() {
  const envOf = (name: string) => ({ CLICKHOUSE_DATABASE: 'docai', DOCAI_TABLE_NAME: name });
  const grants = TABLE_NAMES.flatMap((name) => printedGrants(envOf(name), 'writer', 'purge'));
  const server = useClickHouse({ writer: { grants: [...grants, ...TEST_GRANTS] } });
  const dataDir = temporaryFolder();
  const unused = [...TABLE_NAMES];
  let admin: Connection;
  let writer: Connection;
  beforeAll(async () => {
    admin = await ClientConnection.open(readSettings(server.envOf('default')));
    writer = await ClientConnection.open(readSettings(server.envOf('writer')));
  });
  afterAll(() => Promise.all([admin?.close(), writer?.close()]));

  async function newStore(env: Record<string, string> = {}) {
    const own = { ...envOf(unused.shift()!), DOCAI_DATA_DIR: dataDir, DOCAI_LOG_LEVEL: 'silent' };
    const settings = await loadSteps(readSettings(server.envOf('writer', { ...own, ...env })));
    const store = new Store(writer, new Names(settings));
    await migrate(admin, store.names);
    return { store, settings };
  }
  return Object.assign(newStore, { server });
}

/** Embedded in `npm test`, and on a server in the projects that set TEST_STORE. */
export const useStores = process.env.TEST_STORE ? useServerStores : useEmbeddedStores;

export const second = (count: number) => new Date(Date.UTC(2026, 0, 1, 0, 0, count));

export function outcome(at: number, changes: Partial<Outcome> = {}): Outcome {
  const times = { startedAt: second(at), finishedAt: second(at + 1) };
  return { state: 'Succeeded', attempts: 1, version: '1', issues: [], ...times, ...changes };
}
