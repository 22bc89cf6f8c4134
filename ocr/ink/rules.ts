import { WHITE, type GreyImage } from '../../core/grey-image.ts';
import {
  boundsOf,
  groupRects,
  grown,
  heightOf,
  indexRects,
  mirrored,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import { INK } from './marks.ts';

/** The image, or the image mirrored in its diagonal, so that the same code finds lines of both directions. */
interface View {
  pixels: Uint8Array;
  width: number;
  height: number;
  stepX: number;
  stepY: number;
  /** Darker pixels count as ink. */
  ink: number;
}

// In letter heights.
const MIN_LENGTH = 6;
/** The side of a cell. It is no longer than the stem of a headline's letter, so it must join two other rules. */
const MIN_JOINING_LENGTH = 2;
const MAX_THICKNESS = 0.4;

/** Hairlines and grey rules come out lighter than text. */
const FAINT_INK = 230;
/** In pixels. */
const MAX_BREAK = 3;
const MAX_STEPS = 12;
const THICKNESS_SAMPLES = 16;
const MIN_THIN_SHARE = 0.8;

/** Finds the ruling lines and rubs them out, since they would join the letters that touch them. */
export function takeRules(image: GreyImage, letterHeight: number): Rect[] {
  return [FAINT_INK, INK].flatMap((ink) => takeRulesDarkerThan(ink, image, letterHeight));
}

function takeRulesDarkerThan(ink: number, { pixels, width, height }: GreyImage, letterHeight: number): Rect[] {
  const across: View = { pixels, width, height, stepX: 1, stepY: width, ink };
  const down: View = { pixels, width: height, height: width, stepX: width, stepY: 1, ink };
  const horizontal = findStrokes(across, MIN_LENGTH * letterHeight, letterHeight);
  const horizontalAt = indexRects(horizontal.flat(), 4 * letterHeight);
  const vertical = findStrokes(down, MIN_JOINING_LENGTH * letterHeight, letterHeight).filter((stroke) => {
    const rule = mirrored(boundsOf(stroke));
    const joins = (y: number): boolean => horizontalAt(grown({ ...rule, y0: y, y1: y }, letterHeight / 3)).length > 0;
    return heightOf(rule) >= MIN_LENGTH * letterHeight || (joins(rule.y0) && joins(rule.y1));
  });
  for (const run of horizontal.flat()) rubOut(across, run, letterHeight);
  for (const run of vertical.flat()) rubOut(down, run, letterHeight);
  return [...horizontal.map(centreLine), ...vertical.map(centreLine).map(mirrored)];
}

/** Long thin runs of ink, grouped where they touch. */
function findStrokes(view: View, minLength: number, letterHeight: number): Rect[][] {
  const runs: Rect[] = [];
  const stride = Math.ceil(minLength / 2);
  for (let y = 0; y < view.height; y++) {
    // A run that is long enough cannot fit between two probes.
    for (let x = 0; x < view.width; x += stride) {
      if (!isInk(view, x, y)) continue;
      const run = runAt(view, x, y);
      x = run.x1;
      if (widthOf(run) < letterHeight || !isThin(view, run, letterHeight)) continue;
      const stroke = [run, ...continuation(view, run, -1, letterHeight), ...continuation(view, run, 1, letterHeight)];
      if (widthOf(boundsOf(stroke)) >= minLength) runs.push(...stroke);
    }
  }
  return groupRects(runs, 4 * letterHeight, (run) => grown(run, MAX_BREAK + 1, 1));
}

function runAt(view: View, x: number, y: number): Rect {
  let [x0, x1] = [x, x];
  while (isInk(view, x0 - 1, y)) x0--;
  while (isInk(view, x1, y)) x1++;
  return { x0, x1, y0: y, y1: y + 1 };
}

/** A hairline has breaks, and one that is slightly askew steps from row to row. `side` is -1 for left and 1 for right. */
function continuation(view: View, start: Rect, side: number, letterHeight: number): Rect[] {
  const runs: Rect[] = [];
  for (let last: Rect | undefined = start; last && runs.length < MAX_STEPS;) {
    const x: number = side > 0 ? last.x1 + MAX_BREAK : last.x0 - 1 - MAX_BREAK;
    last = [last.y0, last.y0 - 1, last.y0 + 1]
      .filter((y) => isInk(view, x, y))
      .map((y) => runAt(view, x, y))
      .find((run) => (side > 0 ? run.x1 - x : x - run.x0) >= letterHeight / 2 && isThin(view, run, letterHeight));
    if (last) runs.push(last);
  }
  return runs;
}

function isThin(view: View, run: Rect, letterHeight: number): boolean {
  let thin = 0;
  for (let sample = 0.5; sample < THICKNESS_SAMPLES; sample++) {
    if (thinInkAt(view, Math.floor(run.x0 + (sample / THICKNESS_SAMPLES) * widthOf(run)), run.y0, letterHeight)) thin++;
  }
  return thin >= MIN_THIN_SHARE * THICKNESS_SAMPLES;
}

/** The rows that the ink at a point reaches over, if it is thin enough for a rule. */
function thinInkAt(view: View, x: number, y: number, letterHeight: number): [number, number] | undefined {
  const most = MAX_THICKNESS * letterHeight;
  let [top, bottom] = [y, y + 1];
  while (bottom - top <= most && isInk(view, x, top - 1)) top--;
  while (bottom - top <= most && isInk(view, x, bottom)) bottom++;
  return bottom - top <= most ? [top, bottom] : undefined;
}

/** Letters that touch or cross the rule stay whole. */
function rubOut(view: View, run: Rect, letterHeight: number): void {
  for (let x = run.x0; x < run.x1; x++) {
    const ink = isInk(view, x, run.y0) && thinInkAt(view, x, run.y0, letterHeight);
    if (!ink) continue;
    for (let y = Math.max(0, ink[0] - 1); y < Math.min(view.height, ink[1] + 1); y++) {
      view.pixels[x * view.stepX + y * view.stepY] = WHITE;
    }
  }
}

function isInk({ pixels, width, height, stepX, stepY, ink }: View, x: number, y: number): boolean {
  return x >= 0 && y >= 0 && x < width && y < height && pixels[x * stepX + y * stepY]! < ink;
}

/** A line that is slightly askew has a thick box, which would pass for a shaded area. */
function centreLine(runs: readonly Rect[]): Rect {
  const { x0, y0, x1, y1 } = boundsOf(runs);
  return { x0, x1, y0: (y0 + y1) / 2 - 1, y1: (y0 + y1) / 2 + 1 };
}
