import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Failure, UsageError } from '../../core/errors.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { tryUpkeep } from '../../pipeline/upkeep.ts';
import { keepDelivering } from '../../pipeline/hand-offs.ts';
import { tryToUpdateProjection } from '../../pipeline/projection.ts';
import { DRIFTS, Sweep, type Drift, type SweepOptions, type SweepResult } from '../../pipeline/sweep.ts';
import { locationOf } from '../../sources/sources.ts';
import { writeHeartbeat } from '../../store/heartbeats.ts';
import { EXIT } from '../exit.ts';
import { catchUp } from '../hand-offs.ts';
import { aftermath, failedCount, runInLane, withWork, type LaneRun } from '../lane-run.ts';
import type { Run } from '../program.ts';
import { commandLine, counted, printable } from '../terminal.ts';
import type { Runner } from '../../pipeline/with-runner.ts';

type Options = Pick<SweepOptions, 'dryRun' | 'allowMassDelete' | 'removeLeftOut'> & {
  watch?: boolean;
  interval: string;
  json?: boolean;
};

const EXAMPLES_SHOWN = 10;

export const run: Run<Options, PipelineSettings> = async ([input = ''], options, settings) => {
  const interval = z.coerce.number().positive().max(86_400).safeParse(options.interval).data;
  if (!interval) throw new UsageError('--interval takes a number of seconds, up to a day.');
  return withWork(settings, (runner) =>
    options.watch
      ? watchAndHandOff(input, interval, options, runner)
      : sweepOnce(input, options, runner, (summary) => console.log(summary)),
  );
};

async function sweepOnce(
  input: string,
  options: Options,
  runner: Runner,
  print: (summary: string, news: { didWork: boolean; hasDrift: boolean }) => void,
): Promise<number> {
  const { settings } = runner;
  const listWorkflows = async () => (await import('../../controller/files-in-workflows.ts')).filesInWorkflows(settings);
  const sweep = new Sweep(input, runner, {
    ...options,
    awaitsFolder: options.watch,
    ...(settings.lane === 'batched' && settings.controller.namespace && { listWorkflows }),
  });
  const work = await runInLane('sync', sweep.jobs(), runner, { wait: false });
  const { result } = sweep;
  const didWork =
    work.documents > 0 || result.drift.gone > result.held || (Boolean(options.removeLeftOut) && result.leftOutRows > 0);
  const { bucket, path: prefix } = locationOf(input);
  if (!options.dryRun && (didWork || !options.watch)) {
    await tryToUpdateProjection({ bucket, prefix }, runner);
    if (!result.stopped) await writeHeartbeat(runner.store, { kind: 'sweep', bucket, figures: result.drift });
    await tryUpkeep(runner);
  }
  const failed = failedCount(work) + (options.dryRun || options.watch ? 0 : await catchUp(runner));
  const hasFailed = failed > 0 || result.unreadable.length > 0 || (result.stopped !== undefined && !options.dryRun);
  const summary = options.json
    ? JSON.stringify({ run: work.run, dryRun: Boolean(options.dryRun), ...result, failed })
    : describe(result, work, options);
  print(summary, { didWork, hasDrift: hasFailed || DRIFTS.some((drift) => result.drift[drift] > 0) });
  return hasFailed ? EXIT.failed : EXIT.done;
}

async function watchAndHandOff(input: string, seconds: number, options: Options, runner: Runner): Promise<never> {
  const ended = new AbortController();
  const delivering = keepDelivering({ ...runner, signal: AbortSignal.any([runner.signal, ended.signal]) });
  try {
    return await watch(input, seconds, options, runner);
  } finally {
    ended.abort();
    await delivering;
  }
}

/** By listing, which every store and file system can do, and which misses nothing. */
async function watch(input: string, seconds: number, options: Options, runner: Runner): Promise<never> {
  let last: string | undefined;
  let lastProblem: string | undefined;
  for (;;) {
    const started = performance.now();
    let wasIdle = true;
    try {
      await sweepOnce(input, options, runner, (summary, { didWork, hasDrift }) => {
        if (last === undefined || lastProblem || didWork || (hasDrift && summary !== last)) console.log(summary);
        [last, lastProblem, wasIdle] = [summary, undefined, !didWork];
      });
    } catch (error) {
      // Once a sweep has worked, the settings are right: a folder, a bucket or a right that goes may come back.
      if (!(error instanceof Failure || (error instanceof UsageError && last !== undefined))) throw error;
      if (error.message !== lastProblem) console.error(`docai: ${printable(error.message)}\nThe watch goes on.`);
      lastProblem = error.message;
    }
    // A large bucket is not listed without a break.
    const pause = Math.max(seconds * 1000, wasIdle ? performance.now() - started : 0);
    await sleep(pause, undefined, { signal: runner.signal }).catch(() => runner.signal.throwIfAborted());
  }
}

const listOf = (counts: [string, number][]): string => counts.map(([name, count]) => `${count} ${name}`).join(', ');

function describeLeftOut(rows: number, { dryRun, removeLeftOut }: SweepOptions): string {
  const which = `${counted(rows, 'row')} of files that are now left out`;
  if (removeLeftOut) return `${dryRun ? 'Would remove' : 'Removed'} ${which}.`;
  return `Kept ${which}. Such rows no longer follow their files. To remove them, add --remove-left-out.`;
}

function describe(
  { listed, skipped, drift, held, leftOutRows, examples, leftAlone, unreadable, stopped }: SweepResult,
  work: LaneRun,
  { dryRun, removeLeftOut }: Options,
): string {
  const found = DRIFTS.filter((kind) => drift[kind] > 0);
  const nameOf = (kind: Drift) => (kind === 'missing' ? 'new' : kind);
  const removed = dryRun ? 0 : drift.gone - held;
  const counts = Object.entries({
    new: drift.missing,
    changed: drift.changed,
    unfinished: drift.unfinished,
    removed,
    gone: drift.gone - removed,
  }).filter(([, count]) => count > 0);
  const left = Object.entries({
    'in progress': leftAlone.inProgress,
    refused: leftAlone.refused,
    failed: leftAlone.deadLetters,
  }).filter(([, count]) => count > 0);
  return [
    ...(dryRun ? found : []).flatMap((kind) => [
      ...examples[kind].slice(0, EXAMPLES_SHOWN).map((address) => `${nameOf(kind).padEnd(11)}${printable(address)}`),
      ...(drift[kind] > EXAMPLES_SHOWN
        ? [`${nameOf(kind).padEnd(11)}... and ${drift[kind] - EXAMPLES_SHOWN} more`]
        : []),
    ]),
    ...unreadable
      .slice(0, EXAMPLES_SHOWN)
      .map(({ address, message }) => `failed ${printable(address)}\n  ${printable(message)}`),
    `${counted(listed, 'file')}: ${listOf(counts) || 'no drift'}.${dryRun ? ' This was a dry run.' : ''}`,
    ...(left.length > 0 ? [`Left alone: ${listOf(left)}.`] : []),
    ...(skipped > 0 ? [`Skipped ${skipped}: left out, hidden, temporary or system files, or links.`] : []),
    ...(leftOutRows > 0 ? [describeLeftOut(leftOutRows, { dryRun, removeLeftOut })] : []),
    ...(leftAlone.deadLetters > 0 ? [`Failed files run again with: ${commandLine('retry')}`] : []),
    ...(stopped ? [printable(stopped)] : []),
    ...aftermath(work),
  ].join('\n');
}
