import { PDFDocument } from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { turnedBox } from '../../core/geometry.ts';
import type { Box } from '../../core/page-model.ts';
import { hasSignature, UNCHECKED } from '../../core/signature-report.ts';
import { withDocument } from '../../formats/pdf/document.ts';
import { autographPath } from '../../scripts/examples/signing/autograph.ts';
import { freehandAreasOf } from '../../signatures/pdf/freehand-areas.ts';
import { HEIGHT, makePdf, PROSE, scanOf, type Sheet } from '../formats/pdf/make-pdf.ts';
import { letter, near, PEN_STROKES, signedLetter, SPOT_BOX, write } from './pages.ts';
import { reportOf } from './recognise.ts';

const scan = await sharp(await scanOf(signedLetter))
  .removeAlpha()
  .toBuffer();
const longLetter = (sheet: Sheet) => letter(sheet).lines(Array(5).fill(PROSE).flat(), 70, 420);
const unsignedScan = await sharp(await scanOf(longLetter))
  .removeAlpha()
  .toBuffer();

test.each([90, 270])('a scan that is turned by %i degrees is searched the right way up', async (turn) => {
  expect(await reportOf(await sharp(scan).rotate(turn).toBuffer())).toMatchObject({
    verdict: 'signed',
    handwritten: [{ box: near(turnedBox(SPOT_BOX as Box, turn)) }],
  });
});

test('faint ink on grey paper is found', async () => {
  const faded = await sharp(scan).linear(0.2, 120).toBuffer();
  expect(await reportOf(faded)).toMatchObject({ verdict: 'signed', handwritten: [{ box: near(SPOT_BOX) }] });
});

test('a short signature above a title is found, without the date that is tucked under it', async () => {
  const order = await scanOf((sheet) => {
    write(letter(sheet).text('Section Officer', 380, 430), PEN_STROKES.scrawl, 385, 375, 0.7);
    write(sheet, PEN_STROKES.date, 400, 402, 0.6);
  });
  expect(await reportOf(order)).toMatchObject({
    verdict: 'signed',
    handwritten: [{ box: near([0.64, 0.472, 0.74, 0.51], 0.012) }],
  });
});

test('a signature of usual size is found in the corner of an A0 sheet', async () => {
  const document = await PDFDocument.create();
  const page = document.addPage([3370, 2384]);
  page.drawText('Approved', { x: 3000, y: 240, size: 11 });
  page.drawSvgPath(autographPath(1), { x: 3000, y: 230, borderWidth: 1 });
  expect(await reportOf(Buffer.from(await document.save()))).toMatchObject({
    verdict: 'signed',
    handwritten: [{ box: near([0.89, 0.904, 0.93, 0.92], 0.01) }],
  });
});

test("a large scan is searched closely if it states a scanner's resolution, and not if a camera's", async () => {
  const drawing = `<svg width="4966" height="3508"><rect width="100%" height="100%" fill="white"/>
    <path transform="translate(4400 3200) scale(1.5)" d="${autographPath(1)}" fill="none" stroke="black"/></svg>`;
  const sheet = sharp(Buffer.from(drawing)).greyscale().removeAlpha();
  const at = async (density: number) => reportOf(await sheet.clone().withMetadata({ density }).jpeg().toBuffer());
  expect(await at(150)).toMatchObject({
    handwritten: [{ box: near([0.886, 0.912, 0.927, 0.93], 0.01) }],
  });
  expect((await at(72)).handwritten).toEqual([]);
});

test.each([
  ['It is too blurred or too faint.', () => sharp(unsignedScan).blur(25)],
  ['It is too dark.', () => sharp(unsignedScan).linear(0.04, 0)],
  ['Its resolution is too low.', () => sharp(unsignedScan).resize(250)],
])('a scan goes to review, and is not unsigned: %s', async (reason, spoil) => {
  expect(await reportOf(await spoil().toBuffer())).toMatchObject({
    verdict: 'review',
    illegible: [{ page: 1, reason }],
  });
});

test('a formula whose bar is a stretched pixel, as TeX draws it, leaves nothing to search', async () => {
  const pixel = await sharp({ create: { width: 1, height: 1, channels: 3, background: 'black' } })
    .png()
    .toBuffer();
  const areasWithBar = async (height: number) => {
    const pdf = await makePdf(async (sheet) => {
      letter(sheet).text('p - q', 100, 395, { face: 'italic' }).text('p + q', 100, 412, { face: 'italic' });
      sheet.page.drawImage(await sheet.page.doc.embedPng(pixel), { x: 95, y: HEIGHT - 400, width: 40, height });
    });
    return withDocument(pdf, async (document) => freehandAreasOf(document, 1)?.areas.length);
  };
  expect([await areasWithBar(0.5), await areasWithBar(20)]).toEqual([0, 1]);
});

test('a blank page is unsigned', async () => {
  expect((await reportOf(await sharp(unsignedScan).linear(0, 245).toBuffer())).verdict).toBe('unsigned');
});

test('a marginal mark does not set `signature`', () => {
  const withMark = (score: number) =>
    hasSignature({ ...UNCHECKED, handwritten: [{ page: 1, box: [0, 0, 1, 1], score }] });
  expect([withMark(0.65), withMark(0.75)]).toEqual([false, true]);
});
