// A value as a person gives it: typed in any usual way, or picked from the page.
import { UsageError } from '../core/errors.ts';
import type { FieldType } from '../core/fields.ts';
import { CURRENCY, currencyIn } from '../formats/values/currencies.ts';
import { finderFor } from './page/mentions.ts';
import { findIbans, findVatNumbers } from './values/codes.ts';

export interface GivenValue {
  name: string;
  type: FieldType;
  text: string;
  /** It is quoted from the document, and may have a label or a unit around it. */
  isPicked: boolean;
}

const isDate = (value: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value);

const FORMS: Partial<Record<FieldType, [isStoredForm: (value: string) => boolean, example: string]>> = {
  number: [(value) => /^-?\d{1,18}(?:\.\d{1,6})?$/.test(value), 'a number, such as 1234.50'],
  date: [isDate, 'a date, such as 2025-03-31'],
  duration: [
    (value) => /^P(?=\d)(?:\d+Y)?(?:\d+M)?(?:\d+W)?(?:\d+D)?$/.test(value),
    'a duration, such as 30 days, 18 months or P1Y6M',
  ],
};

function wordingMeant({ name, text, isPicked }: GivenValue): string {
  const plain = isPicked ? text.replace(/(?<=.)[,;:]$/, '') : text;
  if (name === 'currency') return currencyIn(plain) ?? plain;
  if (name === 'iban') return findIbans(plain.toUpperCase())[0]?.value ?? plain;
  return (name === 'supplier_tax_id' && isPicked && findVatNumbers(plain)[0]?.value) || plain;
}

/** In the form in which values are stored. What can be read in two ways is read as `document` writes it. */
export function valueMeant(given: GivenValue, document: string): string {
  const { type, text, isPicked } = given;
  const [isStoredForm, example] = FORMS[type] ?? [];
  if (!isStoredForm) return wordingMeant(given);
  // A German page's 1.250 has the stored form too.
  if (!isPicked && isStoredForm(text)) return text;

  const [found] = finderFor(type, document)(text);
  const rest = found && `${text.slice(0, found.start)} ${text.slice(found.end)}`.replace(CURRENCY, '');
  if (!found || (isPicked ? /\d/ : /[\p{L}\d]/u).test(rest!))
    throw new UsageError(`The value must be ${example}, and ${JSON.stringify(text)} is not one.`);
  if ('isAmbiguous' in found && found.isAmbiguous)
    throw new UsageError(`Nothing shows whether ${text} starts with the day or the month. Give it as YYYY-MM-DD.`);
  return found.value;
}
