import type { PlacedPage } from './placed-words.ts';
import type { FoundBlock } from './found-blocks.ts';
import { SMALL_PRINT } from './footnotes.ts';
import { LARGE_PRINT } from './headings.ts';
import { joinLines, vocabularyOf } from './hyphenation.ts';
import { listItemOf } from './markers.ts';
import type { Paragraph } from './paragraphs.ts';

/** In ems. */
const NESTING_INDENT = 0.7;
const SPACED_LEADER = / ?\.(?: \.){4,}/g;

/** A block with what is needed to relate it to other pages. */
export type PlacedBlock = FoundBlock & {
  place?: { size: number; isSmall: boolean; isLarge: boolean; inMargin: boolean };
};

export function blocksOf(
  paragraphs: Paragraph[],
  headings: Set<Paragraph>,
  page: PlacedPage,
  bodySize: number,
): PlacedBlock[] {
  const vocabulary = vocabularyOf(page.words);
  const textOf = ({ lines }: Paragraph) =>
    joinLines(
      lines.map(({ text }) => text),
      vocabulary,
    ).replace(SPACED_LEADER, (dots) => ` ${dots.replaceAll(' ', '')}`);
  let openItems: Paragraph[] = [];

  const blockOf = (paragraph: Paragraph): FoundBlock => {
    if (paragraph.table) {
      const { x0, y0, x1, y1, table } = paragraph;
      table.box = [share(x0, page.width), share(y0, page.height), share(x1, page.width), share(y1, page.height)];
      return { kind: 'table', table };
    }
    const text = textOf(paragraph);
    if (headings.has(paragraph)) return { kind: 'heading', level: 1, text };
    const item = listItemOf(text);
    if (!item) return { kind: 'paragraph', text };
    const isOuter = (open: Paragraph) =>
      open.column === paragraph.column && open.lines[0]!.x0 < paragraph.lines[0]!.x0 - NESTING_INDENT * paragraph.size;
    openItems = [...openItems.filter(isOuter), paragraph];
    return { kind: 'list-item', depth: openItems.length - 1, ...item };
  };

  return paragraphs.map((paragraph) => {
    const block = blockOf(paragraph);
    if (block.kind !== 'list-item') openItems = [];
    const { size, inMargin = false } = paragraph;
    return {
      ...block,
      place: { size, isSmall: size < SMALL_PRINT * bodySize, isLarge: size >= LARGE_PRINT * bodySize, inMargin },
    };
  });
}

function share(length: number, whole: number): number {
  return Math.min(Math.max(Math.round((length / whole) * 1e4) / 1e4, 0), 1);
}
