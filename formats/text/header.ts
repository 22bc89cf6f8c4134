import { readValue } from '../values/read-value.ts';
import { mostCommon } from './csv-separator.ts';

const SAMPLE_ROWS = 200;
const LONGEST_PREAMBLE = 50;
const YEAR = /^(?:19|20)\d\d$/;

/** Its texts, up to the last that is not empty. */
type Row = readonly string[];

/** Where the table starts, below any title and details of the export, and how many of its rows name the columns. */
export function findHeader(rows: readonly Row[]): { start: number; headerRows: number } {
  const start = findStart(rows.slice(0, SAMPLE_ROWS));
  const [first = [], second = [], third = []] = rows.slice(start, start + SAMPLE_ROWS).filter((row) => row.length > 0);
  if (isLikeData(first, second)) return { start, headerRows: 0 };
  return { start, headerRows: isSecondHeader(first, second, third) ? 2 : 1 };
}

/** Whether a row has a word above a number or a date. */
export function namesValues(row: Row, next: Row): boolean {
  return row.some((text, col) => kindOf(text) === 'text' && isValue(next[col]));
}

function findStart(rows: readonly Row[]): number {
  const wideRows = rows.filter((row) => filled(row) > 1);
  if (wideRows.length === 0) return 0;
  // The later rows speak for the table, however many lines are above it.
  const usual = wideRows.slice(Math.floor(wideRows.length / 2));
  const width = mostCommon(usual.map((row) => row.length));
  const firstColumn = Math.min(...usual.map((row) => row.findIndex(Boolean)));

  const isEmpty = (index: number): boolean => rows[index]?.length === 0;
  const isTitle = (row: Row, index: number): boolean =>
    isEmpty(index) || (filled(row) === 1 && (row.length <= firstColumn + 1 || isEmpty(index + 1)));
  const isDetail = (row: Row, index: number): boolean =>
    row.length < width &&
    row.slice(firstColumn).every(Boolean) &&
    (isEmpty(index + 1) || filled(row) <= Math.max(2, width / 2));

  // Short rows are details of the export only if a real header follows them.
  const belowDetails = rows.findIndex((row, index) => !isTitle(row, index) && !isDetail(row, index));
  const [header = [], next = []] = rows.slice(belowDetails).filter((row) => row.length > 0);
  const isHeader =
    isHeaderLike(header, next) && (isEmpty(belowDetails - 1) || (header[firstColumn] && namesValues(header, next)));
  const start = isHeader && belowDetails > 0 ? belowDetails : rows.findIndex((row, index) => !isTitle(row, index));
  return start <= LONGEST_PREAMBLE ? start : 0;
}

function isHeaderLike(row: Row, next: Row): boolean {
  return !isLikeData(row, next) && !row.some((text) => kindOf(text) === 'number');
}

/** Its numbers and dates are above their like. A header's years or dates are above amounts. */
function isLikeData(row: Row, next: Row): boolean {
  const pairs = row.flatMap((text, col) => (isValue(text) && next[col] ? [[kindOf(text), kindOf(next[col])]] : []));
  return pairs.length > 0 && pairs.every(([kind, below]) => kind === below) && !namesValues(row, next);
}

/** It names columns that the first row leaves without a name, and values follow it. */
function isSecondHeader(first: Row, second: Row, third: Row): boolean {
  // Exports leave the name of their index column empty.
  const fillsGap = second.some((text, col) => text && !first[col] && col > 0);
  return fillsGap && third.some(isValue) && isHeaderLike(second, third);
}

function isValue(text = ''): boolean {
  return text !== '' && kindOf(text) !== 'text';
}

function kindOf(text: string): 'empty' | 'text' | 'year' | 'number' | 'date' {
  if (text === '') return 'empty';
  if (YEAR.test(text)) return 'year';
  const reading = readValue(text);
  if (!reading) return 'text';
  return typeof (reading.value ?? reading.meanings?.['decimal-point']) === 'number' ? 'number' : 'date';
}

function filled(row: Row): number {
  return row.filter(Boolean).length;
}
