// What the commands do about hand-offs, and say of them.
import type { Settings } from '../core/settings.ts';
import { deliverOwed, type Undelivered } from '../pipeline/hand-offs.ts';
import { loadSteps } from '../pipeline/load-steps.ts';
import type { RunnerDependencies } from '../pipeline/runner.ts';
import { withWork } from './lane-run.ts';
import { commandLine, counted, printable } from './terminal.ts';

/** Delivers what is owed, and gives how many messages it could not. */
export async function catchUp(runner: RunnerDependencies, { isQuick = false } = {}): Promise<number> {
  const undelivered = await deliverOwed(runner, Math.floor(performance.timeOrigin), { isQuick });
  if (undelivered.length > 0) console.error(describeUndelivered(undelivered));
  return undelivered.length;
}

/** For a command that runs no step of its own, such as a correction. */
export async function handOffChanges(settings: Settings, { isQuick = true } = {}): Promise<void> {
  if (settings.handOff) await withWork(await loadSteps(settings), (runner) => catchUp(runner, { isQuick }));
}

function describeUndelivered(undelivered: Undelivered[]): string {
  const cause = printable(undelivered[0]!.issue.message);
  return `${counted(undelivered.length, 'hand-off')} could not be delivered: ${cause} Try again with: ${commandLine('retry')}`;
}
