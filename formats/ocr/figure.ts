import { median, sum } from '../../core/collections.ts';
import { areaOf, boundsOf, boxAround, clipped, fromBox, grown } from '../../core/geometry.ts';
import { crop, type GreyImage } from '../../core/grey-image.ts';
import type { Box } from '../../core/page-model.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { PlacedPage } from '../../layout/placed-words.ts';
import type { OcrPage } from '../../ocr/read-picture.ts';

/** In characters. A longer paragraph is prose, and not a label. */
const LONGEST_LABEL = 60;
/** The words of a chart or a map cover less of the area that they are spread over. */
const MOST_COVER = 0.25;
/** The labels of a chart can line up like a table, but most of its cells are then empty, and most of its area. */
const TABLE = { leastFilled: 0.6, leastCover: 0.07 };
/** A picture with this much prose is a page, and has headings of its own. */
const PROSE_OF_PAGE = 300;
const FEWEST_LABELS = 3;
/** The ink of a chart's lines and bars, beside that of its words. */
const LEAST_DRAWING = 0.4;
const FAINTEST_INK = 20;
const GROUND_SAMPLES = 997;

/**
 * What the layout has found in a picture, as it belongs on the page around it. The labels of a chart become one `figure`,
 * and the large type of a logo is no heading of the document.
 */
export function asPictureBlocks(blocks: readonly FoundBlock[], page: PlacedPage, hasDrawing: boolean): FoundBlock[] {
  const lengthOf = (some: readonly FoundBlock[]): number => sum(some, (block) => textOf(block).length);
  const text = blocks.filter((block) =>
    block.kind === 'table' ? isRealTable(block) : block.text.length > LONGEST_LABEL,
  );
  if (lengthOf(text.filter(({ kind }) => kind !== 'table')) >= PROSE_OF_PAGE) return [...blocks];

  const labels = blocks.filter((block) => !text.includes(block));
  const isSparse = sum(page.words, areaOf) < MOST_COVER * areaOf(boundsOf(page.words));
  const isFigure =
    hasDrawing &&
    isSparse &&
    page.words.length >= FEWEST_LABELS &&
    labels.length > 0 &&
    !text.some(({ kind }) => kind === 'table');
  if (!isFigure)
    return blocks.map((block) =>
      block.kind === 'heading' ? { ...block, kind: 'paragraph', level: undefined } : block,
    );
  const words = blocks.flatMap((block) => block.words ?? []);
  const confidence =
    sum(words, (word) => (word.confidence ?? 1) * word.text.length) / sum(words, (word) => word.text.length);
  return [
    {
      kind: 'paragraph',
      role: 'figure',
      text: blocks.map(textOf).join(' '),
      box: boxAround(words.map(({ box }) => box)),
      words,
      confidence: Number(confidence.toFixed(3)),
    },
  ];
}

/** Whether much of what stands out from the picture's ground lies outside its words. */
export function isIllustrated(image: GreyImage, page: OcrPage): boolean {
  const ground = median(
    Array.from(
      { length: GROUND_SAMPLES },
      (_, at) => image.pixels[Math.floor(((at + 0.5) * image.pixels.length) / GROUND_SAMPLES)]!,
    ),
    Number,
  );
  const inkOf = ({ pixels }: GreyImage): number => {
    let ink = 0;
    for (let at = 0; at < pixels.length; at++) if (Math.abs(pixels[at]! - ground) > FAINTEST_INK) ink++;
    return ink;
  };
  const inWords = sum(page.words, (word) =>
    inkOf(crop(image, clipped(grown(fromBox(page.toShown(word), image), 1), image))),
  );
  return inkOf(image) - inWords > LEAST_DRAWING * inWords;
}

function isRealTable({ table, words = [] }: FoundBlock & { kind: 'table' }): boolean {
  const shareOfPage = (box: Box): number => areaOf(fromBox(box, { width: 1, height: 1 }));
  const filled = sum(table.cells, ({ text, rowSpan, colSpan }) => (text ? rowSpan * colSpan : 0));
  const [rows, cols] = [
    new Set(table.cells.map(({ row }) => row)).size,
    new Set(table.cells.map(({ col }) => col)).size,
  ];
  return (
    filled >= TABLE.leastFilled * rows * cols &&
    sum(words, ({ box }) => shareOfPage(box)) >= TABLE.leastCover * shareOfPage(table.box!)
  );
}

function textOf(block: FoundBlock): string {
  if (block.kind === 'table')
    return block.table.cells
      .map(({ text }) => text)
      .filter(Boolean)
      .join(' ');
  return block.kind === 'list-item' && block.marker ? `${block.marker} ${block.text}` : block.text;
}
