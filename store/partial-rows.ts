import type { Classification } from '../core/classification.ts';
import type { DocumentKey } from '../core/document.ts';
import type { FileType } from '../core/extraction.ts';
import { ISSUE_CODES, type Issue } from '../core/issues.ts';
import { hasSignature, type SignatureReport } from '../core/signature-report.ts';
import type { Attempt, AttemptState, Outcome, StepName } from '../core/step-state.ts';
import type { PackedExtraction } from './packed-tables.ts';

/** The key of a row, and the columns that one writer owns. migrations/001-documents.ts has their types. */
export type PartialRow = Record<string, unknown>;

export interface StepResults {
  'text-extraction': PackedExtraction;
  classification: Classification;
  'signature-recognition': SignatureReport;
}

export interface Completion<Name extends StepName = StepName> {
  step: Name;
  outcome: Outcome;
  /** A refusal has none, and blanks any earlier one. */
  result?: StepResults[Name];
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
    properties: [at, result?.fileType ?? fileType ?? '', json(result?.properties ?? {})],
    page_texts: [at, result?.pages.map(({ text }) => text) ?? []],
    page_facts: [at, result?.pages.map((page) => json({ ...page, text: undefined })) ?? []],
    packed_tables: [at, result?.packedTables ?? []],
  }),
  classification: (at, { result }) => ({
    classification: result ? [at, json(result.classes), result.score, json(result.details)] : [at, '', 0, ''],
  }),
  'signature-recognition': (at, { result }) => ({
    signatures: result ? [at, Number(hasSignature(result)), json(result)] : [at, 0, ''],
  }),
};

/** ClickHouse rejects half a surrogate pair, and names read from broken files can hold one. */
function json(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === 'string' ? item.toWellFormed() : item));
}

const microseconds = (time: Date): number => time.getTime() * 1000;

const rankedIssues = (step: StepName, issues: Issue[]): [number, string][] =>
  issues.map(({ code, message, page }) => [ISSUE_CODES.indexOf(code), json({ step, code, message, page })]);

export function keyColumns({ id, bucket, path, hash }: DocumentKey): PartialRow {
  return { id, bucket, file_path: path, file_hash: hash };
}

export function wantedRow(key: DocumentKey, at: number, wanted: Partial<Record<StepName, boolean>>): PartialRow {
  const entries = Object.entries(wanted).map(([step, isWanted]) => [step, [at, Number(isWanted)]]);
  return { ...keyColumns(key), wanted: Object.fromEntries(entries) as unknown };
}

/** The outcome and the result go in one row, so no reader sees one without the other. */
export function completionRow<Name extends StepName>(key: DocumentKey, completion: Completion<Name>): PartialRow {
  const { step, outcome, sha256, replaces = 0 } = completion;
  const { issues, ...shown } = outcome;
  const at = Math.max(microseconds(outcome.startedAt), replaces + 1);
  return {
    ...keyColumns(key),
    sha256,
    outcomes: { [step]: [at, outcome.state, Number(issues.length > 0)] },
    outcome_details: { [step]: [at, json(shown), rankedIssues(step, issues)] },
    ...RESULT_COLUMNS[step](at, completion),
  };
}

export function attemptRow(key: DocumentKey, step: StepName, attempt: Attempt): PartialRow {
  const { error, ...shown } = attempt;
  const order = [microseconds(attempt.startedAt), ATTEMPT_RANK[attempt.state]];
  return {
    ...keyColumns(key),
    attempts: { [step]: [...order, attempt.state] },
    attempt_details: {
      [step]: [...order, json({ ...shown, lastError: error }), rankedIssues(step, error ? [error] : [])],
    },
  };
}
