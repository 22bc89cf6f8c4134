import PQueue from 'p-queue';
import type { Connection } from '../../store/connection.ts';

/** A connection that differs from another in a few members. */
export function withChanges(connection: Connection, changes: Partial<Connection>): Connection {
  return new Proxy(connection, {
    get(target, key: keyof Connection) {
      const member = changes[key] ?? target[key];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

/** A replica that is behind: an insert is accepted at once, and shows only after some more reads. Inserts keep their order. */
export class LaggingReads {
  /** How many reads miss an insert. */
  reads: number;
  readonly connection: Connection;
  readonly #unseen: { dueAt: number; store: () => Promise<void> }[] = [];
  readonly #inOrder = new PQueue({ concurrency: 1 });
  #readsSoFar = 0;

  constructor(real: Connection, reads = 0) {
    this.reads = reads;
    this.connection = withChanges(real, {
      insert: async (...given) => {
        this.#unseen.push({ dueAt: this.#readsSoFar + this.reads, store: () => real.insert(...given) });
      },
      select: async (...given) => {
        await this.catchUp(this.#readsSoFar++);
        return real.select(...given);
      },
    });
  }

  catchUp(until = Infinity) {
    return this.#inOrder.add(async () => {
      while (this.#unseen[0] && this.#unseen[0].dueAt <= until) await this.#unseen.shift()!.store();
    });
  }
}
