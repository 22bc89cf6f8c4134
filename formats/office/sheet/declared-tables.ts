import type { Cell } from '../../../core/extraction.ts';
import { cellsIn, topOf, without, type Piece, type Range, type Row } from './grid.ts';

/** A range that its author formatted as a table. */
export interface DeclaredTable extends Range {
  headerRows: number;
}

/** How many rows above a table its title may be. */
const TITLE_REACH = 2;

/** Takes the declared tables, with their titles, out of a sheet's rows. */
export function takeDeclaredTables(rows: Row[], declared: readonly DeclaredTable[]): { tables: Piece[]; rest: Row[] } {
  const isDeclared = (cell: Cell): boolean => declared.some((range) => contains(range, cell));
  const tables: Piece[] = [];
  const taken: Range[] = [];
  const titles = new Set<Cell>();
  for (const range of declared) {
    const { top, left, bottom, right, headerRows } = range;
    const over = cellsIn(rows, { ...range, top: top - TITLE_REACH, bottom: top - 1 }).at(-1) ?? [];
    const title = over.length === 1 && over[0]!.value === undefined && !isDeclared(over[0]!) ? over : undefined;
    // Columns, totals and headers that were typed against the range belong to the table, so the range is of no help.
    const touching = [
      ...cellsIn(rows, { ...range, left: left - 1, right: left - 1 }),
      ...cellsIn(rows, { ...range, left: right + 1, right: right + 1 }),
      ...cellsIn(rows, { ...range, top: bottom + 1, bottom: bottom + 1 }),
      ...(!title && over.length > 0 && topOf(over) === top - 1 ? [over] : []),
    ];
    const body = cellsIn(rows, range);
    const overlaps = taken.some(
      (other) => other.top <= bottom && other.bottom >= top && other.left <= right && other.right >= left,
    );
    if (body.length === 0 || overlaps || touching.some((row) => !row.every(isDeclared))) continue;
    taken.push(range);
    if (title) titles.add(title[0]!);
    tables.push({ above: title ? [title] : [], body, headerRows });
  }
  if (tables.length === 0) return { tables, rest: rows };
  return { tables, rest: without(rows, (cell) => titles.has(cell) || taken.some((range) => contains(range, cell))) };
}

function contains({ top, left, bottom, right }: Range, { row, col }: Cell): boolean {
  return row >= top && row <= bottom && col >= left && col <= right;
}
