import { gapX } from '../../core/geometry.ts';
import { joined, type OcrWord, type ReadLine } from './word.ts';

/** The two strokes of a double quote are often read one by one, or one of them twice. */
const OPENING_STROKES = /^(?:[‘’'“”"*]?[“"][‘“"]?|[‘'][‘'])(?=[\p{L}\p{N}]|$)/u;
const CLOSING_STROKES = /(?<=[\p{L}\p{N}.,;:!?])[’'”"]{2,3}(?=[.,;:)]?$)/u;
const CLOSING_MARK = /^(?:[;?!][’”"')]*|:[—-]?|[,.”])$/;
const OPENING_MARK = /^[“‘(]$/;
/** In heights of a capital. A colon further from its label is set in a column of its own. */
const THIN_SPACE = 0.7;
/** In a font whose characters all have one width, a decimal point leaves a gap like a space. */
const SPLIT_AMOUNT = /^\S*\d(?:\. | \.)\d\d\D?$/;

/** Mends quotes, and closes up the thin spaces that older print sets before a semicolon or after a quote. */
export function mendPunctuation(line: ReadLine): ReadLine {
  // French keeps its space before ; : ? and !
  const keepsSpace = (word: OcrWord): boolean => line.language.code === 'fra' && /^[;:?!]/.test(word.text);
  const isProse = line.words.filter((word) => /^\p{Ll}{2}/u.test(word.text)).length >= 3;
  const belongsTo = (before: OcrWord, word: OcrWord): boolean => {
    if (gapX(before, word) >= THIN_SPACE * line.ink.rise) return false;
    if (/\p{L}—$/u.test(before.text) && gapX(before, word) < (THIN_SPACE * line.ink.rise) / 2) return true;
    if (!isProse) return SPLIT_AMOUNT.test(`${before.text} ${word.text}`);
    return OPENING_MARK.test(before.text) || (CLOSING_MARK.test(word.text) && !keepsSpace(word) && before.text !== '.');
  };
  const words: OcrWord[] = [];
  for (const read of line.words) {
    const text = read.text
      .replace(OPENING_STROKES, (strokes) => (strokes.length > 1 ? '“' : strokes))
      .replace(CLOSING_STROKES, '”');
    const [before, word] = [words.at(-1), { ...read, text }];
    if (before && belongsTo(before, word)) words[words.length - 1] = joined(before, word);
    else words.push(word);
  }
  return { ...line, words };
}
