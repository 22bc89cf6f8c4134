import type { Cell, Table } from '../core/extraction.ts';
import { withoutStruck } from './marks.ts';
import { currencyIn } from './values/currencies.ts';
import { readValue } from './values/read-value.ts';
import { OPPOSITE, type Convention, type ParsedValue } from './values/parsed-value.ts';

const PLAIN_INTEGER = /^[1-9]\d{0,14}$/;
const BARE_NUMBER = /^[-\d.,% ]*$/;
const ZERO_LED = /^0\d{2,}$/;
/** `(3)` and `(2019)` are negative among amounts, and a note or a year elsewhere. */
const NOTE_OR_NEGATIVE = /^\((?:\d\d?|(?:19|20)\d\d)\)$/;

interface Column {
  shown: Set<Convention>;
  hasNumbers: boolean;
  /** The lengths of its codes such as `00123`. Their neighbours of the same length are codes too. */
  codeLengths: Set<number>;
}

/** Sets `value` on each cell that has none and plainly holds a number or a date, and `currency` on each amount. */
export function fillCellValues(tables: readonly Table[]): void {
  // The parts of a table that runs over pages are written in the same way.
  const partsOf: Table[][] = [];
  for (const table of tables) {
    const parts = (table.continues === undefined ? undefined : partsOf[table.continues]) ?? [];
    parts.push(table);
    partsOf.push(parts);
  }
  for (const parts of new Set(partsOf)) fillTable(parts);
  for (const { cells } of tables) for (const cell of cells) fillCurrency(cell);
}

function fillCurrency(cell: Cell): void {
  if (typeof cell.value !== 'number' || BARE_NUMBER.test(cell.text)) return;
  const currency = currencyIn(withoutStruck(cell.text));
  if (currency) cell.currency = currency;
}

function fillTable(parts: readonly Table[]): void {
  const columns = new Map<number, Column>();
  const columnOf = ({ col }: Cell): Column => {
    let column = columns.get(col);
    if (!column) columns.set(col, (column = { shown: new Set(), hasNumbers: false, codeLengths: new Set() }));
    return column;
  };
  const shownInTable = new Set<Convention>();
  // Only the cells are kept and read again: keeping their readings would take several times the memory.
  const waiting: Cell[] = [];

  for (const { cells, headerRows, overlongRows } of parts) {
    const overlong = new Set(overlongRows);
    for (const cell of cells) {
      if (cell.value !== undefined || overlong.has(cell.row) || !/\d/.test(cell.text)) continue;
      const column = columnOf(cell);
      if (ZERO_LED.test(cell.text)) {
        column.codeLengths.add(cell.text.length);
      } else if (PLAIN_INTEGER.test(cell.text)) {
        column.hasNumbers = true;
        waiting.push(cell);
      } else if (NOTE_OR_NEGATIVE.test(cell.text)) {
        if (cell.row >= headerRows) waiting.push(cell);
      } else {
        const reading = readValue(cell.text);
        if (reading?.meanings) waiting.push(cell);
        else if (reading) cell.value = reading.value;
        if (reading?.shows) column.shown.add(reading.shows);
        if (reading?.shows && !reading.weakly) shownInTable.add(reading.shows);
        column.hasNumbers ||= typeof (reading?.value ?? reading?.meanings?.['decimal-point']) === 'number';
      }
    }
  }

  for (const cell of waiting) {
    const value = settle(cell.text, columnOf(cell), shownInTable);
    if (value !== undefined) cell.value = value;
  }
}

function settle(text: string, column: Column, shownInTable: Set<Convention>): ParsedValue['value'] {
  if (PLAIN_INTEGER.test(text)) return column.codeLengths.has(text.length) ? undefined : Number(text);
  const { value, meanings } = readValue(text) ?? {};
  if (!meanings) return column.hasNumbers ? value : undefined;

  const [one] = Object.keys(meanings) as [Convention];
  const among = (shown: Set<Convention>): Convention[] => [one, OPPOSITE[one]].filter((each) => shown.has(each));
  const inColumn = among(column.shown);
  const [convention, contrary] = inColumn.length > 0 || value !== undefined ? inColumn : among(shownInTable);
  return convention && !contrary ? meanings[convention] : value;
}
