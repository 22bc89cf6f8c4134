import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readFile } from '../read-file.ts';

const read = (text: string) => readFile('a.csv', text);
const CLEAN = 'Name,City,Amount\nAnn,"Paris, 8e",12.5\nBob,Oslo,7\n';
const GRID = [
  ['Name', 'City', 'Amount'],
  ['Ann', 'Paris, 8e', '12.5'],
  ['Bob', 'Oslo', '7'],
];

test('gives a pipe table and typed cells', async () => {
  const { content, tables, issues } = await read(CLEAN);
  expect(content).toBe('| Name | City | Amount |\n| --- | --- | --- |\n| Ann | Paris, 8e | 12.5 |\n| Bob | Oslo | 7 |');
  expect(tables).toMatchObject([{ page: null, headerRows: 1 }]);
  expect(tables[0]?.cells[5]).toEqual({ row: 1, col: 2, rowSpan: 1, colSpan: 1, text: '12.5', value: 12.5 });
  expect(issues).toEqual([]);
});

test.each([
  ['semicolons', 'Name;City;Amount\nAnn;Paris, 8e;12.5\nBob;Oslo;7'],
  ['tabs', 'Name\tCity\tAmount\nAnn\tParis, 8e\t12.5\nBob\tOslo\t7'],
  ['pipes', 'Name|City|Amount\nAnn|Paris, 8e|12.5\nBob|Oslo|7'],
  ["Excel's sep line", 'sep=:\nName:City:Amount\nAnn:Paris, 8e:12.5\nBob:Oslo:7'],
  ['spaces around fields', 'Name, City, Amount\nAnn , "Paris, 8e" , 12.5\nBob, Oslo, 7'],
  ['Windows line ends', CLEAN.replaceAll('\n', '\r\n')],
  ['old Mac line ends', CLEAN.replaceAll('\n', '\r')],
  ['trailing separators', CLEAN.replaceAll('\n', ',\n')],
  ['empty rows', `\n${CLEAN.replaceAll('\n', '\n,,\n  \n')}`],
  ['a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ["Excel's text formulas", CLEAN.replace('Oslo', '="Oslo"')],
])('%s give the same result', async (_, text) => {
  expect(await read(text)).toEqual(await read(CLEAN));
});

describe('lines above the header', () => {
  test.each([
    ['Sales 2024\n', 'Sales 2024'],
    ['Sales 2024,,\n,,\n', 'Sales 2024'],
    ['Sales, March 2024\n\n', 'Sales, March 2024'],
    ['Account:,12345\nPeriod:,2024\n', 'Account: 12345\n\nPeriod: 2024'],
    ['# exported today\n# by Ann\n', '# exported today\n\n# by Ann'],
  ])('%j is text before the table', async (preamble, text) => {
    const { content, grid, tables } = await read(preamble + CLEAN);
    expect(content).toBe(`${text}\n\n${(await read(CLEAN)).content}`);
    expect(grid).toEqual(GRID);
    expect(tables[0]?.headerRows).toBe(1);
  });

  test('a title is the caption and the title', async () => {
    const { tables, properties } = await read(`Sales 2024\n${CLEAN}`);
    expect([tables[0]?.caption, properties.title]).toEqual(['Sales 2024', 'Sales 2024']);
  });

  test('many of them do not hide the separator', async () => {
    const { grid } = await read(`${'A note\n'.repeat(12)}Item;Price\nTea;3,50\nCake;4,25`);
    expect(grid.at(-1)).toEqual(['Cake', '4,25']);
  });
});

test.each([
  ['Ann,12,2024-01-02\nBob,7,2024-01-03', 0],
  ['Region,2023,2024\nNorth,10,12', 1],
  [',Q1,Q2\nNorth,10,12', 1],
  ['Name,City\nAnn,Paris', 1],
  ['Name,City', 1],
  [',Sales,,Costs,\nRegion,Q1,Q2,Q1,Q2\nNorth,1,2,3,4', 2],
  ['Region,Sales,\n,Q1,Q2\nNorth,1,2', 2],
  ['Name,City\nAnn,Paris,extra\nBob,Oslo,extra', 1],
])('%j keeps all its rows, %i of them headers', async (text, headerRows) => {
  const { tables, grid } = await read(text);
  expect(tables[0]?.headerRows).toBe(headerRows);
  expect(grid).toHaveLength(text.split('\n').length);
});

test.each([
  ['ragged rows', 'a,b,c,\n1\n1,2,3,4', [['a', 'b', 'c'], ['1'], ['1', '2', '3', '4']]],
  [
    'decimal commas without a header',
    '1,5;2,5\n3,5;4,5',
    [
      ['1,5', '2,5'],
      ['3,5', '4,5'],
    ],
  ],
  ['one column of decimal commas', 'Amount\n12,50\n7,25', [['Amount'], ['12,50'], ['7,25']]],
  ['one column with a semicolon', 'Note\nfirst; second\nthird', [['Note'], ['first; second'], ['third']]],
  [
    'lists inside cells',
    'id,tags\n1,a;b;c\n2,d;e;f',
    [
      ['id', 'tags'],
      ['1', 'a;b;c'],
      ['2', 'd;e;f'],
    ],
  ],
  [
    'an empty first cell between tabs',
    'a\tb\n\tx\ny\tz',
    [
      ['a', 'b'],
      ['', 'x'],
      ['y', 'z'],
    ],
  ],
  [
    'inch marks',
    'a,b\n5" nail,2\n6" nail,3',
    [
      ['a', 'b'],
      ['5" nail', '2'],
      ['6" nail', '3'],
    ],
  ],
  [
    'a quoted word',
    'a,b\n"Best" tea,2',
    [
      ['a', 'b'],
      ['"Best" tea', '2'],
    ],
  ],
  [
    'backslash escapes',
    'a,b\n"say \\"hi\\", Ann",2',
    [
      ['a', 'b'],
      ['say "hi", Ann', '2'],
    ],
  ],
])('reads %s', async (_, text, grid) => {
  expect(await read(text)).toMatchObject({ grid, issues: [] });
});

test.each(['Cy,Bern', 'Cy,"Bern"'])('a quote left open before %s is named, and swallows no row', async (last) => {
  const { grid, issues } = await read(`Name,City\nAnn,"Paris\nBob,Oslo\n${last}\n`);
  expect(grid.map((row) => row[1])).toEqual(['City', '"Paris', 'Oslo', 'Bern']);
  expect(issues).toEqual([{ code: 'malformed-content', message: expect.stringContaining('line 2') }]);
});

test('a row with too many fields is named, and its pieces are no numbers', async () => {
  const { tables, issues } = await read('Artikel,Preis\nTisch,99\nSchrank,1,249.00\nStuhl,45');
  expect(issues).toEqual([{ code: 'malformed-content', message: expect.stringContaining('Row 3 has more fields') }]);
  expect(tables[0]?.cells.flatMap(({ value }) => value ?? [])).toEqual([99, 45]);
});

test.each([
  [
    'details as wide as the table',
    'Konto:;DE44\nStand:;1.4.2026\nText;Betrag\nMiete;900\nGas;55',
    [['Text', 'Betrag']],
  ],
  ['details without colons', 'Compte,4471\nAgence,Lyon\n\nLibellé,Montant\nLoyer,800', [['Libellé', 'Montant']]],
  ['a title as wide as the table', 'Ventas;marzo 2026\nTienda;Importe\nSur;12\nNorte;9', [['Tienda', 'Importe']]],
  ['a row of units', 'Probe 1,Mass\nid,kg\nA,12\nB,9', [['Probe 1', 'Mass']]],
  ['a first row without values', 'Region,Q1 2026\nNorth,n/a\nSouth,9\nEast,4', [['Region', 'Q1 2026']]],
  ['an empty row inside', 'Name,Sum\nAnn,1\nBob,2\n\nCy,n/a\nDi,4', [['Name', 'Sum']]],
  ['an empty row among words', 'Name,City\nAnn,Rome\nBob,Oslo\n\nCy,Bern\nDi,Linz', [['Name', 'City']]],
  [
    'a second and a third table',
    'Tag;Umsatz\nMo;5\nDi;7\n;\nLager\nWare;Ort;Zahl\nMehl;A;3\nSalz;B;8\n\n\nName;Stunden\nEva;38',
    [
      ['Tag', 'Umsatz'],
      ['Ware', 'Ort', 'Zahl'],
      ['Name', 'Stunden'],
    ],
  ],
])('finds the headers of a file with %s', async (_, text, headers) => {
  const { tables, issues } = await read(text);
  expect(tables.map(({ cells }) => cells.filter(({ row }) => row === 0).map(({ text }) => text))).toEqual(headers);
  expect(issues).toEqual([]);
});

test('escapes pipes and line breaks in the text only', async () => {
  const { content, grid } = await read('a,b\n"x|y","one\ntwo"');
  expect(content).toContain('| x\\|y | one two |');
  expect(grid[1]).toEqual(['x|y', 'one\ntwo']);
});

test('past three million cells the text stays whole, and the issue says where the table ends', async () => {
  const row = `é${','.repeat(999)}\n`;
  const { grid, content, issues } = await read(`${row.repeat(3000)}last,row\n`);
  expect(grid).toHaveLength(3000);
  expect(content.endsWith('| é |\n\nlast,row')).toBe(true);
  expect(issues).toEqual([{ code: 'unread-part', message: expect.stringContaining('first 3,000 rows') }]);
});

test('any cells come back as they were written, whatever the separator', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'aé1 ,;|\t"\n\\'), maxLength: 6 }).map((text) => `x${text}x`);
  const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(...',;|\t'), async (written, separator) => {
      const quoted = (text: string) => (/[,;|\t"\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const { grid } = await read(written.map((row) => row.map(quoted).join(separator)).join('\n'));
      expect(grid).toEqual(written);
    }),
    { seed: 4, numRuns: 300 },
  );
});
