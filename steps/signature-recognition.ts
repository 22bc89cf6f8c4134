import type { ContentStep } from './step.ts';

export const signatureRecognition: ContentStep<'signature-recognition'> = {
  version: () => '1',

  async run(input) {
    const { report, issues } = await input.parsers.recogniseSignatures(await input.bytes());
    return { result: report, issues };
  },
};
