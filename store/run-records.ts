import type { StepName } from '../core/step-state.ts';
import { toJson } from './json.ts';
import type { Names } from './names.ts';
import { literal } from './parameters.ts';
import type { Store } from './store.ts';

/** A run has the first of these that one of its records has. Only a local run can be interrupted: a batch is tried again. */
export const RUN_STATUSES = ['running', 'failed', 'interrupted', 'completed'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface NamedDocument {
  id: string;
  name: string;
  reason: string;
}

/** What one batch, or one local run, did in one step. The names are those of the columns. */
export interface RunFields {
  status: RunStatus;
  total: number;
  processed: number;
  /** Of the processed: those that got another result than they had. */
  changed: number;
  /** Of the processed. */
  refused: number;
  failed: number;
  skipped: number;
  failed_documents: NamedDocument[];
  skipped_documents: NamedDocument[];
  /** ISO 8601. */
  started_at: string | null;
  finished_at: string | null;
  seconds: number;
  /** From 0 to 1. */
  progress: number;
  pages: number;
  ocr_pages: number;
  tables: number;
  /** The version of the code or model. */
  model: string;
  workflow: string;
}

export interface RunRecord extends RunFields {
  run: string;
  /** Empty in the local lane. */
  batch: string;
  step: StepName;
}

/** A run's records of one step, combined. */
export type RunReport = Omit<RunRecord, 'batch'> & { batches: number };

export const LISTED_DOCUMENTS = 1000;
/** A local run writes its records more often than this. One that has not is dead. */
export const HEARTBEAT_LIMIT_SECONDS = 30;

/** Combines a column of the records `r`. */
type Rule = (column: string) => string;

const sum: Rule = (column) => `sum(${column})`;
const union: Rule = (column) => `groupUniqArrayArray(${LISTED_DOCUMENTS})(${column})`;
const minimum: Rule = (column) => `min(${column})`;
const maximum: Rule = (column) => `max(${column})`;
const weightedAverage: Rule = (column) => `ifNotFinite(avgWeighted(${column}, r.total), 1)`;
const last: Rule = (column) => `argMaxIf(${column}, r.updated_at, notEmpty(${column}))`;
const lastCompleted: Rule = (column) =>
  `argMaxIf(${column}, r.updated_at, r.status != 'running' AND notEmpty(${column}))`;
const byPriority: Rule = (column) => `argMin(${column}, indexOf(${literal(RUN_STATUSES)}, ${column}))`;

/** A field without a rule does not compile. */
const RULES: { [Field in keyof RunFields]-?: Rule } = {
  status: byPriority,
  total: sum,
  processed: sum,
  changed: sum,
  refused: sum,
  failed: sum,
  skipped: sum,
  failed_documents: union,
  skipped_documents: union,
  started_at: minimum,
  finished_at: maximum,
  seconds: sum,
  progress: weightedAverage,
  pages: sum,
  ocr_pages: sum,
  tables: sum,
  model: lastCompleted,
  workflow: last,
};

const IS_SILENT = `batch = '' AND updated_at < now64(6) - ${HEARTBEAT_LIMIT_SECONDS}`;

/** The view `documents_runs`. What still waits in the queue counts as one more record. */
export function runsQuery(names: Names): string {
  const fields = Object.keys(RULES);
  const stored: Partial<Record<string, string>> = {
    status: `if(status = 'running' AND ${IS_SILENT}, if(failed > 0, 'failed', 'interrupted'), status)`,
  };
  const waiting: Partial<Record<string, string>> = {
    status: "'running'",
    total: 'count()',
    ...{
      failed_documents: '[]',
      skipped_documents: '[]',
      started_at: 'NULL',
      finished_at: 'NULL',
      model: "''",
      workflow: "''",
    },
  };
  return `SELECT run, step, countIf(r.batch != '') AS batches,
  ${Object.entries(RULES)
    .map(([field, rule]) => `${rule(`r.${field}`)} AS ${field}`)
    .join(',\n  ')}
FROM (
  SELECT run, batch, step, updated_at, ${fields.map((field) => (stored[field] ? `${stored[field]} AS ${field}` : field)).join(', ')}
  FROM ${names.of('runRecords')} FINAL
  UNION ALL
  SELECT run, '', step, toDateTime64(0, 6, 'UTC'), ${fields.map((field) => waiting[field] ?? '0').join(', ')}
  FROM (SELECT run, arrayJoin(mapKeys(steps)) AS step FROM ${names.of('queue')} FINAL WHERE is_taken = 0)
  GROUP BY run, step
) AS r
GROUP BY run, step`;
}

/** Each replaces the earlier record of its batch and step, so a batch that is tried again is counted once. */
export async function writeRunRecords({ connection, names }: Store, records: RunRecord[]): Promise<void> {
  if (records.length === 0) return;
  // Every version of ClickHouse reads a time in this form.
  const plain = (time: string | null) => time && time.replace('T', ' ').replace('Z', '');
  const rows = records.map((record) => ({
    ...record,
    started_at: plain(record.started_at),
    finished_at: plain(record.finished_at),
  }));
  await connection.insert(names.of('runRecords'), rows.map(toJson));
}

function withIsoTimes<Row extends RunFields>(row: Row): Row {
  const iso = (time: string | null) => time && `${time.replace(' ', 'T')}Z`;
  return { ...row, started_at: iso(row.started_at), finished_at: iso(row.finished_at) };
}

export async function runReports({ connection, names }: Store, run: string): Promise<RunReport[]> {
  const rows = await connection.select<RunReport>(`SELECT * FROM ${names.of('runs')} WHERE run = {run:String}`, {
    run,
  });
  return rows.map(withIsoTimes);
}

export function latestRuns(
  { connection, names }: Store,
  limit: number,
): Promise<{ run: string; status: RunStatus; total: number; progress: number }[]> {
  return connection.select(
    `SELECT run, ${byPriority('r.status')} AS status, max(r.total) AS total, ${weightedAverage('r.progress')} AS progress
     FROM ${names.of('runs')} AS r GROUP BY run ORDER BY max(r.started_at) DESC NULLS FIRST LIMIT {limit:UInt32}`,
    { limit },
  );
}

export async function recordsOfBatch({ connection, names }: Store, run: string, batch: string): Promise<RunRecord[]> {
  const rows = await connection.select<RunRecord>(
    `SELECT * EXCEPT updated_at FROM ${names.of('runRecords')} FINAL WHERE run = {run:String} AND batch = {batch:String}`,
    { run, batch },
  );
  return rows.map(withIsoTimes);
}

/** The batches that have a step that has not ended, with the seconds since they were last heard of. */
export function openBatches({ connection, names }: Store): Promise<{ run: string; batch: string; silence: number }[]> {
  return connection.select(
    `SELECT run, batch, toFloat64(now64(6)) - toFloat64(max(updated_at)) AS silence FROM ${names.of('runRecords')} FINAL
     WHERE batch != '' AND status = 'running' GROUP BY run, batch`,
  );
}

/** For a process that knows that no other is at work, and so need not wait for their hearts to be missed. */
export async function interruptLocalRuns(store: Store): Promise<void> {
  const rows = await store.connection.select<RunRecord>(
    `SELECT * EXCEPT updated_at FROM ${store.names.of('runRecords')} FINAL WHERE batch = '' AND status = 'running'`,
  );
  await writeRunRecords(
    store,
    rows.map((row) => ({ ...withIsoTimes(row), status: row.failed > 0 ? 'failed' : 'interrupted' })),
  );
}

/** The local runs whose process is alive. */
export async function liveRuns({ connection, names }: Store): Promise<string[]> {
  const rows = await connection.select<{ run: string }>(
    `SELECT DISTINCT run FROM ${names.of('runRecords')} FINAL WHERE batch = '' AND status = 'running' AND NOT (${IS_SILENT})`,
  );
  return rows.map(({ run }) => run);
}
