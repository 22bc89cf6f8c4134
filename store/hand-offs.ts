// What is owed to the receiver of hand-offs follows from the rows alone, so no kill between two writes can lose a message.
import type { DocumentKey, Location, Status } from '../core/document.ts';
import { PASSING_FAILURES, type Issue } from '../core/issues.ts';
import { IS_UNDER_PREFIX } from '../core/prefix.ts';
import type { Doubt } from '../core/review.ts';
import { HAND_OFF } from '../core/step-state.ts';
import {
  CAME_BACK_AT,
  CLASS,
  CORRECTED_AT,
  DOUBT_LIST,
  FAILURE_CAUSE,
  IN_BUCKET,
  IS_CURRENT,
  PARENT_ID,
  REASON,
  STATUS,
  STEP_STATES,
  USER_METADATA,
  VERDICT,
  VERSION_STATE,
} from './derived.ts';
import { unmergedRows } from './document-filter.ts';
import type { ShownField } from './fields.ts';
import type { Names } from './names.ts';
import { inParameterChunks, literal } from './parameters.ts';
import type { ResultStorage } from './results/storage.ts';
import { statesWhere, type DocumentState, type Scope } from './states.ts';
import type { Store } from './store.ts';
import { fieldsWhere } from './views/fields.ts';

const STEP = literal(HAND_OFF);
const GONE = 'gone';
const ROWS_PER_PAGE = 1000;
const LATELY_SECONDS = 600;

/** In microseconds. A step can end after its file has gone, and the message of that must still be the later one. */
const CHANGED_AT = `(greatest(finished * 1000, ${CORRECTED_AT}, ${CAME_BACK_AT}, gone.1, dropped.1) + if(${IS_CURRENT}, 0, 1000))`;
/** It differs whenever the message may. Comparing times would miss a write that lands late, as a look's does. */
const REVISION = `if(${IS_CURRENT}, toString(sipHash64(toString((${STATUS}, arrayMap(step -> outcomes[step].1, own_steps),
  ${CORRECTED_AT}, object_metadata.2, form_fields.2)))), '${GONE}')`;

const PASSING = literal(PASSING_FAILURES);
const IS_SETTLED = `multiIf(NOT ${IS_CURRENT}, 1, ${STATUS} = 'failed', ${FAILURE_CAUSE} NOT IN ${PASSING}, ${STATUS} != 'pending')`;
const IS_OWED = `wanted[${STEP}].2 = 1 AND seen.1 > 0 AND handed_off.2 != ${REVISION} AND ${IS_SETTLED}`;

const TRIED_AT = `attempts[${STEP}].1`;
const LAST_ERROR = `attempt_details[${STEP}].4[1].2`;
const WAS_TRIED = `${TRIED_AT} > outcomes[${STEP}].1`;
/** A failure counts only for the message that it was about. */
const STANDING = `multiIf(
  NOT (${WAS_TRIED} AND attempts[${STEP}].3 IN ('Failed', 'Error') AND ${TRIED_AT} + 2000 > ${CHANGED_AT}), 'waiting',
  JSONExtractString(${LAST_ERROR}, 'code') IN ${PASSING}, 'postponed', 'failed')`;

/** One that is `postponed` is tried again unasked. One that has `failed` is a dead letter. */
export const STANDINGS = ['waiting', 'postponed', 'failed'] as const;
export type Standing = (typeof STANDINGS)[number];

/** The last message that the receiver has taken, and the revision of the row that it holds for. */
export interface HandedOff {
  revision: string;
  messageId: string;
  digest: string;
}

export const handOffResult: ResultStorage<HandedOff> = {
  write: (result, { stamp }) =>
    result ? { handed_off: [stamp, result.revision, result.messageId, result.digest] } : {},
  shown: 'toJSONString(handed_off.3)',
};

/** What a message says of a document, and what decides whether it is sent. All but the fields is from one read of its row. */
export interface Snapshot {
  id: string;
  state: 'current' | 'deleted' | 'overwritten';
  parentId: string | null;
  status: Status;
  /** JSON, or empty. */
  reason: string;
  class: string;
  verdict: string;
  doubts: Doubt[];
  fingerprint: string;
  /** JSON, or empty. */
  user: string;
  fields: ShownField[];
  /** Its fields have not reached this replica. */
  lacksFields: boolean;
  /** These two are in microseconds. */
  changedAt: number;
  wantedAt: number;
  revision: string;
  last: [revision: string, messageId: string, digest: string];
  /** A try has failed since the last message, and may have reached the receiver all the same. */
  wasTried: boolean;
}

export async function snapshotsOf(
  { connection, names }: Store,
  keys: readonly DocumentKey[],
): Promise<(Snapshot | undefined)[]> {
  const located = 'bucket = {bucket:String} AND file_path IN {paths:Array(String)}';
  type Row = Omit<Snapshot, 'fields' | 'lacksFields'> & Location & { found: number; isCorrected: boolean };
  const rows = await inParameterChunks(keys, (parameters) =>
    connection.select<Row>(
      `WITH ${STEP_STATES} SELECT id, bucket, file_path AS path, ${VERSION_STATE} AS state, ${PARENT_ID} AS parentId,
         ${STATUS} AS status, ${REASON} AS reason, ${CLASS} AS class, ${VERDICT} AS verdict,
         ${DOUBT_LIST} AS doubts, JSONExtractString(properties.3, 'fingerprint') AS fingerprint, ${USER_METADATA} AS user,
         field_set.4 AS found, toBool(notEmpty(field_corrections)) AS isCorrected,
         ${CHANGED_AT} AS changedAt, wanted[${STEP}].1 AS wantedAt, ${REVISION} AS revision,
         [handed_off.2, handed_off.3, handed_off.4] AS last, toBool(${WAS_TRIED}) AS wasTried
       FROM ${names.of('store')} FINAL WHERE ${located} AND seen.1 > 0`,
      parameters,
    ),
  );
  const fields = await inParameterChunks(
    rows.filter(({ state, found, isCorrected }) => state === 'current' && (found > 0 || isCorrected)),
    (parameters) =>
      connection.select<ShownField & { id: string }>(
        `SELECT id, part, kind, name, item, value, text, page, box, confidence, source, doubt
         FROM (${fieldsWhere(names, located)}) WHERE ${located} ORDER BY item NULLS FIRST, part, name, value`,
        parameters,
      ),
  );
  return keys.map(({ id }) => {
    const row = rows.find((each) => each.id === id);
    const own = fields.filter((field) => field.id === id);
    return row && { ...row, fields: own, lacksFields: own.length === 0 && row.found > 0 && !row.isCorrected };
  });
}

export interface OwedHandOffs {
  counts: Record<Standing, number>;
  /** Why the latest try of each kind has failed. */
  causes: Partial<Record<Standing, Issue>>;
  /** When the one that has waited longest since its last try was postponed, in microseconds. */
  postponedAt: number;
}

export interface OwedScope extends Scope {
  onlyGone?: boolean;
  /** Only the rows that have a failed message, or have gone, come back or been corrected of late. Finding those merges no others. */
  isQuick?: boolean;
}

const inScope = ({ bucket = '', prefix = '' }: Scope): Record<string, string> => ({ bucket, prefix });

function conditionOf(names: Names, { onlyGone, isQuick }: OwedScope): string {
  const lately = `(toUnixTimestamp(now()) - ${LATELY_SECONDS}) * 1000000`;
  const someRow = (condition: string): string =>
    `(bucket, file_path) IN (SELECT bucket, file_path FROM ${unmergedRows(names)} WHERE ${condition})`;
  const isLikely = `greatest(gone.1, dropped.1, ${CORRECTED_AT}) > ${lately} OR ${WAS_TRIED}
    OR seen.1 > ${lately} AND ${someRow('gone.1 > 0')}`;
  return [
    IN_BUCKET,
    IS_UNDER_PREFIX,
    ...(onlyGone ? [`NOT ${IS_CURRENT}`] : []),
    ...(isQuick ? [someRow(isLikely)] : []),
  ].join(' AND ');
}

/** In microseconds. */
export async function lastDeliveryAt({ connection, names }: Store): Promise<number> {
  const [row] = await connection.select<{ at: number }>(`SELECT max(handed_off.1) AS at FROM ${names.of('store')}`);
  return row!.at;
}

export async function owedHandOffs({ connection, names }: Store, scope: OwedScope = {}): Promise<OwedHandOffs> {
  type Group = { standing: Standing | ''; count: number; error: string; firstTriedAt: number };
  const groups = await connection.select<Group>(
    `WITH ${STEP_STATES} SELECT if(${IS_OWED}, ${STANDING}, '') AS standing, count() AS count,
       argMax(${LAST_ERROR}, ${TRIED_AT}) AS error, min(${TRIED_AT}) AS firstTriedAt
     FROM ${names.of('store')} FINAL WHERE ${conditionOf(names, scope)} GROUP BY standing`,
    inScope(scope),
  );
  const of = (standing: Standing): Group | undefined => groups.find((group) => group.standing === standing);
  const causeOf = (standing: Standing): Issue | undefined => {
    const error = of(standing)?.error;
    return error ? (JSON.parse(error) as Issue) : undefined;
  };
  return {
    counts: {
      waiting: of('waiting')?.count ?? 0,
      postponed: of('postponed')?.count ?? 0,
      failed: of('failed')?.count ?? 0,
    },
    causes: { postponed: causeOf('postponed'), failed: causeOf('failed') },
    postponedAt: of('postponed')?.firstTriedAt ?? 0,
  };
}

export interface OwedFilter extends OwedScope {
  standings: readonly Standing[];
  /** Of those that were tried, only the ones whose try was no later than this, in microseconds. */
  triedUntil?: number;
  /** Leaves out the documents whose last step has ended within so many seconds, since their own run is about to hand them off. */
  graceSeconds?: number;
}

/** The documents whose message is owed, also deleted ones, page by page. */
export async function* owedStates(
  store: Store,
  { standings, triedUntil, graceSeconds = 0, ...scope }: OwedFilter,
): AsyncGenerator<DocumentState[]> {
  const isOfItsRun = `${IS_CURRENT} AND handed_off.2 != '${GONE}' AND ${CORRECTED_AT} < finished * 1000
    AND finished > (toUnixTimestamp(now()) - ${graceSeconds}) * 1000`;
  const conditions = [
    conditionOf(store.names, scope),
    IS_OWED,
    `${STANDING} IN ${literal(standings)}`,
    ...(triedUntil === undefined ? [] : [`(${STANDING} = 'waiting' OR ${TRIED_AT} <= ${triedUntil})`]),
    ...(graceSeconds > 0 ? [`NOT (${STANDING} = 'waiting' AND ${isOfItsRun})`] : []),
  ].join(' AND ');
  const isAfter = `(bucket > {lastBucket:String} OR bucket = {lastBucket:String} AND
    (file_path > {lastPath:String} OR file_path = {lastPath:String} AND file_hash >= {lastHash:String}))`;
  let last = { bucket: '', path: '', hash: '' };
  for (;;) {
    // A whole block is merged before the limit can end the reading, so the blocks are kept small.
    const page = await statesWhere(
      store,
      `${conditions} AND ${isAfter} ORDER BY bucket, file_path, file_hash LIMIT ${ROWS_PER_PAGE} SETTINGS max_block_size = 2048`,
      { ...inScope(scope), lastBucket: last.bucket, lastPath: last.path, lastHash: last.hash },
    );
    if (page.length < ROWS_PER_PAGE) {
      yield page;
      return;
    }
    // A child and a real key can share all three, so the last of a full page starts the next one.
    const { bucket, path, hash } = (last = page.at(-1)!);
    yield page.filter((row) => row.bucket !== bucket || row.path !== path || row.hash !== hash);
  }
}
