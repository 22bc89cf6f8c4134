import { Failure } from '../../core/errors.ts';
import { stepsOf, type Attempt, type StepName } from '../../core/step-state.ts';
import { readAgainUntil } from '../../store/own-writes.ts';
import { stampOf } from '../../store/partial-rows.ts';
import { enqueue } from '../../store/queue.ts';
import { writeRunRecords } from '../../store/run-records.ts';
import { orderOf, type Job } from '../plan.ts';
import type { RunnerDependencies, RunResult } from '../runner.ts';
import { SKIPPED, whileRecording, type Tally } from '../tally.ts';
import { workThrough } from '../work-through.ts';
import { Batch, type Member } from './batch.ts';
import { queueJobs, quickLineOf, scanLineOf } from './batched-lane.ts';

/** A file is given up when so many pods have died with nothing else in hand. One or two may be chance. */
const DEATHS_ALONE = 3;
/** After a pod has died, the cause is among the files that it had in hand or had not stored. */
const SUSPECTS_AFTER_DEATH = 120;
const PATIENCE_MS = 15_000;

/** What the one pod of a small batch does. A step that fails stops only those that wait for it, as it would in a pod of its own. */
export async function runBatchSteps(steps: StepName[], id: string, dependencies: RunnerDependencies): Promise<void> {
  const { graph } = dependencies.settings;
  const errors = new Map<StepName, unknown>();
  let { pod } = dependencies;
  for (const step of graph.ordered(steps)) {
    if (graph.upstreamOf(step).some((earlier) => errors.has(earlier))) continue;
    try {
      const files = await runBatchStep(step, id, { ...dependencies, pod });
      // An earlier pod died in the first step that has work left, so the later ones need not go file by file.
      if (files > 0) pod &&= { ...pod, attempt: 1 };
    } catch (error) {
      errors.set(step, error);
    }
    dependencies.signal.throwIfAborted();
  }
  if (errors.size > 0) throw [...errors.values()][0];
}

/** What the pod of one step does for a whole batch. It goes on from where an earlier pod stopped, and gives the number of files that were left. */
export async function runBatchStep(step: StepName, id: string, dependencies: RunnerDependencies): Promise<number> {
  const { store, settings, pod } = dependencies;
  // The replica that answers can lag behind those that the controller and the earlier steps wrote to.
  const batch = await readAgainUntil(
    () => Batch.load(store, settings.graph, id),
    (shown) => !shown.isBehind && shown.review(step).waiting.length === 0,
    PATIENCE_MS,
  );
  if (batch.isBehind || !batch.steps.includes(step))
    throw new Failure('store-unavailable', `ClickHouse does not show all of a batch ${id} with the step ${step}.`);
  const { tally, open, waiting } = batch.review(step);
  tally.start().expect(open.length);
  const work = new BatchWork(step, tally, {
    ...dependencies,
    pod: { workflow: batch.workflow, attempt: pod?.attempt ?? 1, isBatch: true },
  });

  const suspects = open.filter((member) => work.deathsOf(member) > 0);
  const others = open.filter((member) => work.deathsOf(member) === 0);
  const followsDeath = (pod?.attempt ?? 1) > 1 || open.some(({ entry }) => entry.setbacks > 0);
  const oneByOne = followsDeath ? others.splice(0, SUSPECTS_AFTER_DEATH) : [];
  await whileRecording(
    store,
    () => [tally.record()],
    async () => {
      for (const member of oneByOne) await work.alone(member);
      await work.together(others);
      for (const member of suspects) await work.alone(member);
    },
  );
  // A step that has left files waiting stays open, so that the controller queues them again.
  await writeRunRecords(store, [tally.record({ hasEnded: waiting.length === 0 })]);
  return open.length;
}

class BatchWork {
  readonly #step: StepName;
  readonly #tally: Tally;
  readonly #dependencies: RunnerDependencies;

  constructor(step: StepName, tally: Tally, dependencies: RunnerDependencies) {
    this.#step = step;
    this.#tally = tally;
    this.#dependencies = dependencies;
  }

  deathsOf({ document }: Job): number {
    const attempt = document.attempts[this.#step];
    return attempt?.alone && attempt.stamp > (document.outcomes[this.#step]?.stamp ?? 0) ? attempt.attempts : 0;
  }

  async together(members: Member[]): Promise<void> {
    const scans: Member[] = [];
    const onEnded = async (member: Member, result: RunResult): Promise<void> => {
      const [report] = result.reports;
      if (result.end === 'postponed') scans.push(member);
      else if (result.end === 'changed') await this.#follow(member, result.successors);
      else if (report) this.#tally.add(member.document, report);
      else this.#tally.skip(member.document, SKIPPED.tooLarge);
    };
    const onChildren = ({ entry }: Member, children: Job[]): Promise<void> =>
      queueJobs(this.#dependencies.store, children, entry.run, quickLineOf(entry.line));
    await workThrough(
      members.map((member) => ({ ...member, order: orderOf(member.document, [this.#step]) })),
      this.#dependencies,
      { mayOcr: Boolean(members[0]?.entry.line.endsWith('scans')), onEnded, onChildren },
    );
    await this.#handOn(scans);
  }

  /** Records first that it works on this file alone, so that if this pod dies, the next one knows which file to blame. */
  async alone(member: Member): Promise<void> {
    const deaths = this.deathsOf(member);
    if (deaths >= DEATHS_ALONE) {
      const message = `${deaths} pods died while they worked on this file alone. The usual cause is the pod's memory limit.`;
      const error = { code: 'pod-failed' as const, message };
      await this.#note(member, { state: 'Failed', attempts: deaths, finishedAt: new Date(), error });
      return this.#tally.add(member.document, { step: this.#step, state: 'Failed', issue: error });
    }
    await this.#note(member, { state: 'Running', attempts: deaths + 1, alone: true });
    try {
      await this.together([member]);
    } catch (error) {
      // The pod is still alive, so this try must not count as a death that the file has caused.
      await this.#note(member, { state: 'Running', attempts: deaths, alone: true }).catch(() => {});
      throw error;
    }
  }

  async #note({ document }: Member, attempt: Omit<Attempt, 'startedAt'>): Promise<void> {
    const { store, pod } = this.#dependencies;
    const [startedAt, earlier] = [new Date(), document.attempts[this.#step]?.stamp];
    await store.writeAttempt(document, this.#step, { ...attempt, startedAt, workflow: pod?.workflow }, earlier);
    // The next attempt that is written must have a later stamp than this one.
    document.attempts[this.#step] = { ...attempt, stamp: stampOf(startedAt, earlier) };
  }

  /** Queues files for a batch of scans, with the steps that wait for this one, so that this batch need not wait for OCR. */
  async #handOn(scans: Member[]): Promise<void> {
    const held = [this.#step, ...this.#dependencies.settings.graph.downstreamOf(this.#step)];
    const requests = scans.map(({ entry, document }) => {
      const steps = stepsOf(entry.order).filter((step) => held.includes(step));
      return { ...entry, line: scanLineOf(entry.line), order: orderOf(document, steps), setbacks: 0 };
    });
    await enqueue(this.#dependencies.store, requests);
    await Promise.all(scans.map((member) => this.#note(member, { state: 'Pending', attempts: 0 })));
    this.#tally.expect(-scans.length);
  }

  async #follow({ document, entry }: Member, successors: Job[]): Promise<void> {
    // Another step of the batch may have found the new version first, and queued it.
    const unclaimed = successors.filter((job) => job.document.claim[0] === 0);
    await queueJobs(this.#dependencies.store, unclaimed, entry.run, entry.line);
    this.#tally.skip(document, SKIPPED.changed);
  }
}
