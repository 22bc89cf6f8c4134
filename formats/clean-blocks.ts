import type { Cell } from '../core/extraction.ts';
import type { FoundBlock, FoundTable, Shown } from '../layout/found-blocks.ts';
import { cleanText, oneLine } from './clean-text.ts';
import { isEmptyFigure } from './figure-place.ts';
import { joinStruck } from './marks.ts';

/** Cleans every text and drops the blocks that have none, except figures. It works in place: a sheet may have millions of cells. */
export function cleanBlocks(blocks: FoundBlock[]): FoundBlock[] {
  return blocks.filter((block) => {
    if (isEmptyFigure(block)) return true;
    cleanWords(block);
    if (block.kind === 'table') {
      block.nested &&= block.nested.filter(cleanTable);
      return cleanTable(block.table);
    }
    if (block.kind === 'verbatim') {
      block.blocks &&= cleanBlocks(block.blocks);
      block.text = withoutBlankEnds(cleanText(block.text));
      return block.text !== '';
    }
    for (const stretch of block.stretches ?? []) {
      stretch.text = tidy(stretch.text);
      cleanWords(stretch);
    }
    block.text = tidy(block.text);
    if (block.kind !== 'list-item' || !block.marker) return block.text !== '';
    block.marker = oneLine(cleanText(block.marker));
    return block.text !== '' || block.marker !== '';
  });
}

function tidy(text: string): string {
  return joinStruck(cleanText(text).trim());
}

function cleanWords(shown: Shown): void {
  shown.words &&= shown.words.filter((word) => (word.text = cleanText(word.text).trim()) !== '');
}

/** The first line keeps its indentation. */
function withoutBlankEnds(text: string): string {
  const firstVisible = text.search(/\S/);
  return firstVisible < 0 ? '' : text.slice(text.lastIndexOf('\n', firstVisible) + 1).trimEnd();
}

/** Whether the table has any text. */
function cleanTable(table: FoundTable): boolean {
  table.caption &&= oneLine(cleanText(table.caption));
  table.sheet &&= oneLine(cleanText(table.sheet));
  let hasText = false;
  let isSorted = true;
  let previous: Cell | undefined;
  for (const cell of table.cells) {
    cell.text = tidy(cell.text);
    hasText ||= cell.text !== '';
    isSorted &&= !previous || byPosition(previous, cell) <= 0;
    previous = cell;
  }
  if (!isSorted) table.cells.sort(byPosition);
  return hasText;
}

function byPosition(a: Cell, b: Cell): number {
  return a.row - b.row || a.col - b.col;
}
