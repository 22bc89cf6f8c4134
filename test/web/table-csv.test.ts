import { expect, test } from 'vitest';
import { fillCellValues } from '../../formats/cell-value.ts';
import type { Table } from '../../core/extraction.ts';
import { tableCsv } from '../../web/table-csv.ts';

/** Of the parts of one table, each given as its rows. */
function csvOf(headerRows: number, ...parts: string[][][]) {
  const tables = parts.map((rows): Table => ({
    ...{ page: 1, headerRows },
    cells: rows.flatMap((texts, row) => texts.map((text, col) => ({ row, col, rowSpan: 1, colSpan: 1, text }))),
  }));
  fillCellValues(tables);
  const cells = tables.flatMap(({ cells }, table) =>
    cells.map(({ value, currency = '', ...cell }) => ({
      ...{ ...cell, table, currency, isHeader: cell.row < headerRows },
      number: typeof value === 'number' ? value : null,
    })),
  );
  return tableCsv(cells).slice(1).trimEnd().split('\r\n');
}

test('amounts become plain numbers, and their currency moves into the header', () => {
  const rows = [
    ['Clause', 'Fee', 'Share'],
    ['1.10', '$1,200.00', '7.5%'],
    ['007', '-$300.00', '-2%'],
    ['+49 30 1234567', '($5.25)', '-'],
  ];
  expect(csvOf(1, rows)).toEqual([
    'Clause,Fee ($),Share',
    '1.10,1200.00,7.5%',
    '007,-300.00,-2%',
    "'+49 30 1234567,-5.25,-",
  ]);
});

test('several currencies get a column, and a formula stays text', () => {
  const rows = [['Sum'], ['-$300.00'], ['-99,50 €'], ['-1+cmd|x'], ['=1+1']];
  expect(csvOf(1, rows)).toEqual(['Sum,Currency', '-300.00,$', '-99.50,EUR', "'-1+cmd|x,", "'=1+1,"]);
});

test('a header that the next page repeats is given once', () => {
  expect(csvOf(1, [['Year'], ['1']], [['Year'], ['2']])).toEqual(['Year', '1', '2']);
});
