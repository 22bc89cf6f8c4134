import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { joinLines } from '../../layout/hyphenation.ts';
import { layOutPage } from '../../layout/lay-out-page.ts';
import { contentOfPage, HEIGHT, makePdf, PROSE, read, type Sheet } from '../formats/pdf/make-pdf.ts';

const TEXT = PROSE.join(' ');
const LEFT = [
  'The harbour was dredged in the spring so',
  'that larger ships could reach the quay at',
  'any state of the tide, and the work went',
  'on through the summer until the autumn',
];
const RIGHT = [
  'storms put an end to it for that year, and',
  'the barges were towed up the river again',
  'to lie in the basin until the ice had gone',
  'and the crews came back from the farms.',
];
const blocksOf = async (draw: (sheet: Sheet) => unknown) => (await contentOfPage(draw)).split('\n\n');
const rowByRow = (sheet: Sheet, y: number) =>
  LEFT.forEach((line, row) => sheet.text(line, 60, y + 14 * row).text(RIGHT[row]!, 290, y + 14 * row));

describe('reading order', () => {
  test('columns are read in turn, whatever the order of drawing', async () => {
    const blocks = await blocksOf((sheet) => {
      sheet.text('Page 3', 280, 770).lines(PROSE, 60, 300);
      rowByRow(sheet, 200);
      sheet.text('A year in the life of the harbour', 60, 160, { size: 22 }).text('Harbour news', 400, 40);
    });
    expect(blocks).toEqual([
      'Harbour news',
      '# A year in the life of the harbour',
      [...LEFT, ...RIGHT].join(' '),
      TEXT,
      'Page 3',
    ]);
  });

  test('a footnote does not cut a paragraph that runs into the next column', async () => {
    const blocks = await blocksOf((sheet) => {
      rowByRow(sheet, 600);
      sheet
        .lines(['rest of a note from the page before.'], 60, 660, 8)
        .lines(['1 See the minutes of the board.'], 60, 675, 8);
    });
    expect(blocks).toEqual([
      [...LEFT, ...RIGHT].join(' '),
      'rest of a note from the page before.',
      '1 See the minutes of the board.',
    ]);
  });

  test('labels stay with their values', async () => {
    const blocks = await blocksOf((sheet) =>
      sheet.lines(['Landlord:', 'Tenant:'], 60, 200).lines(['Mira Holt', 'Ada Quill'], 200, 200),
    );
    expect(blocks).toEqual(['Landlord: Mira Holt', 'Tenant: Ada Quill']);
  });

  test('two addresses side by side are read one after the other', async () => {
    const content = await contentOfPage((sheet) =>
      sheet.lines(['Mira Holt', 'Quay Road'], 60, 200).lines(['Ada Quill', 'Mill Lane'], 350, 200),
    );
    expect(content.replace(/\s+/g, ' ')).toBe('Mira Holt Quay Road Ada Quill Mill Lane');
  });

  test('a drop cap begins its word', async () => {
    const blocks = await blocksOf((sheet) =>
      sheet
        .text('T', 60, 214, { size: 32 })
        .lines([PROSE[0]!.slice(1), PROSE[1]!], 82, 200)
        .lines(PROSE.slice(2), 60, 227.5),
    );
    expect(blocks).toEqual([TEXT]);
  });

  test('no word is lost or doubled, wherever it stands', () => {
    const place = fc.record({
      x: fc.nat(30),
      y: fc.nat(40),
      size: fc.constantFrom(7, 11, 11, 11, 30),
      bold: fc.boolean(),
      turned: fc.nat(20),
    });
    fc.assert(
      fc.property(fc.array(place, { maxLength: 200, size: 'max' }), (places) => {
        const words = places.map(({ x, y, size, bold, turned }, index) => ({
          text: `word${index}`,
          x0: 18 * x,
          y0: 14 * y,
          x1: 18 * x + 3 * size,
          y1: 14 * y + size,
          fontSize: size,
          bold,
          turned: turned === 1,
        }));
        const blocks = layOutPage({ width: 600, height: 600, words, rules: [] });
        const texts = blocks
          .flatMap<{ text: string }>((block) => (block.kind === 'table' ? block.table.cells : block))
          .map(({ text }) => text);
        expect((texts.join(' ').match(/word\d+/g) ?? []).sort()).toEqual(words.map(({ text }) => text).sort());
      }),
      { seed: 4, numRuns: 100 },
    );
  });
});

describe('headings', () => {
  const section = (title: string, size: number) => (sheet: Sheet) =>
    sheet.text(title, 60, 170, { size, face: 'bold' }).lines(PROSE, 60, 200);
  const headingsOf = async (...pages: ((sheet: Sheet) => unknown)[]) =>
    (await read(makePdf(...pages))).content.match(/^#.*/gm);

  test('levels hold across pages, by size and then by number', async () => {
    const headings = await headingsOf(
      section('Lease', 24),
      section('1 Rent', 14),
      section('1.1 Late payment', 14),
      section('Interest', 11),
    );
    expect(headings).toEqual(['# Lease', '## 1 Rent', '### 1.1 Late payment', '#### Interest']);
  });

  test('a short italic line over running text is one, and a bold lead-in is not', async () => {
    const headings = await headingsOf((sheet) =>
      sheet
        .text('Garden Rules', 60, 184, { face: 'italic' })
        .lines(PROSE, 60, 200)
        .text('Note.', 60, 300, { face: 'bold' })
        .text('Keys are not sent by post', 92, 300)
        .lines(PROSE, 60, 330),
    );
    expect(headings).toEqual(['# Garden Rules']);
  });

  test('a keyword in a listing is not one', async () => {
    expect(
      await headingsOf((sheet) => sheet.coded('BEGIN', 60, 170, { BaseFont: 'Courier' }).lines(PROSE, 60, 200)),
    ).toBeNull();
  });

  test("a chapter's number joins its title", async () => {
    expect(await headingsOf((sheet) => section('Tides', 24)(sheet).text('4', 60, 135, { size: 24 }))).toEqual([
      '# 4 Tides',
    ]);
  });

  test('a line at the top of the page is one only if other pages do not repeat it', async () => {
    const topped = (title: string) => (sheet: Sheet) =>
      sheet.text(title, 60, 50, { face: 'bold' }).lines(PROSE, 60, 80);
    expect(await headingsOf(topped('House rules'), topped('Parking'), topped('House rules'))).toEqual(['# Parking']);
  });
});

describe('lists', () => {
  test('items nest by their indent, keep their numbers, and take their wrapped lines', async () => {
    const content = await contentOfPage((sheet) =>
      sheet
        .lines(PROSE, 60, 120)
        .text('1. Keys', 60, 200)
        .text('• Front door and the', 80, 214)
        .text('Yale lock', 87, 228)
        .text('• Cellar', 80, 242)
        .text('2. Meters', 60, 256),
    );
    expect(content).toBe(`${TEXT}\n\n1. Keys\n   - Front door and the Yale lock\n   - Cellar\n2. Meters`);
  });

  test('each entry of a table of contents has its own line', async () => {
    const blocks = await blocksOf((sheet) => sheet.lines(['Rent . . . . . . . 2', 'Keys . . . . . . . 9'], 60, 200));
    expect(blocks).toEqual(['Rent ....... 2', 'Keys ....... 9']);
  });

  test('bullets may be drawn as shapes', async () => {
    const content = await contentOfPage((sheet) => {
      sheet.lines(['Front door', 'Cellar'], 72, 200);
      for (const y of [196.5, 210]) sheet.page.drawCircle({ x: 62, y: HEIGHT - y, size: 1.7 });
    });
    expect(content).toBe('- Front door\n- Cellar');
  });
});

test.each([
  ['the land-', 'lord may', [], 'the landlord may'],
  ['a self-', 'contained flat', [], 'a self-contained flat'],
  ['the co-', 'owner', ['co-owner'], 'the co-owner'],
  ['in North-', 'America', [], 'in North-America'],
  ['Ein-', 'und Ausgang', [], 'Ein- und Ausgang'],
  ['pages 10-', '12', [], 'pages 10-12'],
  ['東京', '大学', [], '東京大学'],
])('the lines %s and %s are joined', (first, second, vocabulary, joined) => {
  expect(joinLines([first, second], new Set(vocabulary))).toBe(joined);
});

test('a word that is broken at the end of a line of a PDF is whole', async () => {
  expect(
    await contentOfPage((sheet) => sheet.lines(['The keys go back to the land-', 'lord on the last day.'], 60, 200)),
  ).toBe('The keys go back to the landlord on the last day.');
});

describe('tables at a page break', () => {
  const HEADER = ['Tenant', 'Flat', 'Rent'];
  const rows = (from: number) => [0, 1, 2].map((row) => ['Quill', `${from + row}`, `$${700 + row}.00`]);
  const foot = (sheet: Sheet) =>
    sheet
      .lines(PROSE, 60, 200)
      .table([HEADER, ...rows(1)], 640)
      .text('Page 1', 280, 775);
  const partsOf = async (...pages: ((sheet: Sheet) => unknown)[]) =>
    (await read(makePdf(...pages))).tables.map(({ continues, headerRows }) => [continues, headerRows]);

  test('a part that repeats the header is linked', async () => {
    expect(await partsOf(foot, (sheet) => sheet.text('Rent roll', 60, 30).table([HEADER, ...rows(4)], 60))).toEqual([
      [undefined, 1],
      [0, 1],
    ]);
  });

  test('a part with no header is linked, and its first row is data', async () => {
    expect(await partsOf(foot, (sheet) => sheet.table(rows(4), 60))).toEqual([
      [undefined, 1],
      [0, 0],
    ]);
  });

  test('a part that says it is continued is linked', async () => {
    const next = (sheet: Sheet) => sheet.text('Table 1: Rents (continued)', 60, 150).table([HEADER, ...rows(4)], 160);
    expect((await partsOf(foot, next))[1]).toEqual([0, 1]);
  });

  test.each<[string, (sheet: Sheet) => unknown]>([
    ['another header', (sheet) => sheet.table([['Owner', 'Garage', 'Fee'], ...rows(4)], 60)],
    [
      'other columns',
      (sheet) =>
        sheet.table(
          rows(4).map((row) => row.slice(1)),
          60,
        ),
    ],
    ['text above it', (sheet) => sheet.lines(PROSE, 60, 100).table([HEADER, ...rows(4)], 170)],
  ])('a table with %s is not', async (_, next) => {
    expect((await partsOf(foot, next)).map(([continues]) => continues)).toEqual([undefined, undefined]);
  });
});
