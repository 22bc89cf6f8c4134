import type { DocumentKey, Location, Status } from '../core/document.ts';
import type { Issue, IssueCode } from '../core/issues.ts';
import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import type { Doubt } from '../core/review.ts';
import type { Attempt, Outcome, StepName } from '../core/step-state.ts';
import type { Origin } from '../core/tree.ts';
import { inParameterChunks } from './parameters.ts';
import type { Store } from './store.ts';
import { FILE_TYPE, IS_CURRENT, IS_ROOT, STATUS, STEP_STATES } from './derived.ts';

export interface StoredOutcome extends Pick<
  Outcome,
  'state' | 'version' | 'digest' | 'changed' | 'copied' | 'figures' | 'unpackedWithin'
> {
  /** Orders the outcomes of a step. */
  stamp: number;
  codes: IssueCode[];
  refusal?: Issue;
}

export interface StoredAttempt extends Pick<Attempt, 'state' | 'attempts' | 'workflow' | 'alone'> {
  stamp: number;
  lastError?: Issue;
}

/** What the pipeline needs to know of a row to decide what is left to do. Stamps are in microseconds. */
export interface DocumentState extends DocumentKey {
  size: number;
  /** In milliseconds. */
  modifiedAt: number;
  /** Of a file on disk, as its last look gave it. */
  fileIdentity: string;
  seenAt: number;
  isCurrent: boolean;
  sha256: string;
  /** Empty while it is not known. */
  fileType: string;
  /** When a person last made or took back each kind of correction, or 0. */
  correctedAt: Record<Doubt, number>;
  /** Only a file inside another has one. */
  origin?: Origin;
  /** It is a file of its own, and rows have been made for files inside it. */
  holdsFiles: boolean;
  wanted: StepName[];
  /** Who took it last: the queue, a batch or a local run. */
  claim: [at: number, owner: string];
  outcomes: Record<StepName, StoredOutcome>;
  attempts: Record<StepName, StoredAttempt>;
}

/** Which current rows to go through. */
export interface Scope {
  bucket?: string;
  prefix?: string;
}

type StateRow = Omit<DocumentState, 'outcomes' | 'attempts' | 'wanted' | 'origin'> & {
  originJson: string;
  wanted_steps: StepName[];
  outcomeList: [step: StepName, stamp: number, details: string, codes: IssueCode[], firstIssue: string][];
  attemptList: [step: StepName, stamp: number, details: string][];
};

const STATE_COLUMNS = `id, bucket, file_path AS path, file_hash AS hash, seen.1 AS seenAt, seen.2 AS size, seen.3 AS modifiedAt,
  identity.2 AS fileIdentity, toBool(${IS_CURRENT}) AS isCurrent, sha256, claim, wanted_steps, ${FILE_TYPE} AS fileType,
  origin.2 AS originJson, toBool(holds_files) AS holdsFiles,
  map('class', corrected_classes.1, 'signature', signature_correction.1, 'extraction', acceptance.1,
    'fields', greatest(field_acceptance.1, arrayMax(given -> given.1, mapValues(field_corrections)))) AS correctedAt,
  arrayMap((step, details) -> (step, details.1, details.2,
             arrayDistinct(arrayMap(issue -> JSONExtractString(issue.2, 'code'), details.3)), details.3[1].2),
           mapKeys(outcome_details), mapValues(outcome_details)) AS outcomeList,
  arrayMap((step, details) -> (step, details.1, details.3), mapKeys(attempt_details), mapValues(attempt_details)) AS attemptList`;

const ROWS_PER_PAGE = 1000;

export async function statesWhere(
  { connection, names }: Store,
  condition: string,
  parameters: Record<string, unknown>,
): Promise<DocumentState[]> {
  const query = `WITH ${STEP_STATES} SELECT ${STATE_COLUMNS} FROM ${names.of('store')} FINAL WHERE ${condition}`;
  return (await connection.select<StateRow>(query, parameters)).map(toState);
}

/** The versions that are at these locations now. A child whose path is spelled the same is not among them. */
export function currentStates(store: Store, locations: readonly Location[]): Promise<DocumentState[]> {
  return inParameterChunks(locations, (located) =>
    statesWhere(
      store,
      `bucket = {bucket:String} AND file_path IN {paths:Array(String)} AND isCurrent AND ${IS_ROOT}`,
      located,
    ),
  );
}

/** These very versions, whether they are current or not. */
export async function statesOf(
  store: Store,
  keys: readonly Omit<DocumentKey, 'hash'>[],
): Promise<Map<string, DocumentState>> {
  const ids = new Set(keys.map(({ id }) => id));
  const states = await inParameterChunks(keys, (located) =>
    statesWhere(store, 'bucket = {bucket:String} AND file_path IN {paths:Array(String)}', located),
  );
  return new Map(states.filter(({ id }) => ids.has(id)).map((state) => [state.id, state]));
}

export async function stateOf(store: Store, id: string): Promise<DocumentState | undefined> {
  return (await statesWhere(store, 'id = {id:UUID}', { id }))[0];
}

/** Page by page, so that any number of rows takes the same memory. */
export function allStates(store: Store, scope: Scope, status?: Status): AsyncGenerator<DocumentState[]> {
  const only = status ? `${STATUS} = '${status}' AND` : '';
  return paged(store, scope, ROWS_PER_PAGE, (rest, parameters) => statesWhere(store, `${only} ${rest}`, parameters));
}

/** Those that have a row, also of a deleted file. */
export async function allBuckets({ connection, names }: Store): Promise<string[]> {
  const query = `SELECT DISTINCT bucket FROM ${names.of('store')} ORDER BY bucket`;
  return (await connection.select<{ bucket: string }>(query)).map(({ bucket }) => bucket);
}

async function* paged<Row extends Location>(
  store: Store,
  { bucket, prefix = '' }: Scope,
  limit: number,
  select: (rest: string, parameters: Record<string, unknown>) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  const buckets = bucket === undefined ? await allBuckets(store) : [bucket];
  const rest = `bucket = {bucket:String} AND ${IS_UNDER_PREFIX} AND file_path > {after:String} AND ${IS_CURRENT}
    ORDER BY bucket, file_path LIMIT ${limit}`;
  for (const bucket of buckets) {
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows: Row[] = await select(rest, { bucket, prefix, after });
      // A child and a real key can share a path, so the last path of a full page starts the next one.
      const whole: Row[] = rows.filter(({ path }) => path !== rows[limit - 1]?.path);
      if (whole.length > 0) yield whole;
      after = rows.length === limit ? whole.at(-1)?.path : undefined;
    }
  }
}

function toState({ outcomeList, attemptList, wanted_steps: wanted, originJson, ...state }: StateRow): DocumentState {
  const outcomes: DocumentState['outcomes'] = {};
  for (const [step, stamp, details, codes, firstIssue] of outcomeList) {
    const outcome = { ...(JSON.parse(details) as StoredOutcome), stamp, codes };
    outcomes[step] =
      outcome.state === 'Refused' && firstIssue ? { ...outcome, refusal: JSON.parse(firstIssue) as Issue } : outcome;
  }
  const attempts: DocumentState['attempts'] = {};
  for (const [step, stamp, details] of attemptList)
    attempts[step] = { ...(JSON.parse(details) as StoredAttempt), stamp };
  return { ...state, ...(originJson && { origin: JSON.parse(originJson) as Origin }), wanted, outcomes, attempts };
}
