import type { PlacedPage, Rect } from '../placed-words.ts';
import type { Block, FoundTable } from '../reader.ts';
import { joinLines, vocabularyOf } from './hyphenation.ts';
import { isTableCaption, listItemOf } from './markers.ts';
import type { Paragraph } from './paragraphs.ts';

/** In ems. */
const NESTING_INDENT = 0.7;
const CAPTION_DISTANCE = 4;
const CAPTION_REACH = 2;

/** A block with what is needed to relate it to other pages. */
export type PlacedBlock = Block & { rect: Rect; size: number; inMargin: boolean };

export function blocksOf(paragraphs: Paragraph[], headings: Set<Paragraph>, page: PlacedPage): PlacedBlock[] {
  const vocabulary = vocabularyOf(page.words);
  const textOf = ({ lines }: Paragraph) => joinLines(lines.map(({ text }) => text), vocabulary);
  const captions = captionsOf(paragraphs);
  let openItems: Paragraph[] = [];

  const blockOf = (paragraph: Paragraph): Block => {
    if (paragraph.table) {
      const caption = captions.get(paragraph);
      const table: FoundTable = { ...paragraph.table, ...(caption && { caption: textOf(caption) }) };
      const { x0, y0, x1, y1 } = paragraph;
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
    const { x0, y0, x1, y1, size, inMargin = false } = paragraph;
    return { ...block, rect: { x0, y0, x1, y1 }, size, inMargin };
  });
}

function share(length: number, whole: number): number {
  return Math.min(Math.max(Math.round((length / whole) * 1e4) / 1e4, 0), 1);
}

/** Each `Table 3: ...` goes to the table nearest to it, above or below. */
function captionsOf(paragraphs: Paragraph[]): Map<Paragraph, Paragraph> {
  const pairs = paragraphs.flatMap((table, index) => {
    if (!table.table) return [];
    return paragraphs
      .slice(Math.max(index - CAPTION_REACH, 0), index + 2)
      .filter((caption) => !caption.table && isTableCaption(caption.text) && !/^\S+ \S+ \p{Ll}/u.test(caption.text))
      .map((caption) => ({ table, caption, distance: Math.max(table.y0 - caption.y1, caption.y0 - table.y1) }))
      .filter(({ caption, distance }) => distance < CAPTION_DISTANCE * caption.size);
  });
  const captions = new Map<Paragraph, Paragraph>();
  const taken = new Set<Paragraph>();
  for (const { table, caption } of pairs.sort((a, b) => a.distance - b.distance)) {
    if (captions.has(table) || taken.has(caption)) continue;
    captions.set(table, caption);
    taken.add(caption);
  }
  return captions;
}
