// Pure functions from a row to what is to be done for it. They know a step only by its place in the graph.
import { MENDABLE, PASSING_FAILURES, type IssueCode } from '../core/issues.ts';
import type { PipelineSettings, StepGraph } from '../core/step-graph.ts';
import { HAND_OFF, limitIn, stepsOf, type Order, type StepName } from '../core/step-state.ts';
import type { DocumentState } from '../store/states.ts';

export interface Job {
  document: DocumentState;
  order: Order;
  /** One of its steps may run OCR. */
  usesOcr?: boolean;
}

type Limits = Pick<PipelineSettings, 'maxFileSize' | 'extraction'>;
export type PlanSettings = Pick<PipelineSettings, 'graph' | 'steps' | 'maxFileSize'>;

const LIMITS: Partial<Record<IssueCode, (settings: Limits) => number>> = {
  'too-large': ({ maxFileSize }) => maxFileSize,
  'too-many-pages': ({ extraction }) => extraction.maxPages,
  'unpacks-too-large': ({ extraction }) => extraction.maxUnpackedBytes,
};

/** The limit behind a refusal, if there is one. */
export function limitFor(code: IssueCode, settings: Limits): number | undefined {
  return LIMITS[code]?.(settings);
}

export function limitsOfTree({ maxFileSize, extraction }: Limits): string {
  return `${maxFileSize} ${extraction.maxUnpackedBytes}`;
}

/** Asks for these steps, whether they have an outcome or not. */
export function orderOf(document: DocumentState, steps: readonly StepName[]): Order {
  return Object.fromEntries(steps.map((step) => [step, document.outcomes[step]?.stamp ?? 0]));
}

export function isDone({ document, order }: Job, step: StepName): boolean {
  return (document.outcomes[step]?.stamp ?? 0) > (order[step] ?? 0);
}

/** The earlier step that keeps this one from running, if there is one. The steps in `coming` are taken to succeed first. */
export function blockerOf(
  job: Job,
  step: StepName,
  graph: StepGraph,
  coming: readonly StepName[] = [],
): StepName | undefined {
  const { document, order } = job;
  if (step === HAND_OFF && !document.isCurrent) return undefined;
  // An outcome that the job is to replace does not count, so that nothing is built on it.
  const isAwaited = (name: StepName): boolean =>
    !isDone(job, name) && (order[name] !== undefined || document.wanted.includes(name));
  // A dead letter may wait for a person for days, so the other system is told of it, and told again after the retry.
  const isGivenUp = (name: StepName): boolean => step === HAND_OFF && isDeadLetter(document, name);
  const hasSucceeded = (name: StepName): boolean => isDone(job, name) && document.outcomes[name]!.state === 'Succeeded';
  // A step is also over when it will never run, because a step that it needs is over and has no result.
  const isOver = (name: StepName): boolean =>
    !isAwaited(name) || isGivenUp(name) || graph.needsOf(name).some((need) => isOver(need) && !hasSucceeded(need));

  const isEnough = (name: StepName): boolean => (graph.needsOf(step).includes(name) ? hasSucceeded : isOver)(name);
  return graph.predecessorsOf(step).find((name) => !coming.includes(name) && !isEnough(name));
}

/** The steps of a job that are not done and can have their input, in an order in which they can run. */
export function openSteps(job: Job, { graph, maxFileSize }: Omit<PlanSettings, 'steps'>): StepName[] {
  const { document, order } = job;
  if (!document.isCurrent) return HAND_OFF in order && !isDone(job, HAND_OFF) ? [HAND_OFF] : [];
  const stopped = document.size > maxFileSize ? graph.stoppedBySize(stepsOf(order)) : [];
  const open: StepName[] = [];
  for (const step of graph.ordered(stepsOf(order)))
    if (!stopped.includes(step) && !isDone(job, step) && !blockerOf(job, step, graph, open)) open.push(step);
  return open;
}

export function handsOff({ steps }: Pick<PlanSettings, 'steps'>): boolean {
  return steps.includes(HAND_OFF);
}

/** A job for those of these steps that can run, or none. Any work on a document may bring news, so the hand-off follows it. */
export function jobsFor(document: DocumentState, steps: readonly StepName[], settings: PlanSettings): Job[] {
  const openOf = (names: StepName[]): StepName[] => openSteps({ document, order: orderOf(document, names) }, settings);
  const own = openOf(steps.filter((step) => step !== HAND_OFF));
  const isHandOffDue = steps.includes(HAND_OFF) || (own.length > 0 && document.wanted.includes(HAND_OFF));
  const open = isHandOffDue && handsOff(settings) ? openOf([...own, HAND_OFF]) : own;
  const usesOcr = open.some((step) => settings.graph.find(step)!.usesOcr);
  return open.length > 0 ? [{ document, order: orderOf(document, open), usesOcr }] : [];
}

/** A hand-off that has failed is left out: hand-offs.ts tries it again, with regard for a receiver that is down. */
export function withoutOutcome(document: DocumentState, steps: readonly StepName[]): StepName[] {
  return steps.filter((step) => !document.outcomes[step] && !(step === HAND_OFF && hasFailed(document, step)));
}

/** The steps that are asked for, have no outcome, and can have their input. */
export function dueSteps(document: DocumentState, settings: PlanSettings): StepName[] {
  return openSteps({ document, order: orderOf(document, withoutOutcome(document, settings.steps)) }, settings);
}

/** A job for each of these documents that has steps due. */
export function dueJobs(documents: DocumentState[], settings: PlanSettings): Job[] {
  return documents.flatMap((document) => jobsFor(document, withoutOutcome(document, settings.steps), settings));
}

export function hasFailed({ outcomes, attempts }: DocumentState, step: StepName): boolean {
  return !outcomes[step] && (attempts[step]?.state === 'Failed' || attempts[step]?.state === 'Error');
}

/** It failed for a cause that may lie in the file, and waits for a person. */
export function isDeadLetter(document: DocumentState, step: StepName): boolean {
  const code = document.attempts[step]?.lastError?.code;
  return hasFailed(document, step) && !PASSING_FAILURES.some((passing) => passing === code);
}

export function isRefusedUnderLowerLimit(document: DocumentState, step: StepName, settings: Limits): boolean {
  const outcome = document.outcomes[step];
  const limit = outcome?.refusal && limitFor(outcome.refusal.code, settings);
  return limit !== undefined && limit > limitIn(outcome!.version);
}

/** The stamp of the newest result, or correction of one, among the steps that this one waits for. */
export function latestInputOf({ outcomes, correctedAt }: DocumentState, step: StepName, graph: StepGraph): number {
  const stamps = graph.predecessorsOf(step).flatMap((name) => {
    const correction = graph.find(name)!.correction;
    return [outcomes[name]?.stamp ?? 0, correction ? correctedAt[correction] : 0];
  });
  return Math.max(0, ...stamps);
}

/** Whether a step has no outcome, or would now give another. `version` is the step's current one for this document. */
export function isOutdated(
  document: DocumentState,
  step: StepName,
  version: string,
  settings: Limits & Pick<PipelineSettings, 'graph'>,
): boolean {
  const outcome = document.outcomes[step];
  if (!outcome) return true;
  if (outcome.refusal && limitFor(outcome.refusal.code, settings))
    return isRefusedUnderLowerLimit(document, step, settings);
  if (outcome.unpackedWithin && outcome.unpackedWithin !== limitsOfTree(settings)) return true;
  if (outcome.codes.includes('needs-ocr') && settings.extraction.ocr.enable) return true;
  if (outcome.codes.some((code) => MENDABLE.includes(code))) return true;
  return outcome.version !== version || outcome.stamp < latestInputOf(document, step, settings.graph);
}
