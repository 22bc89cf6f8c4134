import { readValue } from '../values/read-value.ts';
import { mostCommon } from './csv-separator.ts';

const SAMPLE_ROWS = 200;
const LONGEST_PREAMBLE = 50;
const LONGEST_DETAILS = 12;
/** What stands in a column of numbers where there is none. */
const NO_VALUE = /^(?:[-–—?.]*|n\/?a|n\.a\.|nan|tb[dc]|null|none|unknown|pending|#.*)$/i;
/** A row of a title has a date, a label or a word such as these. A row of column names rarely has. */
const OF_TITLE = /\d|:|report|bericht|rapport|informe|export|statement|confidential|vertraulich/i;
const YEAR = /^(?:19|20)\d\d$/;

/** Its texts, up to the last that is not empty. */
export type Row = readonly string[];

/** Where the table starts, below any title and details of the export, and how many of its rows name the columns. */
export function findHeader(rows: readonly Row[]): { start: number; headerRows: number } {
  const sample = rows.slice(0, SAMPLE_ROWS);
  let start = findStart(sample);
  if (isWideTitle(sample.slice(start))) start++;
  const [first = [], second = [], third = []] = rows.slice(start, start + SAMPLE_ROWS).filter((row) => row.length > 0);
  if (isLikeData(first, second)) return { start, headerRows: 0 };
  return { start, headerRows: isSecondHeader(first, second, third) ? 2 : 1 };
}

/** Whether a row has a word above a number or a date. */
export function namesValues(row: Row, next: Row): boolean {
  return row.some((text, col) => kindOf(text) === 'text' && isValue(next[col]));
}

/** Whether a row below an empty one is the header of another table. `above` is the last row of the table before. */
export function startsTable(row: Row, next: Row, above: Row): boolean {
  if (next.length < 2 || !row.slice(1).every(isName) || isValue(row[0])) return false;
  // Where all is text, only the width tells a second table from more rows.
  return namesValues(row, next) || namesValues(row, above) || (row.length === next.length && row.length > above.length);
}

/** Whether rows are too few for a table, or are pairs of a label and its value. */
export function isDetailsOnly(rows: readonly Row[]): boolean {
  const wide = rows.filter((row) => filled(row) > 1);
  if (wide.length < 2) return true;
  if (wide.length > LONGEST_DETAILS) return false;
  return wide.every(isLabelled) || (wide.every((row) => filled(row) === 2) && isValue(wide[0]!.at(-1)));
}

/** `Account:,12345` */
function isLabelled(row: Row): boolean {
  return filled(row) > 1 && row[0]!.endsWith(':') && !row[1]!.endsWith(':');
}

function isName(text: string): boolean {
  return (kindOf(text) === 'text' && !NO_VALUE.test(text)) || YEAR.test(text);
}

/** The first row is a title if the second has a name above each column of values. Units, such as `kg`, are no names. */
function isWideTitle([first = [], second = [], ...rest]: readonly Row[]): boolean {
  const data = rest.filter((row) => row.length > 0);
  if (data.length === 0 || !first.every(Boolean) || !first.some((text) => OF_TITLE.test(text))) return false;
  const overValues = second.filter((_, col) => data.every((row) => isValue(row[col])));
  const areNames = second.every((text) => kindOf(text) === 'text' && isName(text));
  return (
    areNames && overValues.length > 0 && overValues.every((text) => /^\p{L}\p{Ll}{2}|^\p{Lo}|^\p{Lu}{4}/u.test(text))
  );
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
  const gap = rows.findIndex((row, index) => isEmpty(index) && index > rows.indexOf(wideRows[0]!));
  const opensWithDetails =
    gap > 0 && isDetailsOnly(rows.slice(0, gap)) && namesValues(rows[gap + 1] ?? [], rows[gap + 2] ?? []);
  const isDetail = (row: Row, index: number): boolean =>
    isLabelled(row) ||
    (index < gap && opensWithDetails) ||
    (row.length < width &&
      row.slice(firstColumn).every(Boolean) &&
      (isEmpty(index + 1) || filled(row) <= Math.max(2, width / 2)));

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
