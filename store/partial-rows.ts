import type { Classification } from '../core/classification.ts';
import type { DocumentKey } from '../core/document.ts';
import type { FileType } from '../core/extraction.ts';
import { ISSUE_CODES, type Issue } from '../core/issues.ts';
import type { Correction } from '../core/review.ts';
import type { EntrySet } from '../core/search-index.ts';
import { hasSignature, type SignatureReport } from '../core/signature-report.ts';
import type { Attempt, AttemptState, Outcome, StepName } from '../core/step-state.ts';
import type { PackedExtraction } from './packed-tables.ts';

/** The key of a row, and the columns that one writer owns. migrations/001-documents.ts has their types. */
export type PartialRow = Record<string, unknown>;

export interface StepResults {
  'text-extraction': PackedExtraction;
  classification: Classification;
  'signature-recognition': SignatureReport;
  indexing: EntrySet;
}

export interface Completion<Name extends StepName = StepName> {
  step: Name;
  outcome: Outcome;
  /** A refusal has none, and blanks any earlier one. */
  result?: StepResults[Name];
  /** In place of a result: the columns of another row, as `resultColumnsOf` names them. */
  copy?: Record<string, unknown[]>;
  /** Of a refused file, when it is known. */
  fileType?: FileType;
  sha256?: string;
  /** The stamp of the outcome that this one replaces. It wins even if this machine's clock is behind. */
  replaces?: number;
}

/** Within one try, a later state wins. */
const ATTEMPT_RANK: Record<AttemptState, number> = { Pending: 1, Running: 2, Error: 3, Failed: 4 };

const RESULT_COLUMNS: { [Name in StepName]: (at: number, completion: Completion<Name>) => PartialRow } = {
  'text-extraction': (at, { result, fileType }) => ({
    properties: [at, result?.fileType ?? fileType ?? '', toJson(result?.properties ?? {})],
    page_texts: [at, result?.pages.map(({ text }) => text) ?? []],
    page_facts: [
      at,
      result?.pages.map((page) => toJson({ ...page, text: undefined, blocks: undefined, words: undefined })) ?? [],
    ],
    packed_tables: [at, result?.packedTables ?? []],
  }),
  classification: (at, { result }) => ({
    classification: result ? [at, toJson(result.classes), result.score, toJson(result.details)] : [at, '', 0, ''],
  }),
  'signature-recognition': (at, { result }) => ({
    signatures: result ? [at, Number(hasSignature(result)), toJson(result)] : [at, 0, ''],
  }),
  indexing: (at, { result }) => ({
    entry_set: [
      at,
      result?.id ?? '',
      result?.entries.filter(({ kind }) => kind === 'chunk').length ?? 0,
      result?.profile.date ?? '',
    ],
    profile: [at, result ? toJson({ ...result.profile, model: result.model }) : ''],
  }),
};

/** ClickHouse rejects half a surrogate pair, and names read from broken files can hold one. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === 'string' ? item.toWellFormed() : item));
}

const rankedIssues = (step: StepName, issues: Issue[]): [number, string][] =>
  issues.map(({ code, message, page }) => [ISSUE_CODES.indexOf(code), toJson({ step, code, message, page })]);

export function keyColumns({ id, bucket, path, hash }: DocumentKey): PartialRow {
  return { id, bucket, file_path: path, file_hash: hash };
}

export function wantedRow(key: DocumentKey, at: number, wanted: Partial<Record<StepName, boolean>>): PartialRow {
  const entries = Object.entries(wanted).map(([step, isWanted]) => [step, [at, Number(isWanted)]]);
  return { ...keyColumns(key), wanted: Object.fromEntries(entries) as unknown };
}

/** Orders outcomes and attempts. `replaces` is the stamp of one that it must win against, whatever this machine's clock says. */
export function stampOf(startedAt: Date, replaces = 0): number {
  return Math.max(startedAt.getTime() * 1000, replaces + 1);
}

/** The outcome and the result go in one row, so no reader sees one without the other. */
export function completionRow<Name extends StepName>(key: DocumentKey, completion: Completion<Name>): PartialRow {
  const { step, outcome, sha256, copy } = completion;
  const { issues, ...shown } = outcome;
  const at = stampOf(outcome.startedAt, completion.replaces);
  return {
    ...keyColumns(key),
    sha256,
    outcomes: { [step]: [at, outcome.state, Number(issues.length > 0)] },
    outcome_details: { [step]: [at, toJson(shown), rankedIssues(step, issues)] },
    ...(copy ? restamped(copy, at) : RESULT_COLUMNS[step](at, completion)),
  };
}

export function resultColumnsOf(step: StepName): string[] {
  return Object.keys(RESULT_COLUMNS[step](0, {} as never));
}

function restamped(columns: Record<string, unknown[]>, at: number): PartialRow {
  return Object.fromEntries(Object.entries(columns).map(([name, [, ...value]]) => [name, [at, ...value]]));
}

export function claimRow(key: DocumentKey, at: number, owner: string): PartialRow {
  return { ...keyColumns(key), claim: [at, owner] };
}

export function correctionRow(key: DocumentKey, at: number, { classes, verdict, accepted }: Correction): PartialRow {
  const details = toJson({ at: new Date(at / 1000) });
  return {
    ...keyColumns(key),
    ...(classes !== undefined && { correction: classes ? [at, toJson(classes), details] : [at, '', ''] }),
    ...(verdict !== undefined && { signature_correction: [at, verdict ?? ''] }),
    ...(accepted !== undefined && { acceptance: [at, Number(accepted)] }),
  };
}

export function attemptRow(key: DocumentKey, step: StepName, attempt: Attempt, replaces?: number): PartialRow {
  const { error, ...shown } = attempt;
  const order = [stampOf(attempt.startedAt, replaces), ATTEMPT_RANK[attempt.state]];
  return {
    ...keyColumns(key),
    attempts: { [step]: [...order, attempt.state] },
    attempt_details: {
      [step]: [...order, toJson({ ...shown, lastError: error }), rankedIssues(step, error ? [error] : [])],
    },
  };
}
