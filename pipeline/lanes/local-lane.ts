import { stepsOf, type StepName } from '../../core/step-state.ts';
import { findingsOf } from '../../core/tree.ts';
import { writeRunRecords } from '../../store/run-records.ts';
import { blockerOf, type Job } from '../plan.ts';
import type { RunnerDependencies, RunResult, StepReport } from '../runner.ts';
import { SKIPPED, Tally, whileRecording } from '../tally.ts';
import { workThrough } from '../work-through.ts';
import { newRunId, reopen, type Lane, type LaneOptions } from './lane.ts';

const MAX_CHANGES_FOLLOWED = 2;
/** At most so many scans wait for the other files, which bounds the memory. */
const MAX_POSTPONED = 5000;

/** A job that was postponed carries the reports of the steps that it had finished by then. */
type LocalJob = Job & { reports?: StepReport[] };

/** A child of which a new unpacking has found out something else is other work. */
const identityOf = ({ id, origin }: Job['document']): string => (origin ? `${id} ${findingsOf(origin)}` : id);

/** This process does the work. Files that need no OCR finish first. */
export function localLane(command: string, dependencies: RunnerDependencies): Lane {
  const run = newRunId(command);
  return { run, take: (groups, options = {}) => work(run, groups, dependencies, options) };
}

async function work(
  run: string,
  groups: AsyncIterable<Job[]> | Iterable<Job[]>,
  dependencies: RunnerDependencies,
  { onFinished, onGivenUp, unplanned }: LaneOptions,
): Promise<void> {
  const { store, settings } = dependencies;
  const tallies = new Map<StepName, Tally>();
  const records = (hasEnded = false) =>
    [...tallies.values()].map((tally) => tally.record({ hasEnded, unplanned: unplanned?.() }));
  const scans: LocalJob[] = [];
  const successors: Job[] = [];
  let changes = 0;
  /** They go before further files, while their root is still unpacked. */
  const children: Job[][] = [];
  /** A row can be asked for twice: a child by its root and by the sweep, and a new version by each child of the old one. */
  const inHand = new Set<string>();

  async function adopt(asked: Job[]): Promise<Job[]> {
    const jobs = asked.filter(({ document }) => !inHand.has(identityOf(document)) && inHand.add(identityOf(document)));
    const isFirst = tallies.size === 0;
    for (const step of jobs.flatMap(({ order }) => stepsOf(order))) {
      if (!tallies.has(step)) tallies.set(step, new Tally({ run, batch: '', step, workflow: '' }).start());
      tallies.get(step)!.expect(1);
    }
    if (isFirst) await writeRunRecords(store, records());
    // A claim keeps the sweeps of other machines from taking these files, and a data folder is on one machine only.
    if (!store.connection.isEmbedded && jobs.length > 0)
      await store.claim(
        jobs.map(({ document }) => document),
        run,
        await store.clock(),
      );
    await reopen(store, jobs);
    return jobs;
  }

  async function onEnded({ order, reports: earlier = [] }: LocalJob, result: RunResult): Promise<void> {
    const { document } = result;
    const reports = [...earlier, ...result.reports];
    if (result.end === 'postponed') return void scans.push({ document, order, reports });
    inHand.delete(identityOf(document));
    for (const step of stepsOf(order)) {
      const report = reports.find((each) => each.step === step);
      const blocker = result.end === 'finished' && !report && blockerOf({ document, order }, step, settings.graph);
      if (report) tallies.get(step)!.add(document, report);
      else tallies.get(step)!.skip(document, blocker ? SKIPPED.lacks(blocker) : SKIPPED.changed);
    }
    if (result.end === 'finished') return onFinished?.(document, reports);

    const keepsChanging = result.successors.length > 0 && changes === MAX_CHANGES_FOLLOWED;
    if (keepsChanging) onGivenUp?.(document, 'The file keeps changing while it is read.');
    if (keepsChanging || result.successors.length === 0) onFinished?.(document, []);
    else successors.push(...(await adopt(result.successors)));
  }

  const source = Symbol.iterator in groups ? groups[Symbol.iterator]() : groups[Symbol.asyncIterator]();
  let isDrained = false;
  async function* untilScansPileUp(): AsyncGenerator<Job> {
    yield* childrenSoFar();
    while (scans.length < MAX_POSTPONED && !isDrained) {
      const next = await source.next();
      if (next.done) isDrained = true;
      for (const job of next.done ? [] : await adopt(next.value)) {
        yield job;
        yield* childrenSoFar();
      }
    }
  }
  function* childrenSoFar(): Generator<Job> {
    for (let jobs; (jobs = children.shift());) yield* jobs;
  }
  const onChildren = async (_: Job, jobs: Job[]): Promise<void> => void children.push(await adopt(jobs));

  try {
    await whileRecording(store, records, async () => {
      const quickly = { mayOcr: false, onEnded, onChildren };
      const withOcr = { ...quickly, mayOcr: true };
      while (!isDrained || children.length + successors.length > 0) {
        if (isDrained && children.length === 0) {
          changes++;
          await workThrough(successors.splice(0), dependencies, withOcr);
        }
        do await workThrough(untilScansPileUp(), dependencies, quickly);
        while (children.length > 0);
        await workThrough(scans.splice(0), dependencies, withOcr);
      }
    });
  } catch (error) {
    await writeRunRecords(store, records(true)).catch(() => {});
    throw error;
  }
  await writeRunRecords(store, records(true));
}
