import {
  areaOf,
  centreX,
  centreY,
  gapX,
  grown,
  heightOf,
  indexRects,
  intersects,
  isWithinHeightOf,
  middleOf,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';
import { EMPTY, TICKED } from '../check-boxes.ts';
import type { SmallShape } from './drawing.ts';
import { contrastOf } from './patch.ts';

/** In points. A square below `usual`, like one that stands alone, is more often part of a drawing, and needs a label close by. */
const SIDE = { least: 5, usual: 7.5, most: 22 };
const MOST_STRETCH = 1.25;
/** In ems. */
const FURTHEST_LABEL = 2;
const LIGHTEST_TINT = 40;
/** A page with more is a scatter plot or squared paper. */
const MOST_SQUARES = 1000;
const CELL_SIZE = 50;
const TYPED_TICK = /^[xX×✓✔✕✖✗✘🗸🗴\uf0fb\uf0fc]$/u;

/**
 * Turns each small drawn square beside text into a word: `☒` if something is drawn or typed in it, and else `☐`.
 * `lines` are the page's level lines, and `fields` the boxes of form fields, which speak for themselves.
 */
export function withDrawnCheckBoxes(
  words: PlacedWord[],
  { smallShapes, lines }: { smallShapes: SmallShape[]; lines: Rect[] },
  fields: Rect[],
): { words: PlacedWord[]; boxes: Rect[] } {
  const squares = smallShapes.filter(isSquare);
  if (squares.length === 0 || squares.length > MOST_SQUARES) return { words, boxes: [] };
  const shapesIn = indexRects(smallShapes, CELL_SIZE);
  const marksIn = (square: Rect) => shapesIn(square).filter((shape) => isMarkIn(square, shape));
  // A chart's legend has squares of colour, and one of them may be white.
  const swatches = squares.filter(
    (square) => isTinted(square) && !squares.some((outer) => isMarkIn(outer, square)) && marksIn(square).length === 0,
  );
  const boxes: Rect[] = [];
  const signs = new Map<PlacedWord, PlacedWord[]>();
  const typedTicks = new Set<PlacedWord>();

  for (const square of squares.toSorted((a, b) => areaOf(b) - areaOf(a))) {
    const marks = marksIn(square);
    const hasOutline = square.isOutlined || squares.some((other) => other.isOutlined && isSame(other, square));
    const isBox =
      (hasOutline || (isTinted(square) && marks.some(({ isBox }) => !isBox))) &&
      ![boxes, fields].some((taken) => taken.some((other) => intersects(other, middleOf(square)))) &&
      !swatches.some((swatch) => isInLineWith(square, swatch)) &&
      !shapesIn(grown(square, 1)).some((other) => isNextCell(square, other)) &&
      !lines.some(
        (line) => widthOf(line) > 1.5 * widthOf(square) && intersects(line, grown(square, -heightOf(square) / 3)),
      );
    if (!isBox) continue;

    const inLine = words.filter(
      (word) => !word.turned && (isWithinHeightOf(square, word) || isWithinHeightOf(word, square)),
    );
    const inside = inLine.filter((word) => intersects(word, grown(square, -widthOf(square) / 4)));
    const [label] = inLine.filter((word) => !inside.includes(word)).sort((a, b) => gapX(a, square) - gapX(b, square));
    if (!label || !inside.every(({ text }) => TYPED_TICK.test(text))) continue;
    const hasLike = squares.some((other) => !intersects(other, square) && isInLineWith(square, other));
    if ((widthOf(square) < SIDE.usual || !hasLike) && gapX(label, square) > FURTHEST_LABEL * label.fontSize) continue;

    for (const tick of inside) typedTicks.add(tick);
    boxes.push(square);
    const text = marks.length + inside.length > 0 ? TICKED : EMPTY;
    signs.set(label, [
      ...(signs.get(label) ?? []),
      { ...label, text, x0: square.x0, x1: square.x1, shownAs: [{ ...square, text }] },
    ]);
  }
  const withSigns = (word: PlacedWord) => [word, ...(signs.get(word) ?? [])].sort((a, b) => a.x0 - b.x0);
  return { words: words.flatMap(withSigns).filter((word) => !typedTicks.has(word)), boxes };
}

function isSquare(shape: SmallShape): boolean {
  const [short, long] = [Math.min(widthOf(shape), heightOf(shape)), Math.max(widthOf(shape), heightOf(shape))];
  return shape.isBox && short >= SIDE.least && long <= SIDE.most && long <= MOST_STRETCH * short;
}

function isTinted({ fill }: SmallShape): boolean {
  return fill !== undefined && contrastOf(Number.parseInt(fill, 16), 0xffffff) > LIGHTEST_TINT;
}

function isSame(a: Rect, b: Rect): boolean {
  return (
    Math.max(Math.abs(a.x0 - b.x0), Math.abs(a.y0 - b.y0), Math.abs(a.x1 - b.x1), Math.abs(a.y1 - b.y1)) <
    widthOf(a) / 8
  );
}

/** A tick, a stroke of a cross, a dot or a smaller filled square. */
function isMarkIn(square: Rect, shape: SmallShape): boolean {
  const isCentred = centreX(shape) > square.x0 && centreX(shape) < square.x1 && isWithinHeightOf(square, shape);
  if (!isCentred || Math.min(widthOf(shape), heightOf(shape)) < widthOf(square) / 6) return false;
  return shape.isBox ? isTinted(shape) && widthOf(shape) < widthOf(square) && !isSame(square, shape) : true;
}

/** They are of one size, and stand in one row or column. */
function isInLineWith(square: Rect, other: Rect): boolean {
  const isAligned = Math.abs(square.x0 - other.x0) < 1 || Math.abs(centreY(square) - centreY(other)) < 1;
  return isAligned && Math.abs(widthOf(square) - widthOf(other)) < 1.5;
}

/** Squares that touch are the places for the letters of a field, or the cells of a grid. */
function isNextCell(square: Rect, other: SmallShape): boolean {
  return isSquare(other) && !intersects(other, middleOf(square)) && Math.abs(widthOf(other) - widthOf(square)) < 1;
}
