import { expect, test } from 'vitest';
import { withCaptions } from '../../formats/captions.ts';
import { toMarkdown } from '../../formats/markdown.ts';

const cell = (row: number, col: number, text: string, colSpan = 1) => ({ row, col, rowSpan: 1, colSpan, text });

test('escapes nothing outside tables', () => {
  expect(
    toMarkdown([
      { kind: 'heading', level: 9, text: 'Two\nlines' },
      { kind: 'paragraph', text: 'a_b * [c] <d> | e' },
    ]),
  ).toBe('###### Two lines\n\na_b * [c] <d> | e');
});

test('nests lists under the text of their parent, and keeps their own markers', () => {
  expect(
    toMarkdown([
      { kind: 'list-item', depth: 0, marker: '10.', text: 'Rent' },
      { kind: 'list-item', depth: 2, marker: '(a)', text: 'Base' },
      { kind: 'list-item', depth: 0, text: 'Deposit' },
    ]),
  ).toBe('10. Rent\n    - (a) Base\n- Deposit');
});

test('writes a spanning cell once, and gives a table without a header a blank one', () => {
  const table = { headerRows: 0, cells: [cell(0, 0, 'Both', 2), cell(1, 0, 'a'), cell(1, 1, 'b')] };
  expect(toMarkdown([{ kind: 'table', table }])).toBe('|  |  |\n| --- | --- |\n| Both |  |\n| a | b |');
});

test('writes a caption once', () => {
  const table = { headerRows: 1, caption: 'Rent', cells: [cell(0, 0, 'a')] };
  const expected = 'Rent\n\n| a |\n| --- |';
  expect(toMarkdown(withCaptions([{ kind: 'table', table }]))).toBe(expected);
  expect(
    toMarkdown(
      withCaptions([
        { kind: 'paragraph', text: 'Rent' },
        { kind: 'table', table },
      ]),
    ),
  ).toBe(expected);
});

test('lists scattered cells, whose grid would be mostly empty', () => {
  const cells = Array.from({ length: 1000 }, (_, index) => cell(index, index, 'x'));
  const lines = toMarkdown([{ kind: 'table', table: { headerRows: 0, cells } }]).split('\n');
  expect([lines[0], lines.at(-1)]).toEqual(['| Row | Column | Text |', '| 1000 | 1000 | x |']);
});
