import { between, splitWhere } from '../../core/collections.ts';
import { widthOf, type Rect } from '../../core/geometry.ts';
import type { PlacedTable } from '../placed-words.ts';
import { inLogicalOrder } from '../right-to-left.ts';
import { lengthOf, rulingsIn, TOUCH } from './rulings.ts';
import type { Sheet } from './sheet.ts';
import { hasGaps, isBold, wordsOf, type GappedLine } from './text-lines.ts';
import { joinLines } from './wording.ts';

const FEWEST_ROWS = 3;
/** Boxes with more lines are the panels of a form or a slide. */
const MOST_LINES_IN_CELL = 3;

/** A frame that rules divide into rows of short texts, with no columns in them. */
export function oneColumnTableIn(rect: Rect, sheet: Sheet): PlacedTable | undefined {
  const { horizontal, vertical } = rulingsIn(sheet.rulings, rect);
  const isFramed = [rect.x0, rect.x1].every((x) => vertical.some(({ at }) => Math.abs(at - x) <= TOUCH));
  const across = horizontal.filter((ruling) => lengthOf(ruling) > 0.9 * widthOf(rect));
  if (!isFramed || across.length <= FEWEST_ROWS || sheet.overlapsTable(rect)) return undefined;
  const lines = sheet.linesIn(rect);
  const rows = splitWhere(lines, (a, b) => between(across, ({ at }) => at, a.middle, b.middle).length > 0);
  if (rows.length < FEWEST_ROWS || lines.some(hasGaps) || rows.some((row) => row.length > MOST_LINES_IN_CELL))
    return undefined;
  const words = sheet.wordsIn(rect);
  if (words.some(({ turned }) => turned)) return undefined;

  const textOf = (line: GappedLine) => inLogicalOrder(wordsOf(line).map(({ text }) => text)).join(' ');
  const cells = rows.map((own, row) => ({ row, col: 0, rowSpan: 1, colSpan: 1, text: joinLines(own.map(textOf)) }));
  return {
    table: { cells, headerRows: Number(rows[0]!.every(isBold) && !rows[1]!.every(isBold)) },
    rect,
    words,
    linesOfCells: rows.map((own) => own.map((line) => ({ words: wordsOf(line) }))),
  };
}
