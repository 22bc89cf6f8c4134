import { contentOf, type Extraction, type ExtractionSettings, type FileType } from '../core/extraction.ts';
import { OcrDeferred } from '../core/errors.ts';
import type { Degradation } from '../core/issues.ts';
import type { SignatureSettings } from '../core/signature-report.ts';
import type { BuiltIndex, IndexRequest } from '../search/build-index.ts';
import type { Parsers } from '../steps/step.ts';
import { packExtraction, type PackedExtraction } from '../store/packed-pages.ts';

// What a parser process can do. Results cross a process boundary, so the large ones leave as strings.

export interface ExtractionRequest {
  bytes: Buffer;
  fileName: string;
  settings: ExtractionSettings;
  /** Give up with `OcrDeferred` instead of starting on OCR. */
  deferOcr?: boolean;
}

export type OutputFormat = 'md' | 'json';

async function extractFrom(
  { bytes, fileName, settings, deferOcr }: ExtractionRequest,
  progress: () => void,
): Promise<Extraction> {
  const { extractPart } = await import('../formats/extract.ts');
  const result = await extractPart(bytes, fileName, { settings, progress }, { drafts: [], mayOcr: !deferOcr });
  if ('awaitingOcr' in result) throw new OcrDeferred();
  return result.extraction;
}

export const PARSER_TASKS = {
  extract: async (request: ExtractionRequest, progress: () => void): Promise<PackedExtraction> =>
    packExtraction(await extractFrom(request, progress)),

  extractUnpacked: extractFrom,

  async convert(
    request: ExtractionRequest & { address: string; formats: OutputFormat[] },
    progress: () => void,
  ): Promise<Conversion> {
    const { fileType, pages, tables, properties, issues } = await extractFrom(request, progress);
    const content = contentOf(pages);
    const metadata = { status: issues.length > 0 ? 'degraded' : 'complete', issues, ...properties };
    const render = (format: OutputFormat): string =>
      format === 'md'
        ? content
        : JSON.stringify({ file_path: request.address, file_type: fileType, content, metadata, pages, tables });
    return { outputs: request.formats.map((format) => ({ format, text: `${render(format)}\n` })), issues };
  },

  async signatures(
    { bytes, fileName, settings, signatures }: ExtractionRequest & { signatures: SignatureSettings },
    progress: () => void,
  ): ReturnType<Parsers['recogniseSignatures']> {
    const { recogniseSignatures } = await import('../signatures/recognise-signatures.ts');
    return recogniseSignatures(bytes, fileName, { settings, signatures, progress });
  },

  async pageImage({
    bytes,
    type,
    number,
    settings,
  }: {
    bytes: Buffer;
    type: FileType;
    number: number;
    settings: ExtractionSettings;
  }): Promise<Buffer> {
    return (await import('../formats/page-image.ts')).pageImage(bytes, type, number, settings);
  },

  index: async (request: IndexRequest, progress: () => void): Promise<BuiltIndex> =>
    (await import('../search/build-index.ts')).buildIndex(request, progress),
};

export interface Conversion {
  outputs: { format: OutputFormat; text: string }[];
  issues: Degradation[];
}

export type TaskName = keyof typeof PARSER_TASKS;
export type TaskRequest<Name extends TaskName> = Parameters<(typeof PARSER_TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof PARSER_TASKS)[Name]>>;
