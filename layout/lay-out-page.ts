import { boundsOf, centreY, type Rect } from '../core/geometry.ts';
import { withBlanksBridged } from './blanks.ts';
import { blocksOf, type PlacedBlock } from './blocks.ts';
import { linkContinuedTables } from './continued-tables.ts';
import { flowOf } from './flow.ts';
import type { FoundBlock } from './found-blocks.ts';
import { rankHeadings } from './heading-levels.ts';
import { findHeadings } from './headings.ts';
import { lineNumbersOf } from './line-numbers.ts';
import { lineOf, phrasesOf, type Line } from './lines.ts';
import { paragraphOf, type Paragraph } from './paragraphs.ts';
import type { PlacedPage } from './placed-words.ts';
import { demoteRunningTitles } from './running-titles.ts';
import { showWords } from './shown.ts';
import { sidewaysPartsOf } from './sideways.ts';
import { withVerticalRuns } from './vertical-writing.ts';
import { watermarksAmong } from './watermarks.ts';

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

export function placeBlocks(whole: PlacedPage): PlacedBlock[] {
  const [lineNumbers, watermarks] = [lineNumbersOf(whole), watermarksAmong(whole.words)];
  const apart = new Set([...lineNumbers, ...watermarks]);
  const words = withBlanksBridged({ ...whole, words: whole.words.filter((word) => !apart.has(word)) });
  const blocks = blocksWith({ ...whole, words: withVerticalRuns(words) }, phrasesOf(watermarks));
  if (lineNumbers.length === 0) return blocks;
  const text = lineNumbers.map((word) => word.text).join(' ');
  return [{ kind: 'paragraph', role: 'header', text, ...showWords([{ words: lineNumbers }], whole) }, ...blocks];
}

function blocksWith(page: PlacedPage, watermarks: Line[]): PlacedBlock[] {
  const { paragraphs, body, turned } = flowOf(page);
  const headings = findHeadings(paragraphs, body, page);
  const parts = sidewaysPartsOf(turned, page);
  const inParts = new Set(parts.flatMap(({ runs }) => runs));

  // Axis labels, stamps and watermarks go between paragraphs; what runs along the left edge goes first.
  const left = boundsOf(paragraphs).x0;
  const loose = [...turned.filter((run) => !inParts.has(run)).map((run) => lineOf([run])), ...watermarks].map(
    (line): Paragraph => ({ ...paragraphOf([line], line), inMargin: line.x1 < left - line.size }),
  );
  const placeOf = (rect: Rect) => {
    const below = paragraphs.findIndex(({ y0, x1 }) => y0 > centreY(rect) && x1 > rect.x0);
    return below < 0 ? paragraphs.length : below;
  };
  const placed = [
    ...blocksOf(loose, headings, page, body.size).map((block, index) => ({
      place: loose[index]!.inMargin ? 0 : placeOf(loose[index]!),
      block,
    })),
    ...parts.flatMap((part) =>
      // The edge of such a part is not the edge of the page.
      blocksWith(part.page, []).map((block) => ({ place: placeOf(part.rect), block: { ...block, edge: undefined } })),
    ),
    ...blocksOf(paragraphs, headings, page, body.size).map((block, place) => ({ place, block })),
  ];
  return placed.sort((a, b) => a.place - b.place).map(({ block }) => block);
}
