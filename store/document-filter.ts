import type { Status } from '../core/document.ts';
import type { FileType } from '../core/extraction.ts';
import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import type { Names } from './names.ts';
import {
  CLASSES,
  DOCUMENT_DATE,
  DOUBT_CONDITIONS,
  DOUBTS_FOUND,
  FAILURE_CAUSE,
  FILE_DATE,
  FILE_TYPE,
  IS_CURRENT,
  LANGUAGE,
  STATUS,
  STEP_STATES,
  VERDICT,
} from './derived.ts';

/** Every one that is given must hold. */
export interface DocumentFilter {
  bucket?: string;
  prefix?: string;
  /** The id of the file that it lies directly inside. */
  parent?: string;
  class?: string;
  type?: FileType;
  language?: string;
  signed?: boolean;
  /** YYYY-MM-DD. Both ends count. */
  from?: string;
  to?: string;
  status?: Status;
  /** The code of a failure. */
  cause?: string;
  /** It waits for a person. */
  review?: boolean;
}

interface Condition {
  /** On a document's merged row. */
  holds: string;
  /**
   * What at least one of a passing document's unmerged rows says by itself. Looking for that in a typed column is
   * thirty times as quick as merging a million documents to find a few.
   */
  someRow?: (filter: DocumentFilter) => string | false | undefined;
}

const hasClass = (classes: string): string =>
  `arrayExists(name -> lowerUTF8(name) = lowerUTF8({class:String}), ${classes})`;
const onOneColumn = (holds: string): Condition => ({ holds, someRow: () => holds });
const dated = (comparison: string): Condition => ({
  holds: `${DOCUMENT_DATE} ${comparison}`,
  someRow: () => `(entry_set.4 != '' AND entry_set.4 ${comparison}) OR (seen.1 > 0 AND ${FILE_DATE} ${comparison})`,
});

/** It holds for a row that wants a step and has no outcome of it. */
export const LACKS_AN_OUTCOME =
  'NOT hasAll(mapKeys(outcomes), arrayFilter((step, wish) -> wish.2 = 1, mapKeys(wanted), mapValues(wanted)))';

const SOME_ROW_OF_STATUS: Partial<Record<Status, string>> = {
  pending: `if(empty(wanted), seen.1 > 0, ${LACKS_AN_OUTCOME})`,
  failed: 'notEmpty(attempts) AND NOT hasAll(mapKeys(outcomes), mapKeys(attempts))',
  refused: "arrayExists(outcome -> outcome.2 = 'Refused', mapValues(outcomes))",
  degraded: 'arrayExists(outcome -> outcome.3 = 1, mapValues(outcomes))',
};

const SIGNED = "('signed', 'partly-signed')";

/** Those that few documents tend to pass come first. */
const CONDITIONS: Record<keyof DocumentFilter, Condition> = {
  bucket: { holds: 'bucket = {bucket:String}' },
  prefix: { holds: IS_UNDER_PREFIX },
  parent: onOneColumn('parent = {parent:String}'),
  cause: { holds: `${FAILURE_CAUSE} = {cause:String}`, someRow: () => SOME_ROW_OF_STATUS.failed },
  status: { holds: `${STATUS} = {status:String}`, someRow: ({ status }) => SOME_ROW_OF_STATUS[status!] },
  review: {
    holds: `(${Object.values(DOUBT_CONDITIONS).join(' OR ')}) = {review:Bool}`,
    someRow: ({ review }) => review && Object.values(DOUBTS_FOUND).join(' OR '),
  },
  signed: {
    // A file that is invalid or waits for review passes neither way.
    holds: `if({signed:Bool}, ${VERDICT} IN ${SIGNED}, ${VERDICT} IN ('unsigned', 'unchecked'))`,
    someRow: ({ signed }) => signed && `found_verdict.3 IN ${SIGNED} OR signature_correction.2 IN ${SIGNED}`,
  },
  class: {
    holds: hasClass(CLASSES),
    someRow: () => `${hasClass('found_classes.3')} OR ${hasClass('corrected_classes.3')}`,
  },
  language: onOneColumn(`${LANGUAGE} = {language:String}`),
  type: onOneColumn(`${FILE_TYPE} = {type:String}`),
  from: dated('>= {from:String}'),
  to: dated('<= {to:String}'),
};

const partsOf = (filter: DocumentFilter): Condition[] =>
  Object.entries(CONDITIONS).flatMap(([name, condition]) =>
    filter[name as keyof DocumentFilter] === undefined ? [] : [condition],
  );

export const conditionsOf = (filter: DocumentFilter): string[] => partsOf(filter).map(({ holds }) => holds);

/** Each of these is met by one of the unmerged rows of every document that passes, and perhaps by others. */
export const rowConditionsOf = (filter: DocumentFilter): string[] =>
  partsOf(filter).flatMap(({ someRow }) => someRow?.(filter) || []);

/**
 * A query for the current rows that pass, to which more conditions can be added. The filter is its parameters.
 * `keys` is tested before the rows are merged, so it may only name columns of the key.
 */
export function currentRows(names: Names, columns: string, filter: DocumentFilter, keys?: string): string {
  return `WITH ${STEP_STATES} SELECT ${columns} FROM ${names.of('store')} FINAL ${keys ? `PREWHERE ${keys}` : ''}
    WHERE ${[IS_CURRENT, ...conditionsOf(filter)].join(' AND ')}`;
}

/**
 * The unmerged rows, for a query that also reads the table with FINAL. Were the table named as it is, ClickHouse 26
 * would carry an optimisation over from here to FINAL, and test a tuple's element before its rows are merged.
 */
export const unmergedRows = (names: Names): string => `(SELECT * FROM ${names.of('store')})`;
