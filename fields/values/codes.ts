import type { Found } from './found.ts';

const IBAN_LENGTHS: Record<string, number> = Object.fromEntries(
  Object.entries({
    15: 'NO',
    16: 'BE',
    18: 'DK FI FO GL NL',
    19: 'MK SI',
    20: 'AT BA EE KZ LT LU XK',
    21: 'CH HR LI LV',
    22: 'BG BH DE GB GE IE ME RS',
    23: 'AE GI IL',
    24: 'AD CZ ES MD PK RO SA SE SK TN',
    25: 'PT',
    26: 'IS TR',
    27: 'FR GR IT MC SM',
    28: 'AL CY HU LB PL',
    29: 'BR EG QA UA',
    31: 'MT',
  }).flatMap(([length, countries]) => countries.split(' ').map((country) => [country, Number(length)])),
);

export function hasRightCheckDigits(iban: string): boolean {
  let rest = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) rest = Number(`${rest}${parseInt(character, 36)}`) % 97;
  return rest === 1;
}

/** One with wrong check digits is given too, if it is called an IBAN or is as long as one. */
export function findIbans(text: string): Found[] {
  return Array.from(text.matchAll(/(?<![A-Z\d])(?:IBAN)?(?=(([A-Z]{2}) ?\d\d(?:[ -]?[A-Z\d]){11,30}))/g)).flatMap(
    (match) => {
      const length = IBAN_LENGTHS[match[2]!];
      if (!length) return [];
      const printed = new RegExp(`^(?:[ -]?[A-Z\\d]){15,${length}}(?![A-Z\\d])`).exec(match[1]!)?.[0];
      const value = printed?.replace(/[ -]/g, '');
      if (!value || value.replace(/\D/g, '').length < 12 || (value.length < length && !/IBAN/.test(text))) return [];
      const start = match.index + match[0].length;
      return [{ start, end: start + printed!.length, value }];
    },
  );
}

const VAT_NUMBER =
  /(?<![\p{L}\d])(?:ATU|CHE|BE|BG|CZ|DE|DK|EE|EL|ES|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|NL|NO|PL|PT|RO|SE|SI|SK)[ -]?[A-Z]{0,2}\d(?:[ .]?\d){6,12}(?: ?B ?\d\d|[A-Z]{1,2})?(?![\p{L}\d])/gu;

export function findVatNumbers(text: string): Found[] {
  return Array.from(text.matchAll(VAT_NUMBER), ({ 0: printed, index }) => ({
    start: index,
    end: index + printed.length,
    value: printed.replace(/[ .-]/g, ''),
  }));
}

/** A tax number without its country, in groups such as "509 442 013". */
export function findGroupedDigits(text: string): Found[] {
  return Array.from(
    text.matchAll(/(?<![\d+] ?|[.,/-])\d{2,4}(?: \d{2,5}){2,3}(?! ?\d|[.,/-]\d)/g),
    ({ 0: printed, index }) => ({
      start: index,
      end: index + printed.length,
      value: printed.replaceAll(' ', ''),
    }),
  );
}

/** Any run of letters, digits and joining marks that has a digit. */
export function findIdentifiers(text: string): Found[] {
  return Array.from(text.matchAll(/[\p{L}\d](?:[\p{L}\d/_.-]*[\p{L}\d])?/gu)).flatMap(({ 0: printed, index }) => {
    const label = /^(?:n[oº]\.|nr\.?|nº)/i.exec(printed)?.[0].length ?? 0;
    const value = printed.slice(label);
    const isAmount =
      /^\d+\.\d\d$/.test(value) || /^,\d/.test(text.slice(index + printed.length)) || /\d,$/.test(text.slice(0, index));
    return /\d/.test(value) && value.length <= 40 && !isAmount
      ? [{ start: index + label, end: index + printed.length, value }]
      : [];
  });
}
