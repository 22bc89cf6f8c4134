import { describe, expect, test } from 'vitest';
import type { Page } from '../../core/page-model.ts';
import { parsePageRanges } from '../../core/page-ranges.ts';
import { extract } from '../../formats/extract.ts';
import { paragraphsOfText } from '../../formats/plain-paragraphs.ts';
import { makePdf, PROSE, read, withoutOcr, type Sheet } from './pdf/make-pdf.ts';
import { readFile } from './read-file.ts';

const TEXT = PROSE.join(' ');
const outlineOf = (page?: Page) => page?.blocks.map(({ kind, text }) => `${kind}: ${text}`);
const pageWith = (top: string, bottom: string) => (sheet: Sheet) =>
  sheet.text(top, 60, 40).lines(PROSE, 60, 200).text(bottom, 60, 770);

describe('running headers and footers', () => {
  test('are what the pages repeat, and page numbers', async () => {
    const { pages, content } = await read(
      makePdf(...[7, 8].map((page) => pageWith(`Harbour news, sheet ${page}`, `- ${page} -`))),
    );
    expect(outlineOf(pages[1])).toEqual(['header: Harbour news, sheet 8', `paragraph: ${TEXT}`, 'footer: - 8 -']);
    expect(content).toContain('Harbour news, sheet 8');
  });

  test('are not the sender and the bank account of a single page', async () => {
    const { pages } = await read(makePdf(pageWith('Quay Stores Ltd', 'Account 4410 2207')));
    expect(pages[0]!.blocks.map(({ kind }) => kind)).toEqual(['paragraph', 'paragraph', 'paragraph']);
  });

  test('are not the numbers and totals of invoices that follow each other', async () => {
    const { pages } = await read(
      makePdf(pageWith('Invoice 20417', 'Total 118.00'), pageWith('Invoice 20418', 'Total 119.00')),
    );
    expect(new Set(pages.flatMap(({ blocks }) => blocks.map(({ kind }) => kind)))).toEqual(new Set(['paragraph']));
  });
});

test('a PDF has captions and footnotes', async () => {
  const { pages } = await read(
    makePdf((sheet) =>
      sheet
        .lines(PROSE, 60, 200)
        .text('Figure 2: The quay at low tide', 60, 400)
        .text('Figure 2 shows the quay.', 60, 450)
        .lines(PROSE, 60, 560)
        .lines(['1 See the minutes of the board.'], 60, 660, 8),
    ),
  );
  expect(pages[0]!.blocks.map(({ kind }) => kind)).toEqual([
    'paragraph',
    'caption',
    'paragraph',
    'paragraph',
    'footnote',
  ]);
});

test('plain text is paragraphs, whatever its lines start with', async () => {
  const { pages } = await readFile('a.txt', '# of units: 12\n- 5 degrees\n\n \n  3. Rent\n  7. Keys\n');
  expect(outlineOf(pages[0])).toEqual(['paragraph: # of units: 12\n- 5 degrees', 'paragraph:   3. Rent\n  7. Keys']);
});

test('a long text gives a bounded number of blocks of bounded length, and keeps every line', () => {
  const [log, spaced] = ['a line of a log\n'.repeat(10_000).trim(), 'x\n\n'.repeat(400_000).trim()];
  expect(Math.max(...paragraphsOfText(log).map(({ length }) => length))).toBeLessThan(17_000);
  expect(paragraphsOfText(log).join('\n') === log).toBe(true);
  expect(paragraphsOfText(spaced).length).toBeLessThanOrEqual(100_000);
  expect(paragraphsOfText(spaced).join('\n\n') === spaced).toBe(true);
});

test('Markdown gives the blocks that its markup means, with the numbers as written', async () => {
  const markdown =
    '---\nauthor: Ann\n---\n## **Terms**\n\n3. Rent\n7. Keys\n   - spare\n12. Pets\n\n```\n  # no heading\n\nend\n```\n\na | b\n--- | ---\n1 | 2';
  expect((await readFile('a.md', markdown)).pages[0]!.blocks).toEqual([
    { kind: 'code', text: 'author: Ann' },
    { kind: 'heading', level: 2, text: 'Terms' },
    { kind: 'list-item', level: 1, marker: '3.', text: '3. Rent' },
    { kind: 'list-item', level: 1, marker: '7.', text: '7. Keys' },
    { kind: 'list-item', level: 2, text: 'spare' },
    { kind: 'list-item', level: 1, marker: '12.', text: '12. Pets' },
    { kind: 'code', text: '  # no heading\n\nend' },
    { kind: 'table', table: 0, headerRows: 1, text: 'a\tb\n1\t2' },
  ]);
});

test('angle brackets in Markdown cost no words', async () => {
  const { pages } = await readFile('a.md', 'Add a <script> tag for <b>List<String></b>.\n\n<div><textarea>\n\n# End');
  expect(outlineOf(pages[0])).toEqual([
    'paragraph: Add a <script> tag for List<String>.',
    'paragraph: <textarea>',
    'heading: End',
  ]);
});

test('Markdown with thousands of tags that are never closed keeps its words', async () => {
  const { pages } = await readFile('a.md', `${'<div>'.repeat(10_000)}kept`);
  expect(pages[0]!.blocks.at(-1)!.text).toMatch(/kept$/);
});

test('picked pages keep their numbers, and the others are not read', async () => {
  const pdf = await makePdf(...[1, 2, 3, 4].map((page) => (sheet: Sheet) => sheet.text(`Sheet ${page}`, 60, 300)));
  let pagesRead = 0;
  const { pages, properties } = await extract(
    pdf,
    'a.pdf',
    { ...withoutOcr(), progress: () => pagesRead++ },
    parsePageRanges('4-, 2'),
  );
  expect(pages.map(({ number, text }) => [number, text])).toEqual([
    [2, 'Sheet 2'],
    [4, 'Sheet 4'],
  ]);
  // Assembling the document reports progress twice.
  expect([properties.pages, pagesRead - 2]).toEqual([4, 2]);
});

test.each(['', '0', '3-2', 'a', '1,,2', '-4', '1.5'])('%j is no range of pages', (text) => {
  expect(() => parsePageRanges(text)).toThrow('not a range of pages');
});
