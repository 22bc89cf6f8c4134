import type { DocumentKey } from '../core/document.ts';
import type { Lesson, PartField } from '../core/fields.ts';
import { OF_DOCUMENT, parametersOf } from './derived.ts';
import type { Store } from './store.ts';
import { fieldsWhere } from './views/fields.ts';

/** As in the view, where a field has no doubt when `doubt` is empty. */
export type ShownField = Required<Omit<PartField, 'item' | 'type' | 'box'>> & {
  item: number | null;
  box: number[];
  reviewed_by: string;
};

/** Every document is compared with each of them. */
const MOST_LESSONS = 2000;

export function fieldsOf({ connection, names }: Store, key: Omit<DocumentKey, 'hash'>): Promise<ShownField[]> {
  return connection.select<ShownField>(
    `SELECT part, kind, name, item, value, text, page, box, confidence, source, doubt, reviewed_by FROM (${fieldsWhere(names, OF_DOCUMENT)})
     ORDER BY part, item NULLS FIRST, name, value`,
    parametersOf(key),
  );
}

/** What the corrections of a bucket's documents teach, the latest first. */
export async function lessonsOf({ connection, names }: Store, bucket: string): Promise<Lesson[]> {
  const rows = await connection.select<{ json: string }>(
    `SELECT lesson.2 AS json
     FROM (SELECT maxMap(field_lessons) AS lessons FROM ${names.of('store')} WHERE bucket = {bucket:String} AND notEmpty(field_lessons) GROUP BY id)
     ARRAY JOIN mapValues(lessons) AS lesson
     WHERE json != '' GROUP BY json ORDER BY max(lesson.1) DESC, json LIMIT ${MOST_LESSONS}`,
    { bucket },
  );
  return rows.map(({ json }) => JSON.parse(json) as Lesson);
}
