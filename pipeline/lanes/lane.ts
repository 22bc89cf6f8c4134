import { randomBytes } from 'node:crypto';
import type { Location } from '../../core/document.ts';
import type { DocumentState } from '../../store/states.ts';
import type { Store } from '../../store/store.ts';
import { stepsOf } from '../../core/step-state.ts';
import { hasFailed, type Job } from '../plan.ts';
import type { StepReport } from '../runner.ts';

export interface LaneOptions {
  /** Called once for each job that this process ends. No reports means that its file went away. */
  onFinished?: (document: DocumentState, reports: StepReport[]) => void;
  /** Called for a file that had changed again each time that it was to be read. */
  onGivenUp?: (location: Location, message: string) => void;
  /** How many files have not been looked at yet, where that is known. */
  unplanned?: () => number;
}

/** Does jobs, or has them done. It takes them a group at a time. */
export interface Lane {
  /** The id of the run, under which its report is stored. */
  run: string;
  take(groups: AsyncIterable<Job[]> | Iterable<Job[]>, options?: LaneOptions): Promise<void>;
}

/** Such as `sync-20261226-101500-4f2a`. */
export function newRunId(command: string): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${command}-${time}-${randomBytes(2).toString('hex')}`;
}

/** Work that trickles in, such as events, is reported as one run for each day. */
export const dailyRunId = (origin: string): string =>
  `${origin}-${new Date().toISOString().slice(0, 10).replaceAll('-', '')}`;

/** Makes failed rows pending again, so that they leave the dead letters while they wait. */
export async function reopen(store: Store, jobs: Job[]): Promise<void> {
  const failed = jobs.flatMap(({ document, order }) =>
    stepsOf(order)
      .filter((step) => hasFailed(document, step))
      .map((step) => ({ document, step })),
  );
  await Promise.all(
    failed.map(({ document, step }) =>
      store.writeAttempt(
        document,
        step,
        { state: 'Pending', attempts: 0, startedAt: new Date() },
        document.attempts[step]?.stamp,
      ),
    ),
  );
}
