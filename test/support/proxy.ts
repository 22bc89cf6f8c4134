import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** nginx's default. */
const URL_LIMIT = 8192;

/**
 * A load balancer in front of ClickHouse. It refuses long URLs, and can make reads lag as they do on another replica:
 * it then confirms an insert at once and passes it on later, in order.
 */
export async function startProxy(target: string) {
  const held: (() => Promise<void>)[] = [];
  let delivered = Promise.resolve();

  async function forward({ url, method, headers }: IncomingMessage, body: Buffer) {
    const sent = request(new URL(url!, target), { method, headers, agent: false });
    sent.removeHeader('transfer-encoding');
    sent.setHeader('content-length', body.length).end(body);
    return (await once(sent, 'response'))[0] as IncomingMessage;
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const body = await buffer(incoming);
    if (incoming.url!.length > URL_LIMIT) return void response.writeHead(414).end('414 Request-URI Too Large');
    const insert = new URL(incoming.url!, target).searchParams.get('query');
    const made = proxy.answer?.(insert ?? body.toString());
    if (made) return void response.writeHead(made.status).end(made.body);

    const isHeld = insert && proxy.holds?.test(insert);
    if (insert && (isHeld || proxy.lagMs > 0)) {
      const due = sleep(proxy.lagMs);
      async function deliver() {
        await due;
        const answer = await forward(incoming, body);
        const report = await text(answer);
        if (answer.statusCode !== 200) throw new Error(report);
      }
      if (isHeld) held.push(deliver);
      else delivered = delivered.then(deliver);
      return void response.end();
    }
    const answer = await forward(incoming, body);
    response.writeHead(answer.statusCode!, answer.headers);
    // When the server breaks off, all that it had sent is passed on first.
    answer.on('data', (chunk) => response.write(chunk));
    await finished(answer);
    response.end();
  }

  const server = createServer(
    { maxHeaderSize: 2 ** 20 },
    (incoming, response) => void handle(incoming, response).catch(() => response.socket?.end()),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** How long after its confirmation an insert can be read. */
    lagMs: 0,
    /** The inserts that match this cannot be read before `catchUp`. */
    holds: undefined as RegExp | undefined,
    /** Gives an answer in place of the server's, to inject a fault. */
    answer: undefined as ((query: string) => { status: number; body: string } | undefined) | undefined,
    /** Ends all lag and faults, and waits until every insert can be read. */
    async catchUp() {
      Object.assign(proxy, { lagMs: 0, holds: undefined, answer: undefined });
      await delivered;
      for (const deliver of held.splice(0)) await deliver();
    },
    stop: () => server.close().closeAllConnections(),
  };
  return proxy;
}

export type Proxy = Awaited<ReturnType<typeof startProxy>>;
