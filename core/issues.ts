// Every code is listed in docs/statuses.md. Within a list, the worst comes first.

/** The file is at fault, and trying again is useless. */
export const REFUSAL_CODES = [
  'too-large',
  'empty',
  'unknown-type',
  'legacy-format',
  'needs-password',
  'corrupt',
  'too-many-pages',
  'unpacks-too-large',
  'nested-too-deep',
  'too-many-members',
] as const;

/** The system gave up on the file. */
export const FAILURE_CODES = [
  'out-of-memory',
  'timed-out',
  'parser-crashed',
  'plugin-failed',
  'access-denied',
  'archived',
  'source-unavailable',
  'store-unavailable',
  'pod-failed',
  'abandoned',
  'internal-error',
  'hand-off-rejected',
  'receiver-unavailable',
] as const;

/** The result is usable, but something is missing from it. */
export const DEGRADATION_CODES = [
  'no-text',
  'needs-ocr',
  'unread-page',
  'garbled-text',
  'low-ocr-confidence',
  'doubtful-amount',
  'missing-language',
  'unread-image',
  'unread-part',
  'fallback-parser',
  'malformed-content',
  'uncertain-encoding',
  'unread-signature',
  'unchecked-page',
  'no-fields',
  'no-answer',
  'partly-indexed',
  'no-vectors',
  'not-projected',
  'unread-member',
] as const;

export type RefusalCode = (typeof REFUSAL_CODES)[number];
export type FailureCode = (typeof FAILURE_CODES)[number];
export type DegradationCode = (typeof DEGRADATION_CODES)[number];
export type IssueCode = RefusalCode | FailureCode | DegradationCode;

/** Failures that say nothing about the file. The sweep takes these files up again by itself. */
export const PASSING_FAILURES: readonly IssueCode[] = [
  'source-unavailable',
  'store-unavailable',
  'abandoned',
  'receiver-unavailable',
];

/** What a later run can make up for, with no change to the step's version. */
export const MENDABLE: readonly IssueCode[] = [
  'no-answer',
  'partly-indexed',
  'no-vectors',
  'not-projected',
  'missing-language',
];

export const ISSUE_CODES: readonly IssueCode[] = [...REFUSAL_CODES, ...FAILURE_CODES, ...DEGRADATION_CODES];

export interface Issue<Code extends IssueCode = IssueCode> {
  code: Code;
  /** The cause, and what the user can do about it. */
  message: string;
  page?: number;
}

export type Degradation = Issue<DegradationCode>;
