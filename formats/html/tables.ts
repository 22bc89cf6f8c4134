import type { FoundBlock } from '../../layout/found-blocks.ts';
import { tableOf, type PlacedCell } from '../flow/table.ts';
import { append, plainText } from '../office/blocks.ts';

export interface HtmlCell {
  blocks: FoundBlock[];
  isHeader: boolean;
  rowSpan?: string;
  colSpan?: string;
}

export interface HtmlRow {
  cells: HtmlCell[];
  part: 'thead' | 'tbody' | 'tfoot';
}

const WIDEST_SPAN = 1000;
/** A cell with more paragraphs, in a table that has no headers, is a column of the page. */
const MOST_PARAGRAPHS = 12;
const LONGEST_IN_LONE_ROW = 200;

/** A table of data is one block. One that only lays the page out gives the blocks of its cells. */
export function blocksOfTable(written: readonly HtmlRow[], caption: readonly FoundBlock[]): FoundBlock[] {
  const rows = ['thead', 'tbody', 'tfoot'].flatMap((part) => written.filter((row) => row.part === part));
  if (isForLayout(rows)) return [...caption, ...rows.flatMap(({ cells }) => cells.flatMap(({ blocks }) => blocks))];

  const placed: PlacedCell[] = [];
  /** For each column, the first row that no cell above reaches into. */
  const freeFrom: number[] = [];
  let [row, headerRows] = [0, 0];
  rows.forEach(({ cells, part }, index) => {
    // Rows that only make space are left out.
    if (!cells.some(isFilled) && !cells.some(({ rowSpan }) => rowSpan) && !freeFrom.some((free) => free > row)) return;
    if (headerRows === row && (part === 'thead' || cells.every((cell) => cell.isHeader || !isFilled(cell))))
      headerRows++;
    let col = 0;
    for (const cell of cells) {
      while ((freeFrom[col] ?? 0) > row) col++;
      const rowSpan = spanOf(cell.rowSpan === '0' ? 'Infinity' : cell.rowSpan, rows.length - index);
      const colSpan = spanOf(cell.colSpan, Math.max(1, WIDEST_SPAN - col));
      placed.push({ row, col, rowSpan, colSpan, blocks: cell.blocks });
      for (const end = col + colSpan; col < end; col++) freeFrom[col] = row + rowSpan;
    }
    row++;
  });
  const blocks: FoundBlock[] = [];
  append(
    blocks,
    caption.map((block) => ({ ...block, role: 'caption' as const })),
  );
  blocks.push(tableOf(withoutEmptyColumns(placed), headerRows < row ? headerRows : 0));
  return blocks;
}

function isForLayout(rows: readonly HtmlRow[]): boolean {
  const filled = rows.map(({ cells }) => cells.filter(isFilled)).filter((cells) => cells.length > 0);
  if (filled.length > 1 && filled.some((cells) => cells.some(({ isHeader }) => isHeader))) return false;
  if (filled.every((cells) => cells.length === 1)) return true;
  const isColumn = ({ blocks }: HtmlCell): boolean =>
    blocks.length > MOST_PARAGRAPHS ||
    blocks.some(({ kind }) => kind === 'table' || kind === 'heading') ||
    (filled.length === 1 && plainText(blocks).length > LONGEST_IN_LONE_ROW);
  return filled.some((cells) => cells.some(isColumn));
}

function isFilled({ blocks }: HtmlCell): boolean {
  return blocks.some((block) => block.kind === 'table' || block.text !== '');
}

/** Pages make their gutters of empty columns. */
function withoutEmptyColumns(cells: readonly PlacedCell[]): PlacedCell[] {
  const filled = cells.filter(({ blocks }) => blocks.length > 0);
  const starts = new Set(filled.map(({ col }) => col));
  const width = filled.reduce((widest, { col, colSpan }) => Math.max(widest, col + colSpan), 0);
  const keptBefore = [0];
  for (let col = 0; col < width; col++) keptBefore.push(keptBefore[col]! + Number(starts.has(col)));
  return filled.map((cell) => ({
    ...cell,
    col: keptBefore[cell.col]!,
    colSpan: keptBefore[cell.col + cell.colSpan]! - keptBefore[cell.col]!,
  }));
}

function spanOf(attribute: string | undefined, most: number): number {
  return Math.min(Math.max(Math.trunc(Number(attribute)) || 1, 1), most);
}
