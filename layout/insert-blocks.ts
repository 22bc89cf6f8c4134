import { boundsOf, centreY, fromBox, gapY, overlapX, turnedBox, widthOf, type Rect } from '../core/geometry.ts';
import type { FoundBlock } from './found-blocks.ts';

/** A block that is this much wider than a picture spans more columns than it. */
const WIDER = 1.3;

/**
 * Puts a picture's blocks, in their own order, where the picture stands among the blocks of a page. `shownAt` is how
 * far clockwise from upright a viewer shows the page.
 */
export function withInserted<Block extends FoundBlock>(
  blocks: readonly Block[],
  inserted: readonly Block[],
  shownAt: number,
): Block[] {
  const rectOf = (block: FoundBlock): Rect[] => {
    const box = block.kind === 'table' ? block.table.box : block.box;
    return box ? [fromBox(turnedBox(box, (360 - shownAt) % 360), { width: 1, height: 1 })] : [];
  };
  const own = boundsOf(inserted.flatMap(rectOf));
  const placed = blocks.flatMap((block, index) => rectOf(block).map((rect) => ({ ...rect, index })));
  const inColumn = placed.filter((rect) => overlapX(rect, own) > 0).sort((a, b) => gapY(a, own) - gapY(b, own));
  const above = inColumn.find((rect) => centreY(rect) < centreY(own));
  const below = inColumn.find((rect) => centreY(rect) >= centreY(own));

  // Under a title that spans the page, the picture heads the column of the text below it.
  const headsColumn =
    below && (!above || (widthOf(above) > WIDER * widthOf(own) && widthOf(above) > WIDER * widthOf(below)));
  // A picture across several columns follows all that stands above it.
  const lastAbove = inColumn
    .filter((rect) => above && centreY(rect) < centreY(own))
    .reduce((most, { index }) => Math.max(most, index), -1);
  const index = headsColumn
    ? below.index
    : above
      ? lastAbove + 1
      : (placed.find((rect) => centreY(rect) > centreY(own))?.index ?? blocks.length);
  return [...blocks.slice(0, index), ...inserted, ...blocks.slice(index)];
}
