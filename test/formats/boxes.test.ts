// Every box is compared with the place at which the test itself has drawn the text.
import { degrees } from '@cantoo/pdf-lib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import type { Extraction } from '../../core/extraction.ts';
import type { Box } from '../../core/page-model.ts';
import { extract } from '../../formats/extract.ts';
import { readContext } from '../support/read-context.ts';
import { HEIGHT, makePdf, PROSE, read, scanOf, WIDTH, type Sheet } from './pdf/make-pdf.ts';

const ROWS = [
  ['Item', 'Amount'],
  ['Garden', '125.50'],
  ['Meters', '870.25'],
];
const draw = (sheet: Sheet) => sheet.text('House rules', 60, 90, { size: 22 }).lines(PROSE, 60, 140).table(ROWS, 240);

/** In points, on the upright page. */
const DRAWN: Record<string, Box> = {
  heading: [60, 72, 175, 93],
  paragraph: [60, 131, 406, 184],
  table: [60, 240, 360, 300],
  amount: [215, 285, 249, 296],
};

/** Where a viewer shows an area after the page has been turned, and has grown to hold its corners. */
function afterTurn([x0, y0, x1, y1]: Box, clockwise: number): Box {
  const [sin, cos] = [Math.sin((clockwise * Math.PI) / 180), Math.cos((clockwise * Math.PI) / 180)];
  const width = Math.abs(WIDTH * cos) + Math.abs(HEIGHT * sin);
  const height = Math.abs(WIDTH * sin) + Math.abs(HEIGHT * cos);
  const corners = [x0, x1].flatMap((x) => [y0, y1].map((y) => [x - WIDTH / 2, y - HEIGHT / 2] as const));
  const xs = corners.map(([x, y]) => 0.5 + (x * cos - y * sin) / width);
  const ys = corners.map(([x, y]) => 0.5 + (x * sin + y * cos) / height);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

const near = (box: Box) =>
  box.map((side) => expect.toSatisfy((found) => Math.abs(found - side) < 0.008, `near ${side}`) as number);

function expectDrawnBoxes({ pages: [page], tables: [table] }: Extraction, shown: (box: Box) => Box) {
  expect(page!.blocks.map(({ kind, box }) => [kind, box])).toEqual(
    ['heading', 'paragraph', 'table'].map((kind) => [kind, near(shown(DRAWN[kind]!))]),
  );
  expect(table!.box).toEqual(near(shown(DRAWN.table!)));
  const amount = { text: '870.25', box: near(shown(DRAWN.amount!)) };
  expect(table!.cells.at(-1)).toMatchObject(amount);
  expect(page!.words.at(-1)).toMatchObject(amount);
  const wordsOfBlocks = page!.blocks.map(({ words }) => page!.words.slice(...words!).map(({ text }) => text));
  expect(wordsOfBlocks).toEqual([['House', 'rules'], PROSE.join(' ').split(' '), ROWS.flat()]);
}

test.each([0, 90, 180, 270])('a PDF page that a viewer turns by %i degrees', async (turn) => {
  const result = await read(makePdf((sheet) => draw(sheet).page.setRotation(degrees(turn))));
  expectDrawnBoxes(result, (box) => afterTurn(box, turn));
  expect(JSON.stringify(result.pages)).not.toContain('confidence');
});

test('a cropped page is measured from its crop', async () => {
  const result = await read(makePdf((sheet) => draw(sheet).page.setCropBox(40, 400, 500, 380)));
  expectDrawnBoxes(result, ([x0, y0, x1, y1]) => [(x0 - 40) / 500, (y0 - 20) / 380, (x1 - 40) / 500, (y1 - 20) / 380]);
});

describe('a scan', () => {
  const upright = scanOf(draw);
  const turned = async (turn: number) =>
    sharp(await upright)
      .rotate(turn, { background: 'white' })
      .png()
      .toBuffer();

  test.each([0, 90, 180, 270, -3, 93])('that is turned by %i degrees', async (turn) => {
    const result = await extract(await turned(turn), 'scan.png', readContext());
    expectDrawnBoxes(result, (box) => afterTurn(box, turn));
    const { pages, tables } = result;
    for (const { confidence } of [...pages[0]!.blocks, ...pages[0]!.words, ...tables[0]!.cells])
      expect(confidence).toBeGreaterThan(0.5);
  });

  test('in a PDF whose page a viewer turns', async () => {
    const pdf = makePdf(async (sheet) => (await sheet.picture(await upright)).page.setRotation(degrees(270)));
    expectDrawnBoxes(await read(pdf, readContext()), (box) => afterTurn(box, 270));
  });
});

test('a paragraph that runs on into the next column is a block in each, and one paragraph in the text', async () => {
  const left = [
    'The harbour was dredged in the spring so',
    'that larger ships could reach the quay at',
    'any state of the tide, and the work con-',
  ];
  const right = [
    'tinued until the storms put an end to it and',
    'the barges were towed up the river again',
    'to lie in the basin until the ice had gone.',
  ];
  const { content, pages } = await read(makePdf((sheet) => sheet.lines(left, 60, 200).lines(right, 320, 200)));
  expect(content).toContain('the work continued until');
  const [first, second] = pages[0]!.blocks;
  expect(`${first!.text} ${second!.text}`).toBe(content);
  expect([first!.continues, second!.continues]).toEqual([undefined, true]);
  expect(first!.box![2] * WIDTH).toBeLessThan(280);
  expect(second!.box![0] * WIDTH).toBeCloseTo(320, 0);
});

test('text that runs up the margin has a box for each word', async () => {
  const { pages } = await read(
    makePdf((sheet) => sheet.lines(PROSE, 100, 300).text('Office copy', 40, 400, { turn: 90 })),
  );
  const [office, copy] = pages[0]!.words;
  expect([office!.text, copy!.text]).toEqual(['Office', 'copy']);
  expect(office!.box).toEqual(near(afterTurn([30, 371, 42, 400], 0)));
  expect(copy!.box[3]).toBeLessThan(office!.box[1]);
});
