import { PDFString } from '@cantoo/pdf-lib';
import { describe, expect, test } from 'vitest';
import { extractPart } from '../../../formats/extract.ts';
import { readContext } from '../../support/read-context.ts';
import { makePdf, PROSE, read, scanOf, type Sheet } from './make-pdf.ts';

const STAMP = 'Received by the county clerk on 3 May 2026 as document 2026-001842';
const prose = (sheet: Sheet) => sheet.lines(PROSE, 60, 200);
const [scan, paper] = [await scanOf(prose), await scanOf(() => {})];
const scanned = (sheet: Sheet) => sheet.picture(scan);
const stamped = async (sheet: Sheet) => (await scanned(sheet)).text(STAMP, 15, 700, { size: 8, turn: 90 });
const garbledBy = (meaningOf: (code: number) => number) => (sheet: Sheet) =>
  PROSE.forEach((line, index) =>
    sheet.mapped(line, 60, 200 + 14 * index, (code) => String.fromCharCode(meaningOf(code.charCodeAt(0)))),
  );

describe('with OCR turned off', () => {
  test.each<[string, (sheet: Sheet) => unknown]>([
    ['a scan', scanned],
    ['a scan with a page number', async (sheet) => (await scanned(sheet)).text('7', 300, 770)],
    ['a scan with a stamp', stamped],
    [
      'a stamped scan inside another page',
      async (sheet) => {
        const [inner] = await sheet.page.doc.embedPdf(await makePdf(scanned));
        sheet.text(STAMP, 60, 30, { size: 8 }).page.drawPage(inner!);
      },
    ],
    ['a drawing with no text', (sheet) => sheet.page.drawCircle({ x: 300, y: 400, size: 50 })],
    ['text shifted up by one', garbledBy((code) => code + 1)],
    ['text shifted down by 29', garbledBy((code) => code - 29)],
    ['text in private characters', garbledBy((code) => 0xe000 + code)],
  ])('%s needs it', async (_, draw) => {
    expect((await read(makePdf(prose, draw))).issues).toMatchObject([{ code: 'needs-ocr', page: 2 }]);
  });

  test.each<[string, (sheet: Sheet) => unknown]>([
    ['a blank page', () => {}],
    ['a page with two words', (sheet) => sheet.text('Part two', 60, 200)],
    [
      'a slide over a photograph',
      async (sheet) =>
        (await sheet.picture(paper)).lines(
          ['Our plans for the coming year', 'Three new branches in the north', 'One more ship'],
          60,
          200,
          28,
        ),
    ],
    [
      'a scan that has been through OCR',
      async (sheet) => (await scanned(sheet)).raw('3 Tr').coded(PROSE[0]!, 60, 200, {}),
    ],
    [
      'a page of figures',
      (sheet) => sheet.lines(['1,204.50 (3.8%) 97,655 -12.04', '2025-03-01 $4,876.00 10/11/12'], 60, 200),
    ],
    [
      'a page of codes',
      (sheet) =>
        sheet.lines(['SKU-8847 XJ9-QZ4 0xDEADBEEF', 'GB29 NWBK 6016 1331 9268 19', 'if (x[i] != y) { z++; }'], 60, 200),
    ],
    [
      'a page in Polish',
      (sheet) =>
        sheet.lines(
          [
            'Wszyscy ludzie rodza sie wolni i rowni pod wzgledem',
            'swej godnosci i swych praw, kazdy czlowiek w kazdym kraju',
          ],
          60,
          200,
        ),
    ],
  ])('%s does not', async (_, draw) => {
    expect((await read(makePdf(prose, draw))).issues).toEqual([]);
  });

  test('the stamp of an unread scan is kept', async () => {
    expect((await read(makePdf(stamped))).content).toBe(STAMP);
  });
});

describe('with OCR', () => {
  test('a mixed file keeps its good pages, and the others say why they were read so', async () => {
    const { pages, issues } = await read(
      makePdf(
        prose,
        scanned,
        garbledBy((code) => code + 1),
        stamped,
      ),
      readContext(),
    );
    expect(pages.map(({ method, reason }) => [method, reason])).toEqual([
      ['text', undefined],
      ['ocr', 'no-text-layer'],
      ['ocr', 'garbled-text'],
      ['ocr', 'stamp-only'],
    ]);
    for (const { text } of pages) expect(text.replace(/\s+/g, ' ')).toContain(PROSE.join(' '));
    expect(pages[3]!.text.split(STAMP)).toHaveLength(2);
    expect(issues.filter(({ page }) => page !== 4)).toEqual([]);
  });

  test('a note typed on a scan is read once', async () => {
    const note = { Subtype: 'FreeText', Rect: [60, 400, 260, 420], Contents: PDFString.of('Copy for the archive') };
    const { content } = await read(
      makePdf(async (sheet) => (await scanned(sheet)).annotate(note)),
      readContext(),
    );
    expect(content).toBe(`${PROSE.join(' ')}\n\nCopy for the archive`);
  });

  test('the text layer stays when OCR finds nothing more', async () => {
    const { pages } = await read(
      makePdf(async (sheet) => (await sheet.picture(paper)).text('Thank you for coming', 60, 200)),
      readContext(),
    );
    expect(pages).toMatchObject([{ number: 1, method: 'text', text: 'Thank you for coming' }]);
  });

  test('only a file that needs it waits for the quick ones', async () => {
    const withoutOcr = async (pdf: Promise<Buffer>) =>
      extractPart(await pdf, 'file.pdf', readContext(), { drafts: [], mayOcr: false });
    expect(await withoutOcr(makePdf(prose))).toMatchObject({ extraction: { pages: [{ text: PROSE.join(' ') }] } });
    expect(await withoutOcr(makePdf(prose, scanned))).toEqual({ awaitingOcr: [2] });
  });

  test('a picture past the limit is refused', async () => {
    await expect(read(makePdf(scanned), readContext({ maxUnpackedBytes: 1024 ** 2 }))).rejects.toMatchObject({
      code: 'unpacks-too-large',
    });
  });
});
