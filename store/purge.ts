import { setTimeout as sleep } from 'node:timers/promises';
import { chunksOf } from '../core/collections.ts';
import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import { IN_BUCKET, IS_CURRENT, IS_ROOT } from './derived.ts';
import {
  awaitMutations,
  awaitReplicas,
  countReplacedParts,
  mutationsOver,
  removeReplacedParts,
  startMutations,
  type Mutation,
  type UnfinishedMutation,
} from './mutations.ts';
import type { Relation } from './names.ts';
import { findReplacedSets, removalsOf, TABLES_OF_SETS, type ReplacedSets } from './replaced-sets.ts';
import type { Scope } from './states.ts';
import type { Store } from './store.ts';

export interface PurgeOptions extends Scope {
  /** Also the earlier versions of files that still exist. */
  overwritten?: boolean;
  /** Only the sets that later ones have replaced. */
  indexOnly?: boolean;
  dryRun?: boolean;
  /** Called again and again while ClickHouse rewrites the tables. */
  onWait?: (unfinished: UnfinishedMutation[]) => void;
}

export interface Purged {
  /** Deleted files. */
  files: number;
  versions: number;
  /** Of the search index: those of the erased versions, and replaced ones. */
  sets: number;
  /** Whether ClickHouse has also removed the files that held what this purge, or an earlier one, took out of the tables. */
  offDisk: boolean;
}

/** A version to erase. Its digests stand for it in mutations, whose text ClickHouse keeps, so that no name is left there. */
interface Doomed {
  id: string;
  /** Both are empty for a child, which has no observations. A real key of its spelling may have some. */
  versionDigest: string;
  /** Empty if the file still exists. */
  pathDigest: string;
}

/** Every table that holds something of a file. */
export const PURGED_TABLES = [
  ...TABLES_OF_SETS,
  'runRecords',
  'queue',
  'events',
  'observations',
  'store',
] as const satisfies Relation[];

/** A younger set that no row names may still be waiting for its row. */
const SET_AGES = { settledSeconds: 3600, abandonedSeconds: 3600 };
const PATH_DIGEST = 'hex(sipHash128(bucket, file_path))';
const VERSION_DIGEST = 'hex(sipHash128(bucket, file_path, file_hash))';
const RECORDED_AT_ONCE = 1000;
/** A query that is under way holds on to the parts that it reads. */
const CLEAN_UP = { tries: 25, pauseMs: 200 };

/** Erases deleted files. It also finishes what an interrupted run has begun, even if it finds nothing new to erase. */
export async function purge(store: Store, options: PurgeOptions): Promise<Purged> {
  const at = await store.clock();
  const { versions, sets: ownSets } = await findDoomed(store, options);
  const replaced = await findReplacedSets(store, options.bucket ?? '', SET_AGES);
  const sets = { ...replaced, entries: [...new Set([...ownSets, ...replaced.entries])] };
  const paths = [...new Set(versions.map(({ pathDigest }) => pathDigest).filter(Boolean))];
  const counts = { files: paths.length, versions: versions.length, sets: sets.entries.length };
  if (options.dryRun) return { ...counts, offDisk: false };

  await record(store, at, versions);
  await startMutations(store, mutationsFor(at, versions, paths, sets));
  await awaitMutations(store, PURGED_TABLES, options.onWait);
  await awaitReplicas(store, PURGED_TABLES);
  return { ...counts, offDisk: await clearDisk(store) };
}

async function findDoomed(
  { connection, names }: Store,
  { bucket = '', prefix = '', overwritten = false, indexOnly = false }: PurgeOptions,
): Promise<{ versions: Doomed[]; sets: string[] }> {
  const parameters = { bucket, prefix, overwritten, indexOnly };
  const rows = `FROM ${names.of('store')} FINAL WHERE ${IN_BUCKET} AND ${IS_UNDER_PREFIX}`;
  const gone = `${rows} AND NOT (${IS_CURRENT})`;
  // A row that was never seen is a late write to one that was purged.
  const doomedRoots = `${gone} AND ${IS_ROOT} AND (NOT still_exists OR {overwritten:Bool} OR seen.1 = 0)`;
  // A child goes with its root and never before it, since a root that comes back is not unpacked again.
  const doomedChildren = `${gone} AND NOT ${IS_ROOT} AND (root_id IN (SELECT toString(id) ${doomedRoots})
    OR root_id NOT IN (SELECT toString(id) FROM ${names.of('store')} WHERE ${IN_BUCKET} AND holds_files = 1)
    OR (dropped.2 = 1 AND {overwritten:Bool}))`;
  const doomed = `WITH (bucket, file_path) IN (
      SELECT bucket, file_path ${rows} AND ${IS_CURRENT} AND ${IS_ROOT}
        AND (bucket, file_path) IN (SELECT bucket, file_path ${gone})
    ) AS still_exists
    SELECT * FROM (
      SELECT id, ${VERSION_DIGEST} AS versionDigest, if(still_exists, '', ${PATH_DIGEST}) AS pathDigest,
        entry_set.2 AS namedSet ${doomedRoots}
      UNION ALL SELECT id, '', '', entry_set.2 ${doomedChildren}
    ) WHERE NOT {indexOnly:Bool} ORDER BY versionDigest = ''`;
  const versions = await connection.select<Doomed & { namedSet: string }>(doomed, parameters);
  // The id of an entry set is too large for a double, so it stays a text.
  const owned = await connection.select<{ set: string; owner: string }>(
    `SELECT DISTINCT toString(set_id) AS set, id AS owner FROM ${names.of('entries')}
     WHERE ${IN_BUCKET} AND id IN (SELECT id FROM (${doomed}))`,
    parameters,
  );
  // The two queries can see different rows, and the first one decides.
  const ids = new Set(versions.map(({ id }) => id));
  const sets = [
    ...owned.filter(({ owner }) => ids.has(owner)).map(({ set }) => set),
    ...versions.map(({ namedSet }) => namedSet).filter(Boolean),
  ];
  return { versions, sets };
}

async function record({ connection, names }: Store, at: number, versions: Doomed[]): Promise<void> {
  for (const some of chunksOf(versions, RECORDED_AT_ONCE)) {
    await connection.command(
      `INSERT INTO ${names.of('erasures')} (purged_at, id, version, path)
       SELECT ${at}, id, toFixedString(unhex(version), 16), toFixedString(unhex(path), 16) FROM system.one
       ARRAY JOIN {ids:Array(UUID)} AS id, {versions:Array(String)} AS version, {paths:Array(String)} AS path`,
      {
        ids: some.map(({ id }) => id),
        versions: some.map(({ versionDigest }) => versionDigest),
        paths: some.map(({ pathDigest }) => pathDigest),
      },
    );
  }
}

/** Postings are found by their entries and all else by the rows, so another run finds whatever an interrupted one did not start. */
function mutationsFor(at: number, versions: Doomed[], paths: string[], sets: ReplacedSets): Mutation[] {
  const ids = versions.map(({ id }) => id);
  const deletions = (table: Relation, column: string, values: string[]) =>
    mutationsOver(table, values, (list) => `DELETE WHERE ${column} IN ${list}`);
  const outOfReports = (column: string) =>
    mutationsOver(
      'runRecords',
      ids,
      (list) =>
        `UPDATE ${column} = arrayFilter(entry -> entry.1 NOT IN ${list}, ${column})
         WHERE arrayExists(entry -> entry.1 IN ${list}, ${column})`,
    );
  // A file may come back meanwhile, and what is observed of it then must stay.
  const observations = (digest: string, values: string[]) =>
    deletions('observations', `observed_at < ${at} AND ${digest}`, values);
  const overwritten = versions.flatMap(({ pathDigest, versionDigest }) =>
    pathDigest || !versionDigest ? [] : [versionDigest],
  );
  return [
    ...removalsOf(sets),
    ...deletions('slices', 'id', ids),
    ...['failed_documents', 'skipped_documents'].flatMap(outOfReports),
    ...deletions('queue', 'id', ids),
    ...deletions('events', `received_at < ${at} AND ${PATH_DIGEST}`, paths),
    ...observations(PATH_DIGEST, paths),
    ...observations(VERSION_DIGEST, overwritten),
    ...deletions('store', 'id', ids),
  ];
}

/** A server keeps replaced parts for a while, to survive a power cut. That is its administrator's choice, so they are only counted. */
async function clearDisk(store: Store): Promise<boolean> {
  for (let tries = 1; ; tries++) {
    if (store.connection.isEmbedded) await removeReplacedParts(store, PURGED_TABLES);
    if ((await countReplacedParts(store, PURGED_TABLES)) === 0) return true;
    if (!store.connection.isEmbedded || tries === CLEAN_UP.tries) return false;
    await sleep(CLEAN_UP.pauseMs);
  }
}
