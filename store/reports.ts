import type { Classification } from '../core/classification.ts';
import type { Location, Status, UserMetadata } from '../core/document.ts';
import type { DocumentProperties, Table } from '../core/extraction.ts';
import type { Issue } from '../core/issues.ts';
import type { Said } from '../core/review.ts';
import type { SignatureReport, Verdict } from '../core/signature-report.ts';
import type { StepName, StepState } from '../core/step-state.ts';
import { childLocations } from './children.ts';
import { inParameterChunks } from './parameters.ts';
import type { Store } from './store.ts';

// What the commands show. Everything here reads the same views as users do.

export interface DocumentSummary extends Location {
  id: string;
  status: Status;
  fileType: string;
  pages: number | null;
  /** How many files lie directly inside it. */
  members: number;
  classes: string[];
  verdict: Verdict;
  reason: (Issue & { step: StepName }) | null;
}

export interface StoredStep {
  state: StepState;
  attempts: number;
  startedAt?: string;
  finishedAt?: string;
  workflow?: string;
  lastError?: Issue;
}

export interface StoredMetadata extends DocumentProperties {
  status: Status;
  issues: (Issue & { step: StepName })[];
  reason?: Issue & { step: StepName };
  sha256?: string;
  size: number;
  user?: UserMetadata;
  steps: Record<StepName, StoredStep>;
  /** What the plugins have returned, by their names. */
  results?: Record<StepName, unknown>;
  /** A person has said that the degraded text will do. */
  accepted?: Said;
  /** The names of the files directly inside it that were refused. */
  refusedMembers?: string[];
  classification?: Partial<Classification['details']> & { correction?: Said };
}

/** A row of `documents_versions`, with its JSON columns parsed. */
export interface StoredDocument {
  id: string;
  bucket: string;
  file_path: string;
  file_hash: string;
  content: string;
  file_type: string;
  classes: string[];
  metadata: StoredMetadata;
  tables: Table[];
  signature: number;
  signature_metadata: SignatureReport;
  score: number;
  status: Status;
  uploaded_at: string;
  parent_id: string | null;
  version_state: 'current' | 'overwritten' | 'deleted';
}

const JSON_COLUMNS = ['classes', 'metadata', 'tables', 'signature_metadata'];

export interface Overview {
  statuses: { status: Status; count: number }[];
  steps: { step: StepName; state: StepState; count: number }[];
  /** Why documents are degraded, refused or failed. */
  causes: { status: Status; code: string; count: number; example: Location & { message: string } }[];
}

const SUMMARY_COLUMNS = `id, bucket, file_path AS path, status, file_type AS fileType,
  JSONExtract(metadata, 'pages', 'Nullable(UInt32)') AS pages, JSONExtractUInt(metadata, 'members') AS members, classes,
  JSONExtractString(signature_metadata, 'verdict') AS verdict, JSONExtractRaw(metadata, 'reason') AS reason`;

/** Of the files at these locations, and then of the files inside them. */
export async function summarise(store: Store, locations: readonly Location[]): Promise<DocumentSummary[]> {
  const own = await summariesAt(store, locations, 'parent_id IS NULL');
  const holders = own.filter(({ members }) => members > 0);
  return own.concat(await summariesAt(store, await childLocations(store, holders), 'parent_id IS NOT NULL'));
}

async function summariesAt(
  { connection, names }: Store,
  locations: readonly Location[],
  condition: string,
): Promise<DocumentSummary[]> {
  const rows = await inParameterChunks(locations, (located) =>
    connection.select<Omit<DocumentSummary, 'classes' | 'reason'> & { classes: string; reason: string }>(
      `SELECT ${SUMMARY_COLUMNS} FROM ${names.of('documents')}
       WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)} AND ${condition} ORDER BY file_path`,
      located,
    ),
  );
  return rows.map((row) => ({
    ...row,
    classes: JSON.parse(row.classes) as string[],
    reason: JSON.parse(row.reason || 'null') as DocumentSummary['reason'],
  }));
}

/** `brief` leaves the content and the tables empty. */
export async function findVersion(
  { connection, names }: Store,
  id: string,
  { brief = false } = {},
): Promise<StoredDocument | undefined> {
  const [row] = await connection.select<Record<string, string>>(
    `SELECT * ${brief ? `REPLACE ('' AS content, '[]' AS tables)` : ''} FROM ${names.of('versions')} WHERE id = {id:UUID}`,
    { id },
  );
  if (!row) return undefined;
  const parsed = JSON_COLUMNS.map((column) => [column, JSON.parse(row[column]!) as unknown] as const);
  return { ...row, ...Object.fromEntries(parsed) } as unknown as StoredDocument;
}

/** The current documents whose path is this one or ends with it after a slash. */
export function findByPathEnd(
  { connection, names }: Store,
  path: string,
  options: { bucket?: string; limit: number },
): Promise<(Location & { id: string })[]> {
  return connection.select(
    `SELECT id, bucket, file_path AS path FROM ${names.of('documents')}
     WHERE ({bucket:String} = '' OR bucket = {bucket:String})
       AND (file_path = {wanted:String} OR endsWith(file_path, concat('/', {wanted:String})))
     ORDER BY file_path != {wanted:String}, bucket, file_path LIMIT {limit:UInt32}`,
    { wanted: path, bucket: options.bucket ?? '', limit: options.limit },
  );
}

export async function overview({ connection, names }: Store, bucket = ''): Promise<Overview> {
  const documents = `(SELECT bucket, file_path, status, metadata FROM ${names.of('documents')}
    WHERE {bucket:String} = '' OR bucket = {bucket:String})`;
  return {
    statuses: await connection.select(`SELECT status, count() AS count FROM ${documents} GROUP BY status`, { bucket }),
    steps: await connection.select(
      `SELECT entry.1 AS step, JSONExtractString(entry.2, 'state') AS state, count() AS count
       FROM ${documents} ARRAY JOIN JSONExtractKeysAndValuesRaw(metadata, 'steps') AS entry
       WHERE NOT (status = 'refused' AND state = 'Pending') -- those wait for a text that will not come
       GROUP BY step, state ORDER BY step, count DESC`,
      { bucket },
    ),
    causes: await connection.select(
      `SELECT status, JSONExtractString(metadata, 'reason', 'code') AS code, count() AS count,
         min(map('bucket', bucket, 'path', file_path, 'message', JSONExtractString(metadata, 'reason', 'message'))) AS example
       FROM ${documents} WHERE status IN ('failed', 'refused', 'degraded')
       GROUP BY status, code ORDER BY indexOf(['failed', 'refused', 'degraded'], status), count DESC, code`,
      { bucket },
    ),
  };
}

export interface DeadLetter extends Location {
  id: string;
  step: StepName;
  attempts: number;
  code: string;
  message: string;
}

/** The first few of each cause. */
export function deadLetters({ connection, names }: Store, perCause: number, bucket = ''): Promise<DeadLetter[]> {
  return connection.select(
    `SELECT id, bucket, file_path AS path, JSONExtractString(metadata, 'reason', 'step') AS step,
       JSONExtractUInt(metadata, 'steps', step, 'attempts') AS attempts,
       JSONExtractString(metadata, 'reason', 'code') AS code, JSONExtractString(metadata, 'reason', 'message') AS message
     FROM ${names.of('documents')} WHERE status = 'failed' AND ({bucket:String} = '' OR bucket = {bucket:String})
     ORDER BY code, bucket, file_path LIMIT {perCause:UInt32} BY code`,
    { bucket, perCause },
  );
}
