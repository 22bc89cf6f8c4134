import { dateFromSerial, format, getFormatDateInfo, isValidFormat, tokenize } from 'numfmt';
import type { Cell } from '../../core/extraction.ts';

export type Shown = Pick<Cell, 'text' | 'value'>;

export interface NumberFormat {
  number(stored: number): Shown;
  text(stored: string): string;
}

const SECONDS_PER_DAY = 86_400;
/** Days from 1900 to 1904, where the calendar of old Mac workbooks starts. */
const DAYS_TO_1904 = 1462;
/** 1 January 10000. */
const END_OF_CALENDAR = 2_958_466;
const EXACT_INTEGERS = 1e15;
const REMEMBERED_NUMBERS = 10_000;
/** In `[$€-407]`, the language names months. Separators are the viewer's own, and so the same in every cell. */
const LANGUAGE_OF_CURRENCY = /(\[\$[^\]-]*)-[^\]]*\]/g;

/** Applies a spreadsheet's format code. One that cannot be parsed counts as General. */
export function numberFormat(written: string, date1904: boolean): NumberFormat {
  const code = written && isValidFormat(written) ? written : 'General';
  const kinds = new Set(tokenize(code).map((token) => token.type));
  const addsToText = kinds.has('TEXT') && kinds.has('STRING');
  const show = numberShower(code, kinds.has('DURATION'), date1904);
  // Dates and quantities repeat down a column, and their cells can share one text.
  const known = new Map<number, Shown>();
  return {
    text: (stored) => (addsToText && stored ? format(code, stored) : stored),
    number(stored) {
      const shown = known.get(stored) ?? show(stored);
      if (known.size < REMEMBERED_NUMBERS) known.set(stored, shown);
      return shown;
    },
  };
}

function numberShower(code: string, isDuration: boolean, date1904: boolean): (stored: number) => Shown {
  if (/^(?:general|@)$/i.test(code)) return (value) => ({ text: general(value), value });
  if (isDuration) return (days) => ({ text: format(code, days).trim(), value: isoDuration(days) });
  const { type } = getFormatDateInfo(code);
  if (type === 'none') {
    const plain = code.replace(LANGUAGE_OF_CURRENCY, '$1]').replaceAll('[$]', '');
    return (value) => ({ text: format(plain, value).trim(), value });
  }
  return (stored) => {
    const serial = stored + (date1904 ? DAYS_TO_1904 : 0);
    // Excel fills such a cell with #.
    if (serial < 0 || serial >= END_OF_CALENDAR) return { text: general(stored), value: stored };
    return { text: format(code, serial).trim(), value: isoDate(serial, type) };
  };
}

/** Excel shortens a number of twelve digits to 1.23457E+11, which would lose an account or article number. */
function general(value: number): string {
  return Number.isInteger(value) && Math.abs(value) < EXACT_INTEGERS ? String(value) : format('General', value);
}

function isoDate(serial: number, type: 'date' | 'datetime' | 'time'): string | undefined {
  // The quarter second keeps the sum from falling just short of the second that it was rounded to.
  const rounded = (Math.round(serial * SECONDS_PER_DAY) + 0.25) / SECONDS_PER_DAY;
  const [year, month, day, hours, minutes, seconds] = dateFromSerial(rounded);
  const two = (value: number): string => String(value).padStart(2, '0');
  const time = [hours, minutes, seconds].map(two).join(':');
  if (type === 'time') return time;
  // Excel's calendar has a 0 January and a 29 February in 1900.
  if (day === 0 || (year === 1900 && month === 2 && day === 29)) return undefined;
  const date = [year, month, day].map(two).join('-');
  // Joined, not concatenated: V8 then keeps one string instead of a tree of three.
  return type === 'date' ? date : [date, time].join('T');
}

function isoDuration(days: number): string {
  const seconds = Math.round(Math.abs(days) * SECONDS_PER_DAY);
  return `${days < 0 ? '-' : ''}PT${Math.floor(seconds / 3600)}H${Math.floor(seconds / 60) % 60}M${seconds % 60}S`;
}
