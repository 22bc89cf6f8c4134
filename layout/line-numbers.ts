import { between, count, shareOf, splitWhere } from '../core/collections.ts';
import { boundsOf, centreY, heightOf, overlapX } from '../core/geometry.ts';
import { phrasesOf } from './lines.ts';
import type { PlacedPage, PlacedWord } from './placed-words.ts';

/** By how much the numbers count up, and how many of them it then takes. */
const STEPS = [
  { step: 1, fewest: 10 },
  { step: 5, fewest: 4 },
];
/** Of the page's width. */
const MARGIN = 0.2;
/** Of the words level with the numbers, this share may stand in their margin, as a firm's name does. */
const STRAY_SHARE = 0.03;
const SHORTEST_PROSE_LINE = 6;

/** The numbers that pleadings, bills and manuscripts print beside their lines, from the top. */
export function lineNumbersOf({ words, width }: PlacedPage): PlacedWord[] {
  const numbers = words.filter(({ text, turned }) => !turned && /^\d{1,4}$/.test(text));
  for (const isLeft of [true, false]) {
    const inMargin = numbers.filter(({ x0, x1 }) => (isLeft ? x1 < MARGIN * width : x0 > (1 - MARGIN) * width));
    const columns = splitWhere(
      inMargin.sort((a, b) => a.x0 - b.x0),
      (a, b) => overlapX(a, b) < -a.fontSize / 4,
    );
    const column = (isLeft ? columns[0] : columns.at(-1))?.sort((a, b) => a.y0 - b.y0) ?? [];
    for (const { step, fewest } of STEPS) {
      const runs = splitWhere(column, (a, b) => Number(b.text) - Number(a.text) !== step);
      const run = runs.find((some) => some.length >= fewest && numbersLines(some, words, isLeft));
      if (run) return run;
    }
  }
  return [];
}

/** The rows of a table and the items of a list are numbered too, but no sentence runs on from one to the next. */
function numbersLines(numbers: PlacedWord[], words: PlacedWord[], isLeft: boolean): boolean {
  const strip = boundsOf(numbers);
  const own = new Set(numbers);
  const beside = words.filter((word) => !own.has(word) && !word.turned && word.y1 > strip.y0 && word.y0 < strip.y1);
  if (shareOf(beside, ({ x0, x1 }) => (isLeft ? x0 < strip.x1 : x1 > strip.x0)) > STRAY_SHARE) return false;

  const lines = phrasesOf(beside).sort((a, b) => centreY(a) - centreY(b));
  const numbered = numbers.map((number) => between(lines, centreY, number.y0, number.y1));
  const isProse = (line: (typeof lines)[number]) => line.words.length >= SHORTEST_PROSE_LINE;
  const runningOn = count(numbered, ([line, other]) => !!line && !other && isProse(line) && /^\p{Ll}/u.test(line.text));
  if (runningOn >= numbers.length / 4) return true;
  // Ruled paper for pleadings has its numbers at one pitch down the whole page, whatever is written on it.
  const pitch = (heightOf(strip) - heightOf(numbers[0]!)) / (numbers.length - 1);
  const isEven = numbers.every(({ y0 }, index) => Math.abs(y0 - strip.y0 - index * pitch) < pitch / 4);
  const isPleading = isLeft && isEven && numbers[0]!.text === '1' && numbers.length >= 24 && numbers.length <= 28;
  return isPleading && lines.some(isProse) && shareOf(numbered, (level) => level.length === 0) > 0.15;
}
