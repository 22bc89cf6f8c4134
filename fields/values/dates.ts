import { folded } from '../page/concepts.ts';
import type { Found } from './found.ts';

export interface FoundDate extends Found {
  /** Nothing in the document says whether the day or the month comes first. */
  isAmbiguous?: boolean;
}

export type DateOrder = { first: 'day' | 'month'; isShown: boolean };

export const AMBIGUOUS_DATE = 'Nothing shows whether the day or the month comes first.';

const MONTHS = [
  'january januar janner janvier janv enero ene gennaio gen januari janeiro jan',
  'february februar fevrier fevr fev febrero febbraio februari fevereiro feb',
  'march marz maerz mrz mars marzo maart mrt marco mar',
  'april avril avr abril abr aprile apr',
  'may mai mayo maggio mag mei maio',
  'june juni juin junio giugno giu junho jun',
  'july juli juillet juil julio luglio lug julho jul',
  'august aout agosto ago augustus aug',
  'september septembre septiembre setiembre settembre setembro sept set sep',
  'october oktober octobre octubre ottobre ott outubro out okt oct',
  'november novembre noviembre novembro nov',
  'december dezember decembre diciembre dicembre dezembro dez dic dec',
];
const MONTH_NAMED = new Map(MONTHS.flatMap((names, at) => names.split(' ').map((name) => [name, at + 1] as const)));

const IN_DIGITS =
  /(?<![\p{N}/.-]|\p{Lu}-?)(\d{4}|\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?((?:19|20)\d\d|\d\d?(?!\d))(?![/-]\d|[.,]\d)/gu;
const DAY_FIRST =
  /(?<!\d)(\d\d?) ?(?:st|nd|rd|th|er|\.?[º°])?[-/. ]{0,2}(?:day of |de |of )?(\p{L}{3,10})[-/., ]{0,3}(?:del? )?((?:19|20)\d\d|(?<!, )\d\d(?![\d:.,]\d|\d))/giu;
const MONTH_FIRST = /(?<!\p{L})(\p{L}{3,10})[-/. ]{1,2}(\d\d?) ?(?:st|nd|rd|th)?[-/,. ]{1,3}((?:19|20)\d\d)(?!\d)/giu;
const AMERICAN = /\b[A-Z]{2},? \d{5}(?:-\d{4})?(?! \p{Lu}\p{Ll})\b|\bUSA\b|United States/u;
const NOT_AMERICAN = /[€£]|\b(?:EUR|GBP|CHF|RM|MYR|INR|AUD|NZD|SGD|VAT|GST|TVA|IVA|BTW|MwSt)\b/;
/** As a till prints it, before the time. */
const UNSPACED = /(?<!\d)(\d\d)(\d\d)(20\d\d)(?= \d\d:\d\d)/g;

function iso(year: string, month: number | undefined, day: number): string | undefined {
  const full = year.length === 4 ? Number(year) : Number(year) + (Number(year) < 70 ? 2000 : 1900);
  if (!month || month > 12 || year.length < 2 || full < 1900 || full > 2199) return undefined;
  const date = new Date(Date.UTC(full, month - 1, day));
  return date.getUTCMonth() === month - 1 && day > 0 ? date.toISOString().slice(0, 10) : undefined;
}

/** A date such as 25/03/2024 settles it for the whole document. Failing that, only American documents put the month first. */
export function dateOrderOf(text: string): DateOrder {
  let lead = 0;
  for (const [, a = '', , b = '', year = ''] of text.matchAll(IN_DIGITS))
    if (a.length <= 2) lead += Number(Boolean(iso(year, +b, +a))) - Number(Boolean(iso(year, +a, +b)));
  if (lead !== 0) return { first: lead > 0 ? 'day' : 'month', isShown: true };
  const [isAmerican, isOther, hasDollars] = [AMERICAN.test(text), NOT_AMERICAN.test(text), /\$|USD/.test(text)];
  if (isOther && !hasDollars) return { first: 'day', isShown: true };
  // Dollars are billed all over the world, and an American address may be the customer's.
  return {
    first: isAmerican || (hasDollars && !isOther && !/\bABN\b/.test(text)) ? 'month' : 'day',
    isShown: isAmerican && !isOther,
  };
}

export function findDates(text: string, order: DateOrder): FoundDate[] {
  if (!/\d\d/.test(text)) return [];
  const found: FoundDate[] = [];
  const add = (match: RegExpExecArray, value: string | undefined, isAmbiguous = false): void => {
    const [start, end] = [match.index, match.index + match[0].length];
    if (value && !found.some((other) => other.start < end && other.end > start))
      found.push({ start, end, value, isAmbiguous });
  };
  for (const match of text.matchAll(IN_DIGITS)) {
    const [, a = '', separator, b = '', c = ''] = match;
    if (a.length === 4) {
      add(match, iso(a, +b, +c));
      continue;
    }
    const [dayFirst, monthFirst] = [iso(c, +b, +a), iso(c, +a, +b)];
    const startsWithDay = separator === '.' || order.first === 'day';
    const isOpen = Boolean(dayFirst && monthFirst) && dayFirst !== monthFirst && separator !== '.' && !order.isShown;
    add(match, startsWithDay ? (dayFirst ?? monthFirst) : (monthFirst ?? dayFirst), isOpen);
  }
  for (const match of text.matchAll(UNSPACED)) {
    const [dayFirst, monthFirst] = [iso(match[3]!, +match[2]!, +match[1]!), iso(match[3]!, +match[1]!, +match[2]!)];
    add(match, order.first === 'day' ? dayFirst : monthFirst, Boolean(dayFirst && monthFirst) && !order.isShown);
  }
  for (const match of text.matchAll(MONTH_FIRST))
    add(match, iso(match[3]!, MONTH_NAMED.get(folded(match[1]!)), +match[2]!));
  for (const match of text.matchAll(DAY_FIRST))
    add(match, iso(match[3]!, MONTH_NAMED.get(folded(match[2]!)), +match[1]!));
  return found.sort((a, b) => a.start - b.start);
}
