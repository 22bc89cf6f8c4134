import { sum } from '../core/collections.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import type { StepName } from '../core/step-state.ts';
import type { QueueEntry } from '../store/queue.ts';

/** Above this, steps gain more from running side by side than their pods cost. */
const MOST_BYTES = 32 * 2 ** 20;

/**
 * Those steps of a batch that share a pod, which runs before all others. After a setback each step has its own again,
 * since the shared pod may have been the cause.
 */
export function stepsInOnePod(
  entries: QueueEntry[],
  steps: StepName[],
  { batches: { onePod }, graph }: PipelineSettings,
): StepName[] {
  const bytes = sum(entries, ({ size }) => size);
  if (entries.length > onePod.files || bytes > MOST_BYTES || entries.some(({ setbacks }) => setbacks > 0)) return [];
  const mayShare = (step: StepName): boolean => onePod.steps.includes(step) || !steps.includes(step);
  const together = steps.filter((step) => [step, ...graph.upstreamOf(step)].every(mayShare));
  return together.length > 1 ? together : [];
}
