import { readFileSync } from 'node:fs';
import {
  degrees,
  PDFName,
  PDFPage,
  PDFString,
  setTextRenderingMode,
  TextRenderingMode,
  type PDFDocument,
} from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { extractPart } from '../../../formats/extract.ts';
import { readContext } from '../../support/read-context.ts';
import { damaged, HEIGHT, makePdf, PROSE, read, scanOf, withoutOcr, Sheet } from './make-pdf.ts';

const [BEFORE, NAME, AFTER] = ['Zeugin ist ', 'Wilma Öztürk', ' aus Kassel.'];
const [X, Y, SIZE] = [60, 300, 14];

/** One line in one piece, and the box around a part of it as `x y width height`. */
function line(sheet: Sheet, before: string, part: string, after: string, size = SIZE) {
  const widthOf = (text: string) =>
    [...text].reduce((sum, one) => sum + sheet.fonts.regular.widthOfTextAtSize(one, size), 0);
  sheet.lines(PROSE, X, 100).text(before + part + after, X, Y, { size });
  const [x, y, width, height] = [X + widthOf(before), HEIGHT - Y - size / 4, widthOf(part), 1.2 * size];
  return { x, y, width, height, box: `${x} ${y} ${width} ${height}`, rect: [x, y, x + width, y + height] };
}

const plain = (colour: string, alpha = 1) =>
  sharp({ create: { width: 8, height: 8, channels: 4, background: colour } })
    .removeAlpha()
    .ensureAlpha(alpha)
    .png()
    .toBuffer();
const lastLine = (content: string) => content.split('\n').at(-1);
const written = (sheet: Sheet, operators: string, text: string, y = Y) =>
  `q ${operators} BT ${sheet.page.node.newFontDictionary('F', sheet.fonts.italic.ref)} 12 Tf ${X} ${HEIGHT - y} Td (${text}) Tj ET Q`;

describe('a name under a black box', () => {
  type Cover = (sheet: Sheet, place: ReturnType<typeof line>, document: PDFDocument) => unknown;
  test.each<[string, Cover]>([
    ['a rectangle in process black', (sheet, { box }) => sheet.raw(`0 0 0 1 k ${box} re f`)],
    [
      'a box that lets the tips of letters show',
      (sheet, { x, y, width }) => sheet.raw(`${x} ${y + 2} ${width} 10 re f`),
    ],
    ['a broad stroke', (sheet, { x, y, width }) => sheet.raw(`17 w ${x} ${y + 8} m ${x + width} ${y + 8} l S`)],
    [
      'an annotation',
      (sheet, { rect }) => sheet.annotate({ Subtype: 'Square', Rect: rect, IC: [0, 0, 0], C: [0, 0, 0] }),
    ],
    [
      'a picture',
      async ({ page }, place, document) => page.drawImage(await document.embedPng(await plain('black')), place),
    ],
    ['a box on a turned page', (sheet, { box }) => sheet.raw(`${box} re f`).page.setRotation(degrees(90))],
  ])('is nowhere in the result or the draft, with either parser: %s', async (_, cover) => {
    const bytes = await makePdf((sheet, document) => cover(sheet, line(sheet, BEFORE, NAME, AFTER), document));
    const fallback = await read(damaged(bytes));
    expect([fallback.content, fallback.codes]).toEqual([
      [...PROSE, 'Zeugin ist ███ aus Kassel.'].join('\n'),
      ['fallback-parser'],
    ]);
    expect(fallback.properties.hidden).toEqual([{ kind: 'covered', page: 1, count: 11 }]);
    expect(JSON.stringify(fallback)).not.toMatch(/ilma|ztürk/);

    const drafts: unknown[] = [];
    const request = { drafts: [], mayOcr: true, onDraft: (draft: unknown) => void drafts.push(draft) };
    const result = await extractPart(bytes, 'a.pdf', withoutOcr(), request);
    if (!('extraction' in result)) throw new Error('The page was not read.');
    expect(lastLine(result.extraction.pages[0]!.text)).toBe('Zeugin ist ███ aus Kassel.');
    expect(result.extraction.properties.hidden).toEqual([{ kind: 'covered', page: 1, count: 11 }]);
    expect(drafts).toHaveLength(1);
    expect(JSON.stringify([result, drafts])).not.toMatch(/ilma|ztürk/);
  });

  test('is left out with its link when it is black on black', async () => {
    const { content } = await read(
      makePdf((sheet) => {
        sheet
          .raw(`58 ${HEIGHT - Y - 4} 80 16 re f`)
          .lines(PROSE, X, 100)
          .text('Ivo Brandt', X, Y);
        sheet.annotate({
          Subtype: 'Link',
          Rect: [58, HEIGHT - Y - 4, 140, HEIGHT - Y + 12],
          A: { S: 'URI', URI: PDFString.of('mailto:ivo@example.org') },
        });
      }),
    );
    expect(lastLine(content)).toBe('███');
  });

  test('is found by the second parser in a scaled form with spaced text, and white text on a black band stays', async () => {
    const bytes = makePdf((sheet, { context }) => {
      const font = context.obj({ Type: 'Font', Subtype: 'Type1', BaseFont: 'Courier' });
      const entries = { Subtype: 'Form', BBox: [0, 0, 300, 300], Matrix: [2, 0, 0, 2, 0, 0] };
      // Each letter takes (6 + 1) * 0.8 units, and the number moves the name on by 8.
      const text = 'BT /F 10 Tf 1 Tc 80 Tz 14 TL 1 0 0 1 20 114 Tm (Payee) Tj T* [(To) -1000 (Brandt,)] TJ ET';
      const form = context.stream(`0 0 1 rg ${text} 0 g 39 97 33.5 12 re f`, {
        ...entries,
        Resources: { Font: { F: font } },
      });
      sheet.raw(written(sheet, '50 490 300 30 re f 1 g', 'Total, in L. 1.10'));
      sheet.raw(`q 1 0 0 1 30 40 cm ${sheet.page.node.newXObject('X', context.register(form))} Do Q`);
    });
    expect(await read(damaged(bytes))).toMatchObject({
      content: 'Total, in L. 1.10\nPayee\nTo ███,',
      codes: ['fallback-parser'],
    });
  });

  test('is not seen by the second parser in bold letters, and is found when it is white', async () => {
    const bytes = makePdf((sheet) =>
      sheet
        .text('Minutes: Will Millimetre', X, 100, { size: 16, face: 'bold' })
        .raw(written(sheet, '1 g', 'Ivo Brandt'))
        .raw('50 490 300 30 re f'),
    );
    expect((await read(damaged(bytes))).content).toBe('Minutes: Will Millimetre\n███');
  });

  test('is kept under a label on request', async () => {
    const bytes = makePdf((sheet) => sheet.raw(`${line(sheet, BEFORE, NAME, AFTER).box} re f`));
    const { content } = await read(bytes, readContext({ ...withoutOcr().settings, includeHidden: true }));
    expect(content).toMatch(/ist ███ aus Kassel\.\n\n\[Hidden text, covered: Wilma Öztürk\]$/);
  });
});

test.each([
  ['Totaal ', '1.200', '', '1.300', 'Totaal 1.300'],
  ['Le 1', '4', ' juin', '8', 'Le 18 juin'],
  ['Pay ', '450', ' now', '450', 'Pay 450 now'],
])('%j%j%j, whited out and retyped as %j, reads %j', async (before, old, after, retyped, shown) => {
  const { content } = await read(
    makePdf((sheet) => {
      const { box, x } = line(sheet, before, old, after, 9);
      const font = sheet.page.node.newFontDictionary('F', sheet.fonts.regular.ref).asString();
      sheet.raw(`1 g ${box} re f 0 g BT ${font} 9 Tf ${x} ${HEIGHT - Y} Td (${retyped}) Tj ET`);
    }),
  );
  expect(lastLine(content)).toBe(shown);
});

test.each<[string, (sheet: Sheet) => string]>([
  ['background-colour', (sheet) => written(sheet, '0.995 g', 'secreto')],
  ['background-colour', (sheet) => written(sheet, `0.2 0.4 0.9 rg 0 400 600 200 re f`, 'secreto')],
  ['not-painted', (sheet) => written(sheet, '3 Tr', 'secreto')],
  ['off-page', (sheet) => written(sheet, '', 'secreto', -40)],
  ['clipped', (sheet) => written(sheet, '0 0 50 50 re W n', 'secreto')],
])('text that is %s is left out and counted', async (kind, operators) => {
  const { content, properties } = await read(makePdf((sheet) => sheet.lines(PROSE, X, 100).raw(operators(sheet))));
  expect([content, properties.hidden]).toEqual([PROSE.join(' '), [{ kind, page: 1, count: 7 }]]);
});

test('a form in a layer that is off is left out, and one in a layer that is on stays', async () => {
  const bytes = makePdf((sheet, { context, catalog }) => {
    const layers = ['Prix 12,50', 'Price 10.80'].map((text) => {
      const OC = context.register(context.obj({ Type: 'OCG', Name: PDFString.of(text) }));
      const entries = { Subtype: 'Form', BBox: [0, 0, 600, 800], OC, Resources: { Font: { F: sheet.fonts.bold.ref } } };
      const form = context.register(context.stream(`BT /F 10 Tf 60 500 Td (${text}) Tj ET`, entries));
      sheet.raw(`${sheet.page.node.newXObject('X', form)} Do`);
      return OC;
    });
    catalog.set(PDFName.of('OCProperties'), context.obj({ OCGs: layers, D: { OFF: [layers[0]] } }));
  });
  const { content, properties } = await read(bytes);
  expect([content.replace(/^#+ /, ''), properties.hidden]).toEqual([
    'Price 10.80',
    [{ kind: 'layer-off', page: 1, count: 9 }],
  ]);
});

test('a number that its cell cuts off does not pass for a smaller one', async () => {
  const { content } = await read(makePdf((sheet) => sheet.raw(written(sheet, '0 0 80 800 re W n', '125000'))));
  expect(content).toMatch(/^(?:# )?125…$/);
});

test.each<[string, (sheet: Sheet, document: PDFDocument) => unknown]>([
  ['white on a dark band', (sheet) => sheet.raw(written(sheet, '50 490 300 30 re f 1 g', 'Visible'))],
  [
    'again, on a band that covers its first copy',
    (sheet) =>
      sheet.raw(written(sheet, '', 'Visible') + ' ' + written(sheet, '0.5 g 50 490 300 30 re f 1 g', 'Visible')),
  ],
  ['as a pale watermark', (sheet) => sheet.raw(written(sheet, '0.93 g', 'Visible'))],
  ['as a white letter with a black outline', (sheet) => sheet.raw(written(sheet, '1 g 2 Tr 0.4 w', 'Visible'))],
  ['inside a filled frame', (sheet) => sheet.text('Visible', X, Y).raw('40 470 300 70 re 44 474 292 62 re f*')],
  [
    'under a highlight',
    (sheet) =>
      sheet.text('Visible', X, Y).annotate({
        Subtype: 'Highlight',
        Rect: [55, 495, 120, 512],
        QuadPoints: [55, 512, 120, 512, 55, 495, 120, 495],
        C: [1, 1, 0],
      }),
  ],
  [
    'under a picture that lets it through',
    async (sheet, document) =>
      sheet
        .text('Visible', X, Y)
        .page.drawImage(await document.embedPng(await plain('red', 0.3)), { x: 50, y: 490, width: 90, height: 30 }),
  ],
])('text stays when it is shown %s', async (_, draw) => {
  const { content, properties } = await read(makePdf((sheet, document) => draw(sheet.lines(PROSE, X, 100), document)));
  expect([lastLine(content)?.replace(/^#+ /, ''), properties.hidden]).toEqual(['Visible', undefined]);
});

test('letters that Chrome fills with a gradient stay, and those with a shadow are read once', async () => {
  const { content, properties } = await read(readFileSync(new URL('fixtures/gradient-letters.pdf', import.meta.url)));
  expect(content.replace(/^#+ /gm, '').split(/\n+/)).toEqual(['Spring fair', 'Open daily', 'Entry is free.']);
  expect(properties.hidden).toBeUndefined();
});

describe("a scan's text layer", () => {
  const SENTENCE = BEFORE + NAME + AFTER;
  const layer = (sheet: Sheet) => (
    sheet.page.pushOperators(setTextRenderingMode(TextRenderingMode.Invisible)),
    line(sheet, BEFORE, NAME, AFTER)
  );
  const scan = scanOf((sheet) => line(sheet, BEFORE, NAME, AFTER));

  test('is not hidden text, whether it lies on the scan or under it', async () => {
    const over = makePdf(async (sheet) => layer(await sheet.picture(await scan)));
    const under = makePdf(async (sheet) => (line(sheet, BEFORE, NAME, AFTER), sheet.picture(await scan)));
    for (const { content, properties } of [await read(over), await read(under)])
      expect([lastLine(content), properties.hidden]).toEqual([SENTENCE, undefined]);
  });

  test('does not bring back by OCR what a box or an annotation covers', async () => {
    const bytes = makePdf(
      ...[false, true].map((isAnnotation) => async (sheet: Sheet, document: PDFDocument) => {
        const { box, rect } = line(new Sheet(PDFPage.create(document), sheet.fonts), BEFORE, NAME, AFTER);
        (await sheet.picture(await scan)).text(
          'Received on the ninth of May by the clerk of the district court',
          X,
          700,
        );
        if (isAnnotation) sheet.annotate({ Subtype: 'Square', Rect: rect, IC: [0, 0, 0], C: [0, 0, 0] });
        else sheet.raw(`${box} re f`);
      }),
    );
    const { pages } = await read(bytes, readContext());
    for (const { text } of pages) expect([text.includes('Kassel'), text.includes('Wilma')]).toEqual([true, false]);
  });

  test('loses the words that are blacked out, on top of the scan or in it', async () => {
    const blackedOut = await scanOf((sheet) => sheet.raw(`${line(sheet, BEFORE, NAME, AFTER).box} re f`));
    const onTop = makePdf(async (sheet) => sheet.raw(`${layer(await sheet.picture(await scan)).box} re f`));
    const inScan = makePdf(async (sheet) => layer(await sheet.picture(blackedOut)));
    for (const { content } of [await read(onTop), await read(inScan), await read(damaged(inScan))])
      expect(lastLine(content)).toBe('Zeugin ist ███ aus Kassel.');
  });
});
