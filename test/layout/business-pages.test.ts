import { readFileSync } from 'node:fs';
import { grayscale, rgb } from '@cantoo/pdf-lib';
import { describe, expect, test } from 'vitest';
import { layOutPage } from '../../layout/lay-out-page.ts';
import { contentOfPage, HEIGHT, makePdf, PROSE, read, type Sheet } from '../formats/pdf/make-pdf.ts';
import { placedPagesOf } from '../support/placed-pages.ts';
import { grid, rowsOf } from './tables/read-tables.ts';

type Draw = (sheet: Sheet) => unknown;
const TEXT = PROSE.join(' ');
const tablesOf = async (...pages: Draw[]) => (await read(makePdf(...pages))).tables.map(({ cells }) => rowsOf(cells));
const blocksOf = async (draw: Draw) => (await contentOfPage(draw)).split('\n\n');

/** A negative position is the column's right edge. The first row is bold if `isHeaded`. */
function setRows(sheet: Sheet, rows: string[][], xs: number[], y: number, { pitch = 12, isHeaded = true } = {}) {
  rows.forEach((row, down) =>
    row.forEach((text, across) => {
      const face = isHeaded && down === 0 ? 'bold' : 'regular';
      const width = [...text].reduce((sum, letter) => sum + sheet.fonts[face].widthOfTextAtSize(letter, 9), 0);
      const x = xs[across]!;
      if (text) sheet.text(text, x < 0 ? -x - width : x, y + down * pitch, { size: 9, face });
    }),
  );
}

function line(sheet: Sheet, x0: number, y0: number, x1: number, y1: number) {
  sheet.raw(`0.5 w ${x0} ${HEIGHT - y0} m ${x1} ${HEIGHT - y1} l S`);
}

const STOCK = grid('Part|Held|Sold', 'Hinges|40|12', 'Handles|75|31', 'Locks|18|9');

describe('statements and invoices', () => {
  test('a booking with its amount on the last line is one row, also without a date of its own', async () => {
    const lines = grid(
      'Datum|Omschrijving|Af|Saldo',
      '02-05|Overboeking Van Dam||',
      '|Kenmerk 5512|80,00|920,00',
      '|Pinbetaling Bakker Jos||',
      '|Pas 004|6,50|913,50',
      '07-05|Rente|1,10|912,40',
    );
    expect(await tablesOf((sheet) => setRows(sheet, lines, [60, 120, -400, -500], 200))).toEqual([
      grid(
        lines[0]!.join('|'),
        '02-05|Overboeking Van Dam Kenmerk 5512|80,00|920,00',
        '|Pinbetaling Bakker Jos Pas 004|6,50|913,50',
        '07-05|Rente|1,10|912,40',
      ),
    ]);
  });

  test('a date that stands close to its text has its own column', async () => {
    const rows = grid(
      'Date|Libellé|Débit',
      '01/04/2031|Loyer avril|640,00',
      '03/04/2031|Carte Fnac|18,90',
      '09/04/2031|Retrait|60,00',
    );
    expect(await tablesOf((sheet) => setRows(sheet, rows, [60, 108, -400], 200))).toEqual([rows]);
  });

  test('two headers that are a space apart stay apart', async () => {
    const rows = grid('Article|VAT|Price with VAT', 'Cable|21%|12.10', 'Router|21%|96.80', 'Manual|9%|5.45');
    expect(await tablesOf((sheet) => setRows(sheet, rows, [60, -400, -465.5], 200))).toEqual([rows]);
  });

  test('items far apart keep their header and their notes', async () => {
    const [table] = await tablesOf((sheet) => {
      const xs = [60, -350, -420, -500];
      setRows(sheet, grid('Description|Qty|Price|Amount'), xs, 200);
      for (const [index, item] of ['Survey|2|40.00|80.00', 'Report|1|15.00|15.00'].entries()) {
        setRows(sheet, grid(item), xs, 235 + 90 * index, { isHeaded: false });
        sheet.lines(['Site A', 'Site B', 'Site C', 'Site D', 'Site E'], 60, 247 + 90 * index, 8);
      }
    });
    expect(table).toEqual(
      grid(
        'Description|Qty|Price|Amount',
        'Survey Site A Site B Site C Site D Site E|2|40.00|80.00',
        'Report Site A Site B Site C Site D Site E|1|15.00|15.00',
      ),
    );
  });

  test('a single item on the second page goes on with the table', async () => {
    const xs = [60, -350, -420, -500];
    const first = grid('Description|Qty|Price|Amount', 'Survey|2|40.00|80.00', 'Report|1|15.00|15.00');
    const { tables } = await read(
      makePdf(
        (sheet) => setRows(sheet.lines(PROSE, 60, 200), first, xs, 680),
        (sheet) =>
          setRows(sheet.lines(PROSE, 60, 300), grid('Travel|3|1,200.50|3,601.50'), xs, 120, { isHeaded: false }),
      ),
    );
    expect(rowsOf(tables[1]!.cells)).toEqual(grid('Travel|3|1,200.50|3,601.50'));
    expect(tables[1]).toMatchObject({ continues: 0, headerRows: 0 });
  });

  test('a level watermark is in no cell, and is no heading', async () => {
    const { tables, content } = await read(
      makePdf((sheet) => {
        sheet.page.drawText('DUPLIKAT', {
          x: 70,
          y: HEIGHT - 270,
          size: 64,
          font: sheet.fonts.bold,
          color: grayscale(0.8),
        });
        sheet.table(STOCK, 200);
      }),
    );
    expect(rowsOf(tables[0]!.cells)).toEqual(STOCK);
    expect(content.split('\n\n')).toContain('DUPLIKAT');
  });

  test('text that is printed twice, in other pieces, is read once', async () => {
    const content = await contentOfPage((sheet) => {
      const rest = 60.3 + sheet.fonts.regular.widthOfTextAtSize('Bill ', 11);
      sheet.text('Bill no.', 60, 200).text('Bill', 60.3, 200).text('no.7100', rest, 200).lines(PROSE, 60, 300);
    });
    expect(content).toMatch(/^(?:# )?Bill no\.7100\n/);
  });
});

describe('tables', () => {
  test.each([90, -90])(
    'one that is turned by %i degrees is read upright, with boxes where it is shown',
    async (turn) => {
      const { tables, content } = await read(
        makePdf((sheet) => {
          sheet.lines(PROSE, 60, 100);
          const way = Math.sign(turn);
          STOCK.forEach((row, down) =>
            row.forEach((text, across) =>
              sheet.text(text, 300 + way * 18 * down, 450 - way * 90 * across, {
                turn,
                face: down ? 'regular' : 'bold',
              }),
            ),
          );
        }),
      );
      expect(content.startsWith(TEXT)).toBe(true);
      expect(rowsOf(tables[0]!.cells)).toEqual(STOCK);
      const [x0, y0, x1, y1] = tables[0]!.cells[0]!.box!;
      expect([x0 <= 0.5 && x1 >= 0.5, y0 < 0.564 && y1 > 0.561]).toEqual([true, true]);
    },
  );

  test.each([90, -90])('heads of two lines that are turned by %i degrees leave the page upright', async (turn) => {
    const [table] = await tablesOf((sheet) => {
      sheet.table(grid('A|1|2', 'B|3|4'), 300);
      for (const x of [60, 210, 360, 510]) line(sheet, x, 200, x, 300);
      line(sheet, 60, 200, 510, 200);
      for (const [x, first] of [
        [270, 'Hours worked'],
        [420, 'Hours planned'],
      ] as const) {
        const y = turn > 0 ? 290 : 210;
        sheet.text(first, x, y, { turn }).text('in May', x + Math.sign(turn) * 14, y, { turn });
      }
      sheet.text('Crew of the yard', 65, 290);
    });
    expect(table).toEqual(grid('Crew of the yard|Hours worked in May|Hours planned in May', 'A|1|2', 'B|3|4'));
  });

  test('one with only column rules is not joined to the ruled ones around it', async () => {
    const tables = await tablesOf((sheet) => {
      sheet.table(STOCK, 100).table(STOCK, 330);
      setRows(sheet, STOCK, [65, 215, 365], 235, { pitch: 18, isHeaded: false });
      for (const x of [60, 210, 360, 510]) line(sheet, x, 220, x, 295);
    });
    expect(tables).toEqual([STOCK, STOCK, STOCK]);
  });

  test('a heading parts two tables of one width', async () => {
    const { tables, content } = await read(
      makePdf((sheet) => {
        for (const y of [200, 285]) setRows(sheet, STOCK, [60, -300, -400], y, { pitch: 14 });
        for (const y of [204, 289]) line(sheet, 60, y, 400, y);
        sheet.text('Second store', 60, 266, { size: 13 });
      }),
    );
    expect(tables.map(({ cells }) => rowsOf(cells))).toEqual([STOCK, STOCK]);
    expect(content).toContain('# Second store');
  });

  test('one of a single column, and one that is mostly blank, are found', async () => {
    const [names, rota] = [
      grid('Guests', 'Ada Quill', 'Mira Holt', 'Tom Reyl'),
      grid('Day|Early|Late', 'Mon||', 'Tue||x', 'Wed||', 'Thu||'),
    ];
    expect(await tablesOf((sheet) => sheet.table(names, 100).table(rota, 300))).toEqual([names, rota]);
  });

  test('a glossary without rules is a table of two columns', async () => {
    const terms = ['Deposit', 'Notice', 'Premises', 'Service Charge', 'Term'];
    const [table] = await tablesOf((sheet) =>
      terms.forEach((term, index) => sheet.text(term, 60, 100 + 75 * index).lines(PROSE, 180, 100 + 75 * index)),
    );
    expect(table).toEqual(terms.map((term) => [term, TEXT]));
  });

  test('a caption with a broken word is written once', async () => {
    const content = await contentOfPage((sheet) =>
      sheet
        .lines(
          ['Table 2. What the stores held and sold in the twelve months before the inven-', 'tory of June'],
          60,
          175,
        )
        .table(STOCK, 200),
    );
    expect(content.match(/Table 2/g)).toHaveLength(1);
  });

  test('the cards of a slide are no table', async () => {
    const cards = grid(
      'Plan|Set the goals|Name an owner',
      'Build|Write the code|Test each part',
      'Run|Watch the load|Fix what breaks',
    );
    const { tables, content } = await read(
      makePdf((sheet) =>
        cards.forEach(([title, ...points], index) =>
          sheet
            .text(title!, 60 + 170 * index, 200, { size: 16, face: 'bold' })
            .lines(points, 60 + 170 * index, 222, 12),
        ),
      ),
    );
    expect(tables).toEqual([]);
    expect(content.replace(/[#\s]+/g, ' ').trim()).toBe(cards.flat().join(' '));
  });
});

describe('contracts', () => {
  test.each([1, 5])('numbers beside every %i lines stay out of the text', async (step) => {
    const { pages } = await read(
      makePdf((sheet) => {
        for (let row = 0; row < 20; row++) {
          if ((row + 1) % step === 0) sheet.text(`${row + 1}`, 40, 100 + 20 * row, { size: 8 });
          sheet.text(PROSE[row % 4]!, row % 4 ? 80 : 100, 100 + 20 * row);
        }
      }),
    );
    const [numbers, ...text] = pages[0]!.blocks;
    expect(numbers).toMatchObject({ kind: 'header', text: expect.stringMatching(/^[\d ]+ 20$/) });
    expect(text.map((block) => block.text).join(' ')).toBe(Array(5).fill(TEXT).join(' '));
  });

  test('the numbers of a long list of items are no line numbers', async () => {
    const rows = Array.from({ length: 26 }, (_, index) => [
      `${index + 1}`,
      'Oak board for the north wall of the hall',
      '12.00',
    ]);
    expect(await tablesOf((sheet) => setRows(sheet, rows, [60, 100, -400], 100, { isHeaded: false }))).toEqual([rows]);
  });

  test('clause numbers far from their text lead its paragraphs', async () => {
    const blocks = await blocksOf((sheet) =>
      [1, 2, 3].forEach((number) =>
        sheet.text(`4.${number}`, 60, 100 + 70 * number).lines(PROSE, 120, 100 + 70 * number),
      ),
    );
    expect(blocks).toEqual([1, 2, 3].map((number) => `4.${number} ${TEXT}`));
  });

  test('a number that repeats a word starts no list item', async () => {
    const lines = [
      'The duty lasts for a period of twenty-four',
      '(24) full months and covers at most seventeen',
      '(17) named customers.',
    ];
    const blocks = await blocksOf((sheet) => sheet.lines(PROSE, 60, 100).lines(lines, 60, 200));
    expect(blocks).toEqual([TEXT, lines.join(' ')]);
  });

  test('a run-in heading ends where its type changes', async () => {
    const title = '12. Return of Keys, Cards and All Other Property of the Owner.';
    const blocks = await blocksOf((sheet) =>
      sheet
        .text(title, 60, 200, { face: 'bold' })
        .text('On leaving,', 392, 200)
        .lines(['the guest hands back all that was lent.'], 60, 214),
    );
    expect(blocks).toEqual([`# ${title}`, 'On leaving, the guest hands back all that was lent.']);
  });

  test('drawn blanks do not cut their sentences into columns', async () => {
    const rows = grid(
      'This lease is made on|between the owner',
      'and the tenant, who is|of the town, for the',
      'yearly rent and sum of|dollars, paid ahead.',
    );
    const blocks = await blocksOf((sheet) =>
      rows.forEach(([left, right], index) => {
        sheet.text(left!, 60, 200 + 14 * index).text(right!, 300, 200 + 14 * index);
        line(sheet, 172, 201 + 14 * index, 297, 201 + 14 * index);
      }),
    );
    expect(blocks).toEqual([rows.flat().join(' ')]);
  });
});

describe('type', () => {
  test.each([
    ['weight', (sheet: Sheet) => sheet.text('Care of the garden', 60, 200, { face: 'bold' })],
    ['italics', (sheet: Sheet) => sheet.text('Care of the garden', 60, 200, { face: 'italic' })],
    [
      'colour',
      (sheet: Sheet) => {
        sheet.page.drawText('Care of the garden', {
          x: 60,
          y: HEIGHT - 200,
          size: 11,
          font: sheet.fonts.regular,
          color: rgb(0, 0.3, 0.7),
        });
        return sheet;
      },
    ],
  ])('a heading at body size stands out by its %s', async (_, draw) => {
    const blocks = await blocksOf((sheet) => draw(sheet.lines(PROSE, 60, 130)).lines(PROSE, 60, 218));
    expect(blocks).toEqual([TEXT, '# Care of the garden', TEXT]);
  });

  test('bold type is told by its stems where the name of the font says nothing', async () => {
    const inFont = (sheet: Sheet, file: string, text: string, y: number) => {
      const { context } = sheet.page.doc;
      const FontFile2 = context.register(
        context.stream(readFileSync(`node_modules/pdfjs-dist/standard_fonts/${file}.ttf`)),
      );
      const FontDescriptor = { Type: 'FontDescriptor', FontName: 'F1', Flags: 32, FontFile2 };
      sheet.coded(text, 60, y, { Subtype: 'TrueType', BaseFont: 'F1', Encoding: 'WinAnsiEncoding', FontDescriptor });
    };
    const [page] = await placedPagesOf(
      await makePdf((sheet) => {
        inFont(sheet, 'LiberationSans-Bold', 'Garden', 200);
        inFont(sheet, 'LiberationSans-Regular', 'Garden', 220);
      }),
    );
    expect(page!.words.map(({ bold }) => bold)).toEqual([true, false]);
  });

  test('a listing keeps its lines and indents', async () => {
    const content = await contentOfPage((sheet) =>
      ['if (due) {', '  pay(rent);', '}'].reduce(
        (on, code, index) => on.coded(code, 60, 200 + 14 * index, { BaseFont: 'Courier' }),
        sheet.lines(PROSE, 60, 130),
      ),
    );
    expect(content).toBe(`${TEXT}\n\n\`\`\`\nif (due) {\n  pay(rent);\n}\n\`\`\``);
  });

  const characters = (columns: string[], pitch: number) =>
    columns.flatMap((column, across) =>
      [...column].map((text, down) => {
        const [x0, y0] = [400 - 20 * across, 100 + pitch * down];
        return { text, x0, y0, x1: x0 + 12, y1: y0 + 13.2, fontSize: 12 };
      }),
    );

  test('vertical Chinese is read down its lines, from the right', () => {
    const columns = ['本合同自双方签字之日', '起生效，有效期为三年', '整。'];
    const blocks = layOutPage({ width: 600, height: 800, rules: [], words: characters(columns, 12) });
    expect(blocks).toMatchObject([{ kind: 'paragraph', text: columns.join('') }]);
    expect(blocks[0]!.box![0]).toBeCloseTo(360 / 600);
  });

  test('single characters in the rows of a list are not vertical writing', () => {
    const blocks = layOutPage({
      width: 600,
      height: 800,
      rules: [],
      words: characters(['男女女男男女', '甲乙丙丁戊己'], 24),
    });
    expect(blocks[0]!.words!.slice(0, 2).map(({ text }) => text)).toEqual(['甲', '男']);
  });
});
