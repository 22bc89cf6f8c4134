import type { ParsedValue } from './parsed-value.ts';

const LANGUAGES = ['en', 'en-GB', 'fr', 'de', 'de-AT', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'nb', 'pl', 'ru'];

const WITH_TIME =
  /^(.+?)(?:T|,? (?:at |um |à )?)(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]\.?m\.?)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|年(\d\d?)月(\d\d?)日)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/;
const DAY_THEN_NAME =
  /^(\d\d?)(?:st|nd|rd|th|er|\.?º)?[-/. ]*(?:de |(?:day )?of )?(\p{L}+)[-/., ]*(?:del? )?(\d{4})(?: ?[rг]\.)?$/u;
const NAME_THEN_DAY = /^([a-z]+)[-/. ]+(\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4})$/;
const FIRST_WORD = /^([a-z]+)\.?,? (?:den |the )?/;

/** Outside these years, such digits are more likely a part number. */
const FIRST_YEAR = 1500;
const LAST_YEAR = 2199;

let calendarNames: { months: Map<string, number>; weekdays: Map<string, number> } | undefined;

/** Reads a whole date, with or without a time, as ISO 8601. A year of two digits does not say its century. */
export function readDate(text: string): ParsedValue | undefined {
  if (!/\d{4}/.test(text)) return undefined;
  const timed = text.includes(':') ? WITH_TIME.exec(text) : null;
  const time = timed ? isoTime(timed) : '';
  if (time === undefined) return undefined;
  const date = timed?.[1] ?? text;

  const [, first, separator, second, year] = YEAR_LAST.exec(date) ?? [];
  if (year === undefined) {
    const value = unambiguousDate(date);
    return value === undefined ? undefined : { value: value + time };
  }
  const dayFirst = isoDate(year, second, first)?.concat(time);
  const monthFirst = isoDate(year, first, second)?.concat(time);
  if (dayFirst === monthFirst) return dayFirst === undefined ? undefined : { value: dayFirst };
  if (!dayFirst || !monthFirst) return { value: dayFirst ?? monthFirst, shows: dayFirst ? 'day-first' : 'month-first' };
  // Those who write dates with full stops put the day first.
  return {
    meanings: { 'day-first': dayFirst, 'month-first': monthFirst },
    value: separator === '.' ? dayFirst : undefined,
  };
}

function unambiguousDate(text: string): string | undefined {
  const numeric = YEAR_FIRST.exec(text);
  if (numeric) return isoDate(numeric[1], numeric[3] ?? numeric[5], numeric[4] ?? numeric[6]);
  if (!/\p{L}{3}/u.test(text)) return undefined;

  const { months, weekdays } = (calendarNames ??= {
    months: namesOf(12, (index) => Date.UTC(2001, index), 'month')
      .set('mrz', 3)
      .set('setiembre', 9),
    weekdays: namesOf(7, (index) => Date.UTC(2001, 0, index + 1), 'weekday'),
  });
  const named = (date: string): string | undefined => {
    const dayFirst = DAY_THEN_NAME.exec(date);
    if (dayFirst) return isoDate(dayFirst[3], months.get(dayFirst[2] ?? ''), dayFirst[1]);
    const nameFirst = NAME_THEN_DAY.exec(date);
    return nameFirst ? isoDate(nameFirst[3], months.get(nameFirst[1] ?? ''), nameFirst[2]) : undefined;
  };
  const date = folded(text);
  const [prefix = '', word = ''] = FIRST_WORD.exec(date) ?? [];
  return named(date) ?? (weekdays.has(word) ? named(date.slice(prefix.length)) : undefined);
}

function namesOf(count: number, dateOf: (index: number) => number, field: 'month' | 'weekday'): Map<string, number> {
  const names = new Map<string, number>();
  for (const language of LANGUAGES) {
    for (const length of ['long', 'short']) {
      // Polish and Russian give a month another ending after its day, and German shortens it in another way.
      for (const day of field === 'month' ? [undefined, 'numeric' as const] : [undefined]) {
        const style = new Intl.DateTimeFormat(language, { [field]: length, day, timeZone: 'UTC' });
        for (let index = 0; index < count; index++) {
          const name = style.formatToParts(dateOf(index)).find(({ type }) => type === field)?.value ?? '';
          names.set(folded(name).replace('.', ''), index + 1);
        }
      }
    }
  }
  return names;
}

function folded(text: string): string {
  return text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');
}

type Part = string | number | undefined;

function isoDate(yearPart: Part, monthPart: Part, dayPart: Part): string | undefined {
  const [year, month, day] = [Number(yearPart), Number(monthPart), Number(dayPart)];
  const exists = month >= 1 && month <= 12 && day >= 1 && Date.UTC(year, month - 1, day) < Date.UTC(year, month);
  return exists && year >= FIRST_YEAR && year <= LAST_YEAR ? `${year}-${two(month)}-${two(day)}` : undefined;
}

function isoTime([, , hours, minutes, seconds = '00', fraction = '', half, zone]: RegExpExecArray): string | undefined {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  return `T${two(hour)}:${minutes}:${seconds}${fraction}${zone ? isoZone(zone) : ''}`;
}

function isoZone(zone: string): string {
  return /^[a-z]/i.test(zone) ? 'Z' : `${zone.slice(0, 3)}:${zone.slice(3).replace(':', '') || '00'}`;
}

function two(value: number): string {
  return String(value).padStart(2, '0');
}
