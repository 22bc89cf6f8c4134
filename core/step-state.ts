import type { FailureCode, Issue } from './issues.ts';

/** Such as `text-extraction`. steps/index.ts and the user's plugins declare which steps there are. */
export type StepName = string;

/** The step that tells another system of a document. It says nothing of the document itself, so it is no part of its status. */
export const HAND_OFF = 'hand-off';

export type OutcomeState = 'Succeeded' | 'Refused';
export type AttemptState = 'Pending' | 'Running' | 'Failed' | 'Error';
export type StepState = OutcomeState | AttemptState;

/** What a run report adds up. */
export interface Figures {
  pages?: number;
  ocrPages?: number;
  tables?: number;
}

/** The steps to run on a document, each with the stamp of the outcome that it is to replace, or 0. */
export type Order = Record<StepName, number>;

/** How a step ended for good. The runner writes it with the result. */
export interface Outcome {
  state: OutcomeState;
  attempts: number;
  startedAt: Date;
  finishedAt: Date;
  version: string;
  workflow?: string;
  /** A hash that is equal for equal results. */
  digest?: string;
  /** Whether the result differs from the one that it replaced. A first result has no value here. */
  changed?: boolean;
  /** The result was taken from a file with the same bytes. */
  copied?: true;
  /** The limits that kept a file inside it from being read. The outcome is outdated once they change. */
  unpackedWithin?: string;
  figures?: Figures;
  issues: Issue[];
}

/** How the latest try at a step is going, or why it was given up. */
export interface Attempt {
  state: AttemptState;
  attempts: number;
  /** When the latest try started. */
  startedAt: Date;
  finishedAt?: Date;
  workflow?: string;
  /** Its pod worked on nothing else, so if the pod dies, this file is the likely cause. */
  alone?: true;
  error?: Issue<FailureCode>;
}

/** The version of a refusal for a limit, which is outdated once that limit is raised. */
export function limitVersion(limit: number): string {
  return `limit-${limit}`;
}

export function limitIn(version: string): number {
  return Number(/^limit-(\d+)$/.exec(version)?.[1] ?? 0);
}

/** They come in no particular order. `StepGraph.ordered` puts them in one in which they can run. */
export function stepsOf(order: Order): StepName[] {
  return Object.keys(order);
}

/** A step that is `Pending` in a refused or replaced row will never run, and people should not wait for it. */
export function stateToShow(state: string, row: { status: string; version_state: string }): string {
  return state === 'Pending' && (row.status === 'refused' || row.version_state !== 'current') ? 'Skipped' : state;
}
