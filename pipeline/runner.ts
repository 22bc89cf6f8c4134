import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import type { StepName } from '../core/step-state.ts';
import type { Source } from '../sources/source.ts';
import { stepIn } from '../steps/index.ts';
import type { Step } from '../steps/step.ts';
import type { CanWait } from '../store/grouped-inserts.ts';
import type { DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { Superseded } from './changed-file.ts';
import { DocumentInputs } from './document-inputs.ts';
import type { ParserPool } from './parser-pool.ts';
import { blockerOf, orderOf, type Job } from './plan.ts';
import { runStep, type DocumentRun, type StepReport } from './run-step.ts';
import { Twins } from './twins.ts';

export type { StepReport };

export interface RunnerDependencies {
  settings: PipelineSettings;
  store: Store;
  source: Source;
  pool: ParserPool;
  log: Log;
  signal: AbortSignal;
  /**
   * In a pod, Argo does the retrying: a fault that may pass is thrown, and the controller records it. The pod of a
   * batch throws only for an outage, since other faults cost just one of its files.
   */
  pod?: { workflow: string | undefined; attempt: number; isBatch?: boolean };
}

export interface RunOptions {
  /** With false, the run ends as postponed at a step that needs OCR. The default is true. */
  mayOcr?: boolean;
  /** Holds the steps back until a parser is free. What they need is read first, so that many files share a query. */
  inTurn?: (work: () => Promise<void>) => Promise<void>;
  canWait?: CanWait;
  /** Takes the work that is due on the files inside the document. Without it, that waits for the next sweep. */
  onChildren?: (jobs: Job[]) => Promise<void>;
}

/** Nothing is written for the step at which a run is postponed, or finds that its file has changed. */
type Ending = { end: 'finished' } | { end: 'postponed' } | { end: 'changed'; successors: Job[] };

export type RunResult = Ending & {
  /** With the outcomes of this run. */
  document: DocumentState;
  /** A step that could not run for want of an earlier result has none. */
  reports: StepReport[];
};

/**
 * Runs steps on one document, in every lane. It returns when the work is done, and `stored` resolves once all of it
 * is in ClickHouse. The caller can start on the next document in between, so that many share one insert.
 */
export async function runSteps(
  given: DocumentState,
  names: StepName[],
  dependencies: RunnerDependencies,
  options: RunOptions = {},
): Promise<{ stored: Promise<RunResult> }> {
  const { graph } = dependencies.settings;
  const document = { ...given, outcomes: { ...given.outcomes }, attempts: { ...given.attempts } };
  const job = { document, order: orderOf(document, names) };
  const steps = graph.ordered(names).map((name) => stepIn(graph, name));
  const inputs = new DocumentInputs(document, steps, dependencies, options);
  const twins = new Twins({ ...dependencies, document }, inputs);
  const run = { document, inputs, twins, dependencies, onChildren: options.onChildren };
  const reports: Promise<StepReport>[] = [];
  let ending: Ending = { end: 'finished' };

  async function runAll(): Promise<void> {
    for (const step of steps) {
      if (blockerOf(job, step.name, graph)) continue;
      const ran = await runStep(step, run);
      if ('awaitsOcr' in ran) return void (ending = { end: 'postponed' });
      // A write may fail before anyone waits for it, which must not end the process.
      ran.report.catch(() => {});
      reports.push(ran.report);
    }
  }
  try {
    if (options.inTurn) await prefetch(steps, run);
    await (options.inTurn?.(runAll) ?? runAll());
  } catch (error) {
    if (!(error instanceof Superseded)) throw error;
    ending = { end: 'changed', successors: error.successors };
  } finally {
    void Promise.allSettled(reports).then(() => run.twins.release());
  }
  const written = Promise.all([Promise.all(reports), inputs.draftsWritten()]);
  return { stored: written.then(([reports]) => ({ ...ending, document, reports })) };
}

async function prefetch(steps: Step[], { inputs, twins }: DocumentRun): Promise<void> {
  if (steps.some(({ readsFile }) => readsFile) && !(await inputs.bytes.prefetch())) return;
  if (steps.some((step) => twins.canServe(step))) await twins.prefetch();
  await inputs.prefetchStored();
}
