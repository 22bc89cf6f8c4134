import { expect, test } from 'vitest';
import { findIbans, hasRightCheckDigits } from '../../fields/values/codes.ts';
import { dateOrderOf, findDates } from '../../fields/values/dates.ts';
import { findDurations } from '../../fields/values/durations.ts';
import { decimalMarkOf, findNumbers } from '../../fields/values/numbers.ts';

const valuesOf = (found: { value: string }[]) => found.map(({ value }) => value);

test.each([
  ['Datum: 7. Mai 2014', ['2014-05-07']],
  ['le 1er août 2023', ['2023-08-01']],
  ['3 de março de 2021', ['2021-03-03']],
  ['the 5th day of June, 2019', ['2019-06-05']],
  ['Jan 1, 2022', ['2022-01-01']],
  ['04/03/2025, due 03/25/2025', ['2025-04-03', '2025-03-25']],
  ['04/03/2025, due 25/03/2025', ['2025-03-04', '2025-03-25']],
  ['25032018 13:11:54', ['2018-03-25']],
  ['30.02.2025 or version 1.2.3', []],
])('the dates in "%s"', (text, dates) => {
  expect(valuesOf(findDates(text, dateOrderOf(text)))).toEqual(dates);
});

test.each(['04/03/2025', '04/03/2025 Total USD 40.00', '04/03/2025 VAT No. 1, Bill to Dayton, OH 45402, $40.00'])(
  'nothing shows the order of the date in "%s"',
  (text) => expect(findDates(text, dateOrderOf(text))).toMatchObject([{ isAmbiguous: true }]),
);

test.each([
  ['1.487,50 and 1.250', ['1487.50', '1250']],
  ['$1,487.50 and 1.250', ['1487.50', '1.250']],
  ["12 480,00 € or CHF 1'200.50", ['12480.00', '1200.50']],
  ['1,00,000.00', ['100000.00']],
  ['€ -9,32 and 4,10-', ['-9.32', '-4.10']],
  ['1 200 € and 35,-', ['1200', '35']],
  ['1.200 €', ['1200']],
  ['(12.00)', ['-12.00']],
  ['at 12:30, part A4, 2023/0008', []],
])('the numbers in "%s"', (text, numbers) => {
  expect(valuesOf(findNumbers(text, decimalMarkOf(text)))).toEqual(numbers);
});

test('durations keep their unit', () => {
  const text =
    'two (2) years, eighteen months, the third anniversary, 30 days, drei Monaten, many years, vingt-quatre (24) mois, anni sei';
  expect(valuesOf(findDurations(text))).toEqual(['P2Y', 'P18M', 'P3Y', 'P30D', 'P3M', 'P24M', 'P6Y']);
});

test('an IBAN ends where its country says, and one changed digit is noticed', () => {
  expect(valuesOf(findIbans('DE89 3704 0044 0532 0130 00 BIC COBADEFF'))).toEqual(['DE89370400440532013000']);
  expect(['DE89370400440532013000', 'DE89370400440532013001'].map(hasRightCheckDigits)).toEqual([true, false]);
});
