import { shareOf } from '../../core/collections.ts';
import type { Degradation } from '../../core/issues.ts';
import type { GreyImage } from '../image/grey-image.ts';
import type { ReaderContext, ReadPage } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { OcrReason } from './needs-ocr.ts';

/** A page with no number yet. */
export type PageReading = Omit<ReadPage, 'number'> & { issue?: Degradation };

/** Where OCR finds no more than this share of new words, the page's own text was whole. */
const NEW_WORDS_SHARE = 0.2;

const GARBLED: Degradation = {
  code: 'garbled-text',
  message:
    "The page's fonts do not say which characters they draw, and OCR could not read it. Add its language to ocr.languages, or export the file again with its fonts.",
};

/** Reads a page by OCR. `own` is what its text layer gave, which stays wherever it is the better of the two. */
export async function readByOcr(
  own: FoundBlock[],
  reason: OcrReason,
  draw: () => GreyImage,
  context: ReaderContext,
): Promise<PageReading> {
  if (!context.settings.ocr.enable) {
    const cause =
      reason === 'garbled-text' ? "The page's text layer is garbled" : 'The page shows more than its text layer holds';
    const message = `${cause}, and OCR is turned off. Set ocr.enable to read it.`;
    const method = own.length > 0 ? 'text' : 'unread';
    return { blocks: own, method, reason: 'needs-ocr', issue: { code: 'needs-ocr', message } };
  }

  if (!context.pages.askForOcr()) return { blocks: [], method: 'unread' };
  const { recogniseImage } = await import('../ocr/recognise-page.ts');
  const { blocks, confidence, issue } = await recogniseImage(draw(), context);
  const seen = blocks.flatMap(wordsOf);
  if (reason === 'garbled-text' && seen.length === 0) return { blocks: own, method: 'text', issue: GARBLED };
  const known = new Set(own.flatMap(wordsOf));
  if (own.length > 0 && shareOf(seen, (word) => !known.has(word)) <= NEW_WORDS_SHARE)
    return { blocks: own, method: 'text' };

  // OCR misses a faint or sideways stamp, and cannot see a value that a form does not draw.
  const found = new Set(seen);
  const missed = (reason === 'garbled-text' ? [] : own).filter((block) =>
    wordsOf(block).some((word) => !found.has(word)),
  );
  return { blocks: blocks.concat(missed), method: 'ocr', reason, confidence, issue };
}

function wordsOf(block: FoundBlock): string[] {
  const text = block.kind === 'table' ? block.table.cells.map((cell) => cell.text).join(' ') : block.text;
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
