import type { Cell } from '../../../core/extraction.ts';
import { findTables } from '../../../layout/tables/find-tables.ts';
import type { Paper } from './typeset.ts';

/** Cells in the notation of a `Sample`. */
export function rowsOf(cells: Cell[]) {
  const width = Math.max(...cells.map(({ col, colSpan }) => col + colSpan));
  const height = Math.max(...cells.map(({ row, rowSpan }) => row + rowSpan));
  const rows = Array.from({ length: height }, () => Array<string>(width).fill(''));
  for (const { row, col, rowSpan, colSpan, text } of cells) {
    for (let down = 0; down < rowSpan; down++) rows[row + down]!.fill(down ? '^' : '<', col, col + colSpan);
    rows[row]![col] = text;
  }
  return rows;
}

export async function tablesOn(paper: Paper) {
  return findTables(await paper.placed()).map(({ table }) => rowsOf(table.cells));
}

export const grid = (...rows: string[]) => rows.map((row) => row.split('|'));
