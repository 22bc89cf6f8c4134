import { expect, test } from 'vitest';
import { readFile } from '../read-file.ts';

const read = (text: string) => readFile('a.md', text);

test('stays as written, and its tables have plain, typed cells', async () => {
  const markdown = '# Menu\n\nItem | Price\n:-- | --:\n**Tea** \\| [milk](m.html) | $2,500.00\n\n* one_two';
  const { content, grid, tables } = await read(markdown);
  expect(content).toBe(markdown);
  expect(grid).toEqual([
    ['Item', 'Price'],
    ['Tea | milk', '$2,500.00'],
  ]);
  expect(tables).toMatchObject([{ page: null, headerRows: 1 }]);
  expect(tables[0]?.cells.at(-1)?.value).toBe(2500);
});

test('finds tables in lists and quotes, and not in code', async () => {
  const table = (text: string, lead = '') => ['| h |', '| - |', `| ${text} |`].map((line) => lead + line).join('\n');
  const { tables } = await read(
    `\`\`\`\n${table('code')}\n\`\`\`\n\n${table('quoted', '> ')}\n\n- a\n\n${table('listed', '  ')}`,
  );
  expect(tables.map(({ cells }) => cells[1]?.text)).toEqual(['quoted', 'listed']);
});

test('reads an HTML table with its spans', async () => {
  const { tables, grid } = await read(
    '<table><caption>Rent</caption><tr><th rowspan=2>Year<th colspan=2>Due<tr><th>Net<th>Tax<tr><td>1<td>9<td>2</table>',
  );
  expect(grid).toEqual([
    ['Year', 'Due'],
    ['', 'Net', 'Tax'],
    ['1', '9', '2'],
  ]);
  expect(tables[0]).toMatchObject({ caption: 'Rent', headerRows: 2 });
  expect(tables[0]?.cells.slice(0, 2)).toMatchObject([{ rowSpan: 2 }, { colSpan: 2 }]);
});

test('takes properties from front matter', async () => {
  const { properties } = await read('---\ntitle: "Trip: day one"\nauthor: Ann Lee\ndate: 2024-03-15\n---\n\n# Start');
  expect(properties).toMatchObject({
    title: 'Trip: day one',
    titleSource: 'file',
    author: 'Ann Lee',
    createdAt: '2024-03-15',
  });
});

test('a very long file keeps its text, and says that its tables were not read', async () => {
  const markdown = `| a |\n| - |\n${'word\n'.repeat(1_000_000)}end`;
  const { content, codes } = await read(markdown);
  expect([content === markdown, codes]).toEqual([true, ['unread-part']]);
});
