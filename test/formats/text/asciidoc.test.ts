import { expect, test } from 'vitest';
import { readFile } from '../read-file.ts';

const read = (text: string) => readFile('a.adoc', text);

test('becomes Markdown, with its properties', async () => {
  const { content, properties, issues } = await read(
    "= R&D guide\nAnn Lee\n2024-03-15\n:product: Acme\n:toc:\n\n== Use\n\nIt's *{product}*... 10^6^ times.\n\n. One\n** Inner\n. Two\n\n----\na  < b\n----",
  );
  expect(content).toBe(
    "# R&D guide\n\nAnn Lee\n2024-03-15\n\n## Use\n\nIt's Acme... 10^6 times.\n\n1. One\n   - Inner\n2. Two\n\n```\na  < b\n```",
  );
  expect(properties).toMatchObject({ title: 'R&D guide', author: 'Ann Lee', modifiedAt: '2024-03-15' });
  expect(issues).toEqual([]);
});

test('keeps notes, terms, footnotes and links, and finds no table in them', async () => {
  const { content, tables } = await read(
    'NOTE: Mind the gap.\n\nCPU:: The processor.footnote:[Or several.]\n\nSee https://example.com/a[the site].',
  );
  for (const text of ['Mind the gap.', 'CPU', 'The processor.', 'Or several.', '[the site](https://example.com/a)']) {
    expect(content).toContain(text);
  }
  expect(tables).toEqual([]);
});

test('reads a table with its caption, header and spans', async () => {
  const { tables, grid } = await read('.Rent\n|===\n|Year |Net |Tax\n\n.2+|2024 |1,200.50 |7%\n2+|waived\n|===');
  expect(grid).toEqual([
    ['Year', 'Net', 'Tax'],
    ['2024', '1,200.50', '7%'],
    ['', 'waived'],
  ]);
  expect(tables[0]).toMatchObject({ caption: 'Rent', headerRows: 1 });
  expect(tables[0]?.cells.slice(3)).toMatchObject([{ rowSpan: 2 }, { value: 1200.5 }, { value: 0.07 }, { colSpan: 2 }]);
});

test('takes a row of names above values for the header, though it is not marked', async () => {
  expect((await read('|===\n|Item |Price\n|Tea |3\n|===')).tables[0]?.headerRows).toBe(1);
  expect((await read('|===\n|Cake |4\n|Tea |3\n|===')).tables[0]?.headerRows).toBe(0);
});

test('reads a table of separated values', async () => {
  expect((await read(',===\nItem,Price\n\nTea,3\n,===')).grid).toEqual([
    ['Item', 'Price'],
    ['Tea', '3'],
  ]);
});

test.each(['|===\n|a |b\n|c |d\n|orphan\n|===', '|===\n|a |b\n3+|orphan\n|c |d\n|===', ',===\na,b\nc,d\norphan\n,==='])(
  'a row that does not fit its table loses no word: %j',
  async (table) => {
    const { content, codes } = await read(`Before\n\n${table}\n\nAfter`);
    expect(content).toContain('orphan');
    expect(codes).toEqual(['malformed-content']);
  },
);

test('an include is a link, and reads no file', async () => {
  const { content } = await read(`include::${import.meta.filename}[]`);
  expect(content).toBe(import.meta.filename);
});
