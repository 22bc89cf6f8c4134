import { PDFString } from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { contentOfPage, HEIGHT, makePdf, PROSE, read, type Sheet } from './make-pdf.ts';

const [X, Y] = [60, 300];
const BASELINE = HEIGHT - Y;

/** Writes a line below some prose, and gives where its second part starts and ends. */
function line(sheet: Sheet, [before = '', part = '', after = '']: string[], size = 11): [number, number] {
  const widthOf = (text: string) =>
    [...text].reduce((sum, one) => sum + sheet.fonts.italic.widthOfTextAtSize(one, size), 0);
  sheet.lines(PROSE, X, 100).text(before + part + after, X, Y, { size, face: 'italic' });
  return [X + widthOf(before), X + widthOf(before + part)];
}

const below = async (draw: (sheet: Sheet) => unknown) => (await contentOfPage(draw)).split('\n\n').slice(1).join('\n');
const RENT = ['El plazo es de ', 'noventa días', ' un mes.'];

test.each<[string, (from: number, to: number) => string | object, string]>([
  [
    'a red stroke',
    (from, to) => `1 0 0 RG 0.7 w ${from} ${BASELINE + 3} m ${to} ${BASELINE + 3} l S`,
    '~~noventa días~~',
  ],
  [
    'an annotation',
    (from, to) => ({ Subtype: 'StrikeOut', Rect: [from, BASELINE - 3, to, BASELINE + 10] }),
    '~~noventa días~~',
  ],
  ['an underline', (from, to) => `${from} ${BASELINE - 1.5} ${to - from} 0.6 re f`, 'noventa días'],
  ['a grid line', () => `0.3 w 20 ${BASELINE + 3} m 500 ${BASELINE + 3} l S`, 'noventa días'],
  ['a marker pen', (from, to) => `1 1 0 RG 2.9 w ${from} ${BASELINE + 3} m ${to} ${BASELINE + 3} l S`, 'noventa días'],
])('words with %s', async (_, mark, shown) => {
  const text = await below((sheet) => {
    const drawn = mark(...line(sheet, RENT));
    return typeof drawn === 'string' ? sheet.raw(drawn) : sheet.annotate(drawn);
  });
  expect(text).toBe(`El plazo es de ${shown} un mes.`);
});

test('a struck amount that touches the new one is no part of its value', async () => {
  const { tables } = await read(
    makePdf((sheet) =>
      sheet
        .table(
          [
            ['Item', 'Price'],
            ['Desk', '800650'],
            ['Lamp', '40'],
          ],
          100,
        )
        .raw('215 669.1 18.3 0.5 re f'),
    ),
  );
  expect(tables[0]?.cells[3]).toMatchObject({ text: '~~800~~650', value: 650 });
});

test('drawn and typed check boxes are ticked or empty', async () => {
  const text = await below((sheet) => {
    sheet
      .lines(PROSE, X, 100)
      .text('Oui', 76, 300)
      .text('Non', 146, 300)
      .text('Autre', 216, 300)
      .text('X', 201, 300, { size: 9 });
    sheet.raw('0.5 w 60 499 9 9 re S 60 499 m 69 508 l 60 508 m 69 499 l S 130 499 9 9 re S 200 499 9 9 re S');
    sheet.mapped('o', 60, 340, () => '\uf0fe', { BaseFont: 'Wingdings-Regular' }).text('Par la poste', 76, 340);
    sheet.mapped('o', 60, 380, () => '\uf0a8', { BaseFont: 'Wingdings-Regular' }).text('Sur place', 76, 380);
  });
  expect(text.replace(/[\s|-]+/g, ' ').trim()).toBe('☒ Oui ☐ Non ☒ Autre ☒ Par la poste ☐ Sur place');
});

test("a chart's legend and the places for a field's letters are no check boxes", async () => {
  const text = await below((sheet) => {
    sheet.lines(PROSE, X, 100).text('Sales', 76, 300).text('Costs', 76, 330).text('Postcode', 60, 400);
    sheet.raw(
      '0.5 w 0 0 1 rg 60 499 9 9 re B 1 g 60 469 9 9 re B 130 398 12 12 re 142 398 12 12 re 154 398 12 12 re S',
    );
  });
  expect(text).toBe('Sales\nCosts\nPostcode');
});

test("a link's target is in the Markdown, at its own words, and not in the block's text", async () => {
  const { content, pages } = await read(
    makePdf((sheet) => {
      const [from, to] = line(sheet, ['Pay here or read ', 'here', ' how to.']);
      const A = { S: 'URI', URI: PDFString.of('https://example.org/a b') };
      sheet.annotate({ Subtype: 'Link', Rect: [from, BASELINE - 3, to, BASELINE + 10], A });
    }),
  );
  expect(content).toContain('Pay here or read [here](https://example.org/a%20b) how to.');
  expect(pages[0]?.blocks.at(-1)?.text).toBe('Pay here or read here how to.');
});

test('a picture keeps its place among the blocks', async () => {
  const png = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();
  const { pages, content } = await read(
    makePdf(async (sheet, document) => {
      sheet.lines(PROSE, X, 100).lines(PROSE, X, 500);
      sheet.page.drawImage(await document.embedPng(png), { x: 60, y: 400, width: 240, height: 200 });
    }),
  );
  expect(pages[0]?.blocks.map(({ kind }) => kind)).toEqual(['paragraph', 'figure', 'paragraph']);
  expect(pages[0]?.blocks[1]).toEqual({ kind: 'figure', text: '', box: [0.1, 0.25, 0.5, 0.5] });
  expect(content).toBe(`${PROSE.join(' ')}\n\n${PROSE.join(' ')}`);
});

test.each([
  ['\x96', '−', []],
  ...[...'+=<>±'].map((sign): [string, string, string[]] => [sign, sign, []]),
  ['§', '\ufffd', ['garbled-text']],
])('the glyph %j with no character is read as %s', async (code, sign, codes) => {
  const result = await read(
    makePdf((sheet) =>
      sheet
        .lines(PROSE, X, 100)
        .mapped(`t ${code}0.35`, X, Y, (each) => (each === code ? '\x01' : each), { Encoding: 'WinAnsiEncoding' }),
    ),
  );
  expect([result.content.split('\n').at(-1), result.codes]).toEqual([`t ${sign}0.35`, codes]);
});
