import { INSIDE, type DocumentKey, type UserMetadata } from '../core/document.ts';
import { ISSUE_CODES, type Issue } from '../core/issues.ts';
import type { Attempt, AttemptState, Outcome, StepName } from '../core/step-state.ts';
import { toJson } from './json.ts';

/** The key of a row, and the columns that one writer owns. The migrations have their types. */
export type PartialRow = Record<string, unknown>;

/** Within one try, a later state wins. */
const ATTEMPT_RANK: Record<AttemptState, number> = { Pending: 1, Running: 2, Error: 3, Failed: 4 };

const rankedIssues = (step: StepName, issues: Issue[]): [number, string][] =>
  issues.map(({ code, message, page }) => [ISSUE_CODES.indexOf(code), toJson({ step, code, message, page })]);

export function keyColumns({ id, bucket, path, hash }: DocumentKey): PartialRow {
  return { id, bucket, file_path: path, file_hash: hash };
}

export function wantedRow(key: DocumentKey, at: number, wanted: Partial<Record<StepName, boolean>>): PartialRow {
  const entries = Object.entries(wanted).map(([step, isWanted]) => [step, [at, Number(isWanted)]]);
  return { ...keyColumns(key), wanted: Object.fromEntries(entries) as unknown };
}

export function userColumn(at: number, user: UserMetadata = {}): [number, string] {
  return [at, Object.keys(user).length > 0 ? toJson(user) : ''];
}

/** Orders outcomes and attempts. `replaces` is the stamp of one that it must win against, whatever this machine's clock says. */
export function stampOf(startedAt: Date, replaces = 0): number {
  return Math.max(startedAt.getTime() * 1000, replaces + 1);
}

export function outcomeRow(key: DocumentKey, step: StepName, stamp: number, { issues, ...shown }: Outcome): PartialRow {
  return {
    ...keyColumns(key),
    outcomes: { [step]: [stamp, shown.state, Number(issues.length > 0)] },
    outcome_details: { [step]: [stamp, toJson(shown), rankedIssues(step, issues)] },
  };
}

export function refusedMemberRow(
  parent: DocumentKey,
  member: DocumentKey,
  step: StepName,
  stamp: number,
  isRefused: boolean,
): PartialRow {
  const name = isRefused ? member.path.slice(parent.path.length + INSIDE.length) : '';
  return { ...keyColumns(parent), refused_members: { [`${step} ${member.id}`]: [stamp, name] } };
}

export function claimRow(key: DocumentKey, at: number, owner: string): PartialRow {
  return { ...keyColumns(key), claim: [at, owner] };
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
