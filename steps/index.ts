import type { StepGraph } from '../core/step-graph.ts';
import type { StepName } from '../core/step-state.ts';
import { pluginStep } from './plugins/plugin-step.ts';
import type { Step } from './step.ts';

/**
 * One line for each step. After a change, `npm run chart` renews the chart's list. Every pod loads all of these
 * files, so they import their heavy code only when they run.
 */
export const BUILT_IN_STEPS: readonly Step[] = [
  (await import('./text-extraction.ts')).textExtraction,
  (await import('./classification.ts')).classification,
  (await import('./signature-recognition.ts')).signatureRecognition,
  (await import('./indexing.ts')).indexing,
  (await import('./field-extraction.ts')).fieldExtraction,
  (await import('./hand-off.ts')).handOff,
];

export function builtInStep(name: StepName): Step | undefined {
  return BUILT_IN_STEPS.find((step) => step.name === name);
}

/** The code behind a step that the graph has. */
export function stepIn(graph: StepGraph, name: StepName): Step {
  return builtInStep(name) ?? pluginStep(graph.find(name)!, graph.upstreamOf(name));
}
