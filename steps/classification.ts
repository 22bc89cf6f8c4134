import type { ModelInUse } from '../classifier/model-choice.ts';
import type { Classification } from '../core/classification.ts';
import { contentOf } from '../core/extraction.ts';
import { classResult } from '../store/results/class-result.ts';
import type { Step, StepContext } from './step.ts';
import { TEXT } from './text/views.ts';

async function modelOf({ store, settings, document }: StepContext): Promise<ModelInUse> {
  return (await import('../classifier/model-choice.ts')).modelFor({ store, settings, bucket: document.bucket });
}

export const classification: Step<Classification> = {
  name: 'classification',
  needs: ['text-extraction'],
  reads: [TEXT],
  storage: classResult,
  correction: 'class',
  stateOutput: 'text-classification-state',
  chart: { values: 'textClassification', template: 'classify-text-template' },
  version: async (context) => (await modelOf(context)).version,

  async run(input) {
    const { classify } = await import('../classifier/classify.ts');
    const result = classify(await modelOf(input), contentOf((await input.read(TEXT)).pages));
    return { result, issues: [], essence: result.classes };
  },
};
