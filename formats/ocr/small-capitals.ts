import { wordsOf, type OcrLine, type OcrWord } from './lines.ts';
import { characterMarks, type Mark } from './marks.ts';
import type { Scan } from './prepare-scan.ts';
import { heightOf } from '../../core/geometry.ts';

/** A capital, and then letters of which Tesseract took at least two for capitals. */
const MOSTLY_CAPITALS = /^([“‘"']?\p{Lu})((?:\p{Ll}*\p{Lu}){2}\p{L}*)([.,;:!?”’"')]*)$/u;
/** How far below the top of a capital the small ones end, as a share of its height. */
const MIN_STEP = 0.14;

/** Small capitals stand for lower case. Tesseract gives them in either, as in `RuBENS`. */
export function lowerSmallCapitals({ marksAt }: Scan, lines: readonly OcrLine[]): OcrLine[] {
  const small = new Set(
    wordsOf(lines).filter((word) => MOSTLY_CAPITALS.test(word.text) && stepsDown(word, marksAt(word))),
  );
  const lowered = (word: OcrWord): OcrWord => ({
    ...word,
    text: word.text.replace(
      MOSTLY_CAPITALS,
      (_, first: string, rest: string, end: string) => first + rest.toLowerCase() + end,
    ),
  });
  return lines.map((line) => ({ ...line, words: line.words.map((word) => (small.has(word) ? lowered(word) : word)) }));
}

function stepsDown(word: OcrWord, marks: readonly Mark[]): boolean {
  const [first, ...rest] = characterMarks(word, marks, 0.45);
  // An accent that touches its capital makes it look taller.
  if (!first || rest.length < 2 || /^\P{L}?\p{Lu}\p{M}/u.test(word.text.normalize('NFD'))) return false;
  return rest.every((letter) => letter.y0 - first.y0 > MIN_STEP * heightOf(first));
}
