import { addressOf, documentKey, type FileFacts, type Location } from '../core/document.ts';
import type { Connection } from './connection.ts';
import { inParameterChunks } from './parameters.ts';
import type { Names } from './names.ts';
import { untilSeen } from './own-writes.ts';
import { keyColumns, type PartialRow } from './partial-rows.ts';

export interface Observation extends Location {
  /** ClickHouse's clock in microseconds, read before the look. */
  at: number;
  /** Undefined when the file was absent. */
  found: FileFacts | undefined;
}

interface History extends Location {
  /** Oldest first. The hash is empty for "absent". */
  looks: [at: number, hash: string, size: number, modifiedAt: number][];
}

/**
 * Appends the observations, and only then reads those of their paths: whoever appends last sees them
 * all, so racing observers end with the latest one. Gives the marks to write on each version's row.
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

  const readHistories = () =>
    inParameterChunks(observations, (located) =>
      connection.select<History>(
        `SELECT bucket, file_path AS path, arraySort(groupArray((observed_at, file_hash, size, modified_at))) AS looks
         FROM ${names.of('observations')}
         WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)}
         GROUP BY bucket, file_path`,
        located,
      ),
    );
  // A replica that lacks these observations may lack earlier ones too, whose versions would then stay current.
  const histories = await untilSeen(readHistories, (read) => {
    const looksAt = new Map(read.map((history) => [addressOf(history), history.looks]));
    return observations.every((own) => looksAt.get(addressOf(own))?.some(([at]) => at === own.at));
  });
  return histories.flatMap(marksOf);
}

/** A version was seen at its last observation, and is gone since the next one, if there is one. */
function marksOf(history: History): PartialRow[] {
  const marks = new Map<string, PartialRow>();
  history.looks.forEach(([at, hash, size, modifiedAt], index) => {
    if (hash) marks.set(hash, { seen: [at, size, modifiedAt], gone: history.looks[index + 1]?.slice(0, 2) });
  });
  return [...marks].map(([hash, mark]) => ({ ...keyColumns(documentKey(history, hash)), ...mark }));
}

export async function wasObservedSince(
  { connection, names }: { connection: Connection; names: Names },
  { bucket, path }: Location,
  since: number,
): Promise<boolean> {
  const looks = await connection.select(
    `SELECT 1 FROM ${names.of('observations')} WHERE bucket = {bucket:String} AND file_path = {path:String} AND observed_at > {since:UInt64}`,
    { bucket, path, since },
  );
  return looks.length > 0;
}
