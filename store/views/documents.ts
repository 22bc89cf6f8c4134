import {
  CAME_BACK_AT,
  CLASS,
  CLASSES,
  FILE_TYPE,
  IS_CORRECTED,
  IS_CURRENT,
  ISSUES,
  LANGUAGE,
  PARENT_ID,
  REASON,
  saidAt,
  SCORE,
  SIGNATURE,
  SIGNATURE_METADATA,
  STATUS,
  STEP_STATES,
  USER_METADATA,
  VERDICT,
  VERSION_STATE,
} from '../derived.ts';
import type { Names } from '../names.ts';
import { TABLES } from './tables.ts';

/** The members of a JSON object, ready to follow others. */
const members = (json: string): string =>
  `if(length(${json}) > 2, concat(',', substring(${json}, 2, length(${json}) - 2)), '')`;

const METADATA_PARTS = `${ISSUES} AS issues,
  arrayMap(step -> concat(toJSONString(step), ':', multiIf(
    outcomes[step].1 = 0, if(attempts[step].1 > 0, attempt_details[step].3, '{"state":"Pending","attempts":0}'),
    attempts[step].1 > outcomes[step].1 AND notEmpty(attempt_details[step].4),
      concat('{"lastError":', attempt_details[step].4[1].2, ${members('outcome_details[step].2')}, '}'),
    outcome_details[step].2)), wanted_steps) AS step_members,
  arrayFilter(member -> member != '', arrayMap((step, result) -> if(result.2 = '', '', concat(toJSONString(step), ':', result.2)),
    mapKeys(results), mapValues(results))) AS result_members,
  arraySort(arrayDistinct(arrayFilter(name -> name != '', arrayMap(member -> member.2, mapValues(refused_members))))) AS refused_names`;

const CORRECTED_CLASSIFICATION = `JSONMergePatch(if(classification.4 = '', '{}', classification.4),
        concat('{"review":false,"correction":', if(correction.3 = '', 'null', correction.3), '}'))`;

const METADATA = `concat(
    '{"status":"', status, '","issues":[', arrayStringConcat(arrayMap(issue -> issue.2, issues), ','), ']',
    if(empty(issues), '', concat(',"reason":', ${REASON})),
    if(sha256 = '', '', concat(',"sha256":"', sha256, '"')),
    ',"size":', toString(seen.2),
    ${members('properties.3')},
    if(${USER_METADATA} = '', '', concat(',"user":', ${USER_METADATA})),
    multiIf(
      ${IS_CORRECTED}, concat(',"classification":', ${CORRECTED_CLASSIFICATION}),
      classification.4 = '', '',
      concat(',"classification":', classification.4)),
    if(acceptance.2 = 1, concat(',"accepted":{', ${saidAt('acceptance.1')}, '}'), ''),
    if(empty(refused_names), '', concat(',"refusedMembers":', toJSONString(refused_names))),
    if(empty(result_members), '', concat(',"results":{', arrayStringConcat(result_members, ','), '}')),
    ',"steps":{', arrayStringConcat(step_members, ','), '}}')`;

/** Users may rely on the order of these. New columns go into the second list. */
const FIRST_COLUMNS = {
  id: 'id',
  bucket: 'bucket',
  file_path: 'file_path',
  file_hash: 'file_hash',
  content: "arrayStringConcat(arrayFilter(page -> page != '', page_texts.2), '\\n\\n')",
  file_type: FILE_TYPE,
  classes: `toJSONString(${CLASSES})`,
  metadata: METADATA,
  tables: TABLES,
  signature: SIGNATURE,
  signature_metadata: SIGNATURE_METADATA,
  score: SCORE,
  status: STATUS,
  uploaded_at: "fromUnixTimestamp64Milli(seen.3, 'UTC')",
};

const LATER_COLUMNS = {
  class: CLASS,
  verdict: VERDICT,
  language: LANGUAGE,
  // A file that comes back finds its results and runs no step, and whoever polls must see it all the same.
  finished_at: `if(status = 'pending' OR finished = 0, NULL,
    fromUnixTimestamp64Milli(toInt64(greatest(finished, intDiv(${CAME_BACK_AT}, 1000))), 'UTC'))`,
  parent_id: PARENT_ID,
};

const VERSION_COLUMNS = {
  version_state: VERSION_STATE,
  last_seen_at: "fromUnixTimestamp64Micro(toInt64(seen.1), 'UTC')",
  gone_at: `if(${IS_CURRENT}, NULL, fromUnixTimestamp64Micro(toInt64(if(gone.1 > 0, gone.1, dropped.1)), 'UTC'))`,
};

export function versionsQuery(names: Names): string {
  const columns = Object.entries({ ...FIRST_COLUMNS, ...VERSION_COLUMNS, ...LATER_COLUMNS }).map(([name, value]) =>
    name === value ? name : `${value} AS ${name}`,
  );
  // The setting keeps "a/b" as typed inside the JSON columns, so that LIKE finds it.
  return `WITH ${STEP_STATES},
  ${METADATA_PARTS}
SELECT ${columns.join(',\n  ')}
FROM ${names.of('store')} FINAL
WHERE seen.1 > 0
SETTINGS output_format_json_escape_forward_slashes = 0`;
}

export function documentsQuery(names: Names): string {
  return `SELECT ${Object.keys({ ...FIRST_COLUMNS, ...LATER_COLUMNS }).join(', ')}
FROM ${names.of('versions')}
WHERE version_state = 'current'`;
}
