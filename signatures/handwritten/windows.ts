// Where on a born-digital page the detector has to look. The page has about as many pixels as the detector sees.
import {
  areaOf,
  boundsOf,
  clipped,
  groupRects,
  grown,
  heightOf,
  shifted,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import { crop, WHITE, type GreyImage } from '../../core/grey-image.ts';
import { findMarks } from '../../ocr/ink/marks.ts';

/** Of the page. A picture up to this size may be a signature by itself, and is searched whatever it shows. */
const LARGEST_SIGNATURE = 0.05;
/** In pixels: how much of the page the detector sees around a drawing, and around a stroke that may be part of a name. */
const SURROUNDINGS = { drawing: 36, acrossStroke: 72, alongStroke: 32 };
/** In pixels. Anything smaller is a dot, a bullet or a letter of a label. */
const SMALLEST = { drawing: 12, strokeHeight: 10, strokeWidth: 5 };
/** In pixels: how far from a stroke's pixel there is paper on both sides, and how long it can run straight. */
const STROKE = { reach: 4, straight: 20 };
/** Of the paper's brightness. */
const [FAINTEST_INK, EVEN_PAPER] = [0.9, 0.92];
const LEAST_PAPER_SHARE = 0.4;
/** In pixels. Curves that are this close are one drawing. */
const GAP = 8;
/** Joining them takes time by the square, and so many fill the space between them anyway. */
const MOST_RECTS = 400;

/** `drawn` are the page's pictures and curves. Of a large one, such as a photograph or a chart, only pen strokes count. */
export function windowsOf(page: GreyImage, drawn: Rect[]): Rect[] {
  const wanted = joined(drawn.map((area) => clipped(grown(area, GAP / 2), page))).flatMap((area) => {
    if (Math.max(widthOf(area), heightOf(area)) < SMALLEST.drawing + GAP) return [];
    if (areaOf(area) <= LARGEST_SIGNATURE * page.pixels.length) return [grown(area, SURROUNDINGS.drawing)];
    return penStrokesOf(crop(page, area)).map((stroke) =>
      grown(shifted(stroke, area.x0, area.y0), SURROUNDINGS.acrossStroke, SURROUNDINGS.alongStroke),
    );
  });
  return joined(wanted).map((window) => clipped(window, page));
}

/** Until none overlaps another. */
function joined(rects: Rect[]): Rect[] {
  if (rects.length > MOST_RECTS) return [boundsOf(rects)];
  const bounds = groupRects(rects, 64, (rect) => rect).map((group) => boundsOf(group));
  return bounds.length < rects.length ? joined(bounds) : bounds;
}

/** Thin, bent lines on even paper that are taller than small print. */
function penStrokesOf(image: GreyImage): Rect[] {
  return findMarks(thinInkOf(image)).filter(
    (mark) =>
      heightOf(mark) >= SMALLEST.strokeHeight &&
      widthOf(mark) >= SMALLEST.strokeWidth &&
      isMostlyPaper(crop(image, clipped(grown(mark, STROKE.reach), image))),
  );
}

/** Without the straight lines of axes, bars and tables. */
function thinInkOf({ pixels, width, height }: GreyImage): GreyImage {
  const thin = new Uint8Array(pixels.length).fill(WHITE);
  const isPaperWithin = (at: number, step: number): boolean => {
    for (let far = 1; far <= STROKE.reach; far++)
      if (pixels[at]! < FAINTEST_INK * pixels[at + far * step]!) return true;
    return false;
  };
  for (let at = STROKE.reach * width; at < pixels.length - STROKE.reach * width; at++) {
    if (pixels[at]! >= FAINTEST_INK * WHITE) continue;
    if ((isPaperWithin(at, 1) && isPaperWithin(at, -1)) || (isPaperWithin(at, width) && isPaperWithin(at, -width)))
      thin[at] = 0;
  }
  const bent = thin.slice();
  function rubOutRuns(start: number, step: number, count: number): void {
    for (let [index, run] = [0, 0]; index <= count; index++) {
      if (index < count && thin[start + index * step] === 0) run++;
      else if (run < STROKE.straight) run = 0;
      else for (; run > 0; run--) bent[start + (index - run) * step] = WHITE;
    }
  }
  for (let y = 0; y < height; y++) rubOutRuns(y * width, 1, width);
  for (let x = 0; x < width; x++) rubOutRuns(x, width, height);
  return { pixels: bent, width, height };
}

function isMostlyPaper({ pixels }: GreyImage): boolean {
  const sorted = pixels.toSorted();
  const greyAt = (share: number): number => sorted[Math.floor(share * sorted.length)]!;
  return greyAt(1 - LEAST_PAPER_SHARE) >= EVEN_PAPER * greyAt(0.9);
}
