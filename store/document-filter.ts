import type { Status } from '../core/document.ts';
import type { FileType } from '../core/extraction.ts';
import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import type { Names } from './names.ts';
import {
  CLASSES,
  DOCUMENT_DATE,
  DOUBT_CONDITIONS,
  FAILURE_CAUSE,
  FILE_TYPE,
  IS_CURRENT,
  LANGUAGE,
  SIGNATURE,
  STATUS,
  STEP_STATES,
} from './derived.ts';

/** Every one that is given must hold. */
export interface DocumentFilter {
  bucket?: string;
  prefix?: string;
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

export const CONDITIONS: Record<keyof DocumentFilter, string> = {
  bucket: 'bucket = {bucket:String}',
  prefix: IS_UNDER_PREFIX,
  class: `arrayExists(name -> lowerUTF8(name) = lowerUTF8({class:String}), ${CLASSES})`,
  type: `${FILE_TYPE} = {type:String}`,
  language: `${LANGUAGE} = {language:String}`,
  signed: `${SIGNATURE} = {signed:Bool}`,
  from: `${DOCUMENT_DATE} >= {from:String}`,
  to: `${DOCUMENT_DATE} <= {to:String}`,
  status: `${STATUS} = {status:String}`,
  cause: `${FAILURE_CAUSE} = {cause:String}`,
  review: `(${Object.values(DOUBT_CONDITIONS).join(' OR ')}) = {review:Bool}`,
};

export const conditionsOf = (filter: DocumentFilter): string[] =>
  Object.entries(CONDITIONS).flatMap(([name, condition]) =>
    filter[name as keyof DocumentFilter] === undefined ? [] : [condition],
  );

/**
 * A query for the current rows that pass, to which more conditions can be added. The filter is its parameters.
 * `keys` is tested before the rows are merged, so it may only name columns of the key.
 */
export function currentRows(names: Names, columns: string, filter: DocumentFilter, keys?: string): string {
  return `WITH ${STEP_STATES} SELECT ${columns} FROM ${names.of('store')} FINAL ${keys ? `PREWHERE ${keys}` : ''}
    WHERE ${[IS_CURRENT, ...conditionsOf(filter)].join(' AND ')}`;
}
