import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { addressOf } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import type { DocumentState } from '../store/states.ts';
import { Activity } from './activity.ts';
import { tryUpkeep } from './upkeep.ts';
import { queueJobs } from './lanes/batched-lane.ts';
import { dailyRunId, reopen } from './lanes/lane.ts';
import { localLane } from './lanes/local-lane.ts';
import type { Job } from './plan.ts';
import { tryToUpdateProjection } from './projection.ts';
import type { RunnerDependencies } from './runner.ts';

/** A run ends with its scans, so new files get a run of their own beside it. */
const RUNS_AT_ONCE = 4;
const GATHER_MS = 200;

/** A newer version of a file ends the job of the one before. A child is apart from a real key of its spelling. */
const placeOf = (document: DocumentState): string => (document.origin ? document.id : addressOf(document));

/** Takes jobs at any time, for a process that stays up: it does them itself, or queues them for batches. */
export class Worker {
  readonly #dependencies: RunnerDependencies;
  readonly #runs = new PQueue({ concurrency: RUNS_AT_ONCE });
  readonly #underWay = new Set<string>();
  #waiting: Job[] = [];

  constructor(dependencies: RunnerDependencies) {
    this.#dependencies = dependencies;
  }

  /** Gives how many were taken. The others are under way already, here or elsewhere. */
  async take(jobs: Job[], line: 'fresh' | 'backlog' = 'fresh'): Promise<number> {
    const { store, settings } = this.#dependencies;
    const free = (await this.#notClaimed(jobs)).filter(({ document }) => !this.#underWay.has(document.id));
    if (free.length === 0) return 0;
    if (settings.lane === 'batched') {
      await queueJobs(store, free, dailyRunId('serve'), line);
      return free.length;
    }
    for (const { document } of free) this.#underWay.add(document.id);
    if (this.#waiting.length === 0) void this.#runs.add(() => this.#run());
    this.#waiting = this.#waiting.concat(free);
    // A pending row is what a restart goes by.
    await reopen(store, free);
    return free.length;
  }

  /** Resolves when no run is left. Once the signal has aborted, runs only finish the writes that are under way. */
  idle(): Promise<void> {
    return this.#runs.onIdle();
  }

  async #notClaimed(jobs: Job[]): Promise<Job[]> {
    if (jobs.every(({ document }) => document.claim[0] === 0)) return jobs;
    const activity = new Activity(this.#dependencies.store);
    await activity.refresh();
    return jobs.filter(({ document }) => !activity.isBusy(document, { isOwnLook: true }));
  }

  async #run(): Promise<void> {
    const { log, signal } = this.#dependencies;
    await sleep(GATHER_MS);
    const jobs = this.#waiting;
    this.#waiting = [];
    const left = new Map(jobs.map(({ document }) => [placeOf(document), document.id]));
    const release = (address: string): void => {
      this.#underWay.delete(left.get(address) ?? '');
      left.delete(address);
    };
    try {
      signal.throwIfAborted();
      await localLane('serve', this.#dependencies).take([jobs], {
        onFinished: (document) => release(placeOf(document)),
      });
      for (const { document } of jobs)
        await tryToUpdateProjection({ bucket: document.bucket, prefix: document.path }, this.#dependencies);
      if (this.#dependencies.store.connection.isEmbedded) await tryUpkeep(this.#dependencies);
    } catch (error) {
      if (!signal.aborted)
        log.error({ files: left.size, cause: messageOf(error) }, 'a run stopped, and left files pending');
    } finally {
      for (const address of [...left.keys()]) release(address);
    }
  }
}
