import type { DocumentKey } from '../core/document.ts';
import { inParameterChunks } from './parameters.ts';
import type { Store } from './store.ts';

/** In the order of the keys. A document whose row is missing, or fails the condition, has undefined. */
export async function rowsByKey<Row>(
  { connection, names }: Store,
  keys: readonly DocumentKey[],
  columns: string,
  condition = 'true',
): Promise<(Row | undefined)[]> {
  const rows = await inParameterChunks(keys, (located) =>
    connection.select<Row & { id: string }>(
      `SELECT id, ${columns} FROM ${names.of('store')} FINAL
       WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)} AND id IN {ids:Array(UUID)} AND ${condition}`,
      { ...located, ids: keys.map(({ id }) => id) },
    ),
  );
  return keys.map(({ id }) => rows.find((row) => row.id === id));
}
