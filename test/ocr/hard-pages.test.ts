import { grayscale } from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { toGrey, toSharp } from '../../core/grey-image.ts';
import { chained, projectImage, shifting } from '../../ocr/ink/projection.ts';
import { print, scan } from '../formats/ocr/scans.ts';
import { HEIGHT, scanOf } from '../formats/pdf/make-pdf.ts';
import { readFile } from '../formats/read-file.ts';

const PROSE =
  'The tenant takes the ground floor of the building for a term of three years, and may use the yard behind it for deliveries on working days. Either party may end this lease by a letter that reaches the other party at least three months before the end of a year.';
const ROWS = [
  ['Garden', '1.75', '2,310.50'],
  ['Meters', '-0.75', '870.25'],
  ['Stairs', '-', '64.10'],
  ['Roof', '38.20', '-1,204.00'],
];
const HEAD = ['Item', 'Rate', 'Amount'];
const COLUMNS = HEAD.map((header, at) => ({ header, width: at ? 0.25 : 0.5, right: at > 0 }));
const statement = (rows = ROWS) =>
  print((sheet) => (sheet.text(PROSE), sheet.table(COLUMNS, rows)), { family: 'sans', size: 11, paper: [400, 280] });

test('a photo that was taken at an angle gives its text, and level rows', async () => {
  const flat = await toGrey(sharp(await statement()));
  const tilt = chained(shifting(-flat.width / 2, -flat.height / 2), [1, 0, 0, 0, 1, 0, 0.00022, -0.0003, 1]);
  const { image } = projectImage(flat, tilt, { x0: 0, y0: 0, x1: flat.width, y1: flat.height });
  const { content, grid } = await readFile(
    'photo.jpg',
    await scan(await toSharp(image).png().toBuffer(), { shadow: 0.3, skew: 3 }),
  );
  expect(content).toContain(PROSE);
  expect(grid!.slice(-3)).toEqual(ROWS.slice(-3));
});

test('a faint receipt in narrow, dotted type is read, also upside down', async () => {
  const lines = [
    'HARBOUR MART 0412 553 908',
    'MILK 2L 2 X 1.89 3.78',
    'RYE BREAD 500G 2.60',
    'TOTAL INCL TAX 6.38',
    'CASH 10.00 CHANGE 3.62',
  ];
  const wide = await print(lines.join('\n'), { family: 'mono', size: 14, paper: [270, 150], dpi: 110 });
  const dots = await sharp(wide).threshold(200).toBuffer();
  const faint = await sharp(dots).resize(620, 460, { fit: 'fill', kernel: 'nearest' }).linear(0.4, 153).toBuffer();
  const { content } = await readFile('receipt.jpg', await scan(faint, { skew: 181, blur: 1, noise: 8 }));
  expect(content.match(/[\w.]+/g)).toEqual(lines.join(' ').split(' '));
});

test('no short number is lost from a tight column, and no word beside a circle that is drawn by hand', async () => {
  const amounts = ['0.00', '2.94', '1.75', '0.50', '3.10'];
  const page = await scanOf((sheet) => {
    amounts.forEach((amount, at) => sheet.text('Tax', 60, 100 + 10 * at).text(amount, 200, 100 + 10 * at));
    sheet
      .text('The amounts below were paid in cash', 60, 60)
      .page.drawCircle({ x: 140, y: HEIGHT - 116, size: 26, borderWidth: 0.8, borderColor: grayscale(0) });
  });
  const { content } = await readFile(
    'scan.png',
    await sharp(page).extract({ left: 0, top: 0, width: 900, height: 500 }).toBuffer(),
  );
  expect(content.match(/\d\.\d\d/g)).toEqual(amounts);
  expect(content.match(/Tax/g)).toHaveLength(amounts.length);
});

describe('doubt', async () => {
  const page = await statement();
  const clean = await readFile('scan.png', page);
  const cellOf = ({ tables }: typeof clean, row: number, col: number) =>
    tables[0]!.cells.find((cell) => cell.row === row && cell.col === col)!;

  /** Paints a patch of the page, whose corners are in fractions of it. */
  async function painted(x0: number, y0: number, x1: number, y1: number, background: string) {
    const { width, height } = await sharp(page).metadata();
    const create = {
      width: Math.ceil((x1 - x0) * width),
      height: Math.ceil((y1 - y0) * height),
      channels: 3 as const,
      background,
    };
    return sharp(page)
      .composite([{ input: { create }, left: Math.round(x0 * width), top: Math.round(y0 * height) }])
      .png()
      .toBuffer();
  }

  test('clean amounts keep their points and signs, and are sure', () => {
    expect(clean).toMatchObject({ grid: [HEAD, ...ROWS], codes: [] });
    expect(cellOf(clean, 2, 1)).toMatchObject({ value: -0.75, confidence: expect.closeTo(1, 1) });
  });

  test('an amount under a smudge is named, and only its cell is doubtful', async () => {
    const [x0, y0, x1, y1] = cellOf(clean, 2, 2).box!;
    const smudged = await readFile(
      'scan.png',
      await painted(x1 - 0.19 * (x1 - x0), y0 + 0.25 * (y1 - y0), x1, y1 - 0.3 * (y1 - y0), '#333'),
    );
    expect(smudged.issues).toMatchObject([
      { code: 'doubtful-amount', page: 1, message: expect.stringContaining('"870.2') },
    ]);
    expect(smudged.tables[0]!.cells.filter(({ confidence = 1 }) => confidence < 0.9)).toMatchObject([
      { row: 2, col: 2 },
    ]);
  });

  test('a number that has lost its point among amounts is doubtful, however clear its digits', async () => {
    const { issues } = await readFile('scan.png', await statement(ROWS.with(2, ['Stairs', '-', '6410'])));
    expect(issues).toMatchObject([{ code: 'doubtful-amount', message: expect.stringContaining('"6410"') }]);
  });

  test('a smudge in the margin is no word and no issue', async () => {
    expect(await readFile('scan.png', await painted(0.01, 0.9, 0.03, 0.925, '#444'))).toMatchObject({
      content: clean.content,
      codes: [],
    });
  });
});
