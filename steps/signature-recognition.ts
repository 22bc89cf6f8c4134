import { signaturesVersion } from '../signatures/version.ts';
import type { SignatureReport } from '../core/signature-report.ts';
import { signatureResult } from '../store/results/signature-result.ts';
import type { ContentStep } from './step.ts';

export const signatureRecognition: ContentStep<SignatureReport> = {
  storage: signatureResult,
  version: ({ settings }) => signaturesVersion(settings.signatures),

  async run(input) {
    const { report, issues } = await input.parsers.recogniseSignatures(await input.bytes(), input.fileName);
    return { result: report, issues, essence: [JSON.stringify(report)] };
  },
};
