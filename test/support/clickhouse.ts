// ClickHouse's own HTTP interface, for `npm run test:server`. docs/development.md says what it needs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import pRetry from 'p-retry';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { readSettings } from '../../core/settings.ts';
import { Names } from '../../store/names.ts';
import { schemaScript } from '../../store/schema.ts';
import { temporaryFolder } from './folders.ts';
import { startProxy, type Proxy } from './proxy.ts';

export interface User {
  /** Without them, the user may do everything. */
  grants?: string[];
  profile?: Record<string, number>;
}

const SERVE = packageFile('../shared/clickhouse/serve.py');
const HEADINGS = { reader: 'who query', writer: 'own user', purge: 'docai purge', migrate: 'migrate by itself' };
/** The tests write one row at a time, and should not wait for others to join it. */
const QUICK_INSERTS = { async_insert_use_adaptive_busy_timeout: 0, async_insert_busy_timeout_max_ms: 1 };

/** The grants under these headings of `docai migrate --print`. */
export function printedGrants(env: Record<string, string>, ...parts: (keyof typeof HEADINGS)[]) {
  const paragraphs = schemaScript(new Names(readSettings(env))).split('\n\n');
  return parts.flatMap((part) =>
    paragraphs.find((paragraph) => paragraph.split('\n')[0]!.includes(HEADINGS[part]))!.match(/GRANT .+(?= TO )/g)!,
  );
}

function usersXml(users: Record<string, User>) {
  const tag = (name: string, ...content: unknown[]) => `<${name}>${content.join('')}</${name}>`;
  const all = Object.entries<User>({ default: {}, ...users });
  const profiles = all.map(([name, { profile }]) =>
    tag(name, ...Object.entries({ ...QUICK_INSERTS, ...profile }).map(([key, value]) => tag(key, value))),
  );
  const accounts = all.map(([name, { grants }]) =>
    tag(
      name,
      `<password/>${tag('networks', tag('ip', '127.0.0.1'))}${tag('profile', name)}`,
      grants ? tag('grants', ...grants.map((grant) => tag('query', grant))) : '',
    ),
  );
  return tag('clickhouse', tag('profiles', ...profiles), tag('users', ...accounts));
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function serve(folder: string, port: number) {
  if (!existsSync(SERVE)) throw new Error(`These tests need ${SERVE}.`);
  const engines = packageFile('node_modules/@chdb');
  const library = join(engines, readdirSync(engines)[0]!, 'libchdb.so');
  const words = [SERVE, library, join(folder, 'data'), String(port), join(folder, 'users.xml')];
  return spawn('python3', words, { stdio: ['ignore', 'ignore', 'pipe'] });
}

function serveOldest(folder: string, port: number) {
  const { OLDEST_CHDB } = process.env;
  if (!OLDEST_CHDB) throw new Error('Set OLDEST_CHDB, as docs/development.md says.');
  return spawn('python3', [packageFile('scripts/serve-chdb.py'), join(folder, 'oldest'), String(port)], {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { ...process.env, PYTHONPATH: OLDEST_CHDB },
  });
}

/** For one test file: a server with these users beside `default`, behind a proxy. No user has a password. */
export function useClickHouse(users: Record<string, User> = {}) {
  const folder = temporaryFolder({
    'users.xml': usersXml(users),
    // The embedded engine, which stands behind the interface, would not keep replaced parts as a server does.
    'data/config.d/parts.xml':
      '<clickhouse><merge_tree><old_parts_lifetime>480</old_parts_lifetime></merge_tree></clickhouse>',
  });
  const server = {
    folder,
    proxy: undefined as unknown as Proxy,
    envOf: (user: string, more: Record<string, string> = {}) => ({
      CLICKHOUSE_URL: server.proxy.url,
      CLICKHOUSE_USER: user,
      ...more,
    }),
  };
  let stop: () => Promise<unknown> | undefined;

  beforeAll(async () => {
    const port = await freePort();
    const child = (process.env.TEST_STORE === 'oldest' ? serveOldest : serve)(folder, port);
    const [log, exited] = [text(child.stderr), once(child, 'exit')];
    stop = () => (child.kill('SIGKILL'), exited);
    await Promise.race([
      pRetry(() => fetch(`http://127.0.0.1:${port}/ping`), { retries: 300, factor: 1, minTimeout: 100 }),
      exited.then(async () => Promise.reject(new Error(`ClickHouse did not start: ${await log}`))),
    ]);
    server.proxy = await startProxy(`http://127.0.0.1:${port}`);
  });
  afterEach(() => server.proxy.catchUp());
  afterAll(async () => {
    server.proxy?.stop();
    await stop?.();
  });
  return server;
}
