import { readDate } from '../formats/values/dates.ts';
import type { ParsedValue } from '../formats/values/parsed-value.ts';

const OPENING_CHARACTERS = 2000;
const DATE = new RegExp(
  [
    /(?<![\w./-])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?![\d/-])/,
    /\d{4}年\d\d?月\d\d?日/,
    /\b\d\d?(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?\p{L}{3,10}\.?,?[ -](?:del? )?\d{4}\b/u,
    /\b\p{L}{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);
/** Words that say that the date after them is not the document's own. */
const OTHER_DATE = /\b(?:due|until|expir\w+|born|birth|deliver\w*|fällig|échéance|vencimiento)\b[^\n]{0,15}$/i;

/** The first date of the opening, as YYYY-MM-DD. None if it can be read in two ways and no other date tells which. */
export function dateInText(text: string): string | undefined {
  const opening = text.slice(0, OPENING_CHARACTERS);
  const found = [...opening.matchAll(DATE)].flatMap(({ 0: date, index }): (ParsedValue & { isOwn: boolean })[] => {
    const reading = readDate(date);
    return reading ? [{ ...reading, isOwn: !OTHER_DATE.test(opening.slice(Math.max(0, index - 30), index)) }] : [];
  });
  const first = found.find(({ isOwn }) => isOwn);
  const convention = found.find(({ shows }) => shows)?.shows;
  return ((convention && first?.meanings?.[convention]) ?? first?.value) as string | undefined;
}
