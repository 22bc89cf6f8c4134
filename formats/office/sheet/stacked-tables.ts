import { append } from '../blocks.ts';
import { bottomOf, leftOf, rightOf, topOf, type Row } from './grid.ts';
import { couldBeHeader, namesValuesOf } from './headers.ts';

/** Rows with no empty row among them. */
interface Band {
  rows: Row[];
  /** Those with more than one cell. A row with one may be a title or a note. */
  wide: Row[];
  left: number;
  right: number;
}

/**
 * Splits at empty rows, but only where a new table starts: people also leave rows empty inside a table.
 * Titles go with the table under them, and notes after the last table come as a piece of their own.
 */
export function splitStackedTables(rows: readonly Row[], boldRows: ReadonlySet<number>): Row[][] {
  const pieces: Row[][] = [];
  let table: Band | undefined;
  let waiting: Row[] = [];
  for (const band of splitAtEmptyRows(rows).map(describe)) {
    if (band.wide.length === 0) {
      append(waiting, band.rows);
      continue;
    }
    const hasTitle = waiting.length > 0 || band.rows[0] !== band.wide[0];
    if (table && continues(table, band, hasTitle, boldRows)) {
      append(table.rows, waiting.concat(band.rows));
      append(table.wide, band.wide);
      table.right = Math.max(table.right, band.right);
    } else {
      table = { ...band, rows: waiting.concat(band.rows) };
      pieces.push(table.rows);
    }
    waiting = [];
  }
  // A total may stand alone under its column.
  const isInColumns = (row: Row): boolean => !!table && leftOf(row) >= table.left && leftOf(row) <= table.right;
  if (table && waiting.length === 1 && waiting[0]![0]!.value !== undefined && isInColumns(waiting[0]!))
    append(table.rows, waiting);
  else if (waiting.length > 0) pieces.push(waiting);
  return pieces;
}

export function splitAtEmptyRows(rows: readonly Row[]): Row[][] {
  const bands: Row[][] = [];
  let reach = -Infinity;
  for (const row of rows) {
    if (topOf(row) > reach + 1) bands.push([]);
    bands.at(-1)!.push(row);
    reach = Math.max(reach, bottomOf(row));
  }
  return bands;
}

function describe(rows: Row[]): Band {
  const wide = rows.filter((row) => row.length > 1);
  const left = wide.reduce((least, row) => Math.min(least, leftOf(row)), Infinity);
  return { rows, wide, left, right: wide.reduce((most, row) => Math.max(most, rightOf(row)), 0) };
}

function continues(table: Band, band: Band, hasTitle: boolean, boldRows: ReadonlySet<number>): boolean {
  const [head, second] = band.wide as [Row, Row?];
  const [header, last] = [table.wide[0]!, table.wide.at(-1)!];
  if (band.left > table.right || band.right < table.left) return false;
  const fits = band.left >= table.left && band.right <= table.right;
  if (!couldBeHeader(head)) {
    // Row labels often have no header above them.
    return fits || band.left === table.left || (header === last && couldBeHeader(header));
  }

  const isBold = (row: Row): boolean => boldRows.has(topOf(row));
  const repeatsHeader = head.every((cell, index) => cell.text === header[index]?.text);
  if (!fits || repeatsHeader || (isBold(head) && !isBold(last) && second)) return false;
  // A header of two rows may have an empty one between them.
  if (header === last && couldBeHeader(header)) return !hasTitle || !namesValuesOf(head, second);
  if (namesValuesOf(head, second) || (second && namesValuesOf(head, last))) return false;
  if (!second) return true;
  // Where all is text, only the shape tells a second table from more rows.
  const isNarrower = band.left > leftOf(last) || band.right < rightOf(last);
  return !isNarrower && topOf(head) - bottomOf(last) <= 2;
}
