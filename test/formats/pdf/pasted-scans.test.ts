import { degrees } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { readContext } from '../../support/read-context.ts';
import { makePdf, PROSE, read, scanOf } from './make-pdf.ts';

const COVER = 'Exhibit B below is a copy of the letter that we received from the tenant in May.';
const copies = (count: number) => Array.from({ length: count }, () => PROSE).flat();

async function pasting(lines: string[], turn = 0) {
  const scan = await scanOf((sheet) => sheet.lines(lines, 40, 60, 15));
  return makePdf(async (sheet) => {
    await sheet.text(COVER, 60, 100).picture(scan, 0.7);
    sheet.page.setRotation(degrees(turn));
  });
}

test.each([0, 90])('a scan pasted below the text of a page turned by %i degrees is read', async (turn) => {
  const { pages, content, codes } = await read(pasting(copies(8), turn), readContext());
  expect(content.replace(/\s+/g, ' ')).toBe([COVER, ...copies(8)].join(' '));
  expect(pages).toMatchObject([{ method: 'ocr', reason: 'pasted-scan' }]);
  expect(codes).toEqual([]);
});

test('with OCR turned off, it is named', async () => {
  expect(await read(pasting(copies(8)))).toMatchObject({ content: COVER, codes: ['needs-ocr'] });
});

test('a picture with a few lines is named, and one with none is not', async () => {
  expect(await read(pasting(copies(2)), readContext())).toMatchObject({ content: COVER, codes: ['unread-image'] });
  expect(await read(pasting([]), readContext())).toMatchObject({ content: COVER, codes: [] });
});
