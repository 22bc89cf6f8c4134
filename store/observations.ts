import { addressOf, documentKey, type DocumentKey, type FileFacts, type Location } from '../core/document.ts';
import { HAND_OFF, type StepName } from '../core/step-state.ts';
import { childMarks, childrenAt, type StoredChild } from './children.ts';
import type { Connection } from './connection.ts';
import { inParameterChunks } from './parameters.ts';
import type { Names } from './names.ts';
import { untilSeen } from './own-writes.ts';
import { keyColumns, userColumn, wantedRow, type PartialRow } from './partial-rows.ts';

export interface Observation extends Location {
  /** ClickHouse's clock in microseconds, read before the look. */
  at: number;
  /** Undefined when the file was absent. */
  found: FileFacts | undefined;
  /** For the version that was found. A step that is not named stays as it was. */
  wanted: Partial<Record<StepName, boolean>>;
}

/** A version was seen at its last observation, and is gone since the next one, if there is one. */
export interface Marks {
  seen: [at: number, size: number, modifiedAt: number];
  gone?: [at: number, nextHash: string];
}

interface History extends Location {
  /** Oldest first. The hash is empty for "absent". */
  looks: [at: number, hash: string, size: number, modifiedAt: number][];
}

/**
 * Appends the observations, and only then reads those of their paths: whoever appends last sees them
 * all, so racing observers end with the latest one. Gives what to write on the row of each version,
 * and on those of the files inside it.
 */
export async function appendObservations(
  connection: Connection,
  names: Names,
  observations: Observation[],
): Promise<PartialRow[]> {
  if (observations.length === 0) return [];
  const lines = observations.map(({ bucket, path, at, found }) =>
    JSON.stringify({
      bucket,
      file_path: path,
      observed_at: at,
      file_hash: found?.hash,
      size: found?.size,
      modified_at: found?.modifiedAt.getTime(),
    }),
  );
  await connection.insert(names.of('observations'), lines);

  const histories = await historiesShowing({ connection, names }, observations);
  // Nothing can have been unpacked at a path that is looked at for the first time.
  const known = [...histories.values()].filter(({ looks }) => looks.length > 1);
  const children = await childrenAt({ connection, names }, known);
  const inside = observations.flatMap((own) =>
    rowsOfChildren(children.get(addressOf(own)) ?? [], histories.get(addressOf(own))!, own),
  );
  const versions = [...histories.values()].flatMap((history) =>
    [...marksByHash(history)].map(([hash, marks]) => ({ ...keyColumns(documentKey(history, hash)), ...marks })),
  );
  const wishes = observations.flatMap(({ found, at, wanted, ...location }) =>
    found
      ? [
          {
            ...wantedRow(documentKey(location, found.hash), at, wanted),
            identity: [at, found.identity ?? ''],
            object_metadata: userColumn(at, found.user),
          },
        ]
      : [],
  );
  const ended = observations.flatMap((own) => {
    const history = histories.get(addressOf(own))!;
    return [...marksByHash(history)].flatMap(([hash, marks]) => wishForGone(documentKey(history, hash), marks, own));
  });
  return [...inside, ...versions, ...wishes, ...ended];
}

/** A version that this look has ended is announced as gone, also if it came before the hand-off was switched on. */
function wishForGone(key: DocumentKey, { gone }: Marks, { at, wanted }: Observation): PartialRow[] {
  return wanted[HAND_OFF] && gone?.[0] === at ? [wantedRow(key, at, { [HAND_OFF]: true })] : [];
}

type Database = { connection: Connection; names: Names };

/** By address. A replica that lacks these observations may lack earlier ones too, whose versions would then stay current. */
function historiesShowing(
  { connection, names }: Database,
  observations: readonly (Location & { at: number })[],
): Promise<Map<string, History>> {
  async function read(): Promise<Map<string, History>> {
    const histories = await inParameterChunks(observations, (located) =>
      connection.select<History>(
        `SELECT bucket, file_path AS path, arraySort(groupArray((observed_at, file_hash, size, modified_at))) AS looks
         FROM ${names.of('observations')}
         WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)}
         GROUP BY bucket, file_path`,
        located,
      ),
    );
    return new Map(histories.map((history) => [addressOf(history), history]));
  }
  return untilSeen(read, (histories) =>
    observations.every((own) => histories.get(addressOf(own))?.looks.some(([at]) => at === own.at)),
  );
}

function marksByHash({ looks }: History): Map<string, Marks> {
  const marks = new Map<string, Marks>();
  looks.forEach(([at, hash, size, modifiedAt], index) => {
    const next = looks[index + 1];
    if (hash) marks.set(hash, { seen: [at, size, modifiedAt], gone: next && [next[0], next[1]] });
  });
  return marks;
}

/** The marks that these versions have by the observations that are stored now. */
export async function marksOfVersions(
  database: Database,
  versions: readonly (DocumentKey & { seenAt: number })[],
): Promise<Marks[]> {
  const histories = await historiesShowing(
    database,
    versions.map(({ bucket, path, seenAt }) => ({ bucket, path, at: seenAt })),
  );
  return versions.map((version) => marksByHash(histories.get(addressOf(version))!).get(version.hash)!);
}

/** Children take the marks of their root, and the steps that are wanted of it. Those that have the marks already are left. */
function rowsOfChildren(children: StoredChild[], history: History, own: Observation): PartialRow[] {
  const byRoot = new Map([...marksByHash(history)].map(([hash, marks]) => [documentKey(history, hash).id, marks]));
  const foundId = own.found && documentKey(history, own.found.hash).id;
  return children.flatMap((child) => {
    // A root that has no observations has been purged.
    const marks: Marks = byRoot.get(child.rootId) ?? { seen: [0, 0, 0], gone: [own.at, ''] };
    if (child.rootId === foundId) return [{ ...wantedRow(child, own.at, own.wanted), ...childMarks(child, marks) }];
    return child.seenAt >= marks.seen[0] && child.goneAt >= (marks.gone?.[0] ?? 0)
      ? []
      : [childMarks(child, marks), ...wishForGone(child, marks, own)];
  });
}

export async function wasObservedSince(
  { connection, names }: Database,
  { bucket, path }: Location,
  since: number,
): Promise<boolean> {
  const looks = await connection.select(
    `SELECT 1 FROM ${names.of('observations')} WHERE bucket = {bucket:String} AND file_path = {path:String} AND observed_at > {since:UInt64}`,
    { bucket, path, since },
  );
  return looks.length > 0;
}
