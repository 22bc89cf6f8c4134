import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import type { Table } from '../../../core/extraction.ts';
import { line, numberStyles, paragraphs, part, read, sharedStrings, sheet, styled, xlsx, type Value } from './build.ts';

const readSheet = (...parts: Parameters<typeof sheet>) => read(xlsx({ Data: sheet(...parts) }));
const merges = (...ranges: string[]) =>
  `<mergeCells>${ranges.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells>`;
const shown = ({ cells }: Table) => cells.map(({ text, value }) => (value === undefined ? [text] : [text, value]));
function grid({ cells }: Table) {
  const rows: string[][] = [];
  for (const { row, col, text } of cells) (rows[row] ??= [])[col] = text;
  return Array.from(rows, (row = []) => row.join('|'));
}

test('reads a workbook that another program wrote', async () => {
  const rows = [
    ['Item', 'Due'],
    ['Rent', { value: new Date('2024-03-01'), type: Date, format: 'd mmm yyyy' }],
  ];
  const { content, tables, pages } = await read(await writeWorkbook(rows, { sheet: 'Costs' }).toBuffer());
  expect(content).toBe('## Costs\n\n| Item | Due |\n| --- | --- |\n| Rent | 1 Mar 2024 |');
  expect(tables).toMatchObject([{ sheet: 'Costs', page: 1, headerRows: 1 }]);
  expect(pages).toMatchObject([{ number: 1, name: 'Costs' }]);
});

describe('cells', () => {
  test.each<[string | number, number, string, unknown]>([
    ['0.0%', 0.075, '7.5%', 0.075],
    ['"$"#,##0.00', 2500, '$2,500.00', 2500],
    [44, -5, '$(5.00)', -5],
    ['#,##0.00 [$€-407]', 1234.5, '1,234.50 €', 1234.5],
    ['[>999]0.0,"k";0', 1500, '1.5k', 1500],
    ['00000', 123, '00123', 123],
    [0, 0.1 + 0.2, '0.3', 0.1 + 0.2],
    [0, 4006381333931, '4006381333931', 4006381333931],
    [14, 45000, '3/15/2023', '2023-03-15'],
    ['[$-407]d. mmmm yyyy', 45000, '15. März 2023', '2023-03-15'],
    ['yyyy-mm-dd hh:mm', 45000.604166666664, '2023-03-15 14:30', '2023-03-15T14:30:00'],
    ['h:mm AM/PM', 0.75, '6:00 PM', '18:00:00'],
    ['[h]:mm', 1.5, '36:00', 'PT36H0M0S'],
    [14, -3, '-3', -3],
    ['0.0.0x y', 3, '3', 3],
  ])('shows format %s of %d as %s', async (code, stored, text, value) => {
    const { tables } = await read(xlsx({ Data: sheet([[styled(stored, 1)]]) }, { styles: numberStyles(code) }));
    expect(shown(tables[0]!)).toEqual([[text, value]]);
  });

  test('reads the results of formulas, and every type of cell', async () => {
    const typed = (attributes: string, value: string, formula = '') => ({
      attributes,
      content: `${formula}<v>${value}</v>`,
    });
    const row = [
      typed('s="1"', '45000', '<f>DATE(2023,3,15)</f>'),
      typed('t="str"', 'a_x000D_b', '<f>A9</f>'),
      typed('t="str"', '', '<f>""</f>'),
      typed('t="b"', '1'),
      typed('t="e"', '#DIV/0!'),
      typed('t="d" s="1"', '2024-02-29T00:00:00Z'),
      typed('t="s"', '0'),
      '007',
    ];
    const strings = sharedStrings(['<r><t>日</t></r><r><t>本</t></r><rPh><t>ニホン</t></rPh>']);
    const { tables, issues } = await read(
      xlsx({ Data: sheet([row]) }, { styles: numberStyles('dd.mm.yyyy'), strings }),
    );
    expect(tables.flatMap(shown)).toEqual([
      ['15.03.2023', '2023-03-15'],
      ['a\nb'],
      ['TRUE', true],
      ['#DIV/0!'],
      ['29.02.2024', '2024-02-29'],
      ['日本'],
      ['007'],
    ]);
    expect(issues).toEqual([]);
  });

  test('gives a number or date that is stored as text its value, as in a CSV file', async () => {
    const { tables } = await readSheet([['420000', '$2,500.00', '2026-05-01', '00123', '03/04/2026']]);
    expect(tables[0]!.cells.map(({ value }) => value)).toEqual([420000, 2500, '2026-05-01', undefined, undefined]);
  });

  test('counts days from 1904 where the workbook does', async () => {
    const row = [styled(43538, 1), { attributes: 't="d" s="1"', content: '<v>2023-03-15</v>' }];
    const { tables } = await read(xlsx({ Data: sheet([row]) }, { styles: numberStyles(14) }, 'date1904="true"'));
    expect(tables[0]!.cells.map(({ value }) => value)).toEqual(['2023-03-15', '2023-03-15']);
  });

  test('names formulas that were never calculated, and texts that are missing', async () => {
    const formula = { attributes: '', content: '<f>A1*2</f><v/>' };
    const { tables, issues } = await readSheet([[1, formula, formula, { attributes: 't="s"', content: '<v>4</v>' }]]);
    expect(grid(tables[0]!)).toEqual(['1|=A1*2|=A1*2']);
    expect(issues).toMatchObject([
      { code: 'unread-part', page: 1, message: expect.stringContaining('B1 and 1 more') },
      { code: 'malformed-content', message: expect.stringContaining('D1') },
    ]);
  });

  test('places cells that have no address, or come out of order', async () => {
    const rows =
      '<row r="2"><c r="B2"><v>4</v></c><c r="A2"><v>3</v></c></row><row><c><v>5</v></c><c><v>6</v></c></row><row r="1"><c><v>1</v></c><c><v>2</v></c></row>';
    expect((await readSheet(rows)).tables.map(grid)).toEqual([['1|2', '3|4', '5|6']]);
  });

  test('gives two cells for the two corners of a sheet', async () => {
    const rows = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>';
    expect((await readSheet(rows)).tables.map(grid)).toEqual([['1', '|2']]);
  });

  test('gives a merge as one cell, and keeps later columns in place', async () => {
    const rows = [
      ['Region', 'Sales', 'Sales', 'Staff'],
      [null, 'Q1', 'Q2', 'left over'],
      ['North', 1, 2, 3],
      [null, 4, 5, 6],
    ];
    const { tables, content } = await readSheet(rows, merges('A1:A2', 'B1:C1', 'D1:D2', 'A3:A4', 'F1:XFD1048576'));
    expect(tables.map(grid)).toEqual([['Region|Sales||Staff', '|Q1|Q2', 'North|1|2|3', '|4|5|6']]);
    expect(tables[0]!.cells.slice(0, 2)).toMatchObject([
      { rowSpan: 2, colSpan: 1 },
      { rowSpan: 1, colSpan: 2 },
    ]);
    expect(tables[0]!.headerRows).toBe(2);
    expect(content).toContain('Hidden by a merge in D2: left over');
  });
});

describe('tables on a sheet', () => {
  const [header, pens, ink] = [
    ['Item', 'Count', 'Price'],
    ['Pens', 4, 2],
    ['Ink', 1, 9],
  ];
  const clean = ['Item|Count|Price', 'Pens|4|2', 'Ink|1|9'];

  test.each<[string, Value[][], string?]>([
    ['titles', [['Stock'], ['March'], [], header, pens, ink]],
    ['a title that touches it', [['Stock'], header, pens, ink]],
    ['a merged title', [['Stock'], header, pens, ink], merges('A1:C1')],
    ['a title in the middle', [[null, 'Stock'], header, pens, ink]],
  ])('takes %s above the header as text and caption', async (_, rows, after) => {
    const { tables, content } = await readSheet(rows, after);
    expect(tables.map(grid)).toEqual([clean]);
    expect(tables[0]).toMatchObject({ caption: 'Stock', headerRows: 1 });
    expect(content.match(/Stock/g)).toHaveLength(1);
  });

  test.each<[string, Value[][]]>([
    ['empty rows', [[], header, [], pens, [], [], [], ink]],
    ['a margin', [[], ...[header, pens, ink].map((row) => [null, null, ...row])]],
    ['an empty column', [header, pens, ink].map(([item, ...rest]) => [item!, null, ...rest])],
    ['a note under it', [header, pens, ink, [], ['Prices are net']]],
  ])('reads the same table with %s', async (_, rows) => {
    expect((await readSheet(rows)).tables.map(grid)).toEqual([clean]);
  });

  test.each<[string, Value[][], string[][]]>([
    [
      'one under the other',
      [header, pens, ink, [], ['Name', 'Age', 'Room'], ['Ada', 36, 2]],
      [clean, ['Name|Age|Room', 'Ada|36|2']],
    ],
    [
      'side by side',
      [
        [...header, null, 'Name', 'Age'],
        [...pens, null, 'Ada', 36],
        [...ink, null, 'Bo', 7],
      ],
      [clean, ['Name|Age', 'Ada|36', 'Bo|7']],
    ],
    [
      'of text only',
      [['a', 'b', 'c'], ['d', 'e', 'f'], [], ['g', 'h'], ['i', 'j']],
      [
        ['a|b|c', 'd|e|f'],
        ['g|h', 'i|j'],
      ],
    ],
    ['of which one is a remark', [['Printed:', 2], header, pens, ink], [['Printed:|2'], clean]],
  ])('finds two tables %s', async (_, rows, expected) => {
    expect((await readSheet(rows)).tables.map(grid)).toEqual(expected);
  });

  test('keeps a statement with sections, spacing and a lone total whole', async () => {
    const rows = [
      [null, 'Note', null, 2023, 2024],
      ['Cash', 'a', null, 5, 6],
      [],
      ['Debts'],
      ['Loans', 'b', null, 7, 8],
      [],
      [null, null, null, null, 14],
    ];
    const { tables } = await readSheet(rows);
    expect(tables.map(grid)).toEqual([['|Note|2023|2024', 'Cash|a|5|6', 'Debts', 'Loans|b|7|8', '|||14']]);
    expect(tables[0]!.headerRows).toBe(1);
  });

  test('takes a merge over some of the columns as a header', async () => {
    const { tables } = await readSheet([['Goods'], header, pens], merges('A1:B1'));
    expect(tables).toMatchObject([{ headerRows: 2 }]);
    expect(tables[0]!.cells[0]).toMatchObject({ text: 'Goods', colSpan: 2 });
  });

  test('parts two tables of numbers that stand side by side', async () => {
    const { tables } = await readSheet([
      ['x', 'y', null, 'u', 'v'],
      [1, 2, null, 3, 4],
    ]);
    expect(tables.map(grid)).toEqual([
      ['x|y', '1|2'],
      ['u|v', '3|4'],
    ]);
  });

  test('takes no row of data for a header', async () => {
    expect((await readSheet([pens, ink])).tables).toMatchObject([{ headerRows: 0 }]);
  });

  test('follows the tables that a sheet declares', async () => {
    const declared = (range: string) => part(`xl/tables/${range.slice(0, 2)}.xml`, 'table', `table ref="${range}"`, '');
    const rows = [['a', 'b'], ['c', 'd'], [], ['Second'], ['e', 'f'], ['g', 'h']];
    const { tables } = await readSheet(rows, '', { one: declared('A1:B2'), two: declared('A5:B6') });
    expect(tables.map(grid)).toEqual([
      ['a|b', 'c|d'],
      ['e|f', 'g|h'],
    ]);
    expect(tables[1]!.caption).toBe('Second');
  });

  test('writes every cell exactly once, however they are scattered', async () => {
    const kinds = fc.array(fc.array(fc.constantFrom('empty', 'empty', 'text', 'number'), { maxLength: 8 }), {
      maxLength: 14,
      size: 'max',
    });
    const range = fc.constantFrom('A1:B3', 'B2:D5', 'A4:H6', 'E1:F9', 'C8:D12');
    const property = fc.asyncProperty(kinds, fc.uniqueArray(range, { maxLength: 2 }), async (places, ranges) => {
      let count = 1000;
      const rows = places.map((row) =>
        row.map((kind) => (kind === 'empty' ? null : kind === 'text' ? `t${count++}` : count++)),
      );
      const related = ranges.map((ref) => [
        ref,
        part(`xl/tables/${ref.slice(0, 2)}.xml`, 'table', `table ref="${ref}"`, ''),
      ]);
      const { content } = await readSheet(rows, '', Object.fromEntries(related));
      expect(content.match(/\d{4}/g)?.map(Number).sort() ?? []).toEqual(
        Array.from({ length: count - 1000 }, (_, index) => 1000 + index),
      );
    });
    await fc.assert(property, { seed: 7, numRuns: 150 });
  });
});

test('reads printed headers, shapes and comments', async () => {
  const margins =
    '<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D&amp;RSecret</oddHeader><oddFooter>&amp;CPage &amp;P of &amp;N</oddFooter></headerFooter>';
  const box = (row: number, text: string) =>
    `<xdr:twoCellAnchor><xdr:from><xdr:row>${row}</xdr:row></xdr:from><xdr:sp><xdr:txBody>${line(text)}</xdr:txBody></xdr:sp></xdr:twoCellAnchor>`;
  const note = (cell: string, text: string) =>
    `<comment ref="${cell}" authorId="0"><text><t>${text}</t></text></comment>`;
  const related = {
    drawing: part('xl/drawings/drawing1.xml', 'drawing', 'xdr:wsDr', box(9, 'Lower box') + box(2, 'Upper box')),
    notes: part(
      'xl/comments1.xml',
      'comments',
      'comments',
      `<authors><author>Ada</author></authors><commentList>${note('A1', 'Ada:\nEstimate')}${note('B1', '[Threaded comment] Why?')}</commentList>`,
    ),
    threads: part(
      'xl/threads.xml',
      'threadedComment',
      'thread:ThreadedComments',
      '<thread:threadedComment ref="B1" personId="1"><thread:text>Why?</thread:text></thread:threadedComment>',
    ),
  };
  const people = part(
    'xl/persons/person.xml',
    'person',
    'thread:personList',
    '<thread:person id="1" displayName="Bo"/>',
  );
  const { content } = await read(xlsx({ Data: sheet([], margins, related) }, { people }));
  expect(content).toBe(
    paragraphs(
      '## Data',
      'Upper box',
      'Lower box',
      'Comment on B1 by Bo: Why?',
      'Comment on A1 by Ada: Estimate',
      'R&D',
      'Secret',
    ),
  );
});
