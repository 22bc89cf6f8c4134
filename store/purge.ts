import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import type { Relation } from './names.ts';
import type { Scope } from './states.ts';
import type { Store } from './store.ts';
import { IS_CURRENT } from './derived.ts';

export interface PurgeOptions extends Scope {
  /** Also the earlier versions of files that still exist. */
  overwritten?: boolean;
  /** Only the entry sets that later ones have replaced. */
  indexOnly?: boolean;
  dryRun?: boolean;
}

export interface Purged {
  /** Deleted files. */
  files: number;
  versions: number;
  /** Of the search index: those of the erased versions, and replaced ones. */
  sets: number;
}

/** A younger set that no row names may still be waiting for its row. */
const SET_GRACE_SECONDS = 3600;
const NO_PATH = "toFixedString('', 16)";
const PATH = 'sipHash128(bucket, file_path)';
const VERSION = 'sipHash128(bucket, file_path, file_hash)';
// The list of erasures does not change while a mutation reads it, so every replica finds the same.
const AWAITED = 'SETTINGS mutations_sync = 2, allow_nondeterministic_mutations = 1';

/** The only code that mutates. If it is interrupted, another run finishes the work, since the rows go last. */
export async function purge(
  store: Store,
  { bucket = '', prefix = '', overwritten = false, indexOnly = false, dryRun }: PurgeOptions,
): Promise<Purged> {
  const { connection, names } = store;
  const at = await store.clock();
  const parameters = { bucket, prefix, overwritten, indexOnly };
  const inScope = `({bucket:String} = '' OR bucket = {bucket:String}) AND ${IS_UNDER_PREFIX}`;
  const gone = `FROM ${names.of('store')} FINAL WHERE ${inScope} AND NOT (${IS_CURRENT})`;
  // A row that was never seen is a late write to one that was purged.
  const doomed = `WITH (bucket, file_path) IN (
      SELECT bucket, file_path FROM ${names.of('store')} FINAL WHERE ${inScope} AND ${IS_CURRENT} AND (bucket, file_path) IN (SELECT bucket, file_path ${gone})
    ) AS still_exists
    SELECT ${at} AS purged_at, id, ${VERSION} AS version, if(still_exists, ${NO_PATH}, ${PATH}) AS path
    ${gone} AND (NOT still_exists OR {overwritten:Bool} OR seen.1 = 0) AND NOT {indexOnly:Bool}`;
  const doomedSets = (
    ids: string,
  ) => `SELECT set_id FROM ${names.of('entries')} WHERE {bucket:String} = '' OR bucket = {bucket:String}
    GROUP BY set_id HAVING any(id) IN (SELECT id ${ids}) OR (max(written_at) < now() - ${SET_GRACE_SECONDS}
      AND set_id NOT IN (SELECT toUInt64OrZero(entry_set.2) FROM ${names.of('store')} FINAL))`;

  const listed = `FROM ${names.of('erasures')} WHERE purged_at = ${at} AND set_id = 0`;
  const listedSets = `SELECT set_id FROM ${names.of('erasures')} WHERE purged_at = ${at} AND set_id != 0`;
  if (!dryRun) {
    const list = `INSERT INTO ${names.of('erasures')}`;
    await connection.command(`${list} (purged_at, id, version, path) ${doomed}`, parameters);
    await connection.command(
      `${list} (purged_at, id, set_id) SELECT ${at}, generateUUIDv4(), set_id FROM (${doomedSets(listed)})`,
      parameters,
    );
  }
  const [purged] = await connection.select<Purged>(
    `SELECT uniqExactIf(path, path != ${NO_PATH}) AS files, uniqExact(id) AS versions,
       (SELECT count() FROM (${dryRun ? doomedSets(`FROM (${doomed})`) : listedSets})) AS sets
     ${dryRun ? `FROM (${doomed})` : listed}`,
    parameters,
  );
  if (dryRun) return purged!;
  if (purged!.sets > 0)
    for (const relation of ['postings', 'entries'] as const)
      await mutate(store, relation, `DELETE WHERE set_id IN (${listedSets})`);
  if (purged!.versions === 0) return purged!;

  const isErased = (id: string) => `${id} IN (SELECT id ${listed})`;
  const lists = ['failed_documents', 'skipped_documents'];
  const mutations: [Relation, string][] = [
    [
      'runRecords',
      `UPDATE ${lists.map((list) => `${list} = arrayFilter(entry -> NOT ${isErased('entry.1')}, ${list})`).join(', ')}
       WHERE arrayExists(entry -> ${isErased('entry.1')}, arrayConcat(${lists.join(', ')}))`,
    ],
    ['queue', `DELETE WHERE ${isErased('id')}`],
    [
      'observations',
      `DELETE WHERE observed_at < ${at} AND (${PATH} IN (SELECT path ${listed}) OR ${VERSION} IN (SELECT version ${listed}))`,
    ],
    ['store', `DELETE WHERE ${isErased('id')}`],
  ];
  for (const [relation, mutation] of mutations) await mutate(store, relation, mutation);
  return purged!;
}

async function mutate(store: Store, relation: Relation, mutation: string): Promise<void> {
  await store.connection.command(`ALTER TABLE ${store.names.of(relation)} ${mutation} ${AWAITED}`);
  if (store.connection.isEmbedded) await removeOldParts(store, relation);
}

/** A server removes the files that a mutation replaced within minutes. The embedded engine does not run that long. */
async function removeOldParts({ connection, names }: Store, relation: Relation): Promise<void> {
  const alter = (change: string) => connection.command(`ALTER TABLE ${names.of(relation)} ${change}`);
  await alter('MODIFY SETTING old_parts_lifetime = 0');
  // Dropping a partition cleans up at once, also if there is no such partition.
  await alter("DROP PARTITION ID 'none'");
  await alter('RESET SETTING old_parts_lifetime');
}
