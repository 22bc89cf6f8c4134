// The fields of many documents at once. Those of line items and other rows of a table are left out.
// The view of fields is not used, since it reads every row of the store whatever is asked of it.
import { INSIDE, type Location } from '../core/document.ts';
import { IS_CURRENT } from './derived.ts';
import { conditionsOf, currentRows, type DocumentFilter } from './document-filter.ts';
import { inParameterChunks } from './parameters.ts';
import type { Store } from './store.ts';
import { countedOnce, fieldsWhere } from './views/fields.ts';

export interface ListedField {
  id: string;
  part: number;
  kind: string;
  name: string;
  value: string;
}

/** Of the documents that pass the filter, the commonest first. */
export async function fieldNamesIn(
  { connection, names }: Store,
  filter: DocumentFilter,
  limit: number,
): Promise<string[]> {
  const scope = [IS_CURRENT, ...conditionsOf({ bucket: filter.bucket, prefix: filter.prefix })].join(' AND ');
  const rows = await connection.select<{ name: string }>(
    `SELECT name FROM (${fieldsWhere(names, scope)}) WHERE item IS NULL AND id IN (${currentRows(names, 'id', filter)})
     GROUP BY name ORDER BY count() DESC, name LIMIT {limit:UInt32}`,
    { ...filter, limit },
  );
  return rows.map(({ name }) => name);
}

/** An invoice that is both a PDF and the XML inside or beside it counts once. */
export function fieldsAt({ connection, names }: Store, locations: readonly Location[]): Promise<ListedField[]> {
  const located = 'bucket = {bucket:String} AND file_path IN {paths:Array(String)}';
  // The files inside a root follow it in the table, and end before `!0`, since `0` comes after `/`.
  const nearby = `bucket = {bucket:String} AND file_path >= arrayMin({roots:Array(String)})
    AND file_path < arrayMax({ends:Array(String)}) AND ${IS_CURRENT}`;
  return inParameterChunks(locations, ({ bucket, paths }) => {
    const roots = [...new Set(paths.flatMap((path) => (path.includes(INSIDE) ? path.split(INSIDE, 1) : [])))];
    const condition = [located, IS_CURRENT, ...(roots.length > 0 ? [countedOnce(names, nearby)] : [])].join(' AND ');
    return connection.select<ListedField>(
      `SELECT id, part, kind, name, value FROM (${fieldsWhere(names, condition)})
       WHERE ${located} AND item IS NULL AND value != '' ORDER BY part, name, value`,
      { bucket, paths, roots, ends: roots.map((root) => `${root}!0`) },
    );
  });
}
