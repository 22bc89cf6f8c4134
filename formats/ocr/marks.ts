import type { GreyImage } from '../image/grey-image.ts';
import { centreX, heightOf, isWithinHeightOf, widthOf, type Rect } from '../../core/geometry.ts';

/** A connected patch of ink: mostly one letter. */
export interface Mark extends Rect {
  /** Its number of pixels. */
  area: number;
  /** Its number of unbroken horizontal stretches of ink. */
  runs: number;
}

interface GrowingMark extends Mark {
  mergedInto: GrowingMark | undefined;
}

/** In an evenly lit image, darker pixels are ink. */
export const INK = 150;
/** Smaller marks are dust or the dots of a halftone, of which a page can hold millions. */
const MIN_AREA = 6;
const MIN_LETTER_SIZE = 5;
const LETTER_FILL = { min: 0.12, max: 0.85 };
/** Letters of small or heavy print run together, so a mark may be a whole word. */
const MAX_LETTER_ASPECT = 6;
const MIN_RUNS_PER_ROW = 1.15;
/** Of the page's side, and of its area. */
const EDGE = 0.1;
const MAX_DUST = 0.0005;

export function findMarks({ pixels, width, height }: GreyImage): Mark[] {
  const marks: Mark[] = [];
  let above: { x0: number; x1: number; mark: GrowingMark }[] = [];
  for (let y = 0; y <= height; y++) {
    const row: typeof above = [];
    const start = y * width;
    let next = 0;
    for (let x = 0; x < width && y < height; x++) {
      if (pixels[start + x]! >= INK) continue;
      const x0 = x;
      while (x < width && pixels[start + x]! < INK) x++;
      let mark: GrowingMark | undefined;
      while (next < above.length && above[next]!.x1 < x0) next++;
      for (let at = next; at < above.length && above[at]!.x0 <= x; at++) {
        const touched = rootOf(above[at]!.mark);
        if (mark && mark !== touched) merge(mark, touched);
        mark = touched;
      }
      mark ??= { x0, y0: y, x1: x, y1: y, area: 0, runs: 0, mergedInto: undefined };
      mark.x0 = Math.min(mark.x0, x0);
      mark.x1 = Math.max(mark.x1, x);
      mark.y1 = y + 1;
      mark.area += x - x0;
      mark.runs++;
      row.push({ x0, x1: x, mark });
    }
    for (const run of above) {
      const mark = rootOf(run.mark);
      if (mark.y1 !== y || mark.area < MIN_AREA) continue;
      marks.push({ x0: mark.x0, y0: mark.y0, x1: mark.x1, y1: y, area: mark.area, runs: mark.runs });
      // Its other runs in this row must not report it again.
      mark.area = 0;
    }
    above = row;
  }
  return marks;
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

/** From left to right, the marks centred in a word that are higher than this share of it. */
export function characterMarks(word: Rect, marks: readonly Mark[], minHeight: number): Mark[] {
  const isCharacter = (mark: Mark): boolean =>
    heightOf(mark) > minHeight * heightOf(word) &&
    centreX(mark) > word.x0 &&
    centreX(mark) < word.x1 &&
    isWithinHeightOf(word, mark);
  return marks.filter(isCharacter).sort((a, b) => a.x0 - b.x0);
}

function rootOf(mark: GrowingMark): GrowingMark {
  let root = mark;
  while (root.mergedInto) root = root.mergedInto;
  for (let step = mark; step.mergedInto;) [step.mergedInto, step] = [root, step.mergedInto];
  return root;
}

function merge(mark: GrowingMark, into: GrowingMark): void {
  into.x0 = Math.min(into.x0, mark.x0);
  into.y0 = Math.min(into.y0, mark.y0);
  into.x1 = Math.max(into.x1, mark.x1);
  into.area += mark.area;
  into.runs += mark.runs;
  mark.mergedInto = into;
}
