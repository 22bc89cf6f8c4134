import pMap from 'p-map';
import PQueue from 'p-queue';
import { HAND_OFF, type StepName } from '../core/step-state.ts';
import { openSteps, type Job } from './plan.ts';
import { runSteps, type RunnerDependencies, type RunResult } from './runner.ts';

/** Each parser has two files in hand, so that it works on one while the other is fetched or stored. */
const FILES_PER_PARSER = 2;
/** So many small files can wait to share an insert. A larger file keeps its turn until it is stored, which bounds the memory. */
const FILES_AWAITING_INSERT = 100;
const SMALL_FILE_BYTES = 1024 * 1024;

export interface WorkOptions<Given extends Job> {
  /** With false, a job that needs OCR ends as postponed, so that the others need not wait for it. */
  mayOcr: boolean;
  /** Called once for each job, when all that it has written is stored. */
  onEnded: (job: Given, result: RunResult) => void | Promise<void>;
  /** Takes the work on the files inside a job's file, before that job ends. */
  onChildren?: (job: Given, children: Job[]) => Promise<void>;
}

/** Keeps the parsers busy with jobs, which it takes only as it needs them. */
export async function workThrough<Given extends Job>(
  jobs: AsyncIterable<Given> | Iterable<Given>,
  dependencies: RunnerDependencies,
  { mayOcr, onEnded, onChildren }: WorkOptions<Given>,
): Promise<void> {
  const { settings } = dependencies;
  const fatal = new AbortController();
  const places = new PQueue({ concurrency: settings.jobs * FILES_PER_PARSER });

  const inTurn = <Result>(task: () => Promise<Result>): Promise<Result> =>
    places.add(() => {
      fatal.signal.throwIfAborted();
      dependencies.signal.throwIfAborted();
      return task();
    });

  const canWait = (): boolean => places.size > 0;

  function run(job: Given, steps: StepName[]): ReturnType<typeof runSteps> {
    const options = { mayOcr, onChildren: onChildren?.bind(undefined, job) };
    if (job.document.size <= SMALL_FILE_BYTES)
      return runSteps(job.document, steps, dependencies, { ...options, inTurn, canWait });
    return inTurn(async () => {
      const done = await runSteps(job.document, steps, dependencies, options);
      await done.stored;
      return done;
    });
  }

  async function work(job: Given): Promise<void> {
    const steps = openSteps(job, settings);
    const own = steps.filter((step) => step !== HAND_OFF);
    const result = await (await run(job, own)).stored;
    await onEnded(job, own.length < steps.length && result.end === 'finished' ? await handOff(result) : result);
  }

  /** It takes no turn, so no parser waits for another system's answer. */
  async function handOff({ document, reports }: RunResult): Promise<RunResult> {
    dependencies.signal.throwIfAborted();
    const result = await (await runSteps(document, [HAND_OFF], dependencies, { canWait })).stored;
    return { ...result, reports: [...reports, ...result.reports] };
  }

  // After a stop or a fatal error, the writes under way finish before the caller closes the store.
  const underWay = new Set<Promise<void>>();
  function tracked(job: Given): Promise<void> {
    const working = work(job).finally(() => underWay.delete(working));
    underWay.add(working);
    return working;
  }
  try {
    await pMap(jobs, tracked, { concurrency: places.concurrency + FILES_AWAITING_INSERT });
  } catch (error) {
    fatal.abort(error);
    await Promise.allSettled(underWay);
    throw error;
  }
}
