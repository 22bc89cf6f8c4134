// Counts over all current documents. They read every row, so callers keep them for a while.
import { sum } from '../core/collections.ts';
import type { Status } from '../core/document.ts';
import type { StepName } from '../core/step-state.ts';
import { currentRows } from './document-filter.ts';
import type { Store } from './store.ts';
import { CLASSES, DOUBT_LIST, FAILURE_CAUSE, LANGUAGE, STATUS } from './derived.ts';

/** Documents that are alike in all of these. */
export interface Group {
  bucket: string;
  status: Status;
  /** Best first. */
  classes: string[];
  language: string;
  /** Of a failed one. */
  cause: string;
  isDoubtful: boolean;
  /** When their last step ran, in seconds since 1970, or 0 if that is long ago or has not happened. */
  hour: number;
  count: number;
  /** When the first of them was seen, in seconds since 1970. */
  oldest: number;
  /** The first paths in their order, if they are pending. */
  pendingPaths: string[];
}

export const CENSUS_DAYS = 30;
export const PENDING_NOTED = 2000;
const QUICKLY_COUNTED = 50_000;

export const documentsIn = (groups: Group[]): number => sum(groups, ({ count }) => count);

/** Whether counting again would keep a caller waiting. */
export const isSlowToCount = (groups: Group[]): boolean => documentsIn(groups) > QUICKLY_COUNTED;

/** It has no parameters, since the embedded engine runs all queries that have some one after another. */
export function census({ connection, names }: Store): Promise<Group[]> {
  const columns = `bucket, file_path, ${STATUS} AS status, ${CLASSES} AS classes, ${LANGUAGE} AS language,
    if(status = 'failed', ${FAILURE_CAUSE}, '') AS cause, toBool(notEmpty(${DOUBT_LIST})) AS isDoubtful, seen.1 AS seen_at,
    intDiv(arrayMax(outcome -> outcome.1, mapValues(outcomes)), 3600000000) * 3600 AS last_hour`;
  return connection.select(
    `SELECT bucket, status, classes, language, cause, isDoubtful,
       if(status != 'pending' AND last_hour > toUnixTimestamp(now()) - ${CENSUS_DAYS * 86_400}, last_hour, 0) AS hour,
       count() AS count, intDiv(min(seen_at), 1000000) AS oldest,
       groupArraySortedIf(${PENDING_NOTED})(file_path, status = 'pending') AS pendingPaths
     FROM (${currentRows(names, columns, {})}) GROUP BY ALL`,
  );
}

export interface StepTimes {
  step: StepName;
  count: number;
  /** The median and the 95th percentile. */
  seconds: [number, number];
}

/** Of the steps that started within so many seconds. */
export function stepTimes({ connection, names }: Store, seconds: number): Promise<StepTimes[]> {
  const since = `(toUnixTimestamp(now()) - ${seconds}) * 1000000`;
  const timeOf = (key: string) =>
    `toUnixTimestamp64Milli(parseDateTime64BestEffortOrZero(JSONExtractString(details.2, '${key}')))`;
  return connection.select(
    `SELECT step, count() AS count, quantiles(0.5, 0.95)((${timeOf('finishedAt')} - ${timeOf('startedAt')}) / 1000) AS seconds
     FROM (SELECT outcome_details FROM ${names.of('store')} PREWHERE arrayExists(outcome -> outcome.1 > ${since}, mapValues(outcomes)))
     ARRAY JOIN mapKeys(outcome_details) AS step, mapValues(outcome_details) AS details
     WHERE details.1 > ${since} GROUP BY step`,
  );
}
