import { groupBy, quantile, shareOf } from '../../core/collections.ts';
import type { PlacedWord } from '../placed-words.ts';
import type { GridCell } from './cells.ts';
import { isLong } from './prose.ts';
import type { Region, Sheet } from './sheet.ts';
import { isValue } from './wording.ts';

interface Reading {
  region: Region;
  words: PlacedWord[];
  cells: GridCell[];
  /** Rows times columns. */
  slots: number;
  isHeaded: boolean;
}

/** A region, read as if it were a table. */
export interface Candidate extends Reading {
  /** The cells of each row and of each column that has any. */
  rows: GridCell[][];
  columns: GridCell[][];
  hasValues: boolean;
  em: number;
  sheet: Sheet;
}

export const valueShare = (cells: GridCell[]): number => shareOf(cells, (cell) => isValue(cell.text));

export function candidateOf(reading: Reading, sheet: Sheet): Candidate {
  const { cells } = reading;
  const rows = [...groupBy(cells, (cell) => cell.row).values()];
  const columns = [...groupBy(cells, (cell) => cell.col)].sort(([a], [b]) => a - b).map(([, column]) => column);
  const hasValues = columns.some(
    (column, index) =>
      index > 0 && column.length > 1 && valueShare(column) >= 0.5 && !numbersText(column, columns[index + 1]),
  );
  const em = quantile(
    reading.words.map((word) => word.fontSize),
    0.5,
  );
  return { ...reading, rows, columns, hasValues, em, sheet };
}

/** As the numbers of footnotes or of a list do. */
function numbersText(column: GridCell[], next: GridCell[] = []): boolean {
  const countsUp = column.slice(1).every((cell, index) => parseInt(cell.text) === parseInt(column[index]!.text) + 1);
  return countsUp && shareOf(next, (cell) => isLong(cell.pieces[0]!)) > 0.5;
}
