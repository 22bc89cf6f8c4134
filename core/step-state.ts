import type { FailureCode, Issue } from './issues.ts';

/** In an order in which they can run. */
export const CONTENT_STEPS = ['text-extraction', 'classification', 'signature-recognition'] as const;
export type StepName = (typeof CONTENT_STEPS)[number];

/** The steps that work on the extracted text, not on the file. */
export const NEEDS_TEXT: readonly StepName[] = ['classification'];

export type OutcomeState = 'Succeeded' | 'Refused';
export type AttemptState = 'Pending' | 'Running' | 'Failed' | 'Error';
export type StepState = OutcomeState | AttemptState;

/** How a step ended for good. The runner writes it with the result. */
export interface Outcome {
  state: OutcomeState;
  attempts: number;
  startedAt: Date;
  finishedAt: Date;
  version: string;
  workflow?: string;
  issues: Issue[];
}

/** How the latest try at a step is going, or why it was given up. */
export interface Attempt {
  state: AttemptState;
  attempts: number;
  /** Of the latest try. */
  startedAt: Date;
  finishedAt?: Date;
  workflow?: string;
  error?: Issue<FailureCode>;
}

export function isOutcome(state: StepState | undefined): state is OutcomeState {
  return state === 'Succeeded' || state === 'Refused';
}
