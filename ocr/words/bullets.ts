import { centreX, centreY, heightOf, widthOf } from '../../core/geometry.ts';
import type { Mark } from '../ink/marks.ts';
import type { Scan } from '../ink/scan.ts';
import type { InkLine } from '../lines/find-lines.ts';
import { wordOfInk, type ReadLine } from './word.ts';

// In heights of a capital of the text beside it.
const SIZE = { min: 0.27, max: 0.85 };
const MAX_DISTANCE = 3.5;
const LEVEL = { min: 0.25, max: 0.75 };
/** Of its box. A disc fills 0.79. */
const MIN_FILL = 0.68;
const MAX_ASPECT = 1.35;

/** The networks have no bullet among their characters: they skip one, or read `e`, `*` or `®`. So it is found in the ink. */
export function restoreBullet(line: ReadLine, { marksAt }: Scan): ReadLine {
  const { ink, words } = line;
  const letter = ink.letters.find((mark) => !isBullet(mark, ink));
  if (!letter || !words.some(({ text }) => /\p{L}{2}/u.test(text))) return line;
  const before = marksAt({ ...letter, x0: letter.x0 - MAX_DISTANCE * ink.rise, x1: letter.x0 - ink.rise / 5 });
  const bullet = before.find((mark) => isBullet(mark, ink));
  if (!bullet || before.some((mark) => mark !== bullet && mark.area > bullet.area / 2)) return line;

  const rest = words.filter(({ x1 }) => x1 > letter.x0);
  // Where it was read as part of the first word, it is that word's first character, unless the network skipped it.
  if (rest[0] && centreX(bullet) > rest[0].x0)
    rest[0] = { ...rest[0], x0: letter.x0, text: rest[0].text.replace(/^[^\p{L}\p{N}](?=.)/u, '') };
  return { ...line, words: [wordOfInk('•', bullet), ...rest] };
}

function isBullet(mark: Mark, { baselineAt, rise, x0 }: InkLine): boolean {
  const [width, height] = [widthOf(mark), heightOf(mark)];
  const level = (baselineAt(x0) - centreY(mark)) / rise;
  return (
    Math.min(width, height) > SIZE.min * rise &&
    Math.max(width, height) < Math.min(SIZE.max * rise, MAX_ASPECT * Math.min(width, height)) &&
    mark.area > MIN_FILL * width * height &&
    mark.runs <= height + 1 &&
    level > LEVEL.min &&
    level < LEVEL.max
  );
}
