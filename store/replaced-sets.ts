// A step that runs again writes a new set, and no reader looks at the old one. This finds such sets and removes them.
import { chunksOf } from '../core/collections.ts';
import { IN_BUCKET } from './derived.ts';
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

export const TABLES_OF_SETS: readonly Relation[] = ['postings', 'vectors', 'entries', 'slices'];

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
/** So many documents are looked at in one collection, which bounds the memory. The next one takes the rest. */
const MOST_AT_ONCE = 60_000;
const IDS_IN_A_QUERY = 3000;

const SLICE_SET = "concat(toString(id), '/', toString(set_id))";

/** SQL for how the sets of one table are told apart and judged. */
interface SetRules {
  table: Relation;
  /** Over a set's rows: what a mutation calls it, as `name`, and what else `isReplaced` needs. */
  ofSet: string;
  /** Over one of a set's rows. A document names one set of each family. */
  family: string;
  /** Over one stored row of a document: the sets that it names. */
  named: string;
  /** Over all rows of a document: the sets that count, as `named_sets`, and their stamps. */
  ofDocument: string;
  isReplaced: string;
}

const ENTRIES: SetRules = {
  table: 'entries',
  ofSet: 'toString(set_id) AS name',
  family: 'bucket',
  named: '[toUInt64OrZero(entry_set.2)]',
  ofDocument: '[toUInt64OrZero(max(entry_set).2)] AS named_sets, max(entry_set).1 AS named_stamp',
  // The entries of a release before schema 6 have no stamp.
  isReplaced: 'set_stamp > 0 AND set_stamp < named_stamp',
};

const IS_FIELDS = "kind IN ('fields', 'exact')";
const SLICES: SetRules = {
  table: 'slices',
  ofSet: `${SLICE_SET} AS name, max(kind = 'drafts') AS is_draft, max(${IS_FIELDS}) AS is_fields`,
  family: IS_FIELDS,
  named: '[page_set.2, field_set.2]',
  ofDocument:
    '[max(page_set).2, max(field_set).2] AS named_sets, max(page_set).1 AS page_stamp, max(field_set).1 AS field_stamp',
  isReplaced: 'multiIf(is_draft, set_stamp <= page_stamp, is_fields, set_stamp < field_stamp, set_stamp < page_stamp)',
};

/** `bucket` may be empty, for all. */
export async function findReplacedSets(store: Store, bucket: string, ages: Ages): Promise<ReplacedSets> {
  return { entries: await find(ENTRIES, store, bucket, ages), slices: await find(SLICES, store, bucket, ages) };
}

async function find(rules: SetRules, { connection, names }: Store, bucket: string, ages: Ages): Promise<string[]> {
  const [sets, rows] = [names.of(rules.table), names.of('store')];
  // Merging the rows of a million documents takes gigabytes, so those that have only the sets they name are left out first.
  const suspects = await connection.select<{ id: string }>(
    `SELECT DISTINCT id FROM ${sets} WHERE ${IN_BUCKET} GROUP BY id, ${rules.family}
     HAVING min(set_id) != max(set_id) OR min(set_id) NOT IN (SELECT arrayJoin(${rules.named}) FROM ${rows} WHERE ${IN_BUCKET})
     LIMIT ${MOST_AT_ONCE}`,
    { bucket },
  );
  const found: { name: string }[][] = [];
  for (const some of chunksOf(suspects, IDS_IN_A_QUERY)) {
    const query = `WITH {ids:Array(UUID)} AS ids SELECT name
      FROM (SELECT id, set_id, ${rules.ofSet}, max(stamp) AS set_stamp, max(written_at) AS last_written
            FROM ${sets} WHERE id IN ids GROUP BY id, set_id) AS sets
      LEFT JOIN (SELECT id, ${rules.ofDocument} FROM ${rows} WHERE id IN ids GROUP BY id) AS documents USING id
      WHERE NOT has(named_sets, set_id) AND last_written <= now() - {settledSeconds:UInt32}
        AND (${rules.isReplaced} OR last_written < now() - {abandonedSeconds:UInt32})`;
    const ids = some.map(({ id }) => id);
    found.push(await connection.select(query, { ids, ...ages }));
  }
  return found.flat().map(({ name }) => name);
}

/** Postings and sorted vectors go first, because they are found by their entries. */
export function removalsOf({ entries, slices }: ReplacedSets): Mutation[] {
  return [
    ...mutationsOver('postings', entries, (list) => `DELETE WHERE set_id IN ${list}`),
    ...mutationsOver('vectors', entries, (list) => `DELETE WHERE set_id IN ${list}`),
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
    return found[table].length >= Math.min(WORTHWHILE_SHARE * all!.sets, MOST_AT_ONCE / 2) ? found[table] : [];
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
