// What sync, retry and backfill share: they find jobs, and leave them to the lane of the settings.
import { setTimeout as sleep } from 'node:timers/promises';
import { createLog } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { batchedLane } from '../pipeline/lanes/batched-lane.ts';
import { localLane } from '../pipeline/lanes/local-lane.ts';
import type { Job } from '../pipeline/plan.ts';
import { reportsOfEndedRun } from '../pipeline/run-results.ts';
import { checkDatabase } from '../steps/check-database.ts';
import type { Access } from '../store/open-connection.ts';
import { runReports, type RunReport } from '../store/run-records.ts';
import { stopSignal } from './exit.ts';
import { showCount } from './progress.ts';
import { commandLine, counted, displayName, printable } from './terminal.ts';
import { withRunner, type Runner } from '../pipeline/with-runner.ts';
import { withStore } from '../pipeline/with-store.ts';

const POLL_MS = 2000;
const FAILURES_LISTED = 20;

export interface LaneRun {
  /** Undefined if there was nothing to do. */
  run: string | undefined;
  documents: number;
  /** Undefined while the work is only queued. */
  reports: RunReport[] | undefined;
}

/** As a guest, the command does its own parsing and stores the results through the data folder's holder. */
export function withWork<Result>(
  settings: PipelineSettings,
  use: (runner: Runner) => Promise<Result>,
  access: Access = 'guest',
): Promise<Result> {
  const signal = stopSignal();
  return withStore(
    settings,
    async (store) => {
      await checkDatabase(store, settings);
      return withRunner({ settings, store, signal, log: createLog(settings) }, use);
    },
    access,
  );
}

export async function runInLane(
  command: string,
  groups: AsyncIterable<Job[]>,
  runner: Runner,
  { wait = true } = {},
): Promise<LaneRun> {
  const { settings, store, signal } = runner;
  const lane = settings.lane === 'local' ? localLane(command, runner) : batchedLane(command, store);
  let documents = 0;
  async function* counting(): AsyncGenerator<Job[]> {
    for await (const jobs of groups) {
      documents += jobs.length;
      yield jobs;
    }
  }
  const progress = showCount();
  await lane.take(counting(), { onFinished: (location) => progress.advance(displayName(location)) });
  if (documents === 0) return { run: undefined, documents, reports: [] };
  if (settings.lane === 'local') return { run: lane.run, documents, reports: await reportsOfEndedRun(store, lane.run) };
  if (!wait) return { run: lane.run, documents, reports: undefined };

  console.error(`Queued ${counted(documents, 'document')} as the run ${lane.run}. It goes on if you stop waiting.`);
  for (;;) {
    const reports = await runReports(store, lane.run);
    if (reports.length > 0 && reports.every(({ status }) => status !== 'running'))
      return { run: lane.run, documents, reports };
    await sleep(POLL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

export function failedCount({ reports = [] }: LaneRun): number {
  return reports.reduce((sum, { failed }) => sum + failed, 0);
}

/** What follows a command's own summary. */
export function aftermath({ run, documents, reports }: LaneRun): string[] {
  if (!reports)
    return [`Queued ${counted(documents, 'document')}. Follow them with: ${commandLine(`status --run ${run}`)}`];
  const failures = reports.flatMap(({ step, failed_documents }) =>
    failed_documents.map(({ name, reason }) => `failed ${printable(name)}\n  ${step}: ${printable(reason)}`),
  );
  const more = failures.length > FAILURES_LISTED ? [`... and more: ${commandLine(`status --run ${run} --json`)}`] : [];
  return [...failures.slice(0, FAILURES_LISTED), ...more];
}
