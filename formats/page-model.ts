import type { Table } from '../core/extraction.ts';
import type { Block, Page } from '../core/page-model.ts';
import type { FoundBlock, FoundTable, Shown } from '../layout/found-blocks.ts';
import { markRunningLines } from '../layout/running-lines.ts';
import { withCaptions } from './captions.ts';
import { cleanText, oneLine } from './clean-text.ts';
import { isEmptyFigure } from './figure-place.ts';
import { headingLevelOf, toMarkdown } from './markdown.ts';
import { paragraphsOfText } from './plain-paragraphs.ts';
import type { ReadPage } from './reader.ts';
import { tableText } from './table-text.ts';

type TextBlock = Extract<FoundBlock, { kind: 'heading' | 'paragraph' | 'list-item' }>;

/** Turns what a reader found, once it is clean, into the pages and tables that all later steps work on. */
export function toPageModel(found: readonly ReadPage[]): { pages: Page[]; tables: Table[] } {
  markRunningLines(found);
  const tables: Table[] = [];
  const pages = found.map(withNameAsHeading).map(({ blocks: own, ...facts }): Page => {
    const blocks = withCaptions(own);
    const page: Page = { ...facts, text: toMarkdown(blocks), blocks: [], words: [] };
    for (const block of blocks) addBlock(block, page, tables);
    return page;
  });
  return { pages, tables };
}

function addBlock(found: FoundBlock, page: Page, tables: Table[]): void {
  if (found.kind === 'table') {
    const table = addTable(found.table, page, tables);
    for (const nested of found.nested ?? []) addTable(nested, page, tables);
    add({ kind: 'table', ...tableText(found.table), table }, { ...found, box: found.table.box }, page);
  } else if (found.kind !== 'verbatim') {
    const [first = found, ...rest] = found.stretches ?? [];
    add(blockOf(found, first.text), first, page);
    for (const stretch of rest) add({ ...kindOf(found), text: stretch.text, continues: true }, stretch, page);
  } else if (found.blocks) {
    for (const block of found.blocks) addBlock(block, page, tables);
  } else {
    const texts = found.role === 'code' ? [found.text] : paragraphsOfText(found.text);
    for (const text of texts) add({ kind: found.role ?? 'paragraph', text }, found, page);
  }
}

/** Gives its index among the document's tables. */
function addTable({ continuesPrevious, ...table }: FoundTable, page: Page, tables: Table[]): number {
  delete table.uprightBox;
  const continues = continuesPrevious && tables.length > 0 ? { continues: tables.length - 1 } : {};
  return tables.push({ page: page.number, ...table, ...continues }) - 1;
}

function kindOf(found: TextBlock): Pick<Block, 'kind' | 'level'> {
  if (found.role) return { kind: found.role };
  if (found.kind === 'paragraph') return { kind: 'paragraph' };
  const level = found.kind === 'heading' ? headingLevelOf(found) : found.depth + 1;
  return { kind: found.kind, level };
}

function blockOf(found: TextBlock, text: string): Block {
  const kind = kindOf(found);
  if (found.kind === 'heading') return { ...kind, text: oneLine(text) };
  if (found.kind === 'paragraph') return { ...kind, text };
  const { marker, role, words } = found;
  if (marker) return { ...kind, text: `${marker} ${text}`.trim(), ...(!role && { marker }) };
  // A page number between dashes has passed for an item with a dash as its bullet.
  const dash = role && /^[-–—]$/.test(words?.[0]?.text ?? '') ? `${words![0]!.text} ` : '';
  return { ...kind, text: dash + text };
}

function add(block: Block, { box, words = [], confidence }: Shown, page: Page): void {
  if (box) block.box = box;
  if (confidence !== undefined) block.confidence = confidence;
  if (words.length > 0) block.words = [page.words.length, page.words.length + words.length];
  for (const word of words) page.words.push(word);
  page.blocks.push(block);
}

/** A sheet's name is its heading, unless the sheet already starts with it. */
function withNameAsHeading(page: ReadPage): ReadPage {
  if (!page.name) return page;
  const name = oneLine(cleanText(page.name));
  const first = page.blocks.find((block) => !isEmptyFigure(block));
  const needsHeading = first && !(first.kind === 'heading' && oneLine(first.text) === name);
  const heading: FoundBlock[] = needsHeading ? [{ kind: 'heading', level: 2, text: name }] : [];
  return { ...page, name, blocks: heading.concat(page.blocks) };
}
