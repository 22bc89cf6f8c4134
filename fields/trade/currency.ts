import { groupBy, sum } from '../../core/collections.ts';
import type { Field } from '../../core/fields.ts';
import { placeOf, type Phrase } from '../page/sheet.ts';
import type { Printed } from './printed.ts';

const CODES =
  'USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RON|BRL|MXN|ARS|CLP|COP|ZAR|AED|SAR|ILS|MYR|IDR|THB';
const SIGNS: Record<string, string> = {
  '€': 'EUR',
  Euro: 'EUR',
  Euros: 'EUR',
  euros: 'EUR',
  '£': 'GBP',
  '₹': 'INR',
  Rs: 'INR',
  RM: 'MYR',
  zł: 'PLN',
  Kč: 'CZK',
  R$: 'BRL',
  US$: 'USD',
  C$: 'CAD',
  CA$: 'CAD',
  A$: 'AUD',
  AU$: 'AUD',
  NZ$: 'NZD',
  S$: 'SGD',
  HK$: 'HKD',
};
const CURRENCY = new RegExp(
  `(?<!\\p{L})(?:${CODES}|Euros?|euros|Rs|RM|zł|Kč)(?!\\p{L})|(?:\\b(?:R|US|CA?|AU?|NZ|S|HK))?\\$|[€£₹]`,
  'gu',
);
/** Which dollar a bare sign means. */
const DOLLAR_LANDS: [RegExp, string][] = [
  [/\bCanada\b|\b[HQ]ST\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b/, 'CAD'],
  [/\bAustralia\b|\bABN\b/, 'AUD'],
  [/\bNew Zealand\b/, 'NZD'],
  [/\bSingapore\b/, 'SGD'],
  [/\bM[eé]xico\b.*\bRFC\b|\bRFC\b.*\bM[eé]xico\b/s, 'MXN'],
];

/** The currency that the document names most, where the row of its total counts for more than all others. */
export function currencyOf({ phrases, rows }: Printed, total: Phrase | undefined): Field[] {
  const mentions = phrases.flatMap((run) =>
    Array.from(run.text.matchAll(CURRENCY), ({ 0: sign, index }) => ({
      run,
      start: index,
      end: index + sign.length,
      code: SIGNS[sign] ?? sign,
      weight: run.row === total?.row ? 20 : /währung|currency|devise|moneda|valuta|moeda/i.test(run.row.text) ? 10 : 1,
    })),
  );
  const weightOf = (some: typeof mentions): number => sum(some, ({ weight }) => weight);
  const [most] = [...groupBy(mentions, ({ code }) => code).values()].sort((a, b) => weightOf(b) - weightOf(a));
  if (!most) return [];
  const mention = most.reduce((best, other) => (other.weight > best.weight ? other : best));
  let [value, confidence] = [mention.code, weightOf(most) > 0.8 * weightOf(mentions) ? 0.98 : 0.75];
  if (value === '$') {
    const text = rows.map((row) => row.text).join('\n');
    const named = mentions.find(({ code }) => /^(?:USD|CAD|AUD|NZD|SGD|HKD|MXN|ARS|CLP|COP)$/.test(code))?.code;
    const land = DOLLAR_LANDS.find(([sign]) => sign.test(text))?.[1];
    value = named ?? land ?? 'USD';
    confidence = named ? 0.97 : !land && /\b[A-Z]{2},? \d{5}\b|\bUSA\b|United States/.test(text) ? 0.95 : 0.8;
  }
  return [{ name: 'currency', value, ...placeOf([mention]), confidence, source: 'page' }];
}
