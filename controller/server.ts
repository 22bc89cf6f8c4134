import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { METRICS_TYPE } from '../pipeline/metrics.ts';
import type { ReceiveEvent } from './events.ts';
import { RESYNC_MS, type WatchState } from './watch.ts';

/** `/healthz` fails only when a restart would help. An outage of ClickHouse or of the API is waited out. */
export async function serve(
  port: number,
  state: WatchState,
  metrics: () => Promise<string>,
  receiveEvent?: ReceiveEvent,
): Promise<Server> {
  async function statusFor(request: IncomingMessage): Promise<number> {
    if (request.url === '/healthz') return Date.now() - state.lastStart < 2 * RESYNC_MS ? 200 : 503;
    if (request.url === '/readyz') return state.synced ? 200 : 503;
    return request.url === '/events' && request.method === 'POST' && receiveEvent ? receiveEvent(request) : 404;
  }
  const server = createServer((request, response) => {
    if (request.url === '/metrics')
      return void metrics().then((text) => response.writeHead(200, { 'content-type': METRICS_TYPE }).end(text));
    void statusFor(request).then((status) => {
      response.statusCode = status;
      // The Sensor reads no answer, and so can use its connection again only after an empty one.
      response.end(status === 200 ? 'ok\n' : '');
    });
  });
  await once(server.listen(port), 'listening');
  return server;
}
