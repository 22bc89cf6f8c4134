import { IS_CURRENT, PARTS } from '../derived.ts';
import type { Names } from '../names.ts';

export function partsQuery(names: Names): string {
  return `SELECT id, bucket, file_path, found.1 AS part, found.2 AS first_page, found.3 AS last_page, found.4 AS class, found.5 AS score
FROM (SELECT id, bucket, file_path, ${PARTS} AS all_parts FROM ${names.of('store')} FINAL WHERE ${IS_CURRENT})
ARRAY JOIN all_parts AS found`;
}
