import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import pTimeout from 'p-timeout';
import { messageOf, UsageError } from '../core/errors.ts';
import { keepDelivering } from '../pipeline/hand-offs.ts';
import { keptForAWhile } from '../pipeline/kept-for-a-while.ts';
import { ParserPool } from '../pipeline/parser-pool.ts';
import { Worker } from '../pipeline/worker.ts';
import { Sources } from '../sources/sources.ts';
import { isSlowToCount } from '../store/census.ts';
import { ClientConnection } from '../store/connection.ts';
import { survey } from '../store/pending.ts';
import { interruptLocalRuns } from '../store/run-records.ts';
import { Store } from '../store/store.ts';
import { createApp } from './app.tsx';
import type { Services } from './context.ts';
import { keepResuming } from './resume.ts';
import { incomingFolder } from './uploads.ts';

/** The largest file takes this long at half a megabit. */
const REQUEST_LIMIT_MS = 3_600_000;
const SILENCE_LIMIT_MS = 300_000;
const FAREWELL_MS = 10_000;

type Given = Omit<Services, 'worker' | 'painters' | 'census' | 'survey' | 'background'>;

/** Runs until the signal aborts. What is unfinished then stays pending, and is taken up by the next start. */
export async function runServer(given: Given, onListening: (url: string) => void): Promise<void> {
  const { settings, store, signal } = given;
  const { host, port } = settings.web;
  const background = new Store(await ClientConnection.open(settings), store.names);
  const surveyed = keptForAWhile(
    () => survey(background),
    ({ groups }) => isSlowToCount(groups),
  );
  const services: Services = {
    ...given,
    background,
    // The worker waits while the object store is down, but a request is answered at once.
    source: new Sources(settings),
    worker: new Worker(given),
    painters: new ParserPool({ ...settings, jobs: 1 }, signal, { isUrgent: true }),
    survey: surveyed,
    census: async () => (await surveyed()).groups,
  };
  try {
    // The server has only just taken the data folder, so whoever ran there has ended.
    if (store.connection.isEmbedded) await interruptLocalRuns(store);
    const serverOptions = { requestTimeout: REQUEST_LIMIT_MS };
    const server = createAdaptorServer({
      fetch: createApp(services).fetch,
      serverOptions,
      overrideGlobalObjects: false,
    }) as Server;
    await once(server.setTimeout(SILENCE_LIMIT_MS).listen(port, host), 'listening').catch((error) => {
      throw new UsageError(`Port ${port} of ${host} cannot be used (${messageOf(error)}). Choose another with --port.`);
    });
    await rm(incomingFolder(settings), { recursive: true, force: true });
    onListening(`http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`);

    await Promise.all([
      signal.aborted || once(signal, 'abort'),
      keepResuming(services),
      keepDelivering({ ...given, store: background }),
      services.census().catch(() => {}),
    ]);
    await pTimeout(once(server.close(), 'close'), { milliseconds: FAREWELL_MS, message: false });
    server.closeAllConnections();
    await services.worker.idle();
  } finally {
    await services.painters.close();
    await background.close();
  }
}
