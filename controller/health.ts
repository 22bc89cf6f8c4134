import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { RESYNC_MS, type WatchState } from './watch.ts';

/** `/healthz` fails only when a restart would help. An outage of ClickHouse or of the API is waited out. */
export async function serveHealth(port: number, state: WatchState): Promise<Server> {
  const checks: Record<string, () => boolean> = {
    '/healthz': () => Date.now() - state.lastStart < 2 * RESYNC_MS,
    '/readyz': () => state.synced,
  };
  const server = createServer(({ url = '' }, response) => {
    const passed = Object.hasOwn(checks, url) ? checks[url]?.() : undefined;
    response.writeHead(passed === undefined ? 404 : passed ? 200 : 503).end(passed ? 'ok\n' : '');
  });
  await once(server.listen(port), 'listening');
  return server;
}
