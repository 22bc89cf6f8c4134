import { sum } from '../../core/collections.ts';
import { heightOf, widthOf, type Rect } from '../../core/geometry.ts';
import { WHITE, type GreyImage } from '../../core/grey-image.ts';

/** A connected patch of ink: mostly one letter. */
export interface Mark extends Rect {
  /** Its number of pixels. */
  area: number;
  /** Its number of unbroken horizontal stretches of ink. */
  runs: number;
  /** The stretches of all marks of the image, and where the first of its own is. `eachRun` follows them. */
  allRuns: Int32Array;
  firstRun: number;
}

/** In an evenly lit image, darker pixels are ink. */
export const INK = 170;
/** Smaller marks are dust or the dots of a halftone, of which a page can hold millions. */
const MIN_AREA = 4;
const MIN_LETTER_SIZE = 5;
const LETTER_FILL = { min: 0.12, max: 0.85 };
/** Letters of small or heavy print run together, so a mark may be a whole word. */
const MAX_LETTER_ASPECT = 6;
const MIN_RUNS_PER_ROW = 1.15;
/** Of the page's side, and of its area. */
const EDGE = 0.1;
const MAX_DUST = 0.0005;
/** Most of an image is bare paper, which is passed four pixels at a time. */
const FOUR_WHITES = -1;
/** The four numbers of a run. Its link first leads to a run that it touches, and in the end to the next run of its mark. */
const [ROW, START, END, LINK, RUN_SIZE] = [0, 1, 2, 3, 4];

export function findMarks(image: GreyImage): Mark[] {
  const runs = joinedRuns(image);
  const areas = new Int32Array(runs.length / RUN_SIZE);
  const roots = new Int32Array(areas.length);
  for (let at = 0; at < runs.length; at += RUN_SIZE) {
    const root = (roots[at / RUN_SIZE] = rootOf(runs, at) / RUN_SIZE);
    areas[root]! += runs[at + END]! - runs[at + START]!;
  }
  const marks = new Map<number, Mark>();
  for (let at = 0; at < runs.length; at += RUN_SIZE) {
    const root = roots[at / RUN_SIZE]!;
    if (areas[root]! < MIN_AREA) continue;
    const [y, x0, x1] = [runs[at + ROW]!, runs[at + START]!, runs[at + END]!];
    let mark = marks.get(root);
    if (!mark)
      marks.set(root, (mark = { x0, y0: y, x1, y1: y, area: areas[root]!, runs: 0, allRuns: runs, firstRun: -1 }));
    if (x0 < mark.x0) mark.x0 = x0;
    if (x1 > mark.x1) mark.x1 = x1;
    mark.y1 = y + 1;
    mark.runs++;
    runs[at + LINK] = mark.firstRun;
    mark.firstRun = at;
  }
  return [...marks.values()];
}

function joinedRuns({ pixels, width, height }: GreyImage): Int32Array {
  let runs = new Int32Array(2 ** 16);
  const bytes = new DataView(pixels.buffer, pixels.byteOffset, pixels.length);
  let above = 0;
  let end = 0;
  for (let y = 0; y < height; y++) {
    const rowStart = y * width;
    const first = end;
    for (let x = 0; x < width; x++) {
      while (x + 4 < width && bytes.getInt32(rowStart + x, true) === FOUR_WHITES) x += 4;
      if (pixels[rowStart + x]! >= INK) continue;
      if (end === runs.length) {
        const larger = new Int32Array(2 * end);
        larger.set(runs);
        runs = larger;
      }
      const start = x;
      while (x < width && pixels[rowStart + x]! < INK) x++;
      runs[end + ROW] = y;
      runs[end + START] = start;
      runs[end + END] = x;
      runs[end + LINK] = end;
      while (above < first && runs[above + END]! < start) above += RUN_SIZE;
      for (let at = above; at < first && runs[at + START]! <= x; at += RUN_SIZE)
        runs[rootOf(runs, end) + LINK] = rootOf(runs, at);
      end += RUN_SIZE;
    }
    above = first;
  }
  return runs.subarray(0, end);
}

function rootOf(runs: Int32Array, at: number): number {
  while (runs[at + LINK] !== at) at = runs[at + LINK] = runs[runs[at + LINK]! + LINK]!;
  return at;
}

/** Visits the mark's stretches of ink, from the bottom right. */
export function eachRun({ allRuns, firstRun }: Mark, visit: (y: number, x0: number, x1: number) => void): void {
  for (let at = firstRun; at >= 0; at = allRuns[at + LINK]!)
    visit(allRuns[at + ROW]!, allRuns[at + START]!, allRuns[at + END]!);
}

/** Whitens a mark and its grey fringe, in an image that shows the page from `left` and `top` on. */
export function rubOutMark(mark: Mark, { pixels, width, height }: GreyImage, left = 0, top = 0): void {
  eachRun(mark, (y, x0, x1) => {
    const [from, to] = [Math.max(0, x0 - left - 1), Math.min(width, x1 - left + 1)];
    for (let row = Math.max(0, y - top - 1); from < to && row < Math.min(height, y - top + 2); row++)
      pixels.fill(WHITE, row * width + from, row * width + to);
  });
}

/** Only the middle counts: the scanner's lid and punched holes darken the edges of an empty sheet. */
export function isBlank({ pixels, width, height }: GreyImage): boolean {
  const [left, top] = [Math.floor(EDGE * width), Math.floor(EDGE * height)];
  let ink = 0;
  for (let y = top; y < height - top; y++) {
    for (let x = left; x < width - left; x++) if (pixels[y * width + x]! < INK) ink++;
  }
  return ink <= MAX_DUST * width * height;
}

/** How many letters some marks seem to hold. Small or heavy ones run together, and then count by their width. */
export function lettersIn(marks: readonly Mark[]): number {
  return sum(marks.filter(isLetterLike), (mark) => Math.max(1, Math.round(widthOf(mark) / heightOf(mark))));
}

/** Bowls and arches tell most letters from dots, dashes and bars, whichever way up they are. */
export function isLetterLike(mark: Mark): boolean {
  const [short, long] = [Math.min(widthOf(mark), heightOf(mark)), Math.max(widthOf(mark), heightOf(mark))];
  const fill = mark.area / (short * long);
  return (
    long >= MIN_LETTER_SIZE &&
    long <= MAX_LETTER_ASPECT * short &&
    fill >= LETTER_FILL.min &&
    fill <= LETTER_FILL.max &&
    mark.runs >= MIN_RUNS_PER_ROW * heightOf(mark)
  );
}
