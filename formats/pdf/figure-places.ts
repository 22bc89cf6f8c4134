import { count } from '../../core/collections.ts';
import { areaOf, boundsOf, clipped, groupRects, grown, intersects, middleOf, type Rect } from '../../core/geometry.ts';
import type { Box } from '../../core/page-model.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { emptyFigure } from '../figure-place.ts';
import type { PdfPage } from './place-page.ts';

/** Of the page. What is smaller is a logo or an icon, and what is larger is a scan or a background. */
const SHARE = { least: 0.02, most: 0.65 };
/** Fewer curves than this are a rounded frame or an ornament. */
const FEWEST_CURVES = 4;
const MOST_PIECES = 2000;
/** In points. */
const WIDEST_GAP = 6;
const CELL_SIZE = 100;
/** An area with more words on it is their background. */
const MOST_LABELS = 80;

/** The boxes of a page's pictures and drawings. */
export function figureBoxesOf(page: PdfPage): Box[] {
  const curves = (page.figures ?? []).slice(0, MOST_PIECES);
  const drawings = groupsOf(curves, page).filter((group) => group.length >= FEWEST_CURVES);
  const pageArea = page.width * page.height;
  const pictures = page.pictures.filter((picture) => areaOf(picture) < SHARE.most * pageArea).slice(0, MOST_PIECES);
  return groupsOf([...pictures, ...drawings.map(boundsOf)], page)
    .map(boundsOf)
    .filter((rect) => areaOf(rect) > SHARE.least * pageArea && areaOf(rect) < SHARE.most * pageArea)
    .filter((rect) => count(page.words, (word) => intersects(rect, middleOf(word))) <= MOST_LABELS)
    .map((rect) => page.toShown!(rect));
}

function groupsOf(rects: Rect[], page: PdfPage): Rect[][] {
  return groupRects(rects.map((rect) => clipped(rect, page)), CELL_SIZE, (rect) => grown(rect, WIDEST_GAP));
}

/** Puts each figure before the first block below its top. One that is a table, or that OCR has read, has its block already. */
export function withFigures(blocks: FoundBlock[], figures: readonly Box[]): FoundBlock[] {
  const placed = [...blocks];
  for (const figure of figures) {
    const [left, top, right, bottom] = figure;
    const isInColumn = (box: Box) => box[0] < right && box[2] > left;
    const overlaps = (box: Box | undefined) => box && isInColumn(box) && box[1] < bottom && box[3] > top;
    if (blocks.some((block) => (block.kind === 'table' || block.role === 'figure') && overlaps(boxOf(block)))) continue;
    const boxes = placed.map(boxOf);
    const below = boxes.findIndex((box) => box && isInColumn(box) && box[1] >= top);
    placed.splice(below < 0 ? boxes.findLastIndex((box) => box && box[1] < top) + 1 : below, 0, emptyFigure(figure));
  }
  return placed;
}

function boxOf(block: FoundBlock): Box | undefined {
  return block.kind === 'table' ? block.table.box : (block.box ?? block.stretches?.[0]?.box);
}
