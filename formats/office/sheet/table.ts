import type { Cell } from '../../../core/extraction.ts';
import type { FoundTable } from '../../../layout/found-blocks.ts';
import { countHeaderRows } from '../blocks.ts';
import { bottomOf, leftOf, rightOf, topOf, type Row } from './grid.ts';
import { couldBeHeader, isLabel, namesValuesOf } from './headers.ts';

/** Lines such as `Printed: | 3 May` end within this many rows of a table's top. */
const LONGEST_PREAMBLE = 12;
const ROWS_SAMPLED = 50;

/** How many rows at the top are titles or lines about the table, and not part of it. */
export function countRowsAbove(rows: readonly Row[]): number {
  const firstWide = rows.findIndex((row) => row.length > 1);
  const sample = rows.slice(firstWide, firstWide + ROWS_SAMPLED);
  const width = Math.max(...sample.map((row) => row.length));
  const left = Math.min(...sample.map(leftOf));

  const isRemark = (row: Row): boolean =>
    row.length === 1 ||
    (leftOf(row) === left &&
      row.every((cell) => cell.colSpan === 1) &&
      row.length < width &&
      (row.length * 2 <= width || row[0]!.text.trimEnd().endsWith(':')));
  const remarks = sample.slice(0, LONGEST_PREAMBLE).findIndex((row) => !isRemark(row));
  const hasPreamble = remarks > 0 && sample[remarks]!.length === width && couldBeHeader(sample[remarks]!);
  let start = firstWide + (hasPreamble ? remarks : 0);

  // A cell alone in its row is a header when it stands over some of the columns, or directly over the data.
  for (; start > 0; start--) {
    const [above, first] = [rows[start - 1]!, rows[start]!];
    const { col, colSpan } = above[0]!;
    if (above.length > 1 || bottomOf(above) < topOf(first) - 1) break;
    const isOverData = first.length > 1 && !couldBeHeader(first);
    const groupsColumns = colSpan > 1 && (col > left || rightOf(above) < rightOf(first));
    const namesColumns = isOverData && (col > left || colSpan > 1);
    if (bottomOf(above) < topOf(first) && !groupsColumns && !namesColumns) break;
  }
  return start;
}

/** Renumbers the cells in place, from 0 and without the empty rows and columns. */
export function toTable(rows: readonly Row[], boldRows: ReadonlySet<number>, declaredHeaderRows?: number): FoundTable {
  const [first, second, third] = rows as [Row, Row?, Row?];
  const hasHeader = couldBeHeader(first) || (boldRows.has(topOf(first)) && !!second && !boldRows.has(topOf(second)));
  // Groups of columns are often named without a merge.
  const hasGroups = !!second && first.length < second.length && second.every(isLabel) && namesValuesOf(second, third);
  const columns = closeColumnGaps(rows);
  const cells = new Array<Cell>(rows.reduce((count, row) => count + row.length, 0));
  let [index, reach, skipped] = [0, -1, 0];
  for (const row of rows) {
    skipped += Math.max(0, topOf(row) - reach - 1);
    reach = Math.max(reach, bottomOf(row));
    for (const cell of row) {
      cell.row -= skipped;
      cell.col = columns.get(cell.col)!;
      cells[index++] = cell;
    }
  }
  const headerRows = hasHeader ? Math.max(countHeaderRows(cells, isLabel), hasGroups ? 2 : 0) : 0;
  return { cells, headerRows: declaredHeaderRows ?? headerRows };
}

/** The new number of each column in which a cell starts. */
function closeColumnGaps(rows: readonly Row[]): Map<number, number> {
  const spans = new Map<number, number>();
  for (const row of rows) for (const { col, colSpan } of row) spans.set(col, Math.max(spans.get(col) ?? 0, colSpan));
  const columns = new Map<number, number>();
  let [reach, skipped] = [-1, 0];
  for (const [col, span] of [...spans].sort(([a], [b]) => a - b)) {
    skipped += Math.max(0, col - reach - 1);
    reach = Math.max(reach, col + span - 1);
    columns.set(col, col - skipped);
  }
  return columns;
}
