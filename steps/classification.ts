import { classify } from '../classifier/classify.ts';
import { modelFor } from '../classifier/model-choice.ts';
import { contentOf } from '../core/extraction.ts';
import type { Classification } from '../core/classification.ts';
import { classResult } from '../store/results/class-result.ts';
import type { ContentStep } from './step.ts';

export const classification: ContentStep<Classification> = {
  storage: classResult,
  version: async (context) => (await modelFor(context)).version,

  async run(input) {
    const result = classify(await modelFor(input), contentOf((await input.extracted()).pages));
    return { result, issues: [], essence: result.classes };
  },
};
