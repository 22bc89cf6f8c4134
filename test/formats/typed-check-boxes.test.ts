import { expect, test } from 'vitest';
import { cell, docx, para, read as readOffice, table, wordPart } from './office/build.ts';
import { makePdf, PROSE, read, scanOf } from './pdf/make-pdf.ts';
import { readFile } from './read-file.ts';

const inWord = async (text: string) =>
  (
    await readOffice(
      docx(
        text
          .split('\n\n')
          .map((each) => para(each))
          .join(''),
      ),
    )
  ).content;

test.each([
  ['[X] Annual report', '☒ Annual report'],
  ['[ ] by post\n\n[x] by hand', '☐ by post\n\n☒ by hand'],
  ['Is it a shell company? Yes [  ] No [ X ]', 'Is it a shell company? Yes ☐ No ☒'],
  ['Stand: [ ] Ledig [ ] Verheiratet', 'Stand: ☐ Ledig ☐ Verheiratet'],
  ['Large filer [ ]\n\nSmall filer [X]', 'Large filer ☐\n\nSmall filer ☒'],
  ['[X] Paid within [X] days', '☒ Paid within [X] days'],
])('%j has check boxes', async (typed, content) => {
  expect(await inWord(typed)).toBe(content);
});

test.each([
  'As shown in [X], the rate falls. See also [x]',
  '[IX] Roe, A. Tides.\n\n[X] Doe, B. Winds.',
  '[X] is the concentration, and [X] = 0.2',
  'Set a[x] and int[ ] Values to zero.',
  'The buyer pays $[ ] within [X] days of [ ] May.',
  'Name: [X]',
])('%j has none', async (typed) => {
  expect(await inWord(typed)).toBe(typed);
});

test('cells have check boxes, and code, Markdown and text files stay as typed', async () => {
  const styles = wordPart('styles', 'w:styles', '<w:style w:styleId="Code"/>');
  const body =
    table([cell('Keys'), cell('[X]')], [cell('Card'), cell('[ ]')]) + para('[X] Done', '<w:pStyle w:val="Code"/>');
  const { tables, content } = await readOffice(docx(body, { styles }));
  expect(tables[0]?.cells.map(({ text }) => text)).toEqual(['Keys', '☒', 'Card', '☐']);
  expect(content).toContain('```\n[X] Done\n```');
  for (const name of ['a.md', 'a.txt'])
    expect((await readFile(name, '- [x] Done\n- [ ] Open')).content).toBe('- [x] Done\n- [ ] Open');
});

test('a check box in a PDF is one word, with the box of its brackets', async () => {
  const { content, pages } = await read(
    makePdf((sheet) => sheet.lines(PROSE, 60, 100).text('[ ] Tenant [X] Landlord', 60, 300)),
  );
  expect(content.split('\n').at(-1)).toBe('☐ Tenant ☒ Landlord');
  const words = pages[0]!.words.slice(-4);
  expect(words.map(({ text }) => text)).toEqual(['☐', 'Tenant', '☒', 'Landlord']);
  expect((words[0]!.box[2] - words[0]!.box[0]) * 600).toBeCloseTo(9, 0);
});

test('a scan has check boxes', async () => {
  const scan = await scanOf((sheet) => sheet.lines(PROSE, 60, 100).text('[X] Tenant pays for water', 60, 300));
  expect((await readFile('a.png', scan)).content).toContain('☒ Tenant pays for water');
});
