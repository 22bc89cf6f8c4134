import { gapX, heightOf } from '../../core/geometry.ts';
import { charactersIn, confidenceOf, type OcrLine, type OcrWord } from './lines.ts';
import type { Scan } from './prepare-scan.ts';

const SURE_SYMBOL = 0.8;
const SURE_STRAY = 0.6;
const DOUBTFUL_SYMBOL = 0.5;
/** In letter heights. */
const LOWEST_LETTER = 0.45;
const STRAY_CHARACTERS = 3;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const PUNCTUATION = /[:;!?“”"%&$€£-]|['‘’]{2}/;
/** What the edge of the paper and the remains of a rule are read as. */
const STROKES = /^[|_¦]+$/;

/** Leaves out what Tesseract makes of specks, folds and drawings. */
export function withoutNoise({ letterHeight }: Scan, lines: readonly OcrLine[]): OcrLine[] {
  const touchesWord = (mark: OcrWord, { words }: OcrLine): boolean =>
    words.some((word) => LETTER_OR_DIGIT.test(word.text) && gapX(word, mark) < letterHeight);
  const isSpeck = (word: OcrWord, line: OcrLine): boolean => {
    if (STROKES.test(word.text)) return true;
    if (!LETTER_OR_DIGIT.test(word.text))
      return word.confidence < DOUBTFUL_SYMBOL && !(PUNCTUATION.test(word.text) && touchesWord(word, line));
    return heightOf(word) < LOWEST_LETTER * letterHeight && word.confidence < SURE_SYMBOL;
  };
  return lines
    .map((line) => ({ ...line, words: line.words.filter((word) => !isSpeck(word, line)) }))
    .filter(({ words }) => {
      if (!words.some((word) => LETTER_OR_DIGIT.test(word.text)))
        return confidenceOf(words) >= SURE_SYMBOL && (charactersIn(words) > 1 || /[\p{Sc}%]/u.test(words[0]!.text));
      const isScraps = words.every((word) => word.text.length <= STRAY_CHARACTERS);
      return !isScraps || confidenceOf(words) >= SURE_STRAY;
    });
}
