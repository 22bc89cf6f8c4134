// A step that runs again writes a new set, and no reader looks at the old one. This finds such sets and removes them.
import {
  awaitMutations,
  mutationsOver,
  removeReplacedParts,
  startMutations,
  unfinishedMutations,
  type Mutation,
} from './mutations.ts';
import type { Relation } from './names.ts';
import type { Store } from './store.ts';

export const TABLES_OF_SETS: readonly Relation[] = ['postings', 'entries', 'slices'];

/** Each set is given as text, as a mutation names it. */
export interface ReplacedSets {
  /** Of the search index. */
  entries: string[];
  /** Page models, fields, and the pages of readings that were under way. */
  slices: string[];
}

export interface Ages {
  /** A younger set may still be written to. Its postings could then outlive the entries by which they are found. */
  settledSeconds: number;
  /** A set that no row names, and that no later result has replaced, is by then the rest of a process that was killed. */
  abandonedSeconds: number;
}

/** A replica may lag for long, and a scan's pages should still be there when its reading goes on days later. */
const UNASKED: Ages = { settledSeconds: 600, abandonedSeconds: 7 * 86_400 };
/** Removing a set rewrites the parts that it lies in, so it waits until this share of a table's sets can go at once. */
const WORTHWHILE_SHARE = 0.02;
/** It bounds this process's memory. The next collection takes the rest. */
const MOST_AT_ONCE = 300_000;

const SLICE_SET = "concat(toString(id), '/', toString(set_id))";

/** `bucket` may be empty, for all. */
export async function findReplacedSets(store: Store, bucket: string, ages: Ages): Promise<ReplacedSets> {
  const { connection, names } = store;
  const inBucket = "({bucket:String} = '' OR bucket = {bucket:String})";
  const find = async (sets: string, named: string, isReplaced: string): Promise<string[]> => {
    const rows = await connection.select<{ name: string }>(
      `SELECT name FROM (${sets}) AS sets
       LEFT JOIN (SELECT id, ${named} FROM ${names.of('store')} WHERE ${inBucket} GROUP BY id) AS documents USING id
       WHERE NOT has(named_sets, set_id) AND last_written <= now() - {settledSeconds:UInt32}
         AND (${isReplaced} OR last_written < now() - {abandonedSeconds:UInt32})
       LIMIT ${MOST_AT_ONCE} SETTINGS join_use_nulls = 0`,
      { bucket, ...ages },
    );
    return rows.map(({ name }) => name);
  };
  const setsOf = (table: Relation, columns: string): string =>
    `SELECT id, set_id, ${columns}, max(stamp) AS set_stamp, max(written_at) AS last_written
     FROM ${names.of(table)} WHERE ${inBucket} GROUP BY id, set_id`;
  return {
    // The entries of a release before schema 6 have no stamp.
    entries: await find(
      setsOf('entries', 'toString(set_id) AS name'),
      'max(entry_set).1 AS named_stamp, [toUInt64OrZero(max(entry_set).2)] AS named_sets',
      'set_stamp > 0 AND set_stamp < named_stamp',
    ),
    slices: await find(
      setsOf(
        'slices',
        `${SLICE_SET} AS name, max(kind = 'drafts') AS is_draft, max(kind IN ('fields', 'exact')) AS is_fields`,
      ),
      '[max(page_set).2, max(field_set).2] AS named_sets, max(page_set).1 AS page_stamp, max(field_set).1 AS field_stamp',
      'multiIf(is_draft, set_stamp <= page_stamp, is_fields, set_stamp < field_stamp, set_stamp < page_stamp)',
    ),
  };
}

/** Postings go first, because they are found by their entries. */
export function removalsOf({ entries, slices }: ReplacedSets): Mutation[] {
  return [
    ...mutationsOver('postings', entries, (list) => `DELETE WHERE set_id IN ${list}`),
    ...mutationsOver('entries', entries, (list) => `DELETE WHERE set_id IN ${list}`),
    ...mutationsOver('slices', slices, (list) => `DELETE WHERE ${SLICE_SET} IN ${list}`),
  ];
}

/** Removes the replaced sets once there are enough of them, and says how many. A server does it in the background. */
export async function collectReplacedSets(store: Store, ages = UNASKED): Promise<number> {
  const { connection, names } = store;
  const found = await findReplacedSets(store, '', ages);
  if (found.entries.length + found.slices.length === 0) return 0;
  if ((await unfinishedMutations(store, TABLES_OF_SETS)).length > 0) return 0;

  const ifWorthwhile = async (table: keyof ReplacedSets): Promise<string[]> => {
    const [all] = await connection.select<{ sets: number }>(`SELECT uniq(id, set_id) AS sets FROM ${names.of(table)}`);
    return found[table].length >= Math.min(WORTHWHILE_SHARE * all!.sets, MOST_AT_ONCE) ? found[table] : [];
  };
  const sets = { entries: await ifWorthwhile('entries'), slices: await ifWorthwhile('slices') };
  const removals = removalsOf(sets);
  await startMutations(store, removals);
  if (connection.isEmbedded && removals.length > 0) {
    await awaitMutations(store, TABLES_OF_SETS);
    await removeReplacedParts(store, TABLES_OF_SETS);
  }
  return sets.entries.length + sets.slices.length;
}
