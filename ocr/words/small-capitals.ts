import { centreX, heightOf } from '../../core/geometry.ts';
import type { InkLine } from '../lines/find-lines.ts';
import type { OcrWord, ReadLine } from './word.ts';

/** A capital, and then letters of which at least two were taken for capitals. */
const MOSTLY_CAPITALS = /^([“‘"']?\p{Lu})((?:\p{Ll}*\p{Lu}){2}\p{L}*)([.,;:!?”’"')]*)$/u;
/** How far below the top of a capital the small ones end, as a share of its height. */
const MIN_STEP = 0.14;
/** Lower marks are punctuation. As a share of the word's height. */
const LOWEST_LETTER = 0.45;

/** Small capitals stand for lower case. The networks give them in either, as in `RuBENS`. */
export function lowerSmallCapitals(line: ReadLine): ReadLine {
  const lowered = (text: string): string =>
    text.replace(MOSTLY_CAPITALS, (_, first: string, rest: string, end: string) => first + rest.toLowerCase() + end);
  const words = line.words.map((word) =>
    MOSTLY_CAPITALS.test(word.text) && stepsDown(word, line.ink) ? { ...word, text: lowered(word.text) } : word,
  );
  return { ...line, words };
}

function stepsDown(word: OcrWord, { marks }: InkLine): boolean {
  const [first, ...rest] = marks.filter(
    (mark) => heightOf(mark) > LOWEST_LETTER * heightOf(word) && centreX(mark) > word.x0 && centreX(mark) < word.x1,
  );
  // An accent that touches its capital makes it look taller.
  if (!first || rest.length < 2 || /^\P{L}?\p{Lu}\p{M}/u.test(word.text.normalize('NFD'))) return false;
  return rest.every((letter) => letter.y0 - first.y0 > MIN_STEP * heightOf(first));
}
