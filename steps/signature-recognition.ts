import type { ExtractionSettings } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import type { SignatureReport, SignatureSettings } from '../core/signature-report.ts';
import { signatureResult } from '../store/results/signature-result.ts';
import type { Step } from './step.ts';

interface Request {
  bytes: Buffer;
  fileName: string;
  settings: ExtractionSettings;
  signatures: SignatureSettings;
}

export const signatureRecognition: Step<SignatureReport, Request, { report: SignatureReport; issues: Degradation[] }> =
  {
    name: 'signature-recognition',
    needs: [],
    readsFile: true,
    storage: signatureResult,
    correction: 'signature',
    chart: { values: 'signatureDetection', template: 'signature-detection-template' },
    version: async ({ settings }) => (await import('../signatures/version.ts')).signaturesVersion(settings.signatures),

    async inParser({ bytes, fileName, ...settings }, { progress }) {
      const { recogniseSignatures } = await import('../signatures/recognise-signatures.ts');
      return recogniseSignatures(bytes, fileName, { ...settings, progress });
    },

    async run(input) {
      const { extraction: settings, signatures } = input.settings;
      const request = { bytes: await input.bytes(), fileName: input.fileName, settings, signatures };
      const { report, issues } = await input.inParser(request);
      return { result: report, issues, essence: [JSON.stringify(report)] };
    },
  };
