import type { PlacedRule } from '../../layout/placed-words.ts';
import { sum } from '../../core/collections.ts';
import { areaOf, boundsOf, grown, widthOf, type Rect } from '../../core/geometry.ts';
import { colourOf, floatsOf, type Pdfium } from './pdfium.ts';
import { followedBy, moved, movedRect, rectAround, type Matrix, type Point, type View } from './view.ts';

export interface Picture extends Rect {
  pixels: number;
}

/** It may be a check box, or the mark in one. */
export interface SmallShape extends Rect {
  /** It has four straight sides, with corners that may be rounded. */
  isBox: boolean;
  isOutlined: boolean;
  fill: string | undefined;
}

/** What a page shows besides its text. */
export interface Drawing {
  rules: PlacedRule[];
  figures: Rect[];
  pictures: Picture[];
  /** Level lines that stand alone, as thick as they are drawn. Any of them may strike text out. */
  lines: Rect[];
  smallShapes: SmallShape[];
  /** How many filled, curved shapes it has of a letter's size: text that was turned into outlines has many. */
  outlines: number;
}

/** A stretch of a path that is drawn without lifting the pen. `curved` marks the points of its curves. */
export type Stroke = (Point & { curved: boolean })[];

const OBJECT = { path: 2, image: 3, form: 5 };
const SEGMENT = { curve: 1, move: 2 };
const WHITE = 'ffffff';
const HALF_RULE = 0.25;
const THICKEST_RULE = 3;
const MOST_SLANT = 1;
const BACKGROUND_SHARE = 0.8;
/** Shorter sides of filled paths belong to letters that were turned into outlines. */
const SHORTEST_SIDE = 12;
const LARGEST_SMALL_SHAPE = 30;
/** Of the page's longer side. */
const TALLEST_LETTER = 0.05;

export function drawingOf(pdfium: Pdfium, page: number, view: View): Drawing {
  const drawing: Drawing = { rules: [], figures: [], pictures: [], lines: [], smallShapes: [], outlines: 0 };
  eachShape(pdfium, page, view, {
    path: (path, matrix) => addPath(drawing, pdfium, path, matrix, view),
    picture: (picture) => drawing.pictures.push(picture),
  });
  return drawing;
}

/** Visits the paths and pictures of a page, those in its forms included. */
export function eachShape(
  pdfium: Pdfium,
  page: number,
  view: View,
  on: { path(path: number, matrix: Matrix): void; picture(picture: Picture): void },
): void {
  const visit = (object: number, outer: Matrix) => {
    const type = pdfium.FPDFPageObj_GetType(object);
    if (type !== OBJECT.path && type !== OBJECT.image && type !== OBJECT.form) return;
    pdfium.FPDFPageObj_GetMatrix(object, pdfium.out[0]);
    const matrix = followedBy(floatsOf(pdfium, 6) as Matrix, outer);
    if (type === OBJECT.path) on.path(object, matrix);
    else if (type === OBJECT.image) on.picture(pictureOf(pdfium, object, matrix));
    else {
      for (let index = 0, count = pdfium.FPDFFormObj_CountObjects(object); index < count; index++)
        visit(pdfium.FPDFFormObj_GetObject(object, index), matrix);
    }
  };
  for (let index = 0, count = pdfium.FPDFPage_CountObjects(page); index < count; index++)
    visit(pdfium.FPDFPage_GetObject(page, index), view.matrix);
}

function pictureOf(pdfium: Pdfium, image: number, matrix: Matrix): Picture {
  const [width, height] = pdfium.out;
  const pixels = pdfium.FPDFImageObj_GetImagePixelSize(image, width, height)
    ? pdfium.integerAt(width) * pdfium.integerAt(height)
    : 0;
  return { ...movedRect({ x0: 0, y0: 0, x1: 1, y1: 1 }, matrix), pixels };
}

function addPath(drawing: Drawing, pdfium: Pdfium, path: number, matrix: Matrix, view: View): void {
  const [fillMode, strokeMode] = pdfium.out;
  pdfium.FPDFPath_GetDrawMode(path, fillMode, strokeMode);
  const [isFilled, isStroked] = [pdfium.integerAt(fillMode), pdfium.integerAt(strokeMode)];
  const fill = isFilled && pdfium.FPDFPageObj_GetFillColor(path, ...pdfium.out) ? colourOf(pdfium) : undefined;
  const strokes = strokesOf(pdfium, path, matrix);
  const bounds = boundsOf(strokes.map(rectAround));
  if (bounds.x1 < 0 || bounds.y1 < 0 || bounds.x0 > view.width || bounds.y0 > view.height) return;

  let isFigure = false;
  const first = rectAround(strokes[0] ?? []);
  // One filled path may hold all the rules of a table: its outer box, with the cells cut out.
  const hasHoles = strokes.length > 1 && !isThinAsRule(first) && areaOf(first) === areaOf(bounds);
  for (const stroke of strokes) {
    const rect = rectAround(stroke);
    const isCurved = stroke.some(({ curved }) => curved);
    const sides = straightSidesOf(stroke);
    const isSlanted = sides.length < stroke.length - 1 && thicknessOf(rect) > 2 * THICKEST_RULE;
    isFigure ||= isCurved || (isSlanted && isStroked !== 0);
    if (isFilled && isCurved && lengthOf(rect) < TALLEST_LETTER * Math.max(view.width, view.height)) drawing.outlines++;

    if (rect.y1 - rect.y0 <= THICKEST_RULE && widthOf(rect) > THICKEST_RULE && !isCurved) {
      const penWidth = isStroked ? visiblePenWidthOf(pdfium, path, matrix) : undefined;
      if (penWidth !== undefined || (fill && fill !== WHITE)) drawing.lines.push(grown(rect, 0, (penWidth ?? 0) / 2));
    } else if (lengthOf(rect) <= LARGEST_SMALL_SHAPE && (isStroked || fill)) {
      const isBox =
        sides.length >= 3 && sum(sides, lengthOf) >= widthOf(rect) + lengthOf(rect) && !isSlantedSomewhere(stroke);
      // A browser draws a frame as a filled box with a hole.
      const [{ x0, y0, x1, y1 }, isOutlined] = [rect, isStroked !== 0 || hasHoles];
      drawing.smallShapes.push({ x0, y0, x1, y1, isBox, isOutlined, fill: hasHoles ? undefined : fill });
    }

    if (isStroked) for (const side of sides) drawing.rules.push(side);
    if (!fill || fill === WHITE || isCurved || isSlanted) continue;
    const isBox = isThinAsRule(rect) || (stroke.length <= 6 && !hasHoles);
    if (!isBox) for (const side of sides) if (lengthOf(side) >= SHORTEST_SIDE) drawing.rules.push(side);
    if (isBox && areaOf(rect) < BACKGROUND_SHARE * view.width * view.height)
      drawing.rules.push({ ...rect, colour: fill });
  }
  if (isFigure) drawing.figures.push(bounds);
}

/** Nothing for a pen that is white or transparent. */
function visiblePenWidthOf(pdfium: Pdfium, path: number, [a, b]: Matrix): number | undefined {
  const colour = pdfium.FPDFPageObj_GetStrokeColor(path, ...pdfium.out) ? colourOf(pdfium) : undefined;
  if (colour === undefined || colour === WHITE) return undefined;
  pdfium.FPDFPageObj_GetStrokeWidth(path, pdfium.out[0]);
  return pdfium.floatAt(pdfium.out[0]) * Math.hypot(a, b);
}

/** Whether it has a straight side that is neither level nor upright, or more corners than a box. */
function isSlantedSomewhere(stroke: Stroke): boolean {
  const straight = stroke.flatMap((to, index) =>
    index > 0 && !to.curved ? [rectAround([stroke[index - 1]!, to])] : [],
  );
  const sides = straight.filter((side) => lengthOf(side) > HALF_RULE);
  return sides.length > 4 || sides.some((side) => thicknessOf(side) > HALF_RULE);
}

export function strokesOf(pdfium: Pdfium, path: number, matrix: Matrix): Stroke[] {
  const strokes: Stroke[] = [];
  const [x, y] = pdfium.out;
  for (let index = 0, count = pdfium.FPDFPath_CountSegments(path); index < count; index++) {
    const segment = pdfium.FPDFPath_GetPathSegment(path, index);
    const type = pdfium.FPDFPathSegment_GetType(segment);
    pdfium.FPDFPathSegment_GetPoint(segment, x, y);
    if (type === SEGMENT.move || index === 0) strokes.push([]);
    const point = moved(pdfium.floatAt(x), pdfium.floatAt(y), matrix);
    strokes.at(-1)!.push({ x: point.x, y: point.y, curved: type === SEGMENT.curve });
  }
  return strokes.filter((stroke) => stroke.length > 1);
}

function straightSidesOf(stroke: Stroke): Rect[] {
  const sides: Rect[] = [];
  for (let index = 1; index < stroke.length; index++) {
    const side = !stroke[index]!.curved && ruleOf(stroke[index - 1]!, stroke[index]!);
    if (side) sides.push(side);
  }
  return sides;
}

function ruleOf(from: Point, to: Point): Rect | undefined {
  const { x0, y0, x1, y1 } = rectAround([from, to]);
  const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
  if (Math.min(x1 - x0, y1 - y0) > Math.min(MOST_SLANT, Math.max(x1 - x0, y1 - y0) / 10)) return undefined;
  return x1 - x0 >= y1 - y0
    ? { x0, y0: y - HALF_RULE, x1, y1: y + HALF_RULE }
    : { x0: x - HALF_RULE, y0, x1: x + HALF_RULE, y1 };
}

export function isThinAsRule(rect: Rect): boolean {
  return thicknessOf(rect) <= THICKEST_RULE;
}

function thicknessOf(rect: Rect): number {
  return Math.min(widthOf(rect), rect.y1 - rect.y0);
}

function lengthOf(rect: Rect): number {
  return Math.max(widthOf(rect), rect.y1 - rect.y0);
}
