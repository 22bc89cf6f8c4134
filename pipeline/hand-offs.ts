// The hand-offs that no run of a document's steps brings with it: those of deletions, corrections, kills and outages.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import type { Issue } from '../core/issues.ts';
import { HAND_OFF } from '../core/step-state.ts';
import { lastDeliveryAt, owedHandOffs, owedStates, type OwedFilter, type OwedHandOffs } from '../store/hand-offs.ts';
import type { DocumentState } from '../store/states.ts';
import { Activity } from './activity.ts';
import { queueJobs } from './lanes/batched-lane.ts';
import { dailyRunId } from './lanes/lane.ts';
import { handsOff, jobsFor, type Job } from './plan.ts';
import type { RunnerDependencies } from './runner.ts';
import { workThrough } from './work-through.ts';

type Dependencies = Pick<RunnerDependencies, 'settings' | 'store' | 'log' | 'signal'>;
type Take = (groups: AsyncIterable<Job[]>) => Promise<unknown>;

const LEAST_PAUSE_MS = 3000;
const BUSY_SHARE = 0.05;
const GRACE_SECONDS = 120;
const RETRY_PAUSE = { leastMs: 10_000, mostMs: 120_000, factor: 1.5 };
/** More at once would hold up fresh uploads. */
const MOST_FRESH = 100;

export interface Undelivered {
  document: DocumentState;
  issue: Issue;
}

/** Leaves out what a run or a batch has in hand. */
export async function* owedJobs(
  filter: OwedFilter,
  { store, settings, signal }: Omit<Dependencies, 'log'>,
): AsyncGenerator<Job[]> {
  if (!handsOff(settings)) return;
  const activity = new Activity(store);
  for await (const page of owedStates(store, filter)) {
    signal.throwIfAborted();
    if (page.length > 0) await activity.refresh();
    const free = page.filter((document) => !activity.isBusy(document, { isOwnLook: true }));
    yield free.flatMap((document) => jobsFor(document, [HAND_OFF], settings));
  }
}

async function deliver(groups: AsyncIterable<Job[]>, runner: RunnerDependencies): Promise<Undelivered[]> {
  const undelivered: Undelivered[] = [];
  async function* jobs(): AsyncGenerator<Job> {
    for await (const group of groups) yield* group;
  }
  await workThrough(jobs(), runner, {
    mayOcr: false,
    onEnded({ document }, { reports: [report] }) {
      if (report?.issue) undelivered.push({ document, issue: report.issue });
    },
  });
  return undelivered;
}

/** For the end of a command that began at `since`: it does not try again what it has just tried. On a cluster the controller does this. */
export async function deliverOwed(
  runner: RunnerDependencies,
  since: number,
  { isQuick = false } = {},
): Promise<Undelivered[]> {
  if (runner.settings.lane !== 'local') return [];
  return deliver(
    owedJobs({ standings: ['waiting', 'postponed'], triedUntil: since * 1000 - 1, isQuick }, runner),
    runner,
  );
}

/** For a process that stays up and does the work itself. */
export async function keepDelivering(runner: RunnerDependencies): Promise<void> {
  if (runner.settings.lane === 'local') await keepHandingOff(runner, (groups) => deliver(groups, runner));
}

/** For the controller, which leaves the work to batches. */
export function keepQueueingHandOffs(dependencies: Dependencies): Promise<void> {
  return keepHandingOff(dependencies, async (groups) => {
    for await (const jobs of groups)
      if (jobs.length > 0)
        await queueJobs(dependencies.store, jobs, dailyRunId(HAND_OFF), jobs.length > MOST_FRESH ? 'backlog' : 'fresh');
  });
}

async function keepHandingOff(dependencies: Dependencies, take: Take): Promise<void> {
  const { settings, log, signal } = dependencies;
  const rounds = new HandOffRounds(dependencies, take);
  while (handsOff(settings) && !signal.aborted) {
    const pauseMs = await rounds.next().catch((error: unknown) => {
      if (!signal.aborted) log.warn({ cause: messageOf(error) }, 'hand-offs cannot be looked for; will try again');
      return LEAST_PAUSE_MS;
    });
    await sleep(pauseMs, undefined, { signal }).catch(() => {});
  }
}

/** However many messages wait for a receiver that is down, it is tried with one. The others follow once it has taken any. */
export class HandOffRounds {
  readonly #dependencies: Dependencies;
  readonly #take: Take;
  #thoroughAt = 0;
  #hasProbed = false;
  #retryPauseMs = RETRY_PAUSE.leastMs;
  #retryAt = 0;

  constructor(dependencies: Dependencies, take: Take) {
    this.#dependencies = dependencies;
    this.#take = take;
  }

  /** Gives the milliseconds to wait before the next. Where merging every row takes long, only some rounds do it. */
  async next(now = Date.now()): Promise<number> {
    const isQuick = now < this.#thoroughAt;
    const started = performance.now();
    const owed = await owedHandOffs(this.#dependencies.store, { isQuick });
    const restMs = (performance.now() - started) / BUSY_SHARE;
    if (!isQuick) this.#thoroughAt = now + restMs;
    if (owed.counts.waiting > 0)
      await this.#take(owedJobs({ standings: ['waiting'], graceSeconds: GRACE_SECONDS, isQuick }, this.#dependencies));
    await this.#retryIfDue(owed, now);
    return isQuick ? Math.max(LEAST_PAUSE_MS, restMs) : LEAST_PAUSE_MS;
  }

  async #retryIfDue({ counts, causes, postponedAt }: OwedHandOffs, now: number): Promise<void> {
    const { store, log } = this.#dependencies;
    if (counts.postponed + counts.waiting === 0) this.#retryPauseMs = RETRY_PAUSE.leastMs;
    if (counts.postponed === 0) return;
    const deliveredAt = await lastDeliveryAt(store);
    const isBack = deliveredAt > postponedAt;
    if (now < this.#retryAt && !(isBack && this.#hasProbed)) return;

    this.#hasProbed = !isBack;
    this.#retryAt = now + this.#retryPauseMs;
    this.#retryPauseMs = Math.min(this.#retryPauseMs * RETRY_PAUSE.factor, RETRY_PAUSE.mostMs);
    log.warn({ count: counts.postponed, cause: causes.postponed?.message }, 'hand-offs are postponed; will try again');
    const triedUntil = Math.max(deliveredAt, postponedAt);
    const due = owedJobs({ standings: ['postponed'], triedUntil, isQuick: true }, this.#dependencies);
    await this.#take(isBack ? due : firstOf(due));
  }
}

async function* firstOf(groups: AsyncIterable<Job[]>): AsyncGenerator<Job[]> {
  for await (const jobs of groups) {
    yield jobs.slice(0, 1);
    return;
  }
}
