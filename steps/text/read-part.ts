// The half of text-extraction that runs in a parser process. read-file.ts is the other.
import type { ExtractionSettings, PageDraft } from '../../core/extraction.ts';
import { extractPart } from '../../formats/extract.ts';
import type { PartRequest } from '../../formats/page-schedule.ts';
import { packExtraction, type PackedExtraction } from '../../store/packed-pages.ts';
import type { ParserContext } from '../step.ts';

/**
 * A kill loses at most this much work, and a file that is read sooner costs the store no drafts. Storing a page adds
 * about a tenth to reading it from its text layer, and next to nothing to OCR, so the quick pass does it less often.
 */
const HAND_OVER_EVERY_MS = { withOcr: 3000, withoutOcr: 10_000 };

export interface PartOrder extends Omit<PartRequest, 'onDraft'> {
  bytes: Buffer;
  fileName: string;
  settings: ExtractionSettings;
}

export interface ReadFile {
  extraction: PackedExtraction;
  version: string;
}

/** `drafts` are the pages that were read and have not been handed over yet. */
export type PartAnswer = ReadFile | { awaitingOcr: number[]; drafts: PageDraft[] };

/** Reads the pages that the order asks for, and meanwhile hands the finished ones to the main process. */
export async function readPart(
  { bytes, fileName, settings, ...request }: PartOrder,
  { progress, ask }: ParserContext,
): Promise<PartAnswer> {
  const drafts: PageDraft[] = [];
  const intervalMs = HAND_OVER_EVERY_MS[request.mayOcr ? 'withOcr' : 'withoutOcr'];
  let handedOverAt = performance.now();

  async function onDraft(draft: PageDraft): Promise<void> {
    drafts.push(draft);
    if (performance.now() - handedOverAt < intervalMs) return;
    await ask(drafts.splice(0));
    handedOverAt = performance.now();
  }

  const result = await extractPart(bytes, fileName, { settings, progress }, { ...request, onDraft });
  return 'extraction' in result ? { ...result, extraction: packExtraction(result.extraction) } : { ...result, drafts };
}
