import { shareOf } from '../core/collections.ts';
import { boundsOf, centreX, groupRects, grown, heightOf, indexRects, widthOf } from '../core/geometry.ts';
import type { PlacedWord } from './placed-words.ts';

const EAST_ASIAN =
  /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\u3000-\u303f\ufe10-\ufe4f\uff01-\uff60]/u;
const FEWEST_CHARACTERS = 5;
/** In ems. The rows of a table stand further apart than the characters of a line. */
const WIDEST_PITCH = 1.18;
const WIDEST_GAP = 0.6;
const WIDEST_LEADING = 2.5;
/** In points. A damaged file may state any size, and the index of neighbours would grow with it. */
const LARGEST_TYPE = 100;
const INDEX_CELL = 32;

/** Chinese and Japanese characters that stand under each other become runs that read downwards. */
export function withVerticalRuns(words: PlacedWord[]): PlacedWord[] {
  const signs = words.filter(
    (word) =>
      !word.turned && word.text.length <= 2 && word.fontSize < LARGEST_TYPE && widthOf(word) < 1.3 * word.fontSize,
  );
  if (!signs.some(({ text }) => EAST_ASIAN.test(text))) return words;

  const stacks = groupRects(
    signs,
    INDEX_CELL,
    (sign) => grown(sign, 0, WIDEST_GAP * sign.fontSize),
    // Stops and small kana are set off the middle of their line.
    (a, b) => Math.abs(centreX(a) - centreX(b)) < 0.7 * a.fontSize && Math.abs(Math.log(a.fontSize / b.fontSize)) < 0.3,
  )
    .filter((stack) => shareOf(stack, ({ text }) => EAST_ASIAN.test(text)) > 0.6)
    .map((stack) => ({ ...boundsOf(stack), em: stack[0]!.fontSize, signs: stack.sort((a, b) => a.y0 - b.y0) }));
  const sure = stacks.filter(
    (stack) =>
      stack.signs.length >= FEWEST_CHARACTERS && heightOf(stack) < WIDEST_PITCH * stack.em * stack.signs.length,
  );
  const sureWithin = indexRects(sure, INDEX_CELL);
  // The last line of a paragraph may be a single character.
  const lines = stacks.filter((stack) => sureWithin(grown(stack, WIDEST_LEADING * stack.em, 0)).length > 0);

  const taken = new Set(lines.flatMap((line) => line.signs));
  const runs = lines.map(({ x0, y0, x1, y1, signs: own }): PlacedWord => {
    const text = own.map((sign) => sign.text).join('');
    return { ...own[0]!, x0, y0, x1, y1, text, turned: true, turn: 90 };
  });
  return [...words.filter((word) => !taken.has(word)), ...runs];
}
