import type { Cell } from '../../core/extraction.ts';
import type { FoundBlock, Role } from '../../layout/found-blocks.ts';
import { isEmptyFigure } from '../figure-place.ts';

export function paragraph(text: string): FoundBlock {
  return { kind: 'paragraph', text };
}

export function withRole(role: Role, blocks: readonly FoundBlock[]): FoundBlock[] {
  return blocks.map((block) => ({ ...block, role }));
}

/** `push(...more)` overflows the stack on a long list. */
export function append<Item>(list: Item[], more: readonly Item[] = []): void {
  for (const item of more) list.push(item);
}

/** For a place that holds only text, such as a table cell. */
export function plainText(blocks: readonly FoundBlock[]): string {
  return blocks
    .filter((block) => !isEmptyFigure(block))
    .map((block) => {
      if (block.kind === 'table') return tableText(block.table.cells);
      return block.kind === 'list-item' ? `${block.marker ?? '•'} ${block.text}` : block.text;
    })
    .join('\n');
}

function tableText(cells: readonly Cell[]): string {
  const filled = cells.filter((cell) => cell.text !== '');
  const separator = (index: number): string => (filled[index - 1]?.row === filled[index]?.row ? '; ' : '\n');
  return filled.map((cell, index) => (index === 0 ? '' : separator(index)) + cell.text).join('');
}

/** Puts a label, such as a note's number, before the first words. */
export function labelled(label: string, blocks: readonly FoundBlock[]): FoundBlock[] {
  const [first, ...rest] = blocks;
  if (!first) return [];
  if (first.kind !== 'paragraph') return [paragraph(label), ...blocks];
  return [{ ...paragraph(`${label} ${first.text.trimStart()}`), links: first.links }, ...rest];
}

export function comment(author: string | undefined, blocks: readonly FoundBlock[], cell?: string): FoundBlock[] {
  return labelled(`Comment${cell ? ` on ${cell}` : ''}${author ? ` by ${author}` : ''}:`, blocks);
}

/**
 * The first row, with the rows that its cells reach down into, and with the row under a heading that groups columns.
 * `isLabel` says whether a cell could be a column's name. The cells are in row order.
 */
export function countHeaderRows(cells: readonly Cell[], isLabel: (cell: Cell) => boolean): number {
  const lastRow = cells.at(-1)?.row ?? 0;
  let count = 1;
  let start = 0;
  for (let row = 0; row < count && count <= lastRow; row++) {
    const inRow = cellsOfRow(cells, start, row);
    start += inRow.length;
    const below = cellsOfRow(cells, start, row + 1);
    for (const cell of inRow) count = Math.max(count, row + cell.rowSpan);
    if (row < DEEPEST_GROUPING && below.every(isLabel) && inRow.some((cell) => groupsColumns(cell, below))) {
      count = Math.max(count, row + 2);
    }
  }
  return count > lastRow ? Math.min(1, lastRow) : count;
}

const DEEPEST_GROUPING = 3;

function cellsOfRow(cells: readonly Cell[], start: number, row: number): Cell[] {
  let end = start;
  while (cells[end]?.row === row) end++;
  return cells.slice(start, end);
}

function groupsColumns({ col, colSpan }: Cell, below: readonly Cell[]): boolean {
  return colSpan > 1 && below.filter((cell) => cell.col >= col && cell.col < col + colSpan).length > 1;
}

/** For tables of plain text: a cell of digits and signs is data, unless it is a year. */
export function looksLikeLabel({ text }: Cell): boolean {
  return !/\d/.test(text) || /\p{L}|^(?:19|20)\d\d$/u.test(text);
}
