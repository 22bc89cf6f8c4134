import { count } from '../../core/collections.ts';
import {
  areaOf,
  boundsOf,
  clipped,
  fromBox,
  groupRects,
  grown,
  intersects,
  middleOf,
  type Rect,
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
const MOST_PIECES = 2000;
/** In points. */
const WIDEST_GAP = 6;
const CELL_SIZE = 100;
/** An area with more words on it is their background. */
const MOST_LABELS = 80;

const WHOLE = { width: 1, height: 1 };

/** A page's pictures and drawings. They join its blocks last, so that none parts a table from its next page. */
export interface Figures {
  boxes: Box[];
  shownAt: number;
}

export function figuresOf(page: PdfPage): Figures {
  const curves = (page.figures ?? []).slice(0, MOST_PIECES);
  const drawings = groupsOf(curves, page).filter((group) => group.length >= FEWEST_CURVES);
  const pageArea = page.width * page.height;
  const pictures = page.pictures.filter((picture) => areaOf(picture) < SHARE.most * pageArea).slice(0, MOST_PIECES);
  const boxes = groupsOf([...pictures, ...drawings.map(boundsOf)], page)
    .map(boundsOf)
    .filter((rect) => areaOf(rect) > SHARE.least * pageArea && areaOf(rect) < SHARE.most * pageArea)
    .filter((rect) => count(page.words, (word) => intersects(rect, middleOf(word))) <= MOST_LABELS)
    .map((rect) => page.toShown!(rect));
  return { boxes, shownAt: page.shownAt };
}

function groupsOf(rects: Rect[], page: PdfPage): Rect[][] {
  return groupRects(
    rects.map((rect) => clipped(rect, page)),
    CELL_SIZE,
    (rect) => grown(rect, WIDEST_GAP),
  );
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
