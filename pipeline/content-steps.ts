import type { StepName } from '../core/step-state.ts';
import type { ContentStep } from '../steps/step.ts';

const STEPS: Record<StepName, () => Promise<ContentStep>> = {
  'text-extraction': async () => (await import('../steps/text-extraction.ts')).textExtraction,
  classification: async () => (await import('../steps/classification.ts')).classification,
  'signature-recognition': async () => (await import('../steps/signature-recognition.ts')).signatureRecognition,
  indexing: async () => (await import('../steps/indexing.ts')).indexing,
};

/** A step's code is loaded only when it is needed. */
export function loadStep(name: StepName): Promise<ContentStep> {
  return STEPS[name]();
}
