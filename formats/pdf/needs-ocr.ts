import { count } from '../../core/collections.ts';
import { areaOf } from '../../core/geometry.ts';
import type { PdfPage } from './place-page.ts';

export type OcrReason = 'no-text-layer' | 'little-text' | 'garbled-text' | 'stamp-only';

const FEWEST_CHARACTERS = 50;
const LONGEST_STAMP = 500;
/** Of the page's longer side: 14 points on A4. Slides over a photograph have larger type, stamps smaller. */
const LARGEST_STAMP_TYPE = 0.017;
/** Shares of the page. */
const SMALLEST_PICTURE = 0.02;
const SMALLEST_SCAN = 0.65;
const OUTLINES = { ofWords: 10, ofPage: 500 };
const GARBLED_SHARE = 0.1;

export function isGarbled({ garbledCount, glyphs }: PdfPage): boolean {
  return garbledCount > GARBLED_SHARE * glyphs.length;
}

/** Why the page's own text will not do, if it will not. `isBlank` draws the page, and is asked only as a last resort. */
export function ocrReasonOf(page: PdfPage, isBlank: () => boolean): OcrReason | undefined {
  const { glyphs, pictures, outlines, width, height } = page;
  const covered = pictures.reduce((sum, picture) => sum + areaOf(picture), 0) / (width * height);
  if (isGarbled(page)) return 'garbled-text';
  if (page.words.length === 0) return covered >= SMALLEST_PICTURE || !isBlank() ? 'no-text-layer' : undefined;
  if (glyphs.length < FEWEST_CHARACTERS)
    return covered >= SMALLEST_PICTURE || outlines >= OUTLINES.ofWords ? 'little-text' : undefined;

  if (glyphs.length > LONGEST_STAMP || (covered < SMALLEST_SCAN && outlines < OUTLINES.ofPage)) return undefined;
  const largest = LARGEST_STAMP_TYPE * Math.max(width, height);
  const ownText = count(glyphs, ({ style }) => style.invisible || (style.fontSize > largest && style.angle % 90 === 0));
  return ownText < FEWEST_CHARACTERS ? 'stamp-only' : undefined;
}
