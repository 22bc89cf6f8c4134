import { PDFName, type PDFRef } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { grid, rowsOf } from '../../layout/tables/read-tables.ts';
import { makePdf, PROSE, read, type Sheet } from './make-pdf.ts';

interface Element {
  type: string;
  entries?: object;
  children?: Element[];
  draw?: (sheet: Sheet) => unknown;
}

const text = (type: string, words: string, x: number, y: number, entries?: object): Element => ({
  type,
  entries,
  draw: (sheet) => sheet.text(words, x, y),
});
const prose = (y: number, type = 'P'): Element => ({ type, draw: (sheet) => sheet.lines(PROSE, 60, y) });
const table = (...rows: Element[][]): Element => ({
  type: 'Table',
  children: rows.map((children) => ({ type: 'TR', children })),
});

function readTagged(...elements: Element[]) {
  return read(
    makePdf((sheet, document) => {
      const { context } = document;
      const marked: PDFRef[] = [];
      const add = ({ type, entries, children = [], draw }: Element, parent: PDFRef): PDFRef => {
        const own = context.nextRef();
        const kids: (PDFRef | number)[] = children.map((child) => add(child, own));
        if (draw) {
          kids.push(marked.length);
          sheet.raw(`/${type} <</MCID ${marked.push(own) - 1}>> BDC`);
          // This makes pdf-lib start a new content stream, which keeps the text between the two marks.
          Object.assign(sheet.page, { contentStream: undefined });
          draw(sheet);
          sheet.raw('EMC');
        }
        context.assign(
          own,
          context.obj({ Type: 'StructElem', S: type, P: parent, Pg: sheet.page.ref, K: kids, ...entries }),
        );
        return own;
      };
      const root = context.nextRef();
      const top = add({ type: 'Document', children: elements }, root);
      const tree = { Type: 'StructTreeRoot', K: [top], ParentTree: { Nums: [0, marked] }, RoleMap: { Rubrik: 'H3' } };
      context.assign(root, context.obj(tree));
      document.catalog.set(PDFName.of('StructTreeRoot'), root);
      document.catalog.set(PDFName.of('MarkInfo'), context.obj({ Marked: true }));
      sheet.page.node.set(PDFName.of('StructParents'), context.obj(0));
    }),
  );
}

const TEXT = PROSE.join(' ');

test('a tagged heading in plain type is one, with its level, also under a name of its own', async () => {
  const { content } = await readTagged(
    text('H2', 'keys and locks', 60, 186),
    prose(200),
    text('Rubrik', 'meters', 60, 286),
    prose(300),
  );
  expect(content).toBe(`## keys and locks\n\n${TEXT}\n\n### meters\n\n${TEXT}`);
});

test('a paragraph that is tagged as a heading stays a paragraph', async () => {
  expect((await readTagged(prose(200, 'H1'))).content).toBe(TEXT);
});

test('a tagged table has its spans, its empty cells and its header', async () => {
  const { tables } = await readTagged(
    table(
      [text('TH', 'who', 60, 200), text('TH', 'when', 200, 200, { A: { O: 'Table', ColSpan: 2 } })],
      [text('TD', 'ada', 60, 214), { type: 'TD' }, text('TD', 'late', 300, 214)],
    ),
  );
  expect(rowsOf(tables[0]!.cells)).toEqual(grid('who|when|<', 'ada||late'));
  expect(tables[0]!.headerRows).toBe(1);
});

test('a table whose tags contradict the page is read from the page', async () => {
  const rows = grid('Part|Held', 'Hinges|40', 'Handles|75', 'Locks|18', 'Bolts|7');
  const cells = rows.map((row, down) =>
    row.map((words, across) => text('TD', words, 60 + 200 * across, 200 + 16 * down)),
  );
  const { tables } = await readTagged(table(...cells.map((row, down) => (down === 2 ? row.toReversed() : row))));
  expect(rowsOf(tables[0]!.cells)).toEqual(rows);
});

test('the order of the tree holds, unless it goes back up the page', async () => {
  const [aside, main] = [text('P', 'See the plan.', 440, 120), prose(200)];
  expect((await readTagged(main, aside)).content).toBe(`${TEXT}\n\nSee the plan.`);
  expect((await readTagged(main, text('P', 'See the plan.', 60, 120))).content).toBe(`See the plan.\n\n${TEXT}`);
});
