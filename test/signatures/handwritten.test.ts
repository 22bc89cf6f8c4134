import { readFile } from 'node:fs/promises';
import { degrees, rgb } from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { hasSignature } from '../../core/signature-report.ts';
import { AUTOGRAPH, autograph, autographPng } from '../../scripts/examples/signing/autograph.ts';
import { addSignatureField } from '../../scripts/examples/signing/sign-pdf.ts';
import { HEIGHT, makePdf, scanOf, WIDTH, type Sheet } from '../formats/pdf/make-pdf.ts';
import { letter, near, PEN_STROKES, signedLetter, SPOT, SPOT_BOX, write } from './pages.ts';
import { recognise, reportOf } from './recognise.ts';

const SIGNED = { verdict: 'signed', handwritten: [{ page: 1, box: near(SPOT_BOX) }] };
const SPOT_RECT: [number, number, number, number] = [
  SPOT.x,
  HEIGHT - SPOT.y - AUTOGRAPH.height,
  SPOT.x + AUTOGRAPH.width,
  HEIGHT - SPOT.y,
];
const strokes = autograph(2).map((points) => points.map(({ x, y }) => ({ x: SPOT.x + x, y: HEIGHT - SPOT.y - y })));
const scan = await scanOf(signedLetter);
const unsignedScan = await scanOf(letter);

async function annotateWithPicture(sheet: Sheet, entries: object) {
  const { doc } = sheet.page;
  const XObject = { Picture: (await doc.embedPng(await autographPng(4))).ref };
  const look = doc.context.stream('/Picture Do', { Subtype: 'Form', BBox: [0, 0, 1, 1], Resources: { XObject } });
  sheet.annotate({ Rect: SPOT_RECT, F: 4, AP: { N: doc.context.register(look) }, ...entries });
}

describe('a signature in a PDF is found', () => {
  const ways: Record<string, (sheet: Sheet) => unknown> = {
    'as a path': signedLetter,
    'as separate straight lines': (sheet) => {
      letter(sheet);
      for (const points of strokes)
        points.slice(1).forEach((end, index) => sheet.page.drawLine({ start: points[index]!, end }));
    },
    'as a pasted picture': async (sheet) =>
      letter(sheet).page.drawImage(await sheet.page.doc.embedPng(await autographPng(3)), {
        x: SPOT_RECT[0],
        y: SPOT_RECT[1],
        ...AUTOGRAPH,
      }),
    'as an ink annotation': (sheet) =>
      letter(sheet).annotate({
        Subtype: 'Ink',
        Rect: SPOT_RECT,
        InkList: strokes.map((points) => points.flatMap(({ x, y }) => [x, y])),
      }),
    'as a stamp annotation': (sheet) => annotateWithPicture(letter(sheet), { Subtype: 'Stamp' }),
    'as the face of a button': (sheet) =>
      annotateWithPicture(letter(sheet), { Subtype: 'Widget', FT: 'Btn', Ff: 65_536 }),
    'in a scan': (sheet) => sheet.picture(scan),
  };
  test.each(Object.entries(ways))('%s', async (_, draw) => {
    expect(await recognise(await makePdf(draw))).toMatchObject({ report: SIGNED, issues: [] });
  });

  test('where a viewer shows it, on a page that is stored sideways', async () => {
    const sideways = await sharp(scan).rotate(270).png().toBuffer();
    const pdf = await makePdf(letter, async ({ page }) => {
      page.setSize(HEIGHT, WIDTH);
      page.setRotation(degrees(90));
      page.drawImage(await page.doc.embedPng(sideways), page.getSize());
    });
    expect((await reportOf(pdf)).handwritten).toMatchObject([{ page: 2, box: near(SPOT_BOX) }]);
  });

  test('and fills the field that it is drawn on', async () => {
    const pdf = await makePdf((sheet, document) => {
      signedLetter(sheet);
      addSignatureField(document, { name: 'Tenant', rect: SPOT_RECT });
    });
    expect(await reportOf(pdf)).toMatchObject({ ...SIGNED, emptyFields: [{ name: 'Tenant', page: 1 }] });
  });
});

describe('a signature in an image is found', () => {
  const ways: Record<string, () => Promise<Buffer>> = {
    'in colour': async () => scan,
    'in black and white': () =>
      sharp(scan)
        .removeAlpha()
        .threshold(190)
        .toColourspace('b-w')
        .tiff({ compression: 'ccittfax4', bitdepth: 1 })
        .toBuffer(),
    'in dim light': () => sharp(scan).removeAlpha().linear(0.4, 40).blur(1).jpeg({ quality: 50 }).toBuffer(),
    'from a phone held sideways': () => sharp(scan).rotate(270).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
  };
  test.each(Object.entries(ways))('%s', async (_, make) => {
    const report = await reportOf(await make());
    expect(report).toMatchObject(SIGNED);
    expect(hasSignature(report)).toBe(true);
  });

  test('when it is all that the image shows', async () => {
    expect(await reportOf(await autographPng(5))).toMatchObject({
      verdict: 'signed',
      handwritten: [{ box: near([0, 0, 1, 1], 0.15) }],
    });
  });

  test('in the example letter', async () => {
    expect((await reportOf(await readFile(packageFile('examples/scanned-letter.pdf')))).verdict).toBe('signed');
  });
});

describe('these are no signature', () => {
  const things: Record<string, (sheet: Sheet) => unknown> = {
    'a blank line': (sheet) => letter(sheet).text('_'.repeat(30), 70, 400).text('Signature', 70, 414),
    'a typed name': (sheet) => letter(sheet).text('Helen Abara', 70, 390, { face: 'italic', size: 22 }),
    'a handwritten date': (sheet) =>
      write(letter(sheet).text(`Date: ${'_'.repeat(14)}`, 70, 400), PEN_STROKES.date, 110, 382),
    'a stamp': (sheet) => {
      for (const size of [40, 34])
        sheet.page.drawCircle({ x: 130, y: 400, size, borderColor: rgb(0.7, 0, 0), borderWidth: 1.5 });
      letter(sheet).text('PAID', 108, 412, { face: 'bold', size: 18, turn: 15 });
    },
    'a chart': (sheet) => {
      const curve = Array.from(
        { length: 40 },
        (_, step) => `${step * 7} ${60 + 30 * Math.sin(step / 2) * Math.cos(step / 7)}`,
      );
      letter(sheet).page.drawSvgPath(`M0 0V120H280M${curve.join('L')}`, { x: 90, y: 420, borderWidth: 1 });
      for (let year = 0; year < 6; year++) sheet.text(String(2020 + year), 85 + year * 52, 512, { size: 8 });
    },
  };
  test.each(Object.entries(things))('%s', async (_, draw) => {
    for (const file of [await makePdf(draw), await scanOf(draw)]) {
      expect(await reportOf(file)).toEqual({ verdict: 'unsigned', handwritten: [], digital: [], emptyFields: [] });
    }
  });

  test('straight lines that cross over level rules', async () => {
    const pdf = await makePdf((sheet) => {
      const rules = [0, 18, 36, 54, 72, 90].map((y) => `M0 ${y}H150`).join('');
      letter(sheet).page.drawSvgPath(`${rules}V0M0 0V90`, { x: 200, y: 400, borderWidth: 0.3 });
      sheet.page.drawSvgPath('M15 85L55 70L95 40L135 15M15 70L55 80L95 55L135 5', { x: 200, y: 400, borderWidth: 1.2 });
    });
    expect((await reportOf(pdf)).handwritten).toEqual([]);
  });

  test('an image a few pixels thick', async () => {
    const strip = await sharp({ create: { width: 60_000, height: 1, channels: 3, background: 'black' } })
      .png()
      .toBuffer();
    expect((await reportOf(strip)).verdict).toBe('unsigned');
  });
});

describe('every page is checked', () => {
  const scanned = (png: Buffer) => (sheet: Sheet) => sheet.picture(png);

  test('in a TIFF', async () => {
    const tiff = await sharp([scan, unsignedScan, scan], { join: { animated: true } })
      .tiff()
      .toBuffer();
    expect((await reportOf(tiff)).handwritten).toMatchObject([{ page: 1 }, { page: 3 }]);
  });

  test('unless a cap is reached, and then the file is not called unsigned', async () => {
    const pdf = await makePdf(scanned(scan), scanned(unsignedScan), letter);
    expect(await recognise(pdf, { maxPages: 1 })).toMatchObject({
      report: { verdict: 'unchecked' },
      issues: [{ code: 'unchecked-page', page: 1, message: expect.stringContaining('DOCAI_SIGNATURE_MAX_PAGES') }],
    });
    expect(await recognise(pdf, { maxPages: 2 })).toMatchObject({ report: SIGNED, issues: [] });
  });

  test('or the page is named', async () => {
    const pdf = await makePdf(scanned(unsignedScan), signedLetter);
    expect(await recognise(pdf, {}, { maxUnpackedBytes: 1e6 })).toMatchObject({
      report: { verdict: 'signed' },
      issues: [{ code: 'unchecked-page', page: 1 }],
    });
    expect(await recognise(unsignedScan.subarray(0, 3000))).toMatchObject({
      report: { verdict: 'unchecked' },
      issues: [{ code: 'unchecked-page' }],
    });
  });
});
