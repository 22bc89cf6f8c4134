import { bodyStyleOf } from './body-style.ts';
import { withCodeJoined } from './code.ts';
import { columnsOf } from './columns.ts';
import { withDropCapsJoined } from './drop-caps.ts';
import { withFootnotesLast } from './footnotes.ts';
import { withTitleNumbers } from './headings.ts';
import { splitOffInsets } from './inset-text.ts';
import { phrasesOf, styleOf, type Line, type Style } from './lines.ts';
import { splitOffMargins } from './margins.ts';
import { joinAcrossColumns, leadingOf, paragraphsOf, type Paragraph } from './paragraphs.ts';
import type { PlacedPage, PlacedTable, PlacedWord } from './placed-words.ts';
import { withRunInHeadings } from './run-in-headings.ts';
import { liesSideways } from './sideways.ts';
import { findTables, type Judge } from './tables/find-tables.ts';
import { taggedTableOf } from './tables/tagged-tables.ts';
import { taggedWordsOf, withTags } from './tags.ts';

export interface Flow {
  /** In reading order, with a paragraph in the place of each table. */
  paragraphs: Paragraph[];
  body: Style;
  /** The turned runs that are in no table. */
  turned: PlacedWord[];
}

/** The upright text and the tables of a page. */
export function flowOf(page: PlacedPage, judge?: Judge): Flow {
  const tagged = taggedWordsOf(page);
  const known = [...tagged].flatMap(
    ([tag, words]) => (tag.kind === 'table' ? taggedTableOf(tag.rows, words, page.words) : undefined) ?? [],
  );
  const tables = findTables(page, { known, judge })
    .filter((table) => !liesSideways(table))
    .map(lineOfTable);
  const taken = new Set(tables.flatMap(({ words }) => words));
  const free = page.words.filter((word) => !taken.has(word));
  const phrases = phrasesOf(withDropCapsJoined(free.filter(({ turned }) => !turned)));
  // On a page that is mostly table, the cells are what a heading has to stand out from.
  const isMostlyTable = phrases.length <= 8 || taken.size > 2 * free.length;
  const body = bodyStyleOf(isMostlyTable ? [...phrases, ...phrasesOf([...taken])] : phrases);

  const ordered = inReadingOrder([...phrases, ...tables], body, page.height);
  const paragraphs = withRunInHeadings(withTags(withCodeJoined(withTitleNumbers(ordered, body), body), tagged));
  return { paragraphs, body, turned: free.filter(({ turned }) => turned) };
}

function lineOfTable(table: PlacedTable): Line {
  return { ...table.rect, ...styleOf(table.words), words: table.words, text: '', table };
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
