import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Table } from '../../core/extraction.ts';
import { fillCellValues } from '../../formats/cell-value.ts';
import { cleanText } from '../../formats/clean-text.ts';

function tableOf(...columns: string[][]): Table {
  const cells = columns.flatMap((texts, col) => texts.map((text, row) => ({ row, col, rowSpan: 1, colSpan: 1, text })));
  return { page: 1, headerRows: 0, cells };
}

/** The values of the first column. */
function valuesOf(...columns: string[][]) {
  const table = tableOf(...columns);
  fillCellValues([table]);
  return table.cells.filter(({ col }) => col === 0).map(({ value }) => value);
}

test.each([
  ['$2,500.00', 2500],
  ['$2,500', 2500],
  ['(1.234,50)', -1234.5],
  ['1 234,56 €', 1234.56],
  ['7.5%', 0.075],
  ['7,1 %', 0.071],
  ["CHF 1'234.50", 1234.5],
  ['₹12,34,567.50', 1234567.5],
  ['1.234.567', 1234567],
  ['−20.25', -20.25],
  ['20.25-', -20.25],
  ['-$5', -5],
  ['$(1,200.00)', -1200],
  ['12,- €', 12],
  ['Rs.1,250', 1250],
  ['~~1200~~950', 950],
  ['29 maart 2014', '2014-03-29'],
  ['7 października 2021 r.', '2021-10-07'],
  ['3 de março de 2020', '2020-03-03'],
  ['0', 0],
  ['.5', 0.5],
  ['0.125', 0.125],
  ['1.2345E+03', 1234.5],
  ['2024-03-15', '2024-03-15'],
  ['2024/3/5', '2024-03-05'],
  ['31/01/2024', '2024-01-31'],
  ['1/31/2024', '2024-01-31'],
  ['01.02.2024', '2024-02-01'],
  ['March 1st, 2024', '2024-03-01'],
  ['Sept. 3, 2024', '2024-09-03'],
  ['15-Mar-2024', '2024-03-15'],
  ['Friday, 15 March 2024', '2024-03-15'],
  ['1er août 2024', '2024-08-01'],
  ['3. März 2024', '2024-03-03'],
  ['5 de enero de 2024', '2024-01-05'],
  ['2024年3月15日', '2024-03-15'],
  ['1/31/2024 12:05 AM', '2024-01-31T00:05:00'],
  ['2024-03-15 09:30:10 +0100', '2024-03-15T09:30:10+01:00'],
])('%s is %j', (text, value) => {
  expect(valuesOf([text])).toEqual([value]);
});

test.each([
  ...['1,234', '1.234', '01/02/2024', '01/02/24', '(3)', '(2019)', '€1,859', '~~450~~', 'FIRM 12', '1███'],
  ...['00123', '4111111111111111', '+33 6 12 34 56 78', '192.168.100.200', '1.2.3', '555-1234', '10-20', '12E3'],
  ...['2023-02-29', 'March 2024', '5 kg', '<5', '$1.2M', '1,23,4', '10⁶', '5%%', 'n/a'],
])('%s alone has no value', (text) => {
  expect(valuesOf([text])).toEqual([undefined]);
});

test.each([
  [
    ['1,234', '12.50'],
    [1234, 12.5],
  ],
  [
    ['1,234', '12,50'],
    [1.234, 12.5],
  ],
  [
    ['1.234', '1.234.567'],
    [1234, 1234567],
  ],
  [
    ['$2.500', '$12,50'],
    [2500, 12.5],
  ],
  [
    ['1,234', '12.50', '12,50'],
    [undefined, 12.5, 12.5],
  ],
  [
    ['01/02/2024', '25/02/2024'],
    ['2024-02-01', '2024-02-25'],
  ],
  [
    ['01/02/2024', '02/25/2024'],
    ['2024-01-02', '2024-02-25'],
  ],
  [
    ['(3)', '12'],
    [-3, 12],
  ],
  [
    ['02134', '10001'],
    [undefined, undefined],
  ],
])('the column %j is %j', (texts, values) => {
  expect(valuesOf(texts)).toEqual(values);
});

test('other columns decide when its own cannot, unless they may be section numbers', () => {
  expect(valuesOf(['1.234'], ['1.234,50'])).toEqual([1234]);
  expect(valuesOf(['1.234'], ['1.2'])).toEqual([undefined]);
});

test('a column of times says nothing about the decimal mark, and a column of prices does', () => {
  expect(valuesOf(['3.750', '1.200'], ['8.45', '17.00'])).toEqual([undefined, undefined]);
  expect(valuesOf(['3,750', '1,200'], ['8.45', '17.99'])).toEqual([3750, 1200]);
});

test.each([
  ['12,50 €', 'EUR'],
  ['RM8.90', 'MYR'],
  ['R$ 7,50', 'BRL'],
  ['(US$40.00)', 'USD'],
  ['99 zł', 'PLN'],
  ['SEK 120', 'SEK'],
  ['~~€5~~ £4', 'GBP'],
  ['$5', '$'],
  ['Rs. 250', 'Rs'],
  ['7.5%', undefined],
])('the currency of %s is %s', (text, currency) => {
  const table = tableOf([text]);
  fillCellValues([table]);
  expect([typeof table.cells[0]?.value, table.cells[0]?.currency]).toEqual(['number', currency]);
});

test('the parts of a continued table share their evidence, and other tables do not', () => {
  const tables = [tableOf(['25/02/2024']), { ...tableOf(['01/02/2024']), continues: 0 }, tableOf(['01/02/2024'])];
  fillCellValues(tables);
  expect(tables.map(({ cells }) => cells[0]?.value)).toEqual(['2024-02-25', '2024-02-01', undefined]);
});

test('an amount reads back as it was written in any locale', () => {
  const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'es-ES', 'nl-NL', 'pt-BR', 'sv-SE');
  const currency = fc.constantFrom('USD', 'EUR', 'GBP');
  const currencySign = fc.constantFrom('standard', 'accounting');
  fc.assert(
    fc.property(locale, fc.record({ currency, currencySign }), fc.integer(), (name, options, cents) => {
      const text = cleanText((cents / 100).toLocaleString(name, { style: 'currency', ...options }));
      expect(valuesOf([text]), text).toEqual([cents / 100]);
    }),
    { seed: 4, numRuns: 500 },
  );
});
