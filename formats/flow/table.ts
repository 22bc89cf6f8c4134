import { countWhile } from '../../core/collections.ts';
import type { Cell } from '../../core/extraction.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { countHeaderRows, looksLikeLabel, plainText } from '../office/blocks.ts';

export interface PlacedCell extends Omit<Cell, 'text'> {
  blocks: FoundBlock[];
}

/** `declaredHeaderRows` is 0 where the file marks none. The first row is then a header if it looks like one. */
export function tableOf(placed: readonly PlacedCell[], declaredHeaderRows: number, caption?: string): FoundBlock {
  const cells = placed
    .map(({ blocks, ...place }) => ({ ...place, text: cellText(blocks).trim() }))
    .filter(({ text }) => text !== '')
    .sort((a, b) => a.row - b.row || a.col - b.col);
  const inside = placed.flatMap(({ blocks }) => blocks);
  const nested = inside.flatMap((block) => (block.kind === 'table' ? [block.table, ...(block.nested ?? [])] : []));
  const looksHeaded = cells.every((cell) => cell.row > 0 || looksLikeLabel(cell));
  const headerRows = declaredHeaderRows || (looksHeaded ? countHeaderRows(cells, looksLikeLabel) : 0);
  return {
    kind: 'table',
    table: { cells, headerRows, ...(caption && { caption }) },
    ...(nested.length > 0 && { nested }),
  };
}

/** A bullet before a cell's only line sets nothing apart, and would keep a number from getting its value. */
function cellText(blocks: readonly FoundBlock[]): string {
  const [first] = blocks;
  return blocks.length === 1 && first?.kind === 'list-item' && !first.marker ? first.text : plainText(blocks);
}

/** For formats that give a cell's edges in place of its row and column. Edges within `tolerance` are one line. */
export function gridLines(edges: readonly number[], tolerance: number): (edge: number) => number {
  const lines: number[] = [];
  for (const edge of [...new Set(edges)].sort((a, b) => a - b))
    if (edge - (lines.at(-1) ?? -Infinity) > tolerance) lines.push(edge);
  return (edge) => countWhile(lines, (line) => line <= edge) - 1;
}
