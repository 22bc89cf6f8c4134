import type { DocumentKey } from '../core/document.ts';
import { statesOf, type DocumentState } from './states.ts';
import type { Store } from './store.ts';

const TWINS_CONSIDERED = 8;

export interface Content {
  bucket: string;
  sha256: string;
}

/** For each content, the rows that have results for it, the newest first. A deleted one counts too. */
export async function rowsWith(store: Store, contents: readonly Content[]): Promise<DocumentState[][]> {
  // Without FINAL, which would read the rows around each match: the hash is written together with an outcome.
  const keys = await store.connection.select<Omit<DocumentKey, 'hash'>>(
    `SELECT id, bucket, file_path AS path, max(sha256) AS content FROM ${store.names.of('store')}
     WHERE bucket IN {buckets:Array(String)} AND sha256 IN {hashes:Array(String)}
       AND arrayExists(outcome -> outcome.2 = 'Succeeded', mapValues(outcomes))
     GROUP BY bucket, file_path, id ORDER BY max(arrayMax(outcome -> outcome.1, mapValues(outcomes))) DESC
     LIMIT ${TWINS_CONSIDERED} BY bucket, content`,
    { buckets: [...new Set(contents.map(({ bucket }) => bucket))], hashes: contents.map(({ sha256 }) => sha256) },
  );
  const states = await statesOf(store, keys);
  const rows = keys.flatMap(({ id }) => states.get(id) ?? []);
  return contents.map(({ bucket, sha256 }) => rows.filter((row) => row.bucket === bucket && row.sha256 === sha256));
}
