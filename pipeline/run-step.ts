// One step on one document: it is tried as often as the lane allows, and its outcome or its failure is written.
import { Failure, Outage } from '../core/errors.ts';
import { PASSING_FAILURES, type Issue } from '../core/issues.ts';
import { retrying } from '../core/retrying.ts';
import type { Outcome, StepName } from '../core/step-state.ts';
import type { Postponed, Step } from '../steps/step.ts';
import { stampOf } from '../store/partial-rows.ts';
import type { DocumentState } from '../store/states.ts';
import { adoptChildren } from './children.ts';
import type { DocumentInputs } from './document-inputs.ts';
import type { RunnerDependencies, RunOptions } from './runner.ts';
import { tryStep, type Tried, type Try } from './try-step.ts';
import type { Twins } from './twins.ts';

export interface StepReport extends Partial<Pick<Outcome, 'version' | 'changed' | 'figures'>> {
  step: StepName;
  state: 'Succeeded' | 'Refused' | 'Failed';
  /** Why it was refused or failed. */
  issue?: Issue;
}

/** What the steps of one run on one document share. */
export interface DocumentRun extends Pick<RunOptions, 'onChildren'> {
  /** The outcome of each step is entered here as soon as it is known, so that the next step need not wait for the write. */
  document: DocumentState;
  inputs: DocumentInputs;
  twins: Twins;
  dependencies: RunnerDependencies;
}

/** Returns when the work is done. The report follows once the outcome is stored. */
export async function runStep(step: Step, run: DocumentRun): Promise<{ report: Promise<StepReport> } | Postponed> {
  const { signal, pod, settings } = run.dependencies;
  const argoRetries = pod && !pod.isBatch;
  let latest: Try = { attempts: 0, startedAt: new Date(), workflow: pod?.workflow };
  function tryOnce(count: number): Promise<Tried | Postponed> {
    latest = { ...latest, attempts: argoRetries ? pod.attempt : count, startedAt: new Date() };
    return tryStep(step, latest, run);
  }
  const failed = (error: unknown): Promise<StepReport> => giveUp(step.name, latest, error, run);

  try {
    const ending = await retrying(tryOnce, { retries: argoRetries ? 0 : settings.retries, signal });
    if ('awaitsOcr' in ending) return ending;
    const report = record(ending, run).catch(failed);
    if (ending.result !== undefined && ending.storage?.isLarge?.(ending.result)) await report.catch(() => {});
    return { report };
  } catch (error) {
    return { report: Promise.resolve(await failed(error)) };
  }
}

function record({ tree, ...completion }: Tried, run: DocumentRun): Promise<StepReport> {
  const { document, inputs, dependencies } = run;
  const { step, outcome, result, replaces } = completion;
  const { state, issues, version, changed, figures, digest, copied, startedAt } = outcome;
  const refusal = state === 'Refused' ? issues[0] : undefined;
  const [stamp, codes] = [stampOf(startedAt, replaces), issues.map(({ code }) => code)];
  document.outcomes[step] = { state, version, changed, figures, digest, copied, stamp, codes, refusal };

  const adopted = Promise.resolve(tree && adoptChildren(tree, step, stamp, run));
  const write = adopted.then(() => dependencies.store.writeCompletion(document, completion, inputs.canWait));
  inputs.handOver(step, result, write);
  return write.then(() => ({ step, state, version, changed, figures, issue: refusal }));
}

/** Records a failure in the document's row. Any other error is thrown on, as are an outage and a failure that Argo is to retry. */
async function giveUp(step: StepName, latest: Try, error: unknown, run: DocumentRun): Promise<StepReport> {
  const { document } = run;
  const { store, log, signal, pod } = run.dependencies;
  signal.throwIfAborted();
  if (!(error instanceof Failure) || error instanceof Outage) throw error;
  if (pod && error.retryable && (!pod.isBatch || PASSING_FAILURES.includes(error.code))) throw error;
  log.debug({ id: document.id, step, err: error }, 'step failed');
  const issue = { code: error.code, message: error.message };
  const attempt = { ...latest, state: 'Failed' as const, finishedAt: new Date(), error: issue };
  const earlier = document.attempts[step]?.stamp;
  await store.writeAttempt(document, step, attempt, earlier);
  document.attempts[step] = { ...attempt, stamp: stampOf(attempt.startedAt, earlier), lastError: issue };
  return { step, state: 'Failed', issue };
}
