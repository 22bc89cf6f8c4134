import type { Cell } from '../../../core/extraction.ts';
import type { Row } from './grid.ts';

const YEAR = /^(?:19|20)\d\d$/;
/** Exports often store numbers and dates as text. */
const NUMBER_AS_TEXT = /^(?:[-+($€£]{0,2}\d[\d., ]*[%)€]?|\d{1,4}[-/]\d\d?[-/]\d{1,4})$/;
/** What stands in a column of numbers where there is none. */
const NO_VALUE = /^(?:[\s\-–—?.]*|n\/?a|n\.a\.|tb[dc]|null|none|#[A-Z].*|=.*)$/i;

/** Whether a cell could name a column. */
export function isLabel({ text, value }: Cell): boolean {
  return (value === undefined && !NUMBER_AS_TEXT.test(text)) || YEAR.test(text);
}

/** A row of names, or of a name and then dates, as over a monthly plan. */
export function couldBeHeader(row: Row): boolean {
  if (row.every(isLabel)) return true;
  const dates = row.filter(({ value }) => typeof value === 'string');
  return (
    dates.length > 2 &&
    row.every((cell) => isLabel(cell) || typeof cell.value === 'string') &&
    dates.length >= row.length - 2
  );
}

/** Whether `data` has a number or date in a column where `header` has a name. */
export function namesValuesOf(header: Row, data: Row | undefined): boolean {
  const named = new Set(header.filter((cell) => isLabel(cell) && !NO_VALUE.test(cell.text)).map((cell) => cell.col));
  return data?.some((cell) => !isLabel(cell) && named.has(cell.col)) ?? false;
}
