// Embedded ClickHouse serves one process. That one lets others work through it, over a socket.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdtemp, readFile, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { deserialize, serialize } from 'node:v8';
import { z } from 'zod';
import { Failure, messageOf, Outage } from '../core/errors.ts';
import type { Connection } from './connection.ts';

const parameters = z.record(z.string(), z.unknown()).optional();
const call = z.discriminatedUnion('method', [
  z.object({ method: z.enum(['select', 'command']), query: z.string(), parameters }),
  z.object({ method: z.literal('insert'), table: z.string(), lines: z.array(z.string()) }),
  z.object({
    method: z.literal('runUserQuery'),
    query: z.string(),
    format: z.string(),
    database: z.string(),
    parameters,
  }),
]);
type Call = z.infer<typeof call>;

const OWNER_ONLY = 0o600;
const SOCKET_NAME = 'docai.sock';
const MARK_LENGTH = 10;
const OUTAGE_STATUS = 507;
const SILENCE_LIMIT_MS = 300_000;
/** A holder may have been suspended. */
const GREETING_LIMIT_MS = 8000;
/** How long a holder that has finished waits for its guests' queries. */
const FAREWELL_MS = 5000;

/** A socket's path may have about 100 bytes, so it lies in a temporary folder, and this file names it. */
const addressFile = (dataDir: string): string => join(dataDir, 'socket');
const readAddress = (dataDir: string): Promise<string | undefined> =>
  readFile(addressFile(dataDir), 'utf8').catch(() => undefined);

/** The name of a socket's folder begins with a mark of its data folder's inode, which a copy does not share. */
async function markOf(dataDir: string): Promise<string> {
  const { dev, ino } = await stat(dataDir, { bigint: true });
  return `docai-${createHash('sha256').update(`${dev}:${ino}`).digest('hex').slice(0, MARK_LENGTH)}-`;
}

/** The socket of this very folder's holder. */
async function addressOf(dataDir: string): Promise<string | undefined> {
  const socket = await readAddress(dataDir);
  return socket && basename(dirname(socket)).startsWith(await markOf(dataDir)) ? socket : undefined;
}

/** A copy of a folder that is in use names the process and the socket of the original. */
export async function isFreshCopy(dataDir: string): Promise<boolean> {
  return Boolean(await readAddress(dataDir)) && !(await addressOf(dataDir));
}

/** The holder has ended, or has been silent for too long. */
export class HolderGone extends Failure {
  constructor(cause: unknown) {
    const message = `The process that holds the data folder stopped answering (${messageOf(cause)}). Run the command again.`;
    super('store-unavailable', message, { cause });
  }
}

/** Gives the function that ends it. Where no socket can be made, such as on a full disk, there are just no guests. */
export async function hostGuests(
  dataDir: string,
  openSession: () => Promise<Connection>,
): Promise<() => Promise<void>> {
  const server = createServer((incoming, response) => void answer(incoming, response, openSession)).unref();
  try {
    await removeSocket(dataDir);
    // Only its owner can enter a folder from mkdtemp.
    const socket = join(await mkdtemp(join(tmpdir(), await markOf(dataDir))), SOCKET_NAME);
    await once(server.listen(socket), 'listening');
    await chmod(socket, OWNER_ONLY);
    await writeFile(addressFile(dataDir), socket, { mode: OWNER_ONLY });
  } catch {
    server.close();
  }
  return async () => {
    const impatience = setTimeout(() => server.closeAllConnections(), FAREWELL_MS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(impatience);
    await removeSocket(dataDir);
  };
}

/** It also removes the socket that a killed holder has left. */
async function removeSocket(dataDir: string): Promise<void> {
  const socket = await addressOf(dataDir);
  if (socket?.endsWith(`/${SOCKET_NAME}`))
    await rm(socket, { force: true })
      .then(() => rmdir(dirname(socket)))
      .catch(() => {});
  await rm(addressFile(dataDir), { force: true });
}

async function answer(
  incoming: IncomingMessage,
  response: ServerResponse,
  openSession: () => Promise<Connection>,
): Promise<void> {
  let session: Connection | undefined;
  try {
    const asked = call.parse(deserialize(await buffer(incoming)));
    session = await openSession();
    if (asked.method === 'runUserQuery')
      return await pipeline(
        await session.runUserQuery(asked.query, asked.format, asked.database, asked.parameters),
        response,
      );
    const result =
      asked.method === 'insert'
        ? session.insert(asked.table, asked.lines)
        : session[asked.method](asked.query, asked.parameters);
    response.end(JSON.stringify((await result) ?? null));
  } catch (error) {
    if (response.headersSent) response.destroy();
    else response.writeHead(error instanceof Outage ? OUTAGE_STATUS : 500).end(messageOf(error));
  } finally {
    await session?.close();
  }
}

export class GuestConnection implements Connection {
  readonly isEmbedded = true;
  readonly #socketPath: string;

  private constructor(socketPath: string) {
    this.#socketPath = socketPath;
  }

  /** Undefined if no holder answers. */
  static async open(dataDir: string): Promise<GuestConnection | undefined> {
    const socket = await addressOf(dataDir);
    const guest = socket ? new GuestConnection(socket) : undefined;
    if (!guest) return undefined;
    const greeted = guest.#send({ method: 'select', query: 'SELECT 1' }, GREETING_LIMIT_MS).then(text);
    return greeted.then(
      () => guest,
      () => undefined,
    );
  }

  async select<Row>(query: string, parameters?: Record<string, unknown>): Promise<Row[]> {
    return JSON.parse(await this.#ask({ method: 'select', query, parameters })) as Row[];
  }

  async command(query: string, parameters?: Record<string, unknown>): Promise<void> {
    await this.#ask({ method: 'command', query, parameters });
  }

  async insert(table: string, lines: string[]): Promise<void> {
    await this.#ask({ method: 'insert', table, lines });
  }

  runUserQuery(
    query: string,
    format: string,
    database: string,
    parameters?: Record<string, unknown>,
  ): Promise<Readable> {
    return this.#send({ method: 'runUserQuery', query, format, database, parameters });
  }

  async close(): Promise<void> {}

  async #ask(asked: Call): Promise<string> {
    return text(await this.#send(asked)).catch((cause) => Promise.reject(new HolderGone(cause)));
  }

  async #send(asked: Call, timeout = SILENCE_LIMIT_MS): Promise<IncomingMessage> {
    const sent = request({ socketPath: this.#socketPath, method: 'POST', agent: false, timeout });
    // Not JSON, which has no 64-bit integers.
    sent.on('timeout', () => sent.destroy(new Error(`no answer in ${timeout / 1000} s`))).end(serialize(asked));
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      sent.on('response', resolve).on('error', (cause) => reject(new HolderGone(cause))),
    );
    if (response.statusCode === 200) return response;
    const message = await text(response);
    if (response.statusCode === OUTAGE_STATUS) throw new Outage(message, { code: 'store-unavailable' });
    throw new Failure('store-unavailable', message, { retryable: false });
  }
}
