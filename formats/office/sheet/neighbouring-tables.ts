import type { Cell } from '../../../core/extraction.ts';
import { cellsIn, type Range, type Row } from './grid.ts';
import { isLabel } from './headers.ts';

/** Columns with no empty column among them. */
interface Strip extends Range {
  /** How many columns have cells. */
  width: number;
  /** Its first column is mostly text, so its rows have labels of their own. */
  hasLabels: boolean;
}

/** Splits at empty columns, but only between tables: statements have empty columns between their figures. */
export function splitNeighbouringTables(rows: Row[]): Row[][] {
  const starts: number[] = [];
  let table: Strip | undefined;
  for (const strip of stripsOf(rows)) {
    if (table && !standsApart(table, strip)) {
      table = join(table, strip);
    } else {
      starts.push(table ? table.right + 1 : 0);
      table = strip;
    }
  }
  if (starts.length < 2) return [rows];
  return starts.map((left, index) =>
    cellsIn(rows, { top: 0, bottom: Infinity, left, right: (starts[index + 1] ?? Infinity) - 1 }),
  );
}

function standsApart(left: Strip, right: Strip): boolean {
  if (left.width < 2 || right.width < 2) return false;
  // Figures after one empty column belong to the labels on their left, if they stand in the same rows.
  if (right.hasLabels || !left.hasLabels || right.left - left.right > 2) return true;
  return Math.abs(left.top - right.top) > 2 || Math.abs(left.bottom - right.bottom) > 2;
}

function stripsOf(rows: readonly Row[]): Strip[] {
  const columns = new Map<number, Range & { labelSurplus: number }>();
  const count = (cell: Cell): void => {
    const { row, col } = cell;
    const column = columns.get(col);
    // The first cell is the header, which is text over any column.
    if (!column)
      return void columns.set(col, {
        top: row,
        bottom: row,
        left: col,
        right: col + cell.colSpan - 1,
        labelSurplus: 0,
      });
    column.bottom = row;
    column.right = Math.max(column.right, col + cell.colSpan - 1);
    column.labelSurplus += isLabel(cell) && /[\p{L}\d]/u.test(cell.text) ? 1 : -1;
  };
  // A title alone in its row may stretch over both tables.
  for (const row of rows) if (row.length > 1) row.forEach(count);

  const strips: Strip[] = [];
  for (const { labelSurplus, ...range } of [...columns.values()].sort((a, b) => a.left - b.left)) {
    const strip = { ...range, width: 1, hasLabels: labelSurplus > 0 };
    strips.push(strips.length > 0 && range.left <= strips.at(-1)!.right + 1 ? join(strips.pop()!, strip) : strip);
  }
  return strips;
}

function join(left: Strip, right: Strip): Strip {
  return {
    ...left,
    top: Math.min(left.top, right.top),
    bottom: Math.max(left.bottom, right.bottom),
    right: Math.max(left.right, right.right),
    width: left.width + right.width,
  };
}
