// What `docai convert` makes of one file. It runs in a parser process, and gives strings, which are cheap to send back.
import { contentOf, type Extraction, type ExtractionSettings } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import type { PageRanges } from '../core/page-ranges.ts';
import { extract } from '../formats/extract.ts';
import type { ModelOnDisk } from '../search/models.ts';

export type OutputFormat = 'md' | 'json' | 'chunks';

export interface ConversionOptions {
  formats: OutputFormat[];
  pages?: PageRanges;
  /** Chunks are cut to fit this model. Without one, their tokens are estimated. */
  model?: ModelOnDisk;
}

export interface ConversionRequest extends ConversionOptions {
  bytes: Buffer;
  fileName: string;
  address: string;
  settings: ExtractionSettings;
  /** It defines the user's own fields. */
  fieldsFile?: string;
}

export interface Conversion {
  /** There are none if the file has none of the pages that were asked for. */
  outputs: { format: OutputFormat; text: string }[];
  issues: Degradation[];
}

type Writer = (extraction: Extraction, request: ConversionRequest, progress: () => void) => string | Promise<string>;

const WRITERS: Record<OutputFormat, Writer> = {
  md: ({ pages }) => `${contentOf(pages)}\n`,

  async json(extraction, request, progress) {
    const { fileType, pages, tables, properties, issues } = extraction;
    const fields = await (await import('./converted-fields.ts')).fieldsOfConverted(extraction, request, progress);
    const metadata = { status: issues.length > 0 ? 'degraded' : 'complete', issues, ...properties };
    return `${JSON.stringify({ file_path: request.address, file_type: fileType, content: contentOf(pages), metadata, pages, tables, fields })}\n`;
  },

  /** A line of JSON for each chunk, with the names of `documents_chunks`. */
  async chunks({ pages }, { address, model }, progress) {
    const { cutChunks } = await import('../search/chunks.ts');
    const { ESTIMATED_TOKENS, Tokeniser } = await import('../search/tokeniser.ts');
    const chunks = cutChunks(pages, model ? await Tokeniser.open(model) : ESTIMATED_TOKENS);
    return Array.from(chunks, ({ headings, firstPage, lastPage, text, boxes }, place) => {
      progress();
      return `${JSON.stringify({ file_path: address, place, headings, first_page: firstPage, last_page: lastPage, text, boxes })}\n`;
    }).join('');
  },
};

export async function convertBytes(request: ConversionRequest, progress: () => void): Promise<Conversion> {
  const { bytes, fileName, settings, formats, pages } = request;
  const extraction = await extract(bytes, fileName, { settings, progress }, pages);
  if (pages && extraction.pages.length === 0) return { outputs: [], issues: [] };
  const outputs: Conversion['outputs'] = [];
  for (const format of formats) outputs.push({ format, text: await WRITERS[format](extraction, request, progress) });
  return { outputs, issues: extraction.issues };
}
