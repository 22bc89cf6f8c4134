import { boundsOf, clipped, type Span } from '../../core/geometry.ts';
import { crop, WHITE, type GreyImage } from '../../core/grey-image.ts';
import { rubOutMark } from '../ink/marks.ts';
import type { Scan } from '../ink/scan.ts';
import type { InkLine } from './find-lines.ts';

/** A line as a network takes it: straight, of the network's height, and from -1 for black to 1 for white. */
export interface Strip {
  pixels: Float32Array;
  width: number;
  /** Where on the scan a column of the strip is. */
  xOf: (column: number) => number;
}

/** One way to show a line to the network. Hard print is read in several. */
export interface View {
  /** The paper above and below the ink, in heights of the line. */
  margin: number;
  /** How much wider the letters are made. */
  stretch: number;
  /** Greys are raised to this power, so a higher one makes strokes heavier. */
  weight: number;
  isUpsideDown?: boolean;
}

export const PLAIN_VIEW: View = { margin: 0.17, stretch: 1, weight: 1 };

// In heights of the line.
const END_MARGIN = 0.1;
/** The room that is left for descenders in a line that has none, as a share of its rise. */
const LEAST_DROP = 0.15;

/** In this share of the columns that have a stroke, its darkest pixel stays lighter than black. */
const BLACK_SHARE = 0.6;
const FAINTEST_STROKE = 50;

/** Cuts out a line, or the part of it that `span` names, without the ink of its neighbours. */
export function stripOf(scan: Scan, line: InkLine, height: number, view: View, span?: Span): Strip {
  const inkHeight = line.rise + Math.max(line.drop, LEAST_DROP * line.rise);
  const [rise, bandHeight] = [line.rise + view.margin * inkHeight, inkHeight * (1 + 2 * view.margin)];
  const { x0, x1 } = span ?? boundsOf([line, ...line.shared]);
  const ends = [x0, (x0 + x1) / 2, x1].map(line.baselineAt);
  const area = clipped(
    { x0: x0 - 1, x1: x1 + 1, y0: Math.min(...ends) - rise - 1, y1: Math.max(...ends) - rise + bandHeight + 1 },
    scan.image,
  );
  const cutOut = crop(scan.image, area);
  const own = new Set([...line.marks, ...line.shared]);
  for (const mark of scan.marksAt(area)) if (!own.has(mark)) rubOutMark(mark, cutOut, area.x0, area.y0);

  // First each column is brought to the strip's height, then each row to its width.
  const down = bandHeight / height;
  const tops = Float32Array.from({ length: cutOut.width }, (_, x) => line.baselineAt(area.x0 + x) - rise - area.y0);
  const { columns, black } = straightened(cutOut, tops, height, down);
  const across = down / view.stretch;
  const start = -END_MARGIN * inkHeight;
  const width = Math.ceil((cutOut.width - 2 * start) / across);
  const pixels = new Float32Array(height * width);
  const sums = new Float32Array(cutOut.width + 2);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < cutOut.width; x++) sums[x + 1] = sums[x]! + columns[x * height + y]!;
    resample(sums, cutOut.width, start, across, pixels, y * width, width);
  }
  toLight(pixels, black, view.weight);
  if (view.isUpsideDown) pixels.reverse();
  return { pixels, width, xOf: (column) => area.x0 + start + column * across };
}

/** The darkness of each column from its own top on, column by column, and how dark the line's strokes usually are. */
function straightened(
  { pixels, width, height }: GreyImage,
  tops: Float32Array,
  rows: number,
  step: number,
): { columns: Float32Array; black: number } {
  const columns = new Float32Array(rows * width);
  const sums = new Float32Array(height + 2);
  const darkest: number[] = [];
  for (let x = 0; x < width; x++) {
    let total = 0;
    for (let y = 0; y < height; y++) sums[y + 1] = total += WHITE - pixels[y * width + x]!;
    if (total === 0) continue;
    const most = resample(sums, height, tops[x]!, step, columns, x * rows, rows);
    if (most > FAINTEST_STROKE) darkest.push(most);
  }
  return { columns, black: Float32Array.from(darkest).sort()[Math.floor(BLACK_SHARE * darkest.length)] ?? WHITE };
}

/**
 * Writes `count` means of a row or column, which is given as its running sums. Each covers `step` of its `length`
 * values, from `start` on. Gives the largest.
 */
function resample(
  sums: Float32Array,
  length: number,
  start: number,
  step: number,
  target: Float32Array,
  first: number,
  count: number,
): number {
  const size = Math.max(1, step);
  let most = 0;
  for (let at = 0; at < count; at++) {
    const edge = start + (at + 0.5) * step - size / 2;
    const from = edge < 0 ? 0 : edge > length ? length : edge;
    const to = edge + size < 0 ? 0 : edge + size > length ? length : edge + size;
    const low = from | 0;
    const high = to | 0;
    const mean =
      (sums[high]! +
        (to - high) * (sums[high + 1]! - sums[high]!) -
        sums[low]! -
        (from - low) * (sums[low + 1]! - sums[low]!)) /
      size;
    target[first + at] = mean;
    if (mean > most) most = mean;
  }
  return most;
}

function toLight(darkness: Float32Array, black: number, weight: number): void {
  for (let at = 0; at < darkness.length; at++) {
    const light = 1 - darkness[at]! / black;
    darkness[at] = light <= 0 ? -1 : 2 * (weight === 1 || light >= 1 ? light : light ** weight) - 1;
  }
}
