// SQL for what follows from the columns of a merged row of the store. The views and docai's own queries share it.
import type { DocumentKey } from '../core/document.ts';
import { DOUBTS, type Doubt } from '../core/review.ts';
import { HAND_OFF } from '../core/step-state.ts';
import { SQL_SEPARATOR } from './packed-tables.ts';

/** Finds one document by the table's own key. `parametersOf` gives its parameters. */
export const OF_DOCUMENT = 'bucket = {bucket:String} AND file_path = {path:String} AND id = {id:UUID}';
export const parametersOf = ({ id, bucket, path }: Omit<DocumentKey, 'hash'>): Record<string, string> => ({
  id,
  bucket,
  path,
});

/** An empty `bucket` stands for all. */
export const IN_BUCKET = "({bucket:String} = '' OR bucket = {bucket:String})";

export const IS_CURRENT = '(seen.1 > gone.1 AND dropped.2 = 0)';
export const VERSION_STATE = `multiIf(${IS_CURRENT}, 'current', gone.2 = '', 'deleted', 'overwritten')`;
/** It is a file of the bucket or the disk, and not one inside another. */
export const IS_ROOT = "parent = ''";
export const PARENT_ID = 'toUUIDOrNull(parent)';

/** Of a file that was gone and is there again: when it was last seen, in microseconds. Otherwise 0. */
export const CAME_BACK_AT = 'if(gone.1 > 0 AND seen.1 > gone.1, seen.1, 0)';

/** The `own_steps` are those that work on the document, and `states` are theirs. */
export const STEP_STATES = `arrayFilter(step -> wanted[step].2 = 1, mapKeys(wanted)) AS wanted_steps,
  arrayFilter(step -> step != '${HAND_OFF}', wanted_steps) AS own_steps,
  arrayMap(step -> multiIf(outcomes[step].1 > 0, outcomes[step].2, attempts[step].1 > 0, attempts[step].3, 'Pending'), own_steps) AS states`;

/** The one place where the status is derived. It needs `STEP_STATES`. */
export const STATUS = `multiIf(
    has(states, 'Refused'), 'refused',
    hasAny(states, ['Failed', 'Error']), 'failed',
    empty(wanted) OR hasAny(states, ['Pending', 'Running']), 'pending',
    arrayExists(step -> outcomes[step].3 = 1, own_steps), 'degraded',
    'complete')`;

/** The code of the worst issue of the steps that have no outcome. */
export const FAILURE_CAUSE = `JSONExtractString(arraySort(arrayFlatten(
    arrayMap(step -> if(outcomes[step].1 = 0, attempt_details[step].4, []), own_steps)))[1].2, 'code')`;

/** A file that has gone and come back by another way was not sent with the form. */
const FORM_FIELDS = `if(${IS_CURRENT} AND form_fields.1 < gone.1, '', form_fields.2)`;
const orEmpty = (json: string): string => `if(${json} = '', '{}', ${json})`;
/** JSON, or empty. */
export const USER_METADATA = `multiIf(${FORM_FIELDS} = '', object_metadata.2, object_metadata.2 = '', form_fields.2,
    JSONMergePatch(${orEmpty('object_metadata.2')}, ${orEmpty('form_fields.2')}))`;

/** Those of its own steps, as tuples of severity and JSON. It needs `STEP_STATES`. */
export const ISSUES =
  'arrayFlatten(arrayMap(step -> if(outcomes[step].1 > 0, outcome_details[step].3, attempt_details[step].4), own_steps))';
/** The first of the worst issues as JSON, or an empty text. */
export const REASON = `arraySort((issue, place) -> (issue.1, place), ${ISSUES}, arrayEnumerate(${ISSUES}))[1].2`;

export const isoTime = (microseconds: string): string =>
  `formatDateTime(fromUnixTimestamp64Micro(toInt64(${microseconds})), '%FT%TZ', 'UTC')`;

export const FILE_TYPE = 'text_facts.2';
export const LANGUAGE = 'text_facts.3';
export const HAS_TEXT = 'text_facts.4 = 1';

export const FILE_DATE = "toString(toDate32(intDiv(seen.3, 1000), 'UTC'))";
/** As YYYY-MM-DD. A document that names no date has that of its file. */
export const DOCUMENT_DATE = `if(entry_set.4 != '', entry_set.4, ${FILE_DATE})`;

export const IS_CORRECTED = 'corrected_classes.2 = 1';
/** An array, best first. */
export const CLASSES = `if(${IS_CORRECTED}, corrected_classes.3, found_classes.3)`;
export const CLASS = `${CLASSES}[1]`;
export const SCORE = `if(${IS_CORRECTED}, toFloat64(notEmpty(corrected_classes.3)), classification.3)`;

const FOUND_PARTS = `JSONExtract(classification.4, 'parts', 'Array(Tuple(firstPage Nullable(UInt32), lastPage Nullable(UInt32), class String, score Float64))')`;
const pageNumber = (index: 1 | -1): string => `JSONExtract(page_facts.2[${index}], 'number', 'Nullable(UInt32)')`;
/**
 * The documents of a file, as tuples of number, first page, last page, class and score. Only a packet's are stored: any
 * other file with pages is one part. The first part has the file's class, so a person's correction holds for it.
 */
export const PARTS = `arrayMap((found, at) -> (toUInt32(at), found.1, found.2, if(at = 1, ${CLASS}, found.3), if(at = 1, ${SCORE}, found.4)),
    arrayResize(if(empty(${FOUND_PARTS}), [(${pageNumber(1)}, ${pageNumber(-1)}, '', toFloat64(0))], ${FOUND_PARTS}),
      if(empty(page_facts.2), 0, greatest(length(${FOUND_PARTS}), 1))) AS found_parts, arrayEnumerate(found_parts))`;

/** When a person last made or took back any correction, or 0. */
export const CORRECTED_AT = `greatest(corrected_classes.1, signature_correction.1, acceptance.1, field_acceptance.1,
  arrayMax(given -> given.1, mapValues(field_corrections)))`;

/** The members of a `Said` as JSON, for the correction with this stamp. */
export const saidAt = (stamp: string): string =>
  `concat('"at":"', ${isoTime(stamp)}, '"', if(correctors[${stamp}] = '', '', concat(',"by":', toJSONString(correctors[${stamp}]))))`;

const HAS_VERDICT = "signature_correction.2 != ''";
const FOUND_VERDICT = "if(found_verdict.3 = '', 'unchecked', found_verdict.3)";
const FOUND_SIGNATURES = `if(signatures.3 = '', '{"verdict":"unchecked","handwritten":[],"digital":[],"emptyFields":[]}', signatures.3)`;
export const VERDICT = `if(${HAS_VERDICT}, signature_correction.2, ${FOUND_VERDICT})`;
export const SIGNATURE = `if(${HAS_VERDICT}, toUInt8(signature_correction.2 != 'unsigned'), found_verdict.2)`;
export const SIGNATURE_METADATA = `if(${HAS_VERDICT},
    JSONMergePatch(${FOUND_SIGNATURES}, concat('{"verdict":', toJSONString(signature_correction.2),
      ',"correction":{', ${saidAt('signature_correction.1')}, ',"found":', toJSONString(${FOUND_VERDICT}), '}}')),
    ${FOUND_SIGNATURES})`;

/** The keys of the fields that a person has corrected. */
export const CORRECTED_FIELDS =
  "arrayFilter((name, given) -> given.2 != '', mapKeys(field_corrections), mapValues(field_corrections))";
export const FIELDS_ACCEPTED = 'field_acceptance.2 = 1';

/** What a step was unsure of. */
export const DOUBTS_FOUND: Record<Doubt, string> = {
  extraction: 'text_facts.5 = 1',
  class: 'found_classes.2 = 1 AND empty(found_classes.3)',
  signature: "found_verdict.3 = 'review'",
  fields: 'notEmpty(field_set.5)',
};
/** What a step was unsure of, and no person has settled. */
export const DOUBT_CONDITIONS: Record<Doubt, string> = {
  extraction: `${DOUBTS_FOUND.extraction} AND acceptance.2 = 0`,
  // An archive is no document, so nobody could name its class.
  class: `${DOUBTS_FOUND.class} AND NOT ${IS_CORRECTED} AND ${FILE_TYPE} NOT IN ('ZIP', 'TAR', 'GZIP')`,
  signature: `${DOUBTS_FOUND.signature} AND NOT ${HAS_VERDICT}`,
  fields: `NOT (${FIELDS_ACCEPTED}) AND NOT hasAll(${CORRECTED_FIELDS}, field_set.5)`,
};
export const DOUBT_LIST = `arrayFilter(doubt -> doubt != '', [${DOUBTS.map((doubt) => `if(${DOUBT_CONDITIONS[doubt]}, '${doubt}', '')`).join(', ')}])`;

/** The document's packed tables, whether they came whole or in slices. A set that is older than the text is void. */
export const PACKED_TABLES = `if(table_set.3 = 0 OR table_set.1 != packed_tables.1, packed_tables.2,
    splitByString(${SQL_SEPARATOR.table}, arrayStringConcat(arrayFilter((slice, name) -> startsWith(name, table_set.2),
      arrayMap(slice -> slice.2, mapValues(table_slices)), mapKeys(table_slices)))))`;

/** False for a text that a release before schema 6 has stored. */
export const HAS_PAGE_MODEL = 'page_set.1 = text_facts.1';

const MARKDOWN_PIECES = `arrayFlatten(arrayMap((text, at, page) ->
      arrayMap(piece -> (at, page, piece.1, piece.2), arrayMap(piece -> (piece, length(extract(piece, '^(#{1,6}) '))),
        arrayFilter(piece -> piece != '', splitByString('\\n\\n', text)))),
    page_texts.2, range(length(page_texts.2)), arrayMap(facts -> JSONExtractRaw(facts, 'number'), page_facts.2)))`;
const PIPE_TABLE_TEXT = `replaceAll(replaceRegexpAll(replaceRegexpOne(piece.3, '\\\\n[-|: ]+(\\\\n|$)', '\\\\1'), '(?m)^[|] ?| ?[|]$', ''), ' | ', '\\t')`;

/** Such a text has only its Markdown. Its paragraphs stand in as blocks, without boxes, until the file is read again. */
export const BLOCKS_OF_MARKDOWN = `concat('[', arrayStringConcat(arrayMap((piece, place) -> concat(
      '{"at":', toString(piece.1), ',"page":', piece.2, ',"place":', toString(place - 1), ',', multiIf(
        piece.4 > 0, concat('"kind":"heading","level":', toString(piece.4), ',"text":', toJSONString(substring(piece.3, piece.4 + 2))),
        startsWith(piece.3, '|'), concat('"kind":"table","headerRows":1,"text":', toJSONString(${PIPE_TABLE_TEXT})),
        concat('"kind":"paragraph","text":', toJSONString(piece.3))), '}'),
    ${MARKDOWN_PIECES} AS markdown_pieces, arrayEnumerate(markdown_pieces)), ','), ']')`;
