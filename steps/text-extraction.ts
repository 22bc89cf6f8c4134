import type { ContentStep } from './step.ts';

export const textExtraction: ContentStep<'text-extraction'> = {
  version: () => '1',

  async run(input) {
    const result = await input.parsers.extract(await input.bytes(), input.fileName);
    return { result, issues: result.issues };
  },
};
