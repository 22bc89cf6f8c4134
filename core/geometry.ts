import type { Box } from './page-model.ts';

/** It is measured from the top left, in points or pixels. A `Box` is the same in fractions of a page. */
export interface Rect {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

export type Span = Pick<Rect, 'x0' | 'x1'>;

export const widthOf = (span: Span): number => span.x1 - span.x0;
export const centreX = (rect: Span): number => (rect.x0 + rect.x1) / 2;
export const centreY = (rect: Rect): number => (rect.y0 + rect.y1) / 2;

export function boundsOf(rects: Iterable<Rect>): Rect {
  const bounds = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  for (const { x0, y0, x1, y1 } of rects) {
    bounds.x0 = Math.min(bounds.x0, x0);
    bounds.y0 = Math.min(bounds.y0, y0);
    bounds.x1 = Math.max(bounds.x1, x1);
    bounds.y1 = Math.max(bounds.y1, y1);
  }
  return bounds;
}

/** How far two shapes lie over each other from left to right; negative for the gap between them. */
export function overlapX(a: Span, b: Span): number {
  return Math.min(a.x1, b.x1) - Math.max(a.x0, b.x0);
}

export function overlapY(a: Rect, b: Rect): number {
  return Math.min(a.y1, b.y1) - Math.max(a.y0, b.y0);
}

export function intersects(a: Rect, b: Rect): boolean {
  return overlapX(a, b) > 0 && overlapY(a, b) > 0;
}

export const gapX = (a: Span, b: Span): number => -overlapX(a, b);
export const gapY = (a: Rect, b: Rect): number => -overlapY(a, b);

export interface Size {
  width: number;
  height: number;
}

const BOX_PRECISION = 1e4;

export const heightOf = (rect: Rect): number => rect.y1 - rect.y0;

export const areaOf = (rect: Rect): number => (rect.x1 - rect.x0) * heightOf(rect);

/** Gives the rectangle in fractions of its page, cut off at the page's edges. */
export function toBox({ x0, y0, x1, y1 }: Rect, { width, height }: Size): Box {
  return [onPage(x0 / width), onPage(y0 / height), onPage(x1 / width), onPage(y1 / height)];
}

function onPage(share: number): number {
  return Math.round(Math.min(1, Math.max(0, share)) * BOX_PRECISION) / BOX_PRECISION;
}

/** The smallest box that holds all of these, of which there must be at least one. */
export function boxAround(boxes: readonly Box[]): Box {
  const around: Box = [1, 1, 0, 0];
  for (const box of boxes) {
    around[0] = Math.min(around[0], box[0]);
    around[1] = Math.min(around[1], box[1]);
    around[2] = Math.max(around[2], box[2]);
    around[3] = Math.max(around[3], box[3]);
  }
  return around;
}

export function fromBox([x0, y0, x1, y1]: Box, { width, height }: Size): Rect {
  return { x0: x0 * width, y0: y0 * height, x1: x1 * width, y1: y1 * height };
}

/** The pixel in its middle. */
export function middleOf(rect: Rect): Rect {
  return grown({ x0: centreX(rect), x1: centreX(rect), y0: centreY(rect), y1: centreY(rect) }, 0.5);
}

/** The middle of `item` lies between the top and the bottom of `area`. */
export function isWithinHeightOf(area: Rect, item: Rect): boolean {
  return centreY(item) > area.y0 && centreY(item) < area.y1;
}

export function grown({ x0, y0, x1, y1 }: Rect, byX: number, byY = byX): Rect {
  return { x0: x0 - byX, y0: y0 - byY, x1: x1 + byX, y1: y1 + byY };
}

export function shifted({ x0, y0, x1, y1 }: Rect, byX: number, byY: number): Rect {
  return { x0: x0 + byX, y0: y0 + byY, x1: x1 + byX, y1: y1 + byY };
}

export function scaled({ x0, y0, x1, y1 }: Rect, factor: number): Rect {
  return { x0: x0 * factor, y0: y0 * factor, x1: x1 * factor, y1: y1 * factor };
}

/** Swaps across and down, so that code for rows also finds columns. */
export function mirrored<Item extends Rect>(item: Item): Item {
  return { ...item, x0: item.y0, y0: item.x0, x1: item.y1, y1: item.x1 };
}

/** Widens the rectangle to whole pixels, and cuts it off at the image's edges. */
export function clipped({ x0, y0, x1, y1 }: Rect, image: Size): Rect {
  return {
    x0: Math.max(0, Math.floor(x0)),
    y0: Math.max(0, Math.floor(y0)),
    x1: Math.min(image.width, Math.ceil(x1)),
    y1: Math.min(image.height, Math.ceil(y1)),
  };
}

/** Gives a function that finds the rectangles overlapping an area, without looking at all of them. */
export function indexRects<Item extends Rect>(items: readonly Item[], cellSize: number): (area: Rect) => Item[] {
  const cells = new Map<number, Item[]>();
  const eachCell = (rect: Rect, visit: (key: number) => void): void => {
    for (let row = Math.floor(rect.y0 / cellSize); row * cellSize <= rect.y1; row++) {
      for (let col = Math.floor(rect.x0 / cellSize); col * cellSize <= rect.x1; col++) visit(row * 2 ** 16 + col);
    }
  };
  for (const item of items) eachCell(item, (key) => cells.get(key)?.push(item) ?? cells.set(key, [item]));
  return (area) => {
    const found = new Set<Item>();
    eachCell(area, (key) => cells.get(key)?.forEach((item) => intersects(item, area) && found.add(item)));
    return [...found];
  };
}

/** Groups the rectangles that are linked by a chain of neighbours: others that overlap the `reach` of one. */
export function groupRects<Item extends Rect>(
  items: readonly Item[],
  cellSize: number,
  reach: (item: Item) => Rect,
  mayLink: (a: Item, b: Item) => boolean = () => true,
): Item[][] {
  const within = indexRects(items, cellSize);
  const taken = new Set<Item>();
  const groups: Item[][] = [];
  for (const first of items) {
    if (taken.has(first)) continue;
    const group = [first];
    taken.add(first);
    for (const member of group) {
      for (const neighbour of within(reach(member))) {
        if (taken.has(neighbour) || !mayLink(member, neighbour)) continue;
        group.push(neighbour);
        taken.add(neighbour);
      }
    }
    groups.push(group);
  }
  return groups;
}

/** Where a box is once its page has been turned. */
export function turnedBox(box: Box, clockwise: number): Box {
  if (clockwise === 0) return box;
  const [x0, y0, x1, y1] = box;
  const opposite = (share: number) => Math.round((1 - share) * BOX_PRECISION) / BOX_PRECISION;
  return turnedBox([opposite(y1), x0, opposite(y0), x1], clockwise - 90);
}
