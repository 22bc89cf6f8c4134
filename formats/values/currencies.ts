/** Codes that are also words or abbreviations, such as `ALL`, `TOP` and `PHP`, are left out. */
const CODES =
  'USD EUR GBP CHF JPY CNY CAD AUD NZD HKD SGD INR KRW SEK NOK DKK ISK PLN CZK HUF RON BGN UAH RUB TRY BRL MXN ARS CLP COP ZAR NGN KES EGP AED SAR QAR KWD ILS MYR IDR THB VND TWD PKR LKR BDT';

/** The signs that only one currency has. */
const SIGNS: Record<string, string> = {
  EUR: '€ Euro Euros euro euros EURO',
  GBP: '£ £GB',
  USD: 'US$ $US U$S',
  CAD: 'CA$ $CA',
  AUD: 'A$ AU$ $AU',
  NZD: 'NZ$',
  HKD: 'HK$',
  SGD: 'S$',
  TWD: 'NT$',
  MXN: 'MX$',
  BRL: 'R$',
  CHF: 'SFr. SFr',
  INR: '₹',
  MYR: 'RM',
  IDR: 'Rp. Rp',
  JPY: '円 JP¥',
  CNY: 'RMB CN¥',
  KRW: '₩ 원',
  PLN: 'zł',
  CZK: 'Kč',
  RUB: '₽ руб. руб',
  UAH: '₴ грн. грн',
  TRY: '₺',
  ILS: '₪',
  THB: '฿',
  VND: '₫',
  PHP: '₱',
  NGN: '₦',
};
const SHARED_SIGNS = 'C$ Rs. Rs kr. kr Kr. Kr Fr. 元';

const CODE_OF_SIGN = new Map([
  ...CODES.split(' ').map((code) => [code, code] as const),
  ...Object.entries(SIGNS).flatMap(([code, signs]) => signs.split(' ').map((sign) => [sign, code] as const)),
]);

const LONGEST_FIRST = [...CODE_OF_SIGN.keys(), ...SHARED_SIGNS.split(' ')].sort((a, b) => b.length - a.length);
const patternOf = (sign: string): string =>
  sign
    .replaceAll('.', '\\.')
    .replace(/\$(?=.)/, '$& ?')
    .replace('$', '\\$');

/** A currency's code or sign. */
export const CURRENCY = new RegExp(
  String.raw`(?<![A-Za-z])(?:${LONGEST_FIRST.map(patternOf).join('|')})(?![A-Za-z])|\p{Sc}`,
  'u',
);

/** The ISO 4217 code of an amount's currency. A sign that several currencies share, such as `$` or `Rs`, stays a sign. */
export function currencyIn(amount: string): string | undefined {
  const sign = CURRENCY.exec(amount)?.[0].replace(' ', '');
  return sign && (CODE_OF_SIGN.get(sign) ?? sign.replace(/\.$/, ''));
}
