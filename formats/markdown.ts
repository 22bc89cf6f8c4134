import { oneLine } from './clean-text.ts';
import { isEmptyFigure } from './figure-place.ts';
import { withLinks } from './links.ts';
import { pipeTable } from './pipe-table.ts';
import type { FoundBlock } from '../layout/found-blocks.ts';

const DEEPEST_HEADING = 6;
const MARKDOWN_NUMBER = /^\d{1,9}[.)]$/;

type ListItem = Extract<FoundBlock, { kind: 'list-item' }>;

/** The list items that the next one may be nested in, outermost first. */
type OpenItems = { depth: number; contentColumn: number }[];

/** GitHub-flavoured Markdown of clean, non-empty blocks. Only table cells are escaped, so text is found as typed. */
export function toMarkdown(blocks: readonly FoundBlock[]): string {
  const parts: string[] = [];
  const openItems: OpenItems = [];
  blocks
    .filter((block) => !isEmptyFigure(block))
    .forEach((block, index) => {
      if (block.kind !== 'list-item') openItems.length = 0;
      if (index > 0) parts.push(openItems.length > 0 ? '\n' : '\n\n');

      if (block.kind === 'heading') {
        parts.push(`${'#'.repeat(headingLevelOf(block))} ${oneLine(block.text)}`);
      } else if (block.kind === 'list-item') {
        parts.push(listItem(block, openItems));
      } else if (block.kind === 'table') {
        parts.push(pipeTable(block.table.cells, block.table.headerRows));
      } else {
        parts.push(block.text);
      }
      if (block.links) parts.push(withLinks(parts.pop()!, block.links));
    });
  return parts.join('');
}

export function headingLevelOf({ level }: { level: number }): number {
  return Math.min(Math.max(level, 1), DEEPEST_HEADING);
}

function listItem({ depth, marker, text }: ListItem, openItems: OpenItems): string {
  while ((openItems.at(-1)?.depth ?? -Infinity) >= depth) openItems.pop();
  const indent = openItems.at(-1)?.contentColumn ?? 0;
  // Markdown has no `(a)` or `iv.`, so such a marker follows a bullet.
  const isNumber = marker !== undefined && MARKDOWN_NUMBER.test(marker);
  const lead = isNumber ? marker : '-';
  const content = marker && !isNumber ? `${marker} ${text}`.trimEnd() : text;
  const contentColumn = indent + lead.length + 1;
  openItems.push({ depth, contentColumn });
  return `${' '.repeat(indent)}${lead} ${content.replaceAll('\n', `\n${' '.repeat(contentColumn)}`)}`;
}
