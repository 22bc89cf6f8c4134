// The jobs of `retry` and `backfill`: they come from rows, not from a listing.
import { LOCAL_BUCKET } from '../core/document.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { HAND_OFF, stepsOf, type StepName } from '../core/step-state.ts';
import { stepIn } from '../steps/index.ts';
import { STANDINGS } from '../store/hand-offs.ts';
import { allStates, type DocumentState, type Scope } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { owedJobs } from './hand-offs.ts';
import { hasFailed, isOutdated, isRefusedUnderLowerLimit, jobsFor, withoutOutcome, type Job } from './plan.ts';

interface Dependencies {
  store: Store;
  settings: PipelineSettings;
  signal: AbortSignal;
}

export interface BackfillCounts {
  /** Documents whose result is missing or outdated. */
  due: number;
  upToDate: number;
  /** Documents that lack a result that the step needs, are over the size limit, or cannot be reached from this lane. */
  unfit: number;
}

export interface BackfillOptions extends Scope {
  force?: boolean;
  dryRun?: boolean;
  /** Only documents of one of these file types. */
  types?: string[];
  /** Only documents that have an issue with one of these codes, in any step. */
  codes?: string[];
}

/** The pods of a cluster cannot read files on a user's disk. */
const canReach = ({ bucket }: DocumentState, { lane }: PipelineSettings): boolean =>
  lane === 'local' || bucket !== LOCAL_BUCKET;

/** Runs a failed document on from the step that failed. The steps that have an outcome keep it. */
export function retryJobs(document: DocumentState, settings: PipelineSettings): Job[] {
  const open = withoutOutcome(document, document.wanted);
  if (open.some((step) => hasFailed(document, step)))
    return canReach(document, settings) ? jobsFor(document, open, settings) : [];
  const { lastError, stamp = 0 } = document.attempts[HAND_OFF] ?? {};
  return lastError && stamp > (document.outcomes[HAND_OFF]?.stamp ?? 0) ? jobsFor(document, [HAND_OFF], settings) : [];
}

export async function* deadLetterJobs(scope: Scope, dependencies: Dependencies): AsyncGenerator<Job[]> {
  const { store, settings, signal } = dependencies;
  const triedUntil = Date.now() * 1000 - 1;
  for await (const page of allStates(store, scope, 'failed')) {
    signal.throwIfAborted();
    yield page.flatMap((document) => retryJobs(document, settings));
  }
  yield* owedJobs({ ...scope, standings: STANDINGS, triedUntil }, dependencies);
}

/** The work that a stopped run has left undone, on the files that this process can read. */
export async function* pendingJobs({ store, settings, signal }: Dependencies): AsyncGenerator<Job[]> {
  for await (const page of allStates(store, settings.s3.endpoint ? {} : { bucket: LOCAL_BUCKET }, 'pending')) {
    signal.throwIfAborted();
    yield page.flatMap((document) => jobsFor(document, withoutOutcome(document, document.wanted), settings));
  }
}

/** Counts into `counts` as it goes. Unless it is a dry run, it records that the steps are wanted. */
export async function* backfillJobs(
  step: StepName,
  { force, dryRun, types, codes, ...scope }: BackfillOptions,
  { store, settings, signal }: Dependencies,
  counts: BackfillCounts,
): AsyncGenerator<Job[]> {
  const declared = stepIn(settings.graph, step);
  const dependents = settings.graph.downstreamOf(step);

  async function stepsFor(document: DocumentState): Promise<StepName[]> {
    const { wanted, outcomes, origin } = document;
    // Only unpacking its root again can change anything for a child that was not taken out.
    if (origin?.refusal && outcomes[step]) return [];
    const isDue = isOutdated(document, step, await declared.version({ settings, store, document }), settings);
    // What made one step refuse the file has kept the others from reading it too, so all of them run again.
    const mayBeLetThrough =
      (isDue && outcomes[step]?.state === 'Refused') ||
      Object.keys(outcomes).some((each) => isRefusedUnderLowerLimit(document, each, settings));
    if (mayBeLetThrough) return [step, ...wanted];
    return isDue || force ? [step, ...dependents.filter((each) => wanted.includes(each))] : [];
  }

  for await (const page of allStates(store, scope)) {
    signal.throwIfAborted();
    const jobs: Job[] = [];
    for (const document of page) {
      if (types && !types.includes(document.fileType)) continue;
      if (codes && !codesOf(document).some((code) => codes.includes(code))) continue;
      const steps = await stepsFor(document);
      const [job] = canReach(document, settings) ? jobsFor(document, steps, settings) : [];
      const isPossible = job?.order[step] !== undefined;
      counts[steps.length === 0 ? 'upToDate' : isPossible ? 'due' : 'unfit']++;
      if (isPossible) jobs.push(job);
    }
    if (dryRun) continue;
    const unwanted = jobs.filter(({ document }) => !document.wanted.includes(step));
    await store.want(unwanted.map(({ document, order }) => ({ key: document, steps: stepsOf(order) })));
    yield jobs;
  }
}

/** The codes of the issues that the row shows. */
function codesOf({ wanted, outcomes, attempts }: DocumentState): string[] {
  return wanted.flatMap((step) => outcomes[step]?.codes ?? attempts[step]?.lastError?.code ?? []);
}
