import { degrees } from '@cantoo/pdf-lib';
import { describe, expect, it } from 'vitest';
import { findTables } from '../../../layout/tables/find-tables.ts';
import { grid, rowsOf, tablesOn } from './read-tables.ts';
import { PROSE, samplePage } from './samples.ts';
import { Paper, type Look } from './typeset.ts';

const STOCK = grid('Item|Held|Sold', 'Bolts|1,200|310', 'Washers|860|45', 'Hinges|74|12');

async function paperWith(rows: string[][], align: string, look: Look, headerRows = 1) {
  const paper = await Paper.blank();
  return { paper, ...paper.table({ rows, align, headerRows }, look, 50, 100) };
}

describe('cells', () => {
  it('span the rules that a grid leaves out', async () => {
    const rows = grid('Area|Town|Shops', 'North|Leeds|12', '^|York|7', 'Opening next year|<|<', 'South|Bath|3');
    expect(await tablesOn((await paperWith(rows, 'llr', { rules: 'grid' })).paper)).toEqual([rows]);
  });

  it('are found in a form that is still empty', async () => {
    const header = ['Date', 'Visitor', 'Company', 'Time in', 'Time out', 'Signature'];
    const rows = [header, ...['1', '2', '3', '4', '5', '6'].map((number) => [number, '', '', '', '', ''])];
    expect(await tablesOn((await paperWith(rows, 'llllll', { rules: 'grid' })).paper)).toEqual([rows]);
  });

  it('are found in the one row that a page break left over', async () => {
    const rows = grid('Year 15|$9,832.00|$117,984.00');
    expect(await tablesOn((await paperWith(rows, 'lrr', { rules: 'grid' }, 0)).paper)).toEqual([rows]);
  });

  it('keep a currency sign that follows its number', async () => {
    const rows = grid(
      'Posten|Preis|Summe',
      'Miete|1.200,00 €|14.400,00 €',
      'Strom|80,50 €|966,00 €',
      'Gas|9,00 €|108,00 €',
    );
    expect(await tablesOn((await paperWith(rows, 'lrr', { rules: 'none' })).paper)).toEqual([rows]);
  });

  it('keep debits and credits apart on a page with no header', async () => {
    const rows = grid('3 May|Rent|900.00||1,100.00', '4 May|Salary||2,400.00|3,500.00', '9 May|Grocer|61.20||3,438.80');
    const [found] = findTables(await (await paperWith(rows, 'llrrr', { rules: 'none' }, 0)).paper.placed());
    expect(rowsOf(found!.table.cells)).toEqual(rows);
    expect(found!.table.headerRows).toBe(0);
  });

  it('are parted where headings are only a space apart', async () => {
    const rows = grid('Container|Tap Water|Sugar Solution', '1|24 ml|0 ml', '2|12 ml|12 ml', '3|4 ml|20 ml');
    expect(await tablesOn((await paperWith(rows, 'lll', { rules: 'none', gap: 0.3 })).paper)).toEqual([rows]);
  });

  it('stay apart under a heading that lies midway between their columns', async () => {
    const { paper, sample } = await samplePage('results', 5039);
    expect(await tablesOn(paper)).toEqual([sample.rows]);
  });

  it('leave out dot leaders, also those that touch a label', async () => {
    const paper = await Paper.blank();
    const rows = grid('Revenue|9,120.5|8,004.1', 'Costs|6,310.0|5,990.7', 'Net income|2,810.5|2,013.4');
    rows.forEach(([label, ...sums], index) => {
      paper.text(label! + '.'.repeat(Math.floor((190 - paper.width(label!)) / paper.width('.'))), 50, 100 + 13 * index);
      sums.forEach((sum, col) => paper.text(sum, 245 + 60 * col, 100 + 13 * index));
    });
    expect(await tablesOn(paper)).toEqual([rows]);
  });

  it('include the labels beside rules that cover only the numbers', async () => {
    const { paper, right, bottom } = await paperWith(STOCK, 'lrr', { rules: 'none' });
    for (const y of [100, 117, bottom]) paper.rule(108, y, right, y);
    expect(await tablesOn(paper)).toEqual([STOCK]);
  });

  it('are parted by white space between the few vertical rules of a table', async () => {
    const rows = grid('Name|Town|Trade', 'Ann|Leeds|Baker', 'Omar|York|Joiner', 'Li|Bath|Tailor');
    const { paper, right, bottom } = await paperWith(rows, 'lll', { rules: 'book' });
    paper.rule(92, 100, 92, bottom);
    expect(right).toBeGreaterThan(92);
    expect(await tablesOn(paper)).toEqual([rows]);
  });

  it('do not take in a watermark', async () => {
    const { paper } = await paperWith(STOCK, 'lrr', { rules: 'grid' });
    paper.page.drawText('DRAFT', { x: 90, y: paper.page.getHeight() - 170, size: 30, rotate: degrees(45) });
    expect(await tablesOn(paper)).toEqual([STOCK]);
  });

  it('leave out the bars that OCR reads for rules', async () => {
    const page = await (await paperWith(STOCK, 'lrr', { rules: 'none' })).paper.placed();
    const words = page.words.map((word) => ({ ...word, confidence: 0.9, text: word.text.replace(/^[BW]/, '|$&') }));
    const [found] = findTables({ ...page, words });
    expect(rowsOf(found!.table.cells)).toEqual(STOCK);
  });
});

describe('a table', () => {
  it('has the outline of its frame', async () => {
    const { paper, right, bottom } = await paperWith(STOCK, 'lrr', { rules: 'grid' });
    const near = (value: number) => expect.closeTo(value, 0);
    expect(findTables(await paper.placed())[0]!.rect).toEqual({
      x0: near(50),
      y0: near(100),
      x1: near(right),
      y1: near(bottom),
    });
  });

  it.each([
    ['above', 'Table 2: Parts in stock', 84, 'Table 2: Parts in stock'],
    ['below', 'Tabelle 4. Lager', 174, 'Tabelle 4. Lager'],
    ['in a sentence', 'Table 2 shows the stock', 84, undefined],
    ['of a figure', 'Figure 2: A hinge', 84, undefined],
    ['far away', 'Table 1: Staff', 20, undefined],
  ])('and a caption %s', async (_, text, y, caption) => {
    const { paper } = await paperWith(STOCK, 'lrr', { rules: 'book' });
    paper.text(text, 50, y);
    const [found] = findTables(await paper.placed());
    expect(found!.table.caption).toBe(caption);
    expect(rowsOf(found!.table.cells)).toEqual(STOCK);
  });

  it('does not take in the addresses above it', async () => {
    const { paper } = await paperWith(STOCK, 'lrr', { rules: 'none', gap: 8, boldHeader: false });
    const addresses = grid('Harbour Ltd|Mill Stores', 'Quay Street|Corn Lane', 'Portsmouth|Reading');
    paper.table({ rows: addresses, align: 'll', headerRows: 0 }, { rules: 'none', gap: 8, padding: 0 }, 50, 50);
    expect(await tablesOn(paper)).toEqual([STOCK]);
  });

  it('is found beside a column of prose', async () => {
    const { paper, right } = await paperWith(STOCK, 'lrr', { rules: 'none' });
    paper.paragraph(PROSE, right + 15, 80, 200, true);
    expect(await tablesOn(paper)).toEqual([STOCK]);
  });

  it.each([
    ['values that rise like page numbers', grid('Soil|Capacity', 'Sand|10', 'Loam|30', 'Clay|100', 'Peat|200'), 1],
    [
      'a balance that falls like an axis',
      grid('May|500|4,000', 'June|500|3,500', 'July|500|3,000', 'August|500|2,500'),
      0,
    ],
  ])('may have %s', async (_, rows, headerRows) => {
    const { paper } = await paperWith(rows, 'lrr'.slice(0, rows[0]!.length), { rules: 'none' }, headerRows);
    expect(await tablesOn(paper)).toEqual([rows]);
  });
});
