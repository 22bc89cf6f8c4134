import { codeOf } from './code.ts';
import { SMALL_PRINT } from './footnotes.ts';
import type { FoundBlock, Role, Stretch } from './found-blocks.ts';
import { LARGE_PRINT } from './headings.ts';
import { readyToJoin, vocabularyOf } from './hyphenation.ts';
import { isWholeCaption, listItemOf } from './markers.ts';
import type { Paragraph } from './paragraphs.ts';
import type { PlacedPage } from './placed-words.ts';
import { showTable, showWords } from './shown.ts';

/** A list item that starts this many ems further right than the one before is nested in it. */
const NESTING_INDENT = 0.7;
/** Running headers and footers are sought within this share of the page's height from its edge. */
const EDGE_ZONE = 0.15;
const SPACED_LEADER = / ?\.(?: \.){4,}/g;

/** A block with what is needed to relate it to other pages. */
export type PlacedBlock = FoundBlock & {
  place?: { size: number; isSmall: boolean; isLarge: boolean; inMargin: boolean; taggedLevel?: number };
};

export function blocksOf(
  paragraphs: Paragraph[],
  headings: Set<Paragraph>,
  page: PlacedPage,
  bodySize: number,
): PlacedBlock[] {
  const vocabulary = vocabularyOf(page.words);
  let openItems: Paragraph[] = [];

  const blockOf = (paragraph: Paragraph): FoundBlock => {
    if (paragraph.table) return showTable(paragraph.table, page);
    if (paragraph.isCode) return codeBlockOf(paragraph, page);
    const lines = readyToJoin(
      paragraph.lines.map(({ text }) => text),
      vocabulary,
    );
    const text = textOf(lines);
    const item = headings.has(paragraph) ? undefined : listItemOf(text);
    const where = {
      edge: edgeOf(paragraph, page),
      ...(paragraph.columnStarts
        ? { stretches: stretchesOf(paragraph, lines, item ? text.length - item.text.length : 0, page) }
        : showWords(paragraph.lines, page)),
    };
    if (headings.has(paragraph)) return { kind: 'heading', level: 1, text, ...where };
    const role = roleOf(paragraph);
    if (!item) return { kind: 'paragraph', text, role, ...where };
    const isOuter = (open: Paragraph) =>
      open.column === paragraph.column && open.lines[0]!.x0 < paragraph.lines[0]!.x0 - NESTING_INDENT * paragraph.size;
    openItems = [...openItems.filter(isOuter), paragraph];
    return { kind: 'list-item', depth: openItems.length - 1, ...item, role, ...where };
  };

  return paragraphs.map((paragraph) => {
    const block = blockOf(paragraph);
    if (block.kind !== 'list-item') openItems = [];
    const { size, inMargin = false, level: taggedLevel } = paragraph;
    return {
      ...block,
      place: {
        size,
        isSmall: size < SMALL_PRINT * bodySize,
        isLarge: size >= LARGE_PRINT * bodySize,
        inMargin,
        taggedLevel,
      },
    };
  });
}

function codeBlockOf(paragraph: Paragraph, page: PlacedPage): FoundBlock {
  const [text, shown] = [codeOf(paragraph), showWords(paragraph.lines, page)];
  const fence = text.includes('```') ? '~~~~' : '```';
  return {
    kind: 'verbatim',
    text: [fence, text, fence].join('\n'),
    blocks: [{ kind: 'verbatim', role: 'code', text, ...shown }],
  };
}

function textOf(lines: string[]): string {
  return lines.join('').replace(SPACED_LEADER, (dots) => ` ${dots.replaceAll(' ', '')}`);
}

function roleOf({ isFootnote, text }: Paragraph): Role | undefined {
  return isFootnote ? 'footnote' : isWholeCaption(text) ? 'caption' : undefined;
}

function edgeOf({ y0, y1, inMargin, columnStarts }: Paragraph, { height }: PlacedPage): FoundBlock['edge'] {
  if (columnStarts) return undefined;
  if (y0 > (1 - EDGE_ZONE) * height) return 'bottom';
  return inMargin || y1 < EDGE_ZONE * height ? 'top' : undefined;
}

/** `markerLength` is how much of the first line is a list item's bullet or number, which is no part of its text. */
function stretchesOf(paragraph: Paragraph, lines: string[], markerLength: number, page: PlacedPage): Stretch[] {
  const starts = [0, ...paragraph.columnStarts!];
  const stretches = starts.map((start, index) => ({
    text: textOf(lines.slice(start, starts[index + 1])).slice(index === 0 ? markerLength : 0),
    ...showWords(paragraph.lines.slice(start, starts[index + 1]), page),
  }));
  // A word that is broken between two columns is written whole in the first, so that a search finds it.
  stretches.slice(1).forEach((next, index) => {
    const before = stretches[index]!;
    const rest = before.text.endsWith(' ') ? '' : (/^\S+ (?=\S)/.exec(next.text)?.[0] ?? '');
    before.text += rest;
    next.text = next.text.slice(rest.length);
  });
  return stretches;
}
