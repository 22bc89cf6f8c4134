import { clip, degrees, endPath, popGraphicsState, pushGraphicsState, rectangle, rgb } from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { extractPart } from '../../../formats/extract.ts';
import { readContext } from '../../support/read-context.ts';
import { HEIGHT, makePdf, PROSE, read, scanOf, WIDTH, type Sheet } from './make-pdf.ts';

const BEFORE = 'Exhibit B below is a copy of the letter that we received from the tenant in May.';
const AFTER = 'We answered it on the next day, and have heard nothing from the tenant since.';
const LETTER = PROSE.join(' ');
const PIXELS_PER_POINT = 200 / 72;

/** A picture of the top left of a page. Its size is in points. */
async function pictureOf(width: number, height: number, draw: (sheet: Sheet) => unknown) {
  const size = { width: Math.round(width * PIXELS_PER_POINT), height: Math.round(height * PIXELS_PER_POINT) };
  return {
    width,
    height,
    png: await sharp(await scanOf(draw))
      .extract({ left: 0, top: 0, ...size })
      .png()
      .toBuffer(),
  };
}
type Picture = { png: Buffer; width: number; height: number };

async function paste(sheet: Sheet, { png, width, height }: Picture, x: number, y: number) {
  sheet.page.drawImage(await sheet.page.doc.embedPng(png), { x, y: HEIGHT - y - height, width, height });
  return sheet;
}

const between = (picture: Picture) => async (sheet: Sheet) =>
  (await paste(sheet.text(BEFORE, 60, 100), picture, 50, 120)).text(AFTER, 60, 150 + picture.height);
const letter = await pictureOf(400, 80, (sheet) => sheet.lines(PROSE, 10, 20));
const withOcr = (...pages: ((sheet: Sheet) => unknown)[]) => read(makePdf(...pages), readContext());

describe('a picture on a page with text', () => {
  test.each([0, 90])('is read in its place, on a page turned by %i degrees', async (turn) => {
    const { pages, content, codes } = await withOcr(async (sheet) =>
      (await between(letter)(sheet)).page.setRotation(degrees(turn)),
    );
    expect({ content, codes }).toEqual({ content: [BEFORE, LETTER, AFTER].join('\n\n'), codes: [] });
    expect(pages).toMatchObject([{ method: 'ocr', reason: 'pasted-scan' }]);
    expect(pages[0]!.blocks.map(({ confidence }) => confidence !== undefined)).toEqual([false, true, false]);
  });

  test('is an issue with OCR turned off', async () => {
    expect(await read(makePdf(between(letter)))).toMatchObject({
      content: `${BEFORE}\n\n${AFTER}`,
      codes: ['needs-ocr'],
    });
  });

  test('is read however small it is, on every page that shows it', async () => {
    const head = await pictureOf(130, 16, (sheet) => sheet.text('VAT number 482 9913 07', 3, 11, { size: 9 }));
    const page = async (sheet: Sheet) => (await paste(sheet, head, 60, 30)).text(BEFORE, 60, 200);
    const { pages } = await withOcr(page, page);
    expect(pages.map(({ text }) => text)).toEqual(Array(2).fill(`VAT number 482 9913 07\n\n${BEFORE}`));
  });

  test('is read whole when it is stored in strips that cut through its lines', async () => {
    const { width, height } = await sharp(letter.png).metadata();
    const { content } = await withOcr(async (sheet) => {
      sheet.text(BEFORE, 60, 100);
      for (let top = 0; top + 20 <= height; top += 20) {
        const png = await sharp(letter.png).extract({ left: 0, top, width, height: 20 }).toBuffer();
        await paste(
          sheet,
          { png, width: letter.width, height: 20 / PIXELS_PER_POINT },
          50,
          120 + top / PIXELS_PER_POINT,
        );
      }
    });
    expect(content).toBe(`${BEFORE}\n\n${LETTER}`);
  });

  test('is read under a typed stamp, which stays out of its sentences', async () => {
    const { content } = await withOcr(async (sheet) =>
      (await between(letter)(sheet)).text('COPY', 150, 170, { size: 40 }),
    );
    expect(content.replace('# ', '').split('\n\n').sort()).toEqual([BEFORE, 'COPY', LETTER, AFTER].sort());
  });

  test('keeps a value that is typed into a scanned form beside its label', async () => {
    const form = await pictureOf(400, 80, (sheet) =>
      sheet.text('Name of the tenant:', 10, 20).text('Please sign and return this form.', 10, 65),
    );
    const { content } = await withOcr(async (sheet) => (await between(form)(sheet)).text('Ada Lovelace', 162, 140));
    expect(content).toContain('Name of the tenant: Ada Lovelace\n\nPlease sign');
  });

  test('gives a table as a table', async () => {
    const rows = [
      ['Month', 'Units', 'Amount'],
      ['January', '14', '1,250.00'],
      ['February', '9', '-310.50'],
    ];
    const { tables, codes } = await withOcr(between(await pictureOf(520, 80, (sheet) => sheet.table(rows, 10))));
    expect(tables[0]!.cells.map(({ text }) => text)).toEqual(rows.flat());
    expect(tables[0]!.cells.at(-1)).toMatchObject({ value: -310.5, confidence: expect.closeTo(1, 1) });
    expect(codes).toEqual([]);
  });

  test("gives a chart's labels as one figure, also those that run upwards or are white", async () => {
    const chart = await pictureOf(300, 180, (sheet) => {
      sheet.text('Tonnes shipped', 20, 130, { turn: 90 });
      ['North', 'South', 'West'].forEach((label, at) => {
        sheet.page.drawRectangle({
          x: 50 + 80 * at,
          y: HEIGHT - 150,
          width: 55,
          height: 50 + 35 * at,
          color: rgb(0.1, 0.2, 0.5),
        });
        sheet.page.drawText(String(260 + 310 * at), {
          x: 68 + 80 * at,
          y: HEIGHT - 130,
          size: 11,
          font: sheet.fonts.bold,
          color: rgb(1, 1, 1),
        });
        sheet.text(label, 62 + 80 * at, 168);
      });
    });
    const { blocks } = (await withOcr(between(chart))).pages[0]!;
    expect(blocks.map(({ kind }) => kind)).toEqual(['paragraph', 'figure', 'paragraph']);
    expect(blocks[1]!.text.split(' ').sort()).toEqual([
      '260',
      '570',
      '880',
      'North',
      'South',
      'Tonnes',
      'West',
      'shipped',
    ]);
  });

  test('gives white words on a grey ground beside black ones', async () => {
    const diagram = await pictureOf(300, 130, (sheet) => {
      sheet.page.drawEllipse({ x: 200, y: HEIGHT - 65, xScale: 90, yScale: 55, color: rgb(0.6, 0.6, 0.6) });
      sheet
        .text('Orders', 15, 69)
        .page.drawText('Warehouse', { x: 170, y: HEIGHT - 69, size: 11, font: sheet.fonts.bold, color: rgb(1, 1, 1) });
    });
    expect((await withOcr(between(diagram))).content).toMatch(/May\.\s+Orders\s+Warehouse\s+We/);
  });

  test('costs no OCR if it is an ornament', async () => {
    const dots = await pictureOf(300, 40, (sheet) => {
      for (let x = 20; x < 290; x += 14) sheet.page.drawCircle({ x, y: HEIGHT - 20, size: 5, color: rgb(0, 0, 0) });
    });
    const result = await extractPart(await makePdf(between(dots)), 'file.pdf', readContext(), {
      drafts: [],
      mayOcr: false,
    });
    expect(result).toMatchObject({ extraction: { issues: [], pages: [{ method: 'text' }] } });
  });
});

describe('with OCR turned off, a picture', () => {
  const codesOf = async (draw: (sheet: Sheet) => unknown) => (await read(makePdf(draw))).codes;
  const asJpeg = (jpeg: Buffer) => async (sheet: Sheet) => {
    const image = await sheet.text(BEFORE, 60, 100).page.doc.embedJpg(new Uint8Array(jpeg));
    sheet.page.drawImage(image, { x: 50, y: HEIGHT - 200, width: letter.width, height: letter.height });
  };

  test('is an issue as a JPEG that shows text, also one that is cut short', async () => {
    const jpeg = await sharp(letter.png).jpeg().toBuffer();
    expect(await codesOf(asJpeg(jpeg))).toEqual(['needs-ocr']);
    expect(await codesOf(asJpeg(jpeg.subarray(0, Math.round(0.7 * jpeg.length))))).toEqual(['needs-ocr']);
  });

  test('is no issue as a JPEG that shows none', async () => {
    const disc = await pictureOf(400, 80, ({ page }) =>
      page.drawCircle({ x: 200, y: HEIGHT - 40, size: 30, color: rgb(0, 0, 0) }),
    );
    expect(await codesOf(asJpeg(await sharp(disc.png).jpeg().toBuffer()))).toEqual([]);
  });

  test('is an issue when it is all black, and only its mask has the shape of letters', async () => {
    const { data, info } = await sharp(letter.png).extractChannel(0).raw().toBuffer({ resolveWithObject: true });
    const pixels = Buffer.alloc(4 * data.length);
    data.forEach((grey, at) => (pixels[4 * at + 3] = 255 - grey));
    const raw = { width: info.width, height: info.height, channels: 4 } as const;
    const png = await sharp(pixels, { raw }).png().toBuffer();
    expect(await codesOf(between({ ...letter, png }))).toEqual(['needs-ocr']);
  });

  test('is no issue when its text is covered or cropped away', async () => {
    const place = { x: 50, y: HEIGHT - 200, width: letter.width, height: letter.height };
    const covered = async (sheet: Sheet) =>
      (await between(letter)(sheet)).page.drawRectangle({ ...place, color: rgb(1, 1, 1) });
    const cropped = async (sheet: Sheet) => {
      const footOnly = [rectangle(place.x, place.y, place.width, 10), clip(), endPath()];
      sheet.text(BEFORE, 60, 100).page.pushOperators(pushGraphicsState(), ...footOnly);
      (await paste(sheet, letter, 50, 120)).page.pushOperators(popGraphicsState());
    };
    expect(await codesOf(covered)).toEqual([]);
    expect(await codesOf(cropped)).toEqual([]);
  });
});

describe("another program's text layer", async () => {
  const png = await scanOf((sheet) => sheet.lines(PROSE, 60, 200));
  const scan = { png, width: WIDTH, height: HEIGHT };
  const invisible = (lines: string[]) => async (sheet: Sheet) => {
    await paste(sheet, scan, 0, 0);
    lines.forEach((line, at) => sheet.raw('3 Tr').coded(line, 60, 200 + 13.75 * at, {}));
  };
  const junk = PROSE.map((line) => line.replaceAll('e', 'c').replaceAll('m', 'rn'));

  test('stays when it is right', async () => {
    expect((await withOcr(invisible(PROSE))).pages).toMatchObject([{ method: 'text', text: LETTER }]);
  });

  test.each<[string, (sheet: Sheet) => unknown]>([
    ['drawn without ink', invisible(junk)],
    ['under the scan', (sheet) => paste(sheet.lines(junk, 60, 200), scan, 0, 0)],
  ])('is replaced when it is worse, and %s', async (_, draw) => {
    expect((await withOcr(draw)).pages).toMatchObject([{ method: 'ocr', reason: 'poor-text-layer', text: LETTER }]);
  });
});
