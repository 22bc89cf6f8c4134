import { readValue } from '../values/read-value.ts';
import { mostCommon } from './csv-separator.ts';

const SAMPLE_ROWS = 200;
const LONGEST_PREAMBLE = 50;
const YEAR = /^(?:19|20)\d\d$/;

type Row = readonly string[];

/** Where the table starts, below any title and details of the export, and how many of its rows name the columns. */
export function findHeader(rows: readonly Row[]): { start: number; headerRows: number } {
  const start = findStart(rows.slice(0, SAMPLE_ROWS));
  const [first = [], second = [], third = []] = rows.slice(start, start + SAMPLE_ROWS).filter((row) => row.length > 0);
  if (isLikeData(first, second)) return { start, headerRows: 0 };
  return { start, headerRows: isSecondHeader(first, second, third) ? 2 : 1 };
}

function findStart(rows: readonly Row[]): number {
  const wideRows = rows.filter((row) => filled(row) > 1);
  if (wideRows.length === 0) return 0;
  // The later rows speak for the table, however many lines are above it.
  const usual = wideRows.slice(Math.floor(wideRows.length / 2));
  const width = mostCommon(usual.map((row) => row.length));
  const usuallyFilled = mostCommon(usual.map(filled));
  const firstColumn = Math.min(...usual.map((row) => row.findIndex(Boolean)));

  const isTitle = (row: Row, index: number): boolean =>
    row.length === 0 || (filled(row) === 1 && (row.length <= firstColumn + 1 || rows[index + 1]?.length === 0));
  const isDetail = (row: Row, index: number): boolean =>
    row.length < width &&
    Boolean(row[firstColumn]) &&
    (rows[index + 1]?.length === 0 || filled(row) <= Math.max(2, usuallyFilled / 2));

  // Short rows are details of the export only if a real header follows them.
  const belowDetails = rows.findIndex((row, index) => !isTitle(row, index) && !isDetail(row, index));
  const [header, next] = rows.slice(belowDetails).filter((row) => row.length > 0);
  const isSetOff = rows[belowDetails - 1]?.length === 0;
  const namesValues = next?.some((text) => text && kindOf(text) !== 'text');
  if (header && belowDetails <= LONGEST_PREAMBLE && isHeaderLike(header, next) && (isSetOff || namesValues)) {
    return belowDetails;
  }
  const belowTitles = rows.findIndex((row, index) => !isTitle(row, index));
  return belowTitles <= LONGEST_PREAMBLE ? belowTitles : 0;
}

function isHeaderLike(row: Row, next: Row = []): boolean {
  return !isLikeData(row, next) && !row.some((text) => kindOf(text) === 'number');
}

/** Its numbers and dates are above their like. A header's years or dates are above amounts. */
function isLikeData(row: Row, next: Row): boolean {
  const pairs = row.map((text, col) => [kindOf(text), kindOf(next[col] ?? '')]);
  const compared = pairs.filter(([kind, below]) => kind !== 'text' && kind !== 'empty' && below !== 'empty');
  const namesValues = pairs.some(([kind, below]) => kind === 'text' && below !== 'text' && below !== 'empty');
  return !namesValues && compared.length > 0 && compared.every(([kind, below]) => kind === below);
}

/** It names columns that the first row leaves without a name, and values follow it. */
function isSecondHeader(first: Row, second: Row, third: Row): boolean {
  const fillsGap = second.some((text, col) => text && !first[col] && (col > 0 || filled(first) < first.length - 1));
  const hasValues = third.some((text) => text && kindOf(text) !== 'text');
  return fillsGap && hasValues && isHeaderLike(second, third) && !second.some((text) => kindOf(text) === 'date');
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
