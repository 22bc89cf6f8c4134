import { OPENING_CHARACTERS } from '../core/search-index.ts';
import { withoutStruck } from '../formats/marks.ts';
import { readDate } from '../formats/values/dates.ts';
import type { ParsedValue } from '../formats/values/parsed-value.ts';

const DATE = new RegExp(
  [
    /(?<![\w./-])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?![\d/-])/,
    /(?<![\w./-])(?:\d\d?\/\d\d?\/|\d\d-\d\d-|\d\d\.\d\d\.|\d\d?-\p{L}{3}-)\d\d(?![\w/-]|[.:]\d)/u,
    /\d{4}年\d\d?月\d\d?日/,
    /\b\d\d?(?:st|nd|rd|th|er|\.)?[ -](?:de |(?:day )?of )?\p{L}{3,12}\.?,?[ -](?:del? )?\d{4}\b/u,
    /\b\p{L}{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);
/** Words that say that the date after them is not the document's own. */
const OTHER_DATE =
  /\b(?:due|until|expir\w+|born|birth|deliver\w*|fällig|échéance|vencimiento|verval\w*|scadenza|sort code|version|tel|phone|fax)\b[^\n]{0,15}$/i;

const LINK_TARGET = /\]\(\w+:[^\s)]*\)/g;
/** Two digits from this number on are a year of the last century. */
const FIRST_OLD_YEAR = 70;

/** The first date of the opening, as YYYY-MM-DD. None if it can be read in two ways and no other date tells which. */
export function dateInText(text: string): string | undefined {
  const opening = withoutStruck(text.slice(0, OPENING_CHARACTERS)).replace(LINK_TARGET, ']');
  const found = [...opening.matchAll(DATE)].flatMap(({ 0: date, index }): (ParsedValue & { isOwn: boolean })[] => {
    const reading = readDate(withCentury(date));
    return reading ? [{ ...reading, isOwn: !OTHER_DATE.test(opening.slice(Math.max(0, index - 30), index)) }] : [];
  });
  const first = found.find(({ isOwn }) => isOwn);
  const convention = found.find(({ shows }) => shows)?.shows;
  return ((convention && first?.meanings?.[convention]) ?? first?.value) as string | undefined;
}

/** A short year comes last, as in `28-04-18`. No document is dated years ahead, so such digits are left as no date. */
function withCentury(date: string): string {
  if (/\d{4}/.test(date)) return date;
  const digits = Number(date.slice(-2));
  const year = digits + (digits < FIRST_OLD_YEAR ? 2000 : 1900);
  return year > new Date().getUTCFullYear() + 1 ? date : `${date.slice(0, -2)}${year}`;
}
