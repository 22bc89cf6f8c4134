import type { VectorGraphics, VectorLine, VectorShape } from '@llamaindex/liteparse';
import type { PlacedPage, Rect } from '../placed-words.ts';

const HALF_RULE = 0.25;
const THICKEST_RULE = 3;
const BACKGROUND_SHARE = 0.8;
/** Shorter sides of filled paths belong to letters that were turned into outlines. */
const SHORTEST_SIDE = 12;

/** The rules, shaded areas and figures among a page's paths. */
export function drawingOf(
  { shapes, lines }: VectorGraphics,
  pageArea: number,
): Required<Pick<PlacedPage, 'rules' | 'figures'>> {
  const areas = shapes
    .filter((shape) => shape.fill && !shape.hasCurve && !isBlank(shape.fillColor))
    .filter(({ bbox }) => bbox.width * bbox.height < BACKGROUND_SHARE * pageArea)
    .map(({ bbox }) => rectOf(bbox));

  // One filled path may hold all the rules of a table. The parser gives its outer box, and its sides as lines.
  const outerSides = new Set(shapes.flatMap((shape) => (shape.fill && !shape.hasCurve ? sidesOf(shape) : [])));
  const isInnerSide = (line: VectorLine) =>
    !isBlank(line.fillColor) && lengthOf(line) >= SHORTEST_SIDE && !outerSides.has(positionOf(line));
  const rules = lines.filter((line) => line.stroke || isInnerSide(line)).map(ruleOf);

  const straight = new Set(lines.map(positionOf));
  const isSlanted = (shape: VectorShape) =>
    shape.stroke &&
    Math.min(shape.bbox.width, shape.bbox.height) > 2 * THICKEST_RULE &&
    !sidesOf(shape, [0, 0.5, 1, 1.5, 2, 3]).some((side) => straight.has(side));
  const figures = shapes.filter((shape) => shape.hasCurve || isSlanted(shape)).map(({ bbox }) => rectOf(bbox));

  return { rules: [...rules, ...areas], figures };
}

export function rectOf({ x, y, width, height }: VectorShape['bbox']): Rect {
  return { x0: x, y0: y, x1: x + width, y1: y + height };
}

/** Colours are ARGB in hexadecimal. */
function isBlank(colour = ''): boolean {
  return colour.endsWith('ffffff') || colour.startsWith('00');
}

function isHorizontal(line: VectorLine): boolean {
  return Math.abs(line.y2 - line.y1) < Math.abs(line.x2 - line.x1);
}

function lengthOf(line: VectorLine): number {
  return Math.hypot(line.x2 - line.x1, line.y2 - line.y1);
}

function positionOf(line: VectorLine): string {
  return isHorizontal(line) ? `y${Math.round(line.y1)}` : `x${Math.round(line.x1)}`;
}

/** The box of a stroked path is wider than the path by the pen's width: `insets` are the widths to try. */
function sidesOf({ bbox }: VectorShape, insets = [0]): string[] {
  const { x0, y0, x1, y1 } = rectOf(bbox);
  return insets.flatMap((inset) => [
    `x${Math.round(x0 + inset)}`,
    `x${Math.round(x1 - inset)}`,
    `y${Math.round(y0 + inset)}`,
    `y${Math.round(y1 - inset)}`,
  ]);
}

function ruleOf(line: VectorLine): Rect {
  const [x, y] = [(line.x1 + line.x2) / 2, (line.y1 + line.y2) / 2];
  return isHorizontal(line)
    ? { x0: Math.min(line.x1, line.x2), y0: y - HALF_RULE, x1: Math.max(line.x1, line.x2), y1: y + HALF_RULE }
    : { x0: x - HALF_RULE, y0: Math.min(line.y1, line.y2), x1: x + HALF_RULE, y1: Math.max(line.y1, line.y2) };
}
