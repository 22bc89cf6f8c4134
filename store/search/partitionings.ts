// A partitioning sorts the vectors of one level and model into cells around centres, so that a search reads only the near ones.
// Its rows are copies: the entries stay as they are, and those that are not sorted yet are scanned.
import { chunksOf } from '../../core/collections.ts';
import { ExpiringCache } from '../../core/expiring-cache.ts';
import type { Level } from '../../core/search-index.ts';
import { SIGN_WORDS } from '../entry-sets.ts';
import { mutationsOver, startMutations } from '../mutations.ts';
import type { Store } from '../store.ts';

export interface Partitioning {
  /** When it was made, in microseconds. */
  id: number;
  /** How many vectors there were then. */
  entries: number;
  /** In seconds since 1970. Every entry that was written earlier is in a cell. 0 until it has been filled. */
  sortedUntil: number;
  /** How long ago that was recorded, in seconds. */
  age: number;
}

/** The vectors that can be compared with each other. */
export interface Space {
  level: Level;
  model: string;
}

/** Near cells form a group, so that a vector finds its cell without trying all of them. */
export interface CellGroup {
  centre: Int8Array;
  cells: Int8Array[];
}

/** A code is a vector in bytes. Times this, nearly all values of a vector of length 1 fit, and a cosine is right to 0.002. */
export const CODE_SCALE = 400;
const CODE = `arrayMap(value -> toInt8(round(least(greatest(value * ${CODE_SCALE}, -127), 127))), embedding)`;
const IN_SPACE = 'level = {level:String} AND model = {model:String}';
const SIGNS = Array.from({ length: SIGN_WORDS }, (_, word) => `signs_${word}`);
/** A vector's nearest cell is looked for in so many groups. With one, a search misses twice as much. */
const GROUPS_TRIED = 3;
const AT_ONCE = { sets: 3000, entries: 100_000 };
/** Less than the time for which the cells of a replaced partitioning stay. */
const IN_USE_KEPT_MS = 30_000;

const inHex = (bytes: string): string => `hex(arrayStringConcat(arrayMap(value -> char(toUInt8(value)), ${bytes})))`;
const fromHex = (text: string): Int8Array => new Int8Array(Buffer.from(text, 'hex'));

/** The newest first. */
export function partitioningsOf({ connection, names }: Store, { level, model }: Space): Promise<Partitioning[]> {
  return connection.select(
    `SELECT id, any(entry_count) AS entries, max(sorted_until) AS sortedUntil,
       now() - max(written_at) AS age
     FROM ${names.of('partitionings')} WHERE ${IN_SPACE} GROUP BY id ORDER BY id DESC`,
    { level, model },
  );
}

type InUse = Partitioning & { centres: Int8Array };

const inUse = new ExpiringCache<Store, Map<string, InUse>>(IN_USE_KEPT_MS);

/** The newest that has been filled, with its cells' centres one after the other. */
export async function partitioningInUse(store: Store, space: Space): Promise<InUse | undefined> {
  const known = inUse.getOrMake(store, () => new Map());
  const name = `${space.level} ${space.model}`;
  if (known.has(name)) return known.get(name);
  const found = (await partitioningsOf(store, space)).find(({ sortedUntil }) => sortedUntil > 0);
  if (!found) return undefined;
  const [row] = await store.connection.select<{ bytes: string }>(
    `SELECT ${inHex('arrayFlatten(centres)')} AS bytes FROM ${store.names.of('partitionings')} WHERE id = ${found.id} LIMIT 1`,
  );
  return known.set(name, { ...found, centres: fromHex(row!.bytes) }).get(name);
}

/** `lastWritten` is in seconds since 1970. */
export function spacesOfAtLeast(
  { connection, names }: Store,
  least: number,
): Promise<(Space & { entries: number; lastWritten: number })[]> {
  return connection.select(
    `SELECT level, model, count() AS entries, toUnixTimestamp(max(written_at)) AS lastWritten FROM ${names.of('entries')}
     WHERE model != '' GROUP BY level, model HAVING entries >= ${least}`,
  );
}

/** About one in `every`, in no order. */
export async function sampleOfCodes({ connection, names }: Store, space: Space, every: number): Promise<Int8Array[]> {
  const rows = await connection.select<{ code: string }>(
    `SELECT ${inHex(CODE)} AS code FROM ${names.of('entries')}
     PREWHERE ${IN_SPACE} AND cityHash64(set_id, place) % ${every} = 0 ORDER BY cityHash64(place, set_id) SETTINGS max_block_size = 4096`,
    { ...space },
  );
  return rows.map(({ code }) => fromHex(code));
}

/** No search uses it before `markSorted`. */
export async function addPartitioning(
  store: Store,
  space: Space,
  entries: number,
  groups: CellGroup[],
): Promise<number> {
  const id = await store.clock();
  const row = {
    ...{ level: space.level, model: space.model, id, entry_count: entries },
    group_centres: groups.map(({ centre }) => [...centre]),
    group_sizes: groups.map(({ cells }) => cells.length),
    centres: groups.flatMap(({ cells }) => cells.map((centre) => [...centre])),
  };
  await store.connection.insert(store.names.of('partitionings'), [JSON.stringify(row)]);
  return id;
}

/**
 * Makes the cells hold what the entries hold. It goes by what is missing, and not by time, so it also makes up for a
 * run that was killed, for a replica that was behind, and for a purge that ran beside the last one.
 */
export async function sortIntoCells(store: Store, space: Space, id: number, signal?: AbortSignal): Promise<void> {
  const { connection, names } = store;
  const differing = await connection.select<{ set: string; entries: number }>(
    `SELECT toString(set_id) AS set, countIf(is_entry) AS entries FROM (
       SELECT set_id, true AS is_entry FROM ${names.of('entries')} WHERE ${IN_SPACE}
       UNION ALL SELECT set_id, false FROM ${names.of('vectors')} WHERE partitioning = ${id})
     GROUP BY set_id HAVING entries = 0 OR entries > countIf(NOT is_entry) ORDER BY set_id`,
    { ...space },
  );
  const erased = differing.flatMap(({ set, entries }) => (entries === 0 ? [set] : []));
  await startMutations(
    store,
    mutationsOver('vectors', erased, (list) => `DELETE WHERE partitioning = ${id} AND set_id IN ${list}`),
  );
  for (const sets of batchesOf(differing.filter(({ entries }) => entries > 0))) {
    signal?.throwIfAborted();
    await connection.command(sorting(store, id), { ...space, sets });
  }
}

function* batchesOf(sets: { set: string; entries: number }[]): Generator<bigint[]> {
  for (const some of chunksOf(sets, AT_ONCE.sets)) {
    let [batch, size]: [bigint[], number] = [[], 0];
    for (const { set, entries } of some) {
      batch.push(BigInt(set));
      if ((size += entries) < AT_ONCE.entries) continue;
      yield batch;
      [batch, size] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }
}

/** Each row is given a copy of the centres that it is compared with, so the blocks are kept small. */
function sorting({ names }: Store, id: number): string {
  const own = `FROM ${names.of('partitionings')} WHERE id = ${id} LIMIT 1`;
  // ClickHouse would sum the products of two arrays of bytes in 16 bits, which overflow.
  const cosinesWith = (centres: string) => `arrayMap(centre -> dotProduct(centre, wide_code), ${centres})`;
  return `INSERT INTO ${names.of('vectors')} (partitioning, cell, set_id, place, ${SIGNS.join(', ')}, code)
    SELECT ${id}, cell, set_id, place, ${SIGNS.join(', ')}, code FROM (
      SELECT set_id, place, ${SIGNS.join(', ')}, code, arrayMax(${cosinesWith('own_centres')} AS cosines) AS nearness,
        cells_before + indexOf(cosines, nearness) AS cell
      FROM (
        WITH (SELECT group_centres ${own}) AS all_groups, ${cosinesWith('all_groups')} AS of_groups
        SELECT set_id, place, ${SIGNS.join(', ')}, ${CODE} AS code, CAST(code AS Array(Int16)) AS wide_code,
          toUInt32(arrayJoin(arraySlice(arrayReverseSort((at, cosine) -> cosine, arrayEnumerate(of_groups), of_groups), 1, ${GROUPS_TRIED}))) AS group_number
        FROM ${names.of('entries')} WHERE ${IN_SPACE} AND set_id IN {sets:Array(UInt64)}
      ) AS entry JOIN (
        SELECT toUInt32(own.1) AS group_number, own.2 AS cells_before, own.3 AS own_centres FROM (
          SELECT arrayMap((at, size, end) -> (at, end - size, arraySlice(centres, end - size + 1, size)),
            arrayEnumerate(group_sizes), group_sizes, arrayCumSum(group_sizes)) AS groups ${own}) ARRAY JOIN groups AS own
      ) AS cell_group USING group_number)
    ORDER BY nearness DESC, cell LIMIT 1 BY set_id, place
    SETTINGS max_block_size = 64, max_joined_block_size_rows = 64, min_joined_block_size_rows = 0, min_joined_block_size_bytes = 0,
      query_plan_join_swap_table = 0, join_algorithm = 'hash'`;
}

export async function markSorted(store: Store, id: number, until: number): Promise<void> {
  const table = store.names.of('partitionings');
  await store.connection.command(
    `INSERT INTO ${table} SELECT * REPLACE (${until} AS sorted_until, now() AS written_at) FROM ${table} WHERE id = ${id} LIMIT 1`,
  );
  inUse.delete(store);
}

/** Removes the cells of these partitionings. */
export async function emptyPartitionings(store: Store, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  const filled = await store.connection.select<{ id: number }>(
    `SELECT DISTINCT partitioning AS id FROM ${store.names.of('vectors')} WHERE partitioning IN {ids:Array(UInt64)}`,
    { ids },
  );
  const doomed = filled.map(({ id }) => id);
  await startMutations(
    store,
    mutationsOver('vectors', doomed, (list) => `DELETE WHERE partitioning IN ${list}`),
  );
}
