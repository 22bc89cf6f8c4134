import type { PlacedPage, PlacedWord } from './placed-words.ts';
import type { FoundBlock } from './found-blocks.ts';
import { findTables } from './tables/find-tables.ts';
import { boundsOf, centreY } from '../core/geometry.ts';
import { blocksOf, type PlacedBlock } from './blocks.ts';
import { bodyStyleOf } from './body-style.ts';
import { columnsOf } from './columns.ts';
import { linkContinuedTables } from './continued-tables.ts';
import { withDropCapsJoined } from './drop-caps.ts';
import { withFootnotesLast } from './footnotes.ts';
import { rankHeadings } from './heading-levels.ts';
import { findHeadings, withTitleNumbers } from './headings.ts';
import { splitOffInsets } from './inset-text.ts';
import { lineOf, phrasesOf, styleOf, type Line, type Style } from './lines.ts';
import { splitOffMargins } from './margins.ts';
import { joinAcrossColumns, leadingOf, paragraphOf, paragraphsOf, type Paragraph } from './paragraphs.ts';
import { demoteRunningTitles } from './running-titles.ts';

/** Every word of the page, in reading order, as headings, paragraphs, list items and tables. */
export function layOutPage(page: PlacedPage): FoundBlock[] {
  const blocks = placeBlocks(page);
  relatePages([blocks]);
  return blocks.map(withoutPlace);
}

/** The stages that need the whole document. They work in place. */
export function relatePages(pages: PlacedBlock[][]): void {
  demoteRunningTitles(pages);
  rankHeadings(pages.flat());
  linkContinuedTables(pages);
}

export function withoutPlace(placed: PlacedBlock): FoundBlock {
  const block = { ...placed };
  delete block.place;
  return block;
}

export function placeBlocks(page: PlacedPage): PlacedBlock[] {
  const tables = findTables(page).map((table): Line => ({
    ...table.rect,
    ...styleOf(table.words),
    words: table.words,
    text: '',
    table,
  }));
  const taken = new Set(tables.flatMap(({ words }) => words));
  const free = page.words.filter((word) => !taken.has(word));
  const phrases = phrasesOf(withDropCapsJoined(free.filter(({ turned }) => !turned)));
  // On a page that is mostly table, the cells are what a heading has to stand out from.
  const body = bodyStyleOf(phrases.length > 8 ? phrases : [...phrases, ...phrasesOf([...taken])]);

  const paragraphs = inReadingOrder([...phrases, ...tables], body, page.height);
  const titled = withTitleNumbers(paragraphs, body);
  const headings = findHeadings(titled, body);
  return blocksOf(
    withTurnedText(
      titled,
      free.filter(({ turned }) => turned),
    ),
    headings,
    page,
    body.size,
  );
}

function inReadingOrder(phrases: Line[], style: Style, pageHeight: number): Paragraph[] {
  const { header, body, footer } = splitOffMargins(phrases, pageHeight, style.size);
  const { flowing, insets } = splitOffInsets(body, style.size);
  const columns = columnsOf(flowing, style.size);
  const leading = leadingOf(columns);
  const inMargin = (margin: Line[]) =>
    columnsOf(margin, style.size)
      .flatMap((lines) => paragraphsOf(lines, leading))
      .map((paragraph) => ({ ...paragraph, inMargin: true }));
  const text = withFootnotesLast(
    columns.map((lines) => paragraphsOf(lines, leading)),
    style,
    pageHeight,
  );
  const apart = columnsOf(insets, style.size).flatMap((lines) => paragraphsOf(lines, leading));
  return [...inMargin(header), ...joinAcrossColumns(text), ...apart, ...inMargin(footer)];
}

/** Axis labels, stamps and watermarks go between paragraphs; what runs along the left edge goes first. */
function withTurnedText(paragraphs: Paragraph[], turned: PlacedWord[]): Paragraph[] {
  const left = boundsOf(paragraphs).x0;
  const placed = turned.map((word) => {
    const below = paragraphs.findIndex(({ y0, x1 }) => y0 > centreY(word) && x1 > word.x0);
    const inMargin = word.x1 < left - word.fontSize;
    const index = inMargin ? 0 : below < 0 ? paragraphs.length : below;
    return { index, paragraph: { ...paragraphOf([lineOf([word])], word), inMargin } };
  });
  return [...placed, ...paragraphs.map((paragraph, index) => ({ index, paragraph }))]
    .sort((a, b) => a.index - b.index)
    .map(({ paragraph }) => paragraph);
}
