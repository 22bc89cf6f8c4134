import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClientConnection, type Connection, type ConnectionSettings } from './connection.ts';
import { FolderInUse, lockHolder } from './embedded.ts';
import { GuestConnection, HolderGone, hostGuests, isFreshCopy } from './sharing.ts';

/** A data folder has one holder. A guest works through the holder if there is one, and else holds the folder itself. */
export type Access = 'holder' | 'guest';

/** A holder needs a moment to open its socket, and a longer one to let go of the folder once it has closed it. */
const PATIENCE_MS = { atFirst: 3000, afterHolder: 30_000 };
const PAUSE_MS = 200;
/** So many holders may end during one statement. */
const MOST_HANDOVERS = 3;

export async function openDataFolder(settings: ConnectionSettings, access: Access): Promise<Connection> {
  const connection = await joinOrHold(settings, access, PATIENCE_MS.atFirst);
  return connection instanceof GuestConnection ? new LastingGuest(connection, settings) : connection;
}

/** It asks the holder before it tries the lock, since the engine prints an exception of its own when that is taken. */
async function joinOrHold(settings: ConnectionSettings, access: Access, patienceMs: number): Promise<Connection> {
  const { dataDir } = settings;
  for (const deadline = performance.now() + patienceMs; ; await sleep(PAUSE_MS)) {
    const isPatient = performance.now() < deadline;
    const holder = isPatient && !(await isFreshCopy(dataDir)) ? await lockHolder(dataDir) : undefined;
    if (holder) {
      const guest = await GuestConnection.open(dataDir);
      if (guest && access === 'holder') throw new FolderInUse(dataDir, holder);
      if (guest) return guest;
      continue;
    }
    try {
      const connection = await ClientConnection.open(settings);
      // In sessions of their own, so that what they set does not reach the holder's.
      connection.beforeClose = await hostGuests(dataDir, () => ClientConnection.open(settings));
      return connection;
    } catch (error) {
      // Another process may have started at the same moment, and been first.
      if (!(error instanceof FolderInUse && isPatient)) throw error;
    }
  }
}

/** A guest that outlasts its holder: it then joins the next one, or holds the folder itself. */
class LastingGuest implements Connection {
  readonly isEmbedded = true;
  readonly #settings: ConnectionSettings;
  #current: Promise<Connection>;

  constructor(guest: Connection, settings: ConnectionSettings) {
    this.#current = Promise.resolve(guest);
    this.#settings = settings;
  }

  select<Row>(...call: Parameters<Connection['select']>): Promise<Row[]> {
    return this.#repeating((connection) => connection.select<Row>(...call));
  }

  command(...call: Parameters<Connection['command']>): Promise<void> {
    return this.#repeating((connection) => connection.command(...call));
  }

  insert(...call: Parameters<Connection['insert']>): Promise<void> {
    return this.#repeating((connection) => connection.insert(...call));
  }

  async runUserQuery(...call: Parameters<Connection['runUserQuery']>): Promise<Readable> {
    return (await this.#current).runUserQuery(...call);
  }

  async close(): Promise<void> {
    await (await this.#current.catch(() => undefined))?.close();
  }

  async #repeating<Result>(statement: (connection: Connection) => Promise<Result>): Promise<Result> {
    for (let handovers = 0; ; handovers++) {
      const used = this.#current;
      try {
        return await statement(await used);
      } catch (error) {
        if (!(error instanceof HolderGone) || handovers === MOST_HANDOVERS) throw error;
        // Statements that failed together share one handover.
        if (this.#current === used) this.#current = joinOrHold(this.#settings, 'guest', PATIENCE_MS.afterHolder);
      }
    }
  }
}
