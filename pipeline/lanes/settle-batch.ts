import type { FailureCode, Issue } from '../../core/issues.ts';
import type { StepGraph } from '../../core/step-graph.ts';
import type { StepName } from '../../core/step-state.ts';
import { enqueue, type Request } from '../../store/queue.ts';
import { writeRunRecords } from '../../store/run-records.ts';
import type { Store } from '../../store/store.ts';
import { blockerOf } from '../plan.ts';
import { SKIPPED } from '../tally.ts';
import type { Batch } from './batch.ts';

/** So many batches in a row may end with nothing to show before their files are given up. */
const FRUITLESS_BATCHES = 3;

/** Closes a batch whose Workflow is over. What it left undone goes back into the queue, or else is given up. */
export async function settleBatch(
  store: Store,
  graph: StepGraph,
  batch: Batch,
  causeOf: (step: StepName) => Issue<FailureCode>,
): Promise<{ requeued: number }> {
  const reviews = batch.steps.map((step) => ({ step, ...batch.review(step) }));
  // Finding out which file kills its pods is progress too.
  const madeProgress = reviews
    .filter(({ open }) => open.length > 0)
    .every(
      ({ step, tally, open }) =>
        tally.record().total > 0 ||
        open.some(
          ({ document }) =>
            document.attempts[step]?.alone &&
            document.attempts[step].attempts > 0 &&
            document.attempts[step].workflow === batch.workflow,
        ),
    );

  const again = new Map<string, Request>();
  const writes: Promise<void>[] = [];
  for (const { step, tally, open, waiting } of reviews) {
    for (const member of [...open, ...waiting]) {
      const { entry, document } = member;
      const setbacks = madeProgress ? 1 : entry.setbacks + 1;
      if (setbacks < FRUITLESS_BATCHES) {
        again.set(entry.id, {
          ...entry,
          setbacks,
          order: { ...again.get(entry.id)?.order, [step]: entry.order[step]! },
        });
        continue;
      }
      tally.expect(1);
      const blocker = waiting.includes(member) && blockerOf(member, step, graph);
      if (blocker) {
        tally.skip(document, SKIPPED.lacks(blocker));
        continue;
      }
      const error = causeOf(step);
      const attempt = {
        state: 'Failed' as const,
        attempts: setbacks,
        startedAt: new Date(),
        finishedAt: new Date(),
        workflow: batch.workflow,
        error,
      };
      writes.push(store.writeAttempt(document, step, attempt, document.attempts[step]?.stamp));
      tally.add(document, { step, state: 'Failed', issue: error });
    }
  }
  await Promise.all(writes);
  await enqueue(store, [...again.values()]);
  await writeRunRecords(
    store,
    reviews.map(({ tally }) => tally.record({ hasEnded: true })),
  );
  return { requeued: again.size };
}
