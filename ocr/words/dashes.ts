import { centreX, centreY, grown, heightOf, indexRects, widthOf } from '../../core/geometry.ts';
import type { Mark } from '../ink/marks.ts';
import type { Scan } from '../ink/scan.ts';
import type { InkLine } from '../lines/find-lines.ts';
import { wordOfInk, type ReadLine } from './word.ts';

// In heights of a capital.
const WIDTH = { min: 0.28, max: 1.6 };
const MAX_THICKNESS = 0.22;
const LEVEL = { min: 0.25, max: 0.65 };
const MAX_GAP_TO_DIGIT = 0.45;
const MIN_ASPECT = 1.7;
const UNSIGNED_NUMBER = /^[$€£]?\d[\d.,]*%?$/;

/** A minus is so small that a network can overlook it and still be sure of the number. The ink has the last word. */
export function restoreMinus(line: ReadLine): ReadLine {
  const { ink } = line;
  const words = line.words.map((word, at) => {
    if (!UNSIGNED_NUMBER.test(word.text) || /[-—]$/.test(line.words[at - 1]?.text ?? '')) return word;
    const [first, second] = ink.marks.filter((mark) => centreX(mark) > word.x0 && centreX(mark) < word.x1);
    const hasMinus =
      first &&
      second &&
      isDash(first, ink) &&
      second.x0 >= first.x1 &&
      second.x0 - first.x1 < MAX_GAP_TO_DIGIT * ink.rise;
    return hasMinus ? { ...word, text: `-${word.text}` } : word;
  });
  return { ...line, words };
}

/** A dash that stands alone in a row of text, as in a cell with no amount, is too low to be found as a line. */
export function withLoneDashes(lines: readonly ReadLine[], { marks, marksAt, image, letterHeight }: Scan): ReadLine[] {
  const read = new Set(lines.flatMap(({ ink }) => ink.marks));
  const linesAt = indexRects(
    lines.map((line) => ({ ...grown(line.ink, 0), line })),
    16 * letterHeight,
  );
  const added = new Map<ReadLine, Mark[]>();
  for (const mark of marks) {
    if (read.has(mark) || widthOf(mark) < MIN_ASPECT * heightOf(mark) || widthOf(mark) < WIDTH.min * letterHeight)
      continue;
    if (marksAt(grown(mark, letterHeight, letterHeight / 2)).length > 1) continue;
    const row = linesAt(grown(mark, image.width, 0)).filter(({ line }) => isDash(mark, line.ink));
    // One line with a speck in the margin beside it is not yet a row of cells.
    const isAmongCells = row.length > 1 || lines.some(({ ink }) => ink.x0 < mark.x1 && ink.x1 > mark.x0);
    if (row[0] && isAmongCells) added.set(row[0].line, [...(added.get(row[0].line) ?? []), mark]);
  }
  return lines.map((line) => ({
    ...line,
    words: [...line.words, ...(added.get(line) ?? []).map((mark) => wordOfInk('-', mark))].sort((a, b) => a.x0 - b.x0),
  }));
}

function isDash(mark: Mark, { baselineAt, rise, x0, x1 }: InkLine): boolean {
  const level = (baselineAt(Math.min(x1, Math.max(x0, centreX(mark)))) - centreY(mark)) / rise;
  return (
    widthOf(mark) > Math.max(WIDTH.min * rise, MIN_ASPECT * heightOf(mark)) &&
    widthOf(mark) < WIDTH.max * rise &&
    heightOf(mark) < MAX_THICKNESS * rise &&
    level > LEVEL.min &&
    level < LEVEL.max
  );
}
