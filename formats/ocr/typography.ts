import { boundsOf, gapX } from '../../core/geometry.ts';
import type { OcrLine, OcrWord } from './lines.ts';

/** Tesseract often reads the two strokes of a double quote one by one, or one of them twice. */
const OPENING_STROKES = /^(?:[‘’'“”"*]?[“"][‘“"]?|[‘'][‘'])(?=[\p{L}\p{N}]|$)/u;
const CLOSING_STROKES = /(?<=[\p{L}\p{N}.,;:!?])[’'”"]{2,3}(?=[.,;:)]?$)/u;
const CLOSING_MARK = /^(?:[;?!][’”"')]*|:[—-]?|[,.”])$/;
const OPENING_MARK = /^[“‘(]$/;
/** In letter heights. A colon further from its label is set in a column of its own. */
const THIN_SPACE = 1;

/** Mends quotes, and closes up the thin spaces that older print sets before a semicolon or after a quote. */
export function mendPunctuation(line: OcrLine, letterHeight: number): OcrLine {
  // French keeps its space before ; : ? and !
  const keepsSpace = (word: OcrWord): boolean => line.language.code === 'fra' && /^[;:?!]/.test(word.text);
  const isProse = line.words.filter((word) => /^\p{Ll}{2}/u.test(word.text)).length >= 3;
  const words: OcrWord[] = [];
  for (const read of line.words) {
    const word = {
      ...read,
      text: read.text.replace(OPENING_STROKES, (s) => (s.length > 1 ? '“' : s)).replace(CLOSING_STROKES, '”'),
    };
    const before = words.at(-1);
    const belongsToIt =
      before &&
      isProse &&
      gapX(before, word) < THIN_SPACE * letterHeight &&
      (OPENING_MARK.test(before.text) || (CLOSING_MARK.test(word.text) && !keepsSpace(word) && before.text !== '.'));
    if (belongsToIt)
      words[words.length - 1] = { ...before, ...boundsOf([before, word]), text: before.text + word.text };
    else words.push(word);
  }
  return { ...line, words };
}
