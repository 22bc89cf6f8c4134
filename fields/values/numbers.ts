import type { Found } from './found.ts';

export interface FoundNumber extends Found {
  number: number;
  decimals: number;
  isPercent: boolean;
}

export type DecimalMark = '.' | ',';

const NUMBER =
  /(?<![\d.,/:]\d|[\d/]|\d[.,:-]|(?<!\b(?:RM|Rs|EUR|USD|CHF|GBP|[xX]))(?<=\p{L}))(?:\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d\d(?!\d)|(?=\s?(?:€|EUR|euros?|zł|Kč|kr)(?! ?\d)))|\d+(?:[.,'’]\d+)*|(?<![\p{L}.])\.\d\d)(?![\d/]|[:-]\d)/gu;
const MOST_DIGITS = 13;

export function decimalMarkOf(text: string): DecimalMark {
  const uses = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const lead = uses(/\d,\d\d(?![\d.,])/g) - uses(/(?<!\d\.\d?)\d\.\d\d(?![\d.,])/g);
  // Where no amount has cents, "1.200 €" is still no price in thousandths of a euro.
  return (lead || uses(/[1-9]\d{0,2}\.\d{3}(?:\s?(?:€|EUR|[Ee]uro)|,-)|(?:€|EUR)\s?[1-9]\d{0,2}\.\d{3}/g)) > 0
    ? ','
    : '.';
}

/** Only three digits after a lone mark can be read in two ways, and there the document's habit decides. */
function plainDecimal(printed: string, mark: DecimalMark): string | undefined {
  const digits = printed.replace(/[\s'’]/g, '');
  const groups = digits.split(/[.,]/);
  if (groups.length === 1) return /^0\d/.test(digits) ? undefined : digits;
  const marks = digits.replace(/\d/g, '');
  const last = groups.at(-1)!;
  const isGrouping =
    last.length === 3 &&
    /^[1-9]\d{0,2}$/.test(groups[0]!) &&
    (marks.length === 1 ? marks !== mark : new Set(marks).size === 1);
  const wholes = isGrouping ? groups : groups.slice(0, -1);
  const isGrouped = wholes
    .slice(1)
    .every((group, at, rest) => group.length === 3 || (group.length === 2 && at < rest.length - 1));
  if (!isGrouped) return undefined;
  return `${wholes.join('').replace(/^0+(?=\d)/, '') || 0}${isGrouping ? '' : `.${last}`}`;
}

export function findNumbers(text: string, mark: DecimalMark): FoundNumber[] {
  const found: FoundNumber[] = [];
  for (const { 0: printed, index } of text.matchAll(NUMBER)) {
    const size = plainDecimal(printed, mark);
    if (size === undefined || size.length > MOST_DIGITS + 3) continue;
    const end = index + printed.length;
    const [before, after] = [text.slice(Math.max(0, index - 7), index), text.slice(end, end + 6)];
    const minus = /(?:(?<![\p{L}\d])[-−–](?:\p{Sc} ?|RM ?)?|^[-−–] (?:\p{Sc} ?)?|(?<=RM|EUR|USD)-)$/u.exec(before);
    const isBracketed = /^\((?:\p{Sc} ?)?$/u.test(before) && after.startsWith(')') && size.includes('.');
    const isNegative = (minus !== null || isBracketed || /^-(?: |$)/.test(after)) && Number(size) !== 0;
    const value = isNegative ? `-${size}` : size;
    // A dash stands for no cents, as in "35,-".
    const dash = /^[.,][-–]+/.exec(after)?.[0].length ?? 0;
    const decimals = size.split('.')[1]?.length ?? (dash > 0 ? 2 : 0);
    const start = index - (minus?.[0].length ?? 0);
    found.push({ start, end: end + dash, value, number: Number(value), decimals, isPercent: /^ ?%/.test(after) });
  }
  return found;
}

export const cents = (amount: number | string): number => Math.round(Number(amount) * 100);
