import { CLASS, DOCUMENT_DATE, FILE_TYPE, IS_CURRENT, LANGUAGE, SIGNATURE, STATUS, STEP_STATES } from '../derived.ts';
import type { Names } from '../names.ts';

/** A profile of an earlier release does not name its source. Its date is taken for the creation date if the two are equal. */
const DATE_SOURCE = `multiIf(entry_set.4 = '', 'file',
    JSONHas(profile.2, 'dateSource'), JSONExtractString(profile.2, 'dateSource'),
    startsWith(JSONExtractString(properties.3, 'createdAt'), entry_set.4), 'properties', 'text')`;

export function catalogQuery(names: Names): string {
  return `WITH ${STEP_STATES}
SELECT id, bucket, file_path,
  JSONExtractString(if(profile.2 = '', properties.3, profile.2), 'title') AS title,
  JSONExtract(profile.2, 'aliases', 'Array(String)') AS aliases,
  JSONExtractString(profile.2, 'summary') AS summary,
  JSONExtract(profile.2, 'topics', 'Array(String)') AS topics,
  ${CLASS} AS class,
  ${LANGUAGE} AS language,
  toDate32OrNull(${DOCUMENT_DATE}) AS document_date,
  JSONExtract(properties.3, 'pages', 'Nullable(UInt32)') AS pages,
  entry_set.3 AS chunks,
  ${STATUS} AS status,
  ${FILE_TYPE} AS file_type,
  ${SIGNATURE} AS signature,
  toUInt64OrZero(entry_set.2) AS set_id,
  ${DATE_SOURCE} AS date_source
FROM ${names.of('store')} FINAL
WHERE ${IS_CURRENT}`;
}

export function chunksQuery(names: Names): string {
  return `SELECT entry.id AS id, bucket, file_path, kind, place, headings, first_page, last_page, text, policy, model, embedding, boxes
FROM ${names.of('entries')} AS entry FINAL
JOIN (SELECT toUInt64(entry_set.2) AS set_id, file_path FROM ${names.of('store')} FINAL WHERE ${IS_CURRENT} AND entry_set.2 != '') AS document USING set_id`;
}
