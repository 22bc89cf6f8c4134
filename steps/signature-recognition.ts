import type { ExtractionSettings } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import type { SignatureReport, SignatureSettings } from '../core/signature-report.ts';
import { unpackPages, type PackedPages } from '../store/packed-pages.ts';
import { signatureResult } from '../store/results/signature-result.ts';
import type { Step, StepInput } from './step.ts';
import { PAGE_MODEL } from './text/views.ts';

interface Request {
  bytes: Buffer;
  fileName: string;
  settings: ExtractionSettings;
  signatures: SignatureSettings;
  text?: PackedPages;
}

export const signatureRecognition: Step<SignatureReport, Request, { report: SignatureReport; issues: Degradation[] }> =
  {
    name: 'signature-recognition',
    needs: [],
    readsFile: true,
    reads: [PAGE_MODEL],
    storage: signatureResult,
    correction: 'signature',
    chart: { values: 'signatureDetection', template: 'signature-detection-template' },
    version: async ({ settings }) => (await import('../signatures/version.ts')).signaturesVersion(settings.signatures),

    async inParser({ bytes, fileName, text, ...settings }, { progress }) {
      const { recogniseSignatures } = await import('../signatures/recognise-signatures.ts');
      return recogniseSignatures(bytes, fileName, { ...settings, storedPages: text && unpackPages(text), progress });
    },

    async run(input) {
      const { extraction: settings, signatures } = input.settings;
      const request = {
        bytes: await input.bytes(),
        fileName: input.fileName,
        settings,
        signatures,
        text: await storedText(input),
      };
      const { report, issues } = await input.inParser(request);
      return { result: report, issues, essence: [JSON.stringify(report)] };
    },
  };

/**
 * Typed signatures are in the text. This step runs beside text-extraction and does not wait for it, but takes its
 * result wherever that is already there, so that no page is read again.
 */
async function storedText(input: StepInput<Request, unknown>): Promise<PackedPages | undefined> {
  const outcome = input.document.outcomes[PAGE_MODEL.step];
  if (outcome?.state !== 'Succeeded') return undefined;
  if (outcome.codes.includes('needs-ocr') && input.settings.extraction.ocr.enable) return undefined;
  const { pages, slices } = await input.read(PAGE_MODEL);
  const { mayHoldMark } = await import('../signatures/typed/marks.ts');
  if (!slices.some(({ kind, data }) => kind === 'blocks' && mayHoldMark(data))) return { pages: [], slices: [] };
  // An earlier release stored no boxes, and without them a signed line cannot be told from a blank one.
  return slices.some(({ kind }) => kind === 'words') ? { pages, slices } : undefined;
}
