import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

export const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

export interface Received {
  id: string;
  type: string;
  timestamp: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  data: Record<string, any>;
  headers: IncomingHttpHeaders;
  url: string;
  body: string;
}

/** A receiver of hand-offs, which verifies each with the specification's own library, and answers 401 if that fails. */
export async function startReceiver(host = '127.0.0.1') {
  const secret = newSecret();
  const receiver = {
    secret,
    /** Every verified request, whatever the answer was. */
    requests: [] as Received[],
    /** Those that were answered with 2xx. */
    taken: [] as Received[],
    /** Gives the status. Replace it to cause a fault. */
    answer: (() => 204) as (message: Received, response: ServerResponse) => number | Promise<number>,
  };
  const server = createServer(async (request, response) => {
    const { headers, url = '' } = request;
    let message: Received;
    try {
      const body = await text(request);
      const payload = new Webhook(secret).verify(body, headers as Record<string, string>) as Received;
      message = { ...payload, id: String(headers['webhook-id']), headers, url, body };
    } catch {
      return void response.writeHead(401).end();
    }
    receiver.requests.push(message);
    const status = await receiver.answer(message, response);
    if (status < 300) receiver.taken.push(message);
    response.writeHead(status).end();
  });
  await once(server.listen(0, host), 'listening');
  const { port } = server.address() as AddressInfo;
  const url = `http://${host}:${port}/hooks`;
  return Object.assign(receiver, {
    url,
    env: { DOCAI_HANDOFF_URL: url, DOCAI_HANDOFF_SECRET: secret },
    /** Connections are refused until `start`. */
    stop: () => void server.close().closeAllConnections(),
    start: () => once(server.listen(port, host), 'listening'),
  });
}
