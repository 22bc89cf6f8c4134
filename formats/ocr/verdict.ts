import type { Degradation } from '../../core/issues.ts';
import { charactersIn, confidenceOf, type OcrWord } from './lines.ts';

export interface OcrQuality {
  /** From 0 to 1. */
  confidence: number;
  /** It has no page number: the caller knows that. */
  issue?: Degradation;
}

/** Below this, about one word in ten is wrong. */
const MIN_CONFIDENCE = 0.85;
/** A line or two that could not be read is named, however well the rest of the page was read. */
const MAX_UNREAD_LETTERS = 60;
const ADVICE = 'Scan it again at 300 dpi, or, if it is in another language, add that to ocr.languages.';

/** `unreadLetters` look like text, and are in none of the words. */
export function judge(words: readonly OcrWord[], unreadLetters: number): OcrQuality {
  const read = charactersIn(words);
  const confidence = Math.floor((1000 * confidenceOf(words) * read) / Math.max(1, read + unreadLetters)) / 1000;
  if (confidence >= MIN_CONFIDENCE && unreadLetters <= MAX_UNREAD_LETTERS) return { confidence };
  const cause =
    confidence < MIN_CONFIDENCE
      ? `OCR is only ${Math.floor(100 * confidence)}% sure of the page, so words may be wrong or missing.`
      : `OCR could not read about ${unreadLetters} letters of the page.`;
  return { confidence, issue: { code: 'low-ocr-confidence', message: `${cause} ${ADVICE}` } };
}

/** For a page on which nothing looks like text. */
export function judgeWordless(isBlank: boolean): OcrQuality {
  if (isBlank) return { confidence: 1 };
  const message = `The page shows something, but OCR found no text in it. If it has some: ${ADVICE}`;
  return { confidence: 0, issue: { code: 'unread-image', message } };
}
