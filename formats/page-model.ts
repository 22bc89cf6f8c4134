import type { Table } from '../core/extraction.ts';
import type { Block, Page } from '../core/page-model.ts';
import { cleanText, oneLine } from './clean-text.ts';
import { toMarkdown } from './markdown.ts';
import type { ReadPage } from './reader.ts';
import type { FoundBlock, FoundTable } from '../layout/found-blocks.ts';
import { tableText } from './table-text.ts';

/** Turns what a reader found, once it is clean, into the pages and tables that all later steps work on. */
export function toPageModel(found: readonly ReadPage[]): { pages: Page[]; tables: Table[] } {
  const tables: Table[] = [];
  const pages = found.map(withNameAsHeading).map(({ blocks, ...page }): Page => {
    const tableBlock = ({ continuesPrevious, ...table }: FoundTable): Block => {
      const continues = continuesPrevious && tables.length > 0 ? { continues: tables.length - 1 } : {};
      const index = tables.push({ page: page.number, ...table, ...continues }) - 1;
      return { kind: 'table', ...tableText(table), table: index };
    };
    const blocksOf = (block: FoundBlock): Block[] => {
      if (block.kind === 'table') return [tableBlock(block.table)];
      if (block.kind === 'verbatim')
        return [{ kind: 'paragraph', text: block.text }, ...(block.tables ?? []).map(tableBlock)];
      if (block.kind !== 'list-item') return [block];
      const { depth, marker, text } = block;
      return [
        {
          kind: 'list-item',
          level: depth + 1,
          text: marker ? `${marker} ${text}`.trim() : text,
          ...(marker && { marker }),
        },
      ];
    };
    return { ...page, text: toMarkdown(blocks), blocks: blocks.flatMap(blocksOf), words: [] };
  });
  return { pages, tables };
}

/** A sheet's name is its heading, unless the sheet already starts with it. */
function withNameAsHeading(page: ReadPage): ReadPage {
  if (!page.name) return page;
  const name = oneLine(cleanText(page.name));
  const [first] = page.blocks;
  const needsHeading = first && !(first.kind === 'heading' && oneLine(first.text) === name);
  const heading: FoundBlock[] = needsHeading ? [{ kind: 'heading', level: 2, text: name }] : [];
  return { ...page, name, blocks: heading.concat(page.blocks) };
}
