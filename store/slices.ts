// A result that is large, or has many rows, is a set: it is written in slices under a new id, and then named by the
// document's row. A reader therefore sees all of the old set or all of the new one.
import { randomInt } from 'node:crypto';
import type { DocumentKey } from '../core/document.ts';
import type { CanWait } from './grouped-inserts.ts';
import type { Store } from './store.ts';

export type SliceKind = 'blocks' | 'words' | 'drafts' | 'fields' | 'exact';

export interface Slice {
  kind: SliceKind;
  /** A JSON array. */
  data: string;
}

export interface SliceSet {
  key: DocumentKey;
  id: number;
  stamp: number;
}

export const SLICE_CHARACTERS = 256 * 1024;
/** An insert takes several times its size in memory. */
export const CHARACTERS_AT_ONCE = 4 * 1024 * 1024;

/** It stays below 2^53, so that it survives JSON. */
export const newSetId = (): number => randomInt(1, 2 ** 48);

/** Groups neighbours up to a total size. An item that is larger than that has a group to itself. */
export function* upToSize<Item>(
  items: Iterable<Item>,
  limit: number,
  sizeOf: (item: Item) => number,
): Generator<Item[]> {
  let [group, size]: [Item[], number] = [[], 0];
  for (const item of items) {
    if (group.length > 0 && size + sizeOf(item) > limit) {
      yield group;
      [group, size] = [[], 0];
    }
    group.push(item);
    size += sizeOf(item);
  }
  if (group.length > 0) yield group;
}

/** Each item is given as JSON. */
export function slicesOf(kind: SliceKind, items: Iterable<string>): Slice[] {
  const groups = upToSize(items, SLICE_CHARACTERS, (item) => item.length);
  return Array.from(groups, (group) => ({ kind, data: `[${group.join(',')}]` }));
}

export function itemsOf<Item>(kind: SliceKind, slices: readonly Slice[]): Item[] {
  return slices.flatMap((slice) => (slice.kind === kind ? (JSON.parse(slice.data) as Item[]) : []));
}

export async function writeSlices(
  store: Store,
  { key, id, stamp }: SliceSet,
  slices: (Slice & { place?: number })[],
  canWait?: CanWait,
): Promise<void> {
  const owner = { bucket: key.bucket, file_path: key.path, id: key.id, set_id: id, stamp };
  const rows = slices.map((slice, place) => ({ ...owner, place, ...slice }));
  for (const group of upToSize(rows, CHARACTERS_AT_ONCE, ({ data }) => data.length))
    await store.insertsInto('slices').write(group, canWait);
}

/** The slices of each of these sets, in their order. */
export async function readSlices(
  { connection, names }: Store,
  kinds: SliceKind[],
  sets: Pick<SliceSet, 'key' | 'id'>[],
): Promise<Slice[][]> {
  if (sets.length === 0) return [];
  const rows = await connection.select<Slice & { id: string; set: number }>(
    `SELECT id, set_id AS set, kind, data FROM ${names.of('slices')}
     WHERE kind IN {kinds:Array(String)} AND bucket IN {buckets:Array(String)} AND file_path IN {paths:Array(String)}
       AND set_id IN {sets:Array(UInt64)}
     ORDER BY place LIMIT 1 BY id, set_id, place`,
    {
      kinds,
      buckets: [...new Set(sets.map(({ key }) => key.bucket))],
      paths: sets.map(({ key }) => key.path),
      sets: sets.map(({ id }) => id),
    },
  );
  return sets.map(({ key, id }) =>
    rows.filter((row) => row.id === key.id && row.set === id).map(({ kind, data }) => ({ kind, data })),
  );
}
