import type { HandwrittenSignature } from '../../core/signature-report.ts';
import { crop, toGrey, toSharp, withMargin, withPixels, type GreyImage } from '../../core/grey-image.ts';
import {
  areaOf,
  clipped,
  fromBox,
  overlapX,
  overlapY,
  shifted,
  toBox,
  turnedBox,
  type Rect,
} from '../../core/geometry.ts';
import type { SignatureContext } from '../findings.ts';
import { SCORE } from '../verdict.ts';
import { modelFile } from '../version.ts';
import { mergeBoxes } from './merge-boxes.ts';
import { loadModel } from './model.ts';
import { liesSideways } from './page-look.ts';
import { windowsOf } from './windows.ts';

/** A box in fractions of the image that was searched. */
export type Mark = Pick<HandwrittenSignature, 'box' | 'score'>;

/** What the detector sees of a page. It was trained at this size: see scripts/signatures/ink.py. */
export const SEEN_PIXELS = 640 * 496;
export const LETTER_SQUARE_INCHES = 8.5 * 11;
/** A picture that is shown smaller is enlarged to this, about an inch by a third. */
const FEWEST_PIXELS = 2000;
/** A signature of usual size, with some paper around it. */
const CLOSE_UP_PIXELS = 170 * 65;
/** Width over height. Sheets, slides and photographs are less wide. */
const WIDEST_PAGE = 1.85;
/** Smaller than any legible page. */
const SMALLEST_PAGE_PIXELS = 400 * 400;
const MARGIN = 32;
/** A strip a few pixels thick holds nothing, and would be padded to many times its size. */
const THINNEST = 8;

/** Searches a page of about `SEEN_PIXELS`, or only a window of it. */
export async function detectOnPage(page: GreyImage, context: SignatureContext, window?: Rect): Promise<Mark[]> {
  const area = clipped(window ?? { x0: 0, y0: 0, x1: page.width, y1: page.height }, page);
  if (Math.min(area.x1 - area.x0, area.y1 - area.y0) < THINNEST) return [];
  return detect(window ? crop(page, area) : page, area, page, context);
}

/** Searches the pictures and curves of a born-digital page of about `SEEN_PIXELS`. */
export async function detectInDrawings(page: GreyImage, drawn: Rect[], context: SignatureContext): Promise<Mark[]> {
  const marks: Mark[] = [];
  for (const window of windowsOf(page, drawn)) marks.push(...(await detectOnPage(page, context, window)));
  return marks;
}

/** Searches a scan of about `SEEN_PIXELS`. One that lies sideways is turned both ways, since print does not tell its top quickly. */
export async function detectOnScan(page: GreyImage, context: SignatureContext): Promise<Mark[]> {
  let best = await detectOnPage(page, context);
  const weightOf = (marks: Mark[]): number => marks.reduce((sum, { score }) => sum + score ** 2, 0);
  for (const turn of liesSideways(page) ? [90, 270] : []) {
    const marks = await detectOnPage(await toGrey(toSharp(page).rotate(turn)), context);
    if (weightOf(marks) > weightOf(best))
      best = marks.map(({ box, score }) => ({ box: turnedBox(box, 360 - turn), score }));
  }
  return best;
}

/** Of marks that lie on each other, the best is kept. */
export function withoutRepeats(marks: Mark[]): Mark[] {
  const rectOf = ({ box }: Mark): Rect => fromBox(box, { width: 1, height: 1 });
  const isSame = (a: Rect, b: Rect): boolean =>
    Math.max(0, overlapX(a, b)) * Math.max(0, overlapY(a, b)) > Math.min(areaOf(a), areaOf(b)) / 2;
  const kept: Mark[] = [];
  for (const mark of marks.toSorted((a, b) => b.score - a.score))
    if (!kept.some((other) => isSame(rectOf(mark), rectOf(other)))) kept.push(mark);
  return kept;
}

/** Searches a picture at the size at which it is shown on a page. */
export async function detectInPicture(
  picture: GreyImage,
  squareInches: number,
  context: SignatureContext,
): Promise<Mark[]> {
  const pixels = (squareInches / LETTER_SQUARE_INCHES) * SEEN_PIXELS;
  return detectOnPaper(picture, Math.min(Math.max(pixels, FEWEST_PIXELS), SEEN_PIXELS), context);
}

/** Searches an image of unknown size, which may be a page or a signature alone. `seen` is the same with `SEEN_PIXELS`, if the caller has it. */
export async function detectInImage(image: GreyImage, context: SignatureContext, seen?: GreyImage): Promise<Mark[]> {
  const marks = await detectOnScan(seen ?? (await withPixels(image, SEEN_PIXELS)), context);
  if (image.width <= WIDEST_PAGE * image.height && image.pixels.length >= SMALLEST_PAGE_PIXELS) return marks;
  const closeUp = await detectOnPaper(image, CLOSE_UP_PIXELS, context);
  const isWhole = ({ box: [x0, , x1], score }: Mark) => x1 - x0 > 0.5 && score >= SCORE.likely;
  return closeUp.some(isWhole) ? closeUp : marks;
}

async function detectOnPaper(picture: GreyImage, pixels: number, context: SignatureContext): Promise<Mark[]> {
  const shown = await withPixels(picture, pixels);
  if (Math.min(shown.width, shown.height) < THINNEST) return [];
  return detect(await withMargin(shown, MARGIN), { x0: -MARGIN, y0: -MARGIN }, shown, context);
}

/** `corner` is where `seen` lies on `whole`. */
async function detect(
  seen: GreyImage,
  corner: Pick<Rect, 'x0' | 'y0'>,
  whole: GreyImage,
  context: SignatureContext,
): Promise<Mark[]> {
  const model = await loadModel(modelFile(context.signatures));
  return mergeBoxes(await model(seen), SCORE.possible)
    .map((found) => ({
      box: toBox(shifted(found, corner.x0, corner.y0), whole),
      score: Math.round(found.score * 1000) / 1000,
    }))
    .filter(({ box: [x0, y0, x1, y1] }) => x0 < x1 && y0 < y1);
}
