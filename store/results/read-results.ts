import type { DocumentKey } from '../../core/document.ts';
import type { Issue } from '../../core/issues.ts';
import { OF_DOCUMENT, parametersOf } from '../derived.ts';
import type { DocumentState } from '../states.ts';
import type { Store } from '../store.ts';
import type { ResultStorage } from './storage.ts';

const ISSUES = 'arrayMap(issue -> issue.2, outcome_details[{step:String}].3)';

/** What a later step is given of a step's result. Undefined if the step has not succeeded, as far as this replica knows. */
export async function shownResult(
  { connection, names }: Store,
  key: DocumentKey,
  step: string,
  storage: Pick<ResultStorage, 'shown'>,
): Promise<unknown> {
  const [row] = await connection.select<{ json: string }>(
    `SELECT ${storage.shown} AS json FROM ${names.of('store')} FINAL
     WHERE ${OF_DOCUMENT} AND outcomes[{step:String}].2 = 'Succeeded'`,
    { ...parametersOf(key), step },
  );
  return row && JSON.parse(row.json || 'null');
}

/** Gives undefined if the outcome has been replaced or purged since `document` was read. */
async function ofOutcome(
  { connection, names }: Store,
  document: DocumentState,
  step: string,
  value: string,
): Promise<{ value: never; issues: Issue[] } | undefined> {
  const [row] = await connection.select<{ value: never; issues: string[] }>(
    `SELECT ${value} AS value, ${ISSUES} AS issues FROM ${names.of('store')} FINAL
     WHERE ${OF_DOCUMENT} AND outcomes[{step:String}].1 = {stamp:UInt64}`,
    { ...parametersOf(document), step, stamp: document.outcomes[step]?.stamp },
  );
  return row && { value: row.value, issues: row.issues.map((issue) => JSON.parse(issue) as Issue) };
}

export async function issuesOf(store: Store, document: DocumentState, step: string): Promise<Issue[] | undefined> {
  return (await ofOutcome(store, document, step, '0'))?.issues;
}

/** A step's whole result, to be written again for a file with the same bytes. Undefined if it cannot be had. */
export async function resultToCopy<Result>(
  store: Store,
  document: DocumentState,
  step: string,
  { copy }: ResultStorage<Result>,
): Promise<{ result: Result; issues: Issue[] } | undefined> {
  const row = copy && (await ofOutcome(store, document, step, copy.select));
  const result = row && (await copy.load(row.value, store, document));
  return result === undefined ? undefined : { result, issues: row!.issues };
}
