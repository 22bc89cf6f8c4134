import { count, groupBy, splitWhere } from '../../core/collections.ts';
import { boundsOf, centreX, centreY, intersects, middleOf } from '../../core/geometry.ts';
import type { PlacedTable, PlacedWord, TaggedCell } from '../placed-words.ts';
import { inLogicalOrder } from '../right-to-left.ts';
import { linesOf, wordsOf } from './text-lines.ts';
import { isListMarker, joinLines } from './wording.ts';

/** A table whose cell has more lines only lays the page out. */
const MOST_LINES_IN_CELL = 30;
const MOST_COLUMNS = 200;

/** The table that a structure tree describes, if it is a regular grid whose cells stand where it says. */
export function taggedTableOf(rows: TaggedCell[][], words: PlacedWord[], all: PlacedWord[]): PlacedTable | undefined {
  const slots = slotsOf(rows);
  if (!slots || words.some(({ turned }) => turned)) return undefined;
  const marked = groupBy(words, ({ mark }) => mark);
  const cells = slots.flatMap((slot) => {
    const lines = linesOf(
      slot.marks.flatMap((mark) => marked.get(mark) ?? []),
      [],
    ).map((line) => ({ ...line, words: wordsOf(line) }));
    const text = joinLines(lines.map((line) => inLogicalOrder(line.words.map((word) => word.text)).join(' ')));
    return lines.length ? [{ ...slot, ...boundsOf(lines), lines, text }] : [];
  });
  const filledRows = splitWhere(cells, (a, b) => a.row !== b.row);
  const columns = [...groupBy(cells, ({ col }) => col).values()];
  const isNumberedText = columns.length === 2 && columns[0]!.every(({ text }) => isListMarker(text));
  if (count(filledRows, (row) => row.length > 1) < 2 || isNumberedText) return undefined;
  if (cells.some(({ lines }) => lines.length > MOST_LINES_IN_CELL)) return undefined;

  const rises = (positions: number[]) => positions.every((at, index) => index === 0 || at > positions[index - 1]!);
  const standsInOrder =
    filledRows.every((row) => rises(row.map(centreX))) && columns.every((own) => rises(own.map(centreY)));
  const [rect, own] = [boundsOf(words), new Set(words)];
  // Such as the values that were filled into a form, which the search by position puts into their cells.
  const holdsOtherWords = all.some((word) => !own.has(word) && !word.turned && intersects(middleOf(word), rect));
  if (!standsInOrder || holdsOtherWords) return undefined;

  const isBold = ({ lines }: (typeof cells)[number]) => lines.every((line) => line.words[0]!.bold);
  const tagged = rows.findIndex((row) => row.some(({ isHeader, marks }) => !isHeader && marks.length > 0));
  // Word tags a header only if it was set to repeat on each page.
  const looksLikeHeader = filledRows[0]!.every(isBold) || filledRows[0]!.every(({ text }) => !/\d/.test(text));
  return {
    table: {
      cells: cells.map(({ row, col, rowSpan, colSpan, text }) => ({ row, col, rowSpan, colSpan, text })),
      headerRows: tagged > 0 ? tagged : Number(looksLikeHeader),
    },
    rect,
    words,
    linesOfCells: cells.map(({ lines }) => lines),
  };
}

/** Gives nothing if the rows differ in width, as they do where a program has left spans out. */
function slotsOf(rows: TaggedCell[][]): (TaggedCell & { row: number; col: number })[] | undefined {
  const filledUpTo: number[] = [];
  const slots: (TaggedCell & { row: number; col: number })[] = [];
  let width: number | undefined;
  for (const [row, cells] of rows.entries()) {
    let col = 0;
    for (const cell of cells) {
      while ((filledUpTo[col] ?? 0) > row) col++;
      if (col + cell.colSpan > MOST_COLUMNS) return undefined;
      const rowSpan = Math.min(cell.rowSpan, rows.length - row);
      slots.push({ ...cell, row, col, rowSpan });
      for (const end = col + cell.colSpan; col < end; col++) filledUpTo[col] = row + rowSpan;
    }
    width ??= filledUpTo.length;
    if (filledUpTo.length !== width || filledUpTo.some((end) => end <= row)) return undefined;
  }
  return slots;
}
