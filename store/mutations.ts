// A mutation rewrites a table's parts, which can take longer than a request may. So it is started and then followed.
// ClickHouse has stored it once it is started, and finishes it whatever happens to this process.
import { setTimeout as sleep } from 'node:timers/promises';
import { chunksOf } from '../core/collections.ts';
import { Failure, messageOf } from '../core/errors.ts';
import { errorTypeOf, isTimeout } from './errors.ts';
import type { Relation } from './names.ts';
import { literal } from './parameters.ts';
import type { Store } from './store.ts';

export interface Mutation {
  table: Relation;
  /** What follows `ALTER TABLE name`. It must hold no subquery, which each replica would answer from its own rows. */
  command: string;
}

type Tables = Pick<Store, 'connection' | 'names'>;

/** So many ids fit twice in a query of 256 KiB. */
const VALUES_AT_ONCE = 3000;
/** ClickHouse does waiting mutations in one pass over a part, but slows down a table that has 500 of them. */
const STARTED_AT_ONCE = 100;
const PAUSE_MS = { first: 10, longest: 2000 };
/** It changes no row. A replica does mutations in their order, so one that has done this has done all before it. */
const BARRIER = 'DELETE WHERE 0';
const OF_TABLES = 'database = {database:String} AND table IN {tables:Array(String)}';

const parametersOf = ({ names }: Tables, tables: readonly Relation[]) => ({
  database: names.database,
  tables: tables.map((table) => names.bare(table)),
});

/** As many mutations as the values need. `commandFor` gets some of them as a list, to put after IN. */
export function mutationsOver(
  table: Relation,
  values: readonly (string | number)[],
  commandFor: (list: string) => string,
): Mutation[] {
  return chunksOf(values, VALUES_AT_ONCE).map((some) => {
    return { table, command: commandFor(`(${some.map(literal).join(',')})`) };
  });
}

/** Starts them in their order. A replica that is down does not hold them up, and does them when it is back. */
export async function startMutations(store: Tables, mutations: readonly Mutation[]): Promise<void> {
  for (const [at, { table, command }] of mutations.entries()) {
    if (at > 0 && at % STARTED_AT_ONCE === 0) await awaitMutations(store, [mutations[at - 1]!.table]);
    await store.connection.command(`ALTER TABLE ${store.names.of(table)} ${command} SETTINGS mutations_sync = 0`);
  }
}

export interface UnfinishedMutation {
  table: string;
  partsLeft: number;
  /** Why its last try failed, or empty. */
  failure: string;
  /** In seconds since 1970. */
  failedAt: number;
}

/** Also those of other processes, as the replica that answers knows them. */
export function unfinishedMutations(store: Tables, tables: readonly Relation[]): Promise<UnfinishedMutation[]> {
  return store.connection.select(
    `SELECT table, parts_to_do AS partsLeft, latest_fail_reason AS failure, toUnixTimestamp(latest_fail_time) AS failedAt
     FROM system.mutations WHERE ${OF_TABLES} AND NOT is_done`,
    parametersOf(store, tables),
  );
}

/** Waits until the tables have no unfinished mutation, however long that takes, and throws if one fails meanwhile. */
export async function awaitMutations(
  store: Tables,
  tables: readonly Relation[],
  onWait?: (unfinished: UnfinishedMutation[]) => void,
): Promise<void> {
  const [{ since }] = (await store.connection.select('SELECT toUnixTimestamp(now()) AS since')) as [{ since: number }];
  for (let pause = PAUSE_MS.first; ; pause = Math.min(1.5 * pause, PAUSE_MS.longest)) {
    const unfinished = await unfinishedMutations(store, tables);
    if (unfinished.length === 0) return;
    // The cause of an earlier failure may be gone, and ClickHouse tries again by itself.
    const failed = unfinished.find(({ failure, failedAt }) => failure && failedAt >= since);
    if (failed) {
      const message = `ClickHouse cannot rewrite ${failed.table}, and will keep trying: ${failed.failure}`;
      throw new Failure('store-unavailable', message, { retryable: false });
    }
    onWait?.(unfinished);
    await sleep(pause);
  }
}

/** system.mutations speaks for one replica. This waits for the others, and throws if one of them is down. */
export async function awaitReplicas(store: Tables, tables: readonly Relation[]): Promise<void> {
  const { connection, names } = store;
  const replicated = await connection.select<{ table: string }>(
    `SELECT name AS table FROM system.tables WHERE ${OF_TABLES} AND match(engine, '^(Replicated|Shared)')`,
    parametersOf(store, tables),
  );
  for (const table of tables.filter((each) => replicated.some(({ table }) => table === names.bare(each)))) {
    await connection
      .command(`ALTER TABLE ${names.of(table)} ${BARRIER} SETTINGS mutations_sync = 2`)
      .catch((error: Error) => {
        if (errorTypeOf(error.cause) !== 'UNFINISHED' && !isTimeout(error.cause)) throw error;
        const message =
          'A replica is down or behind, and still has the rows. It removes them by itself when it catches up: ' +
          `run the command again then. ClickHouse said: ${messageOf(error.cause).trim()}`;
        throw new Failure('store-unavailable', message, { cause: error, retryable: false });
      });
  }
}

/** Counts the parts that a mutation has replaced and that are still on the disk, with the rows that it removed. */
export async function countReplacedParts(store: Tables, tables: readonly Relation[]): Promise<number> {
  // A part's data version is the number of the last mutation that it has been through.
  const [row] = await store.connection.select<{ parts: number }>(
    `SELECT count() AS parts
     FROM (SELECT table, data_version FROM system.parts WHERE ${OF_TABLES} AND NOT active AND notEmpty(_state)) AS part
     JOIN (SELECT table, max(arrayMax(block_numbers.number)) AS version FROM system.mutations
           WHERE ${OF_TABLES} AND NOT match(command, {barrier:String}) GROUP BY table) AS mutation USING table
     WHERE part.data_version < mutation.version`,
    { ...parametersOf(store, tables), barrier: `${BARRIER}[)]?$` },
  );
  return row!.parts;
}

/** For the embedded engine, which does not run long enough to remove replaced parts by itself as a server does. */
export async function removeReplacedParts({ connection, names }: Tables, tables: readonly Relation[]): Promise<void> {
  for (const table of tables) {
    const alter = (change: string) => connection.command(`ALTER TABLE ${names.of(table)} ${change}`);
    // The parts that a killed process has left are loaded in the background.
    await connection.command(`SYSTEM WAIT LOADING PARTS ${names.of(table)}`);
    await alter('MODIFY SETTING old_parts_lifetime = 0');
    // Dropping a partition cleans up at once, also if there is no such partition.
    await alter("DROP PARTITION ID 'none'");
    await alter('RESET SETTING old_parts_lifetime');
  }
}
