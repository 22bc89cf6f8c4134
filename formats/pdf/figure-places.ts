import { count } from '../../core/collections.ts';
import {
  areaOf,
  boundsOf,
  clipped,
  fromBox,
  gapX,
  gapY,
  intersects,
  middleOf,
  type Rect,
  type Size,
} from '../../core/geometry.ts';
import type { Box } from '../../core/page-model.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { withInserted } from '../../layout/insert-blocks.ts';
import { emptyFigure } from '../figure-place.ts';
import type { PdfPage } from './place-page.ts';

/** Of the page. What is smaller is a logo or an icon, and what is larger is a scan or a background. */
const SHARE = { least: 0.02, most: 0.65 };
/** Fewer curves than this are a rounded frame or an ornament. */
const FEWEST_CURVES = 4;
const MOST_CLUSTERS = 300;
/** In points. */
const WIDEST_GAP = 6;
/** An area with more words on it is their background. */
const MOST_LABELS = 80;

const WHOLE = { width: 1, height: 1 };

/** A page's pictures and drawings. They join its blocks last, so that none parts a table from its next page. */
export interface Figures {
  boxes: Box[];
  shownAt: number;
}

export function figuresOf(page: PdfPage): Figures {
  const pageArea = page.width * page.height;
  const drawings = clustersOf(page.figures ?? [], page).filter(({ pieces }) => pieces >= FEWEST_CURVES);
  const pictures = page.pictures.filter((picture) => areaOf(picture) < SHARE.most * pageArea);
  const boxes = clustersOf([...pictures, ...drawings], page)
    .filter((rect) => areaOf(rect) > SHARE.least * pageArea && areaOf(rect) < SHARE.most * pageArea)
    .filter((rect) => count(page.words, (word) => intersects(rect, middleOf(word))) <= MOST_LABELS)
    .map((rect) => page.toShown!(rect));
  return { boxes, shownAt: page.shownAt };
}

type Cluster = Rect & { pieces: number };

/** The boxes around the rectangles that are near each other. A map has thousands of them, and few clusters. */
function clustersOf(rects: readonly Rect[], page: Size): Cluster[] {
  const clusters: Cluster[] = [];
  for (const rect of rects) {
    let [bounds, pieces] = [clipped(rect, page), 1];
    const isNear = (other: Rect) => gapX(other, bounds) < WIDEST_GAP && gapY(other, bounds) < WIDEST_GAP;
    for (let index = clusters.findIndex(isNear); index >= 0; index = clusters.findIndex(isNear)) {
      const [other] = clusters.splice(index, 1) as [Cluster];
      bounds = boundsOf([bounds, other]);
      pieces += other.pieces;
    }
    if (clusters.length < MOST_CLUSTERS)
      clusters.push({ x0: bounds.x0, y0: bounds.y0, x1: bounds.x1, y1: bounds.y1, pieces });
  }
  return clusters;
}

/** A figure that is a table, or that OCR has read, has its block already. */
export function withFigures(blocks: FoundBlock[], figures: Figures | undefined): FoundBlock[] {
  if (!figures) return blocks;
  const isRead = ({ role, confidence }: FoundBlock) => role === 'figure' || confidence !== undefined;
  const taken = blocks.flatMap((block) => {
    const box = block.kind === 'table' ? block.table.box : isRead(block) ? block.box : undefined;
    return box ? [fromBox(box, WHOLE)] : [];
  });
  return figures.boxes
    .filter((box) => !taken.some((rect) => intersects(rect, fromBox(box, WHOLE))))
    .reduce((all, box) => withInserted(all, [emptyFigure(box)], figures.shownAt), blocks);
}
