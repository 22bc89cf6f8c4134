import { classify } from '../classifier/classify.ts';
import { loadShippedModel } from '../classifier/shipped-model.ts';
import type { ContentStep } from './step.ts';

export const classification: ContentStep<'classification'> = {
  version: async () => (await loadShippedModel()).version,

  async run(input) {
    return { result: classify(await loadShippedModel(), await input.text()), issues: [] };
  },
};
