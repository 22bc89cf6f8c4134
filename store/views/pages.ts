import { BLOCKS_OF_MARKDOWN, HAS_PAGE_MODEL, IS_CURRENT } from '../derived.ts';
import type { Names } from '../names.ts';

export function pagesQuery(names: Names): string {
  return `SELECT id, bucket, file_path,
  JSONExtract(facts, 'number', 'Nullable(UInt32)') AS page,
  JSONExtractString(facts, 'name') AS name,
  text,
  JSONExtractString(facts, 'method') AS method,
  JSONExtractString(facts, 'reason') AS reason,
  JSONExtract(facts, 'confidence', 'Nullable(Float64)') AS confidence
FROM (SELECT id, bucket, file_path, page_texts.2 AS texts, page_facts.2 AS all_facts FROM ${names.of('store')} FINAL WHERE ${IS_CURRENT})
ARRAY JOIN texts AS text, all_facts AS facts`;
}

const BLOCK = {
  page: 'Nullable(UInt32)',
  place: 'UInt32',
  kind: 'String',
  level: 'Nullable(UInt32)',
  text: 'String',
  box: 'Array(Float64)',
  confidence: 'Nullable(Float64)',
};

/** The slices of blocks of the rows for which `condition` holds, as JSON arrays in the column `data`. */
export function blockSlices(names: Names, condition: string): string {
  const rows = `${names.of('store')} FINAL WHERE ${condition}`;
  // The join is on the path too, so that ClickHouse applies a filter on the path to both sides.
  return `SELECT id, bucket, file_path, data
  FROM (SELECT id, toString(slice.bucket) AS bucket, file_path, set_id, data FROM ${names.of('slices')} AS slice FINAL WHERE kind = 'blocks') AS slices
  JOIN (SELECT id, bucket, file_path, page_set.2 AS set_id FROM ${rows} AND ${HAS_PAGE_MODEL}) AS document USING (bucket, file_path, id, set_id)
  UNION ALL
  SELECT id, bucket, file_path, ${BLOCKS_OF_MARKDOWN} AS data FROM ${rows} AND NOT (${HAS_PAGE_MODEL})`;
}

export function blocksQuery(names: Names): string {
  const members = Object.entries(BLOCK);
  return `SELECT id, bucket, file_path, ${members.map(([name], at) => `block.${at + 1} AS ${name}`).join(', ')}
FROM (
  ${blockSlices(names, IS_CURRENT)}
)
ARRAY JOIN JSONExtract(data, 'Array(Tuple(${members.map((member) => member.join(' ')).join(', ')}))') AS block`;
}
