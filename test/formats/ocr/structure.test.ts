import { expect, test } from 'vitest';
import { readFile } from '../read-file.ts';
import { print, scan } from './scans.ts';

const OPENING =
  'The tenant takes the ground floor of the building for a term of three years, and may use the yard behind it for deliveries on working days.';
const CLOSING =
  'Either party may end this lease by a letter that reaches the other party at least three months before the end of a year.';

test('a scan gives headings, paragraphs and lists', async () => {
  const page = await print(
    (sheet) => {
      sheet.text('Terms of the Lease', { bold: true, size: 20 });
      sheet.text(OPENING);
      sheet.text('• Keep the stairs free of goods\n• Lock the gate at night');
      sheet.text(CLOSING);
    },
    { paper: [380, 260], dpi: 250 },
  );
  const { content, properties } = await readFile('scan.jpg', await scan(page, { skew: -1.5 }));
  expect(content).toBe(
    ['# Terms of the Lease', OPENING, '- Keep the stairs free of goods\n- Lock the gate at night', CLOSING].join(
      '\n\n',
    ),
  );
  expect(properties).toMatchObject({ title: 'Terms of the Lease', titleSource: 'content' });
});

test('a scanned table gives its cells, with their values', async () => {
  const rows = [
    ['First year', '2026-01-01', '$2,500.00'],
    ['Second year', '2027-01-01', '$2,575.50'],
    ['Third year', '2028-01-01', '$2,652.25'],
  ];
  const columns = [
    { header: 'Period', width: 0.4 },
    { header: 'From', width: 0.3 },
    { header: 'Rent', width: 0.3, right: true },
  ];
  const page = await print(
    (sheet) => {
      sheet.text(OPENING);
      sheet.table(columns, rows);
    },
    { family: 'sans', size: 11, paper: [400, 220], dpi: 250 },
  );
  const { grid, tables, content } = await readFile('scan.jpg', await scan(page, { skew: 2 }));
  expect(grid).toEqual([['Period', 'From', 'Rent'], ...rows]);
  expect(tables).toMatchObject([{ page: 1, headerRows: 1 }]);
  expect(tables[0]!.cells.filter(({ col }) => col === 2).map(({ value }) => value)).toEqual([
    undefined,
    2500,
    2575.5,
    2652.25,
  ]);
  expect(content).toContain(OPENING);
});

test('a lone page number is not passed over', async () => {
  const page = await print(
    (sheet) => {
      sheet.text(OPENING, {}, 120);
      sheet.text('47', { align: 'centre' });
    },
    { paper: [380, 260] },
  );
  expect((await readFile('scan.png', page)).content).toBe(`${OPENING}\n\n47`);
});
