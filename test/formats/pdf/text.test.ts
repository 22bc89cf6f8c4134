import { degrees } from '@cantoo/pdf-lib';
import { describe, expect, test } from 'vitest';
import { contentOfPage, makePdf, PROSE, read } from './make-pdf.ts';

describe('characters', () => {
  test('dashes and quotes stay as typed', async () => {
    const text = 'The tenant’s “fair” share – 2003–04 — café';
    expect(await contentOfPage((sheet) => sheet.text(text, 60, 200))).toBe(text);
  });

  test('a raised number is a power', async () => {
    const content = await contentOfPage((sheet) =>
      sheet.text('About 10', 60, 200).text('6', 104.3, 196, { size: 7 }).text('cells', 112, 200),
    );
    expect(content).toBe('About 10⁶ cells');
  });

  test('an accent that is drawn apart joins its letter', async () => {
    expect(await contentOfPage((sheet) => sheet.text('Godel', 60, 200).text('¨', 70, 200))).toBe('Gödel');
  });

  test('a stop that is drawn later joins its word', async () => {
    const content = await contentOfPage((sheet) =>
      sheet.text('Odd', 60, 200).text('End', 60, 300).text('.', 80.8, 200),
    );
    expect(content).toBe('Odd.\n\nEnd');
  });

  test('letter-spaced words are whole', async () => {
    const content = await contentOfPage((sheet) => sheet.raw('3 Tc').coded('Annual report', 60, 200, {}));
    expect(content).toBe('Annual report');
  });

  test('a shadow is read once, and text that is printed over other text is kept', async () => {
    const content = await contentOfPage((sheet) =>
      sheet
        .text('Shadowed words', 60, 200)
        .text('first printing', 60, 300)
        .text('second version', 61, 300)
        .text('Shadowed words', 60.6, 200.6),
    );
    expect(content.match(/\w+/g)?.sort()).toEqual(['Shadowed', 'first', 'printing', 'second', 'version', 'words']);
  });

  test('a ligature that has only a name is read', async () => {
    const Encoding = { Differences: [13, 'T_h', 31, 'f_i'] };
    const widths = { FirstChar: 0, LastChar: 127, Widths: new Array<number>(128).fill(550) };
    const { content, codes } = await read(
      makePdf((sheet) => sheet.coded('\rese are con\x1frmed', 60, 200, { Encoding, ...widths })),
    );
    expect([content, codes]).toEqual(['These are confirmed', []]);
  });

  test('a letter that no parser knows is marked and reported', async () => {
    const { content, codes } = await read(
      makePdf((sheet) => sheet.mapped('a diXcult case', 60, 200, (code) => (code === 'X' ? '\x01' : code))),
    );
    expect([content, codes]).toEqual(['a di\ufffdcult case', ['garbled-text']]);
  });
});

describe('right-to-left text', () => {
  const inScript = (letters: Record<string, string>) => (code: string) => letters[code] ?? code;

  test('Hebrew is in the order typed, with numbers and Latin words forwards', async () => {
    const hebrew = inScript({ A: 'ש', B: 'ל', C: 'ו', D: 'ם', E: 'ע' });
    const content = await contentOfPage((sheet) => sheet.mapped('.DBCE 2026 new york DCBA ,DCBA', 300, 200, hebrew));
    expect(content).toBe('שלום, שלום new york 2026 עולם.');
  });

  test('a comma that follows a number stands behind it', async () => {
    const hebrew = inScript({ A: 'ש', B: 'ל' });
    expect(await contentOfPage((sheet) => sheet.mapped('BA ,2026 BA', 300, 200, hebrew))).toBe('של 2026, של');
  });

  test('the letters of an Arabic ligature keep their order', async () => {
    const arabic = inScript({ A: 'س', B: 'لا', C: 'م' });
    expect(await contentOfPage((sheet) => sheet.mapped('CBA', 300, 200, arabic))).toBe('سلام');
  });
});

describe('turned pages', () => {
  const rows = [
    ['Item', 'Count', 'Price'],
    ['Desk', '4', '640'],
    ['Lamp', '12', '48'],
  ];

  test.each([
    [0, [0.1, 0.5, 0.85, 0.575]],
    [90, [0.425, 0.1, 0.5, 0.85]],
    [180, [0.15, 0.425, 0.9, 0.5]],
    [270, [0.5, 0.15, 0.575, 0.9]],
  ])('a page shown at %i degrees reads the same, and its table is boxed as shown', async (angle, box) => {
    const { content, tables } = await read(
      makePdf((sheet) => sheet.lines(PROSE, 60, 200).table(rows, 400).page.setRotation(degrees(angle))),
    );
    expect(content).toBe(
      `${PROSE.join(' ')}\n\n| Item | Count | Price |\n| --- | --- | --- |\n| Desk | 4 | 640 |\n| Lamp | 12 | 48 |`,
    );
    expect(tables[0]?.box).toEqual(box.map((share) => expect.closeTo(share, 2)));
  });

  test('text that is drawn sideways on an upright page is read in its own direction', async () => {
    const content = await contentOfPage((sheet) =>
      PROSE.forEach((line, index) => sheet.text(line, 100 + 14 * index, 700, { turn: 90 })),
    );
    expect(content).toBe(PROSE.join(' '));
  });

  test('a watermark and a label along the edge do not cut into the text', async () => {
    const content = await contentOfPage((sheet) =>
      sheet
        .lines(PROSE, 60, 300)
        .text('DRAFT COPY', 100, 450, { size: 60, turn: 45 })
        .text('Filed in March', 25, 400, { turn: 90 }),
    );
    expect(content.split('\n\n').sort()).toEqual(['DRAFT COPY', 'Filed in March', PROSE.join(' ')]);
  });
});
