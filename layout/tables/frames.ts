import { between, groupBy } from '../../core/collections.ts';
import { boundsOf, widthOf, type Rect } from '../../core/geometry.ts';
import { DisjointSets } from './disjoint-sets.ts';
import { lengthOf, TOUCH, type Ruling, type Rulings } from './rulings.ts';

const NARROWEST_COLUMN = 8;
/** Inner vertical rules must cover this much of a grid's height. */
const LEAST_DIVIDED_SHARE = 0.4;

export interface Frame extends Rect {
  /** Rules divide it into columns. */
  isGrid: boolean;
}

/** The outlines of rules that cross each other, from top to bottom. */
export function framesOf({ horizontal, vertical }: Rulings): Frame[] {
  const sets = new DisjointSets(horizontal.length + vertical.length);
  const verticalIndexes = [...vertical.keys()];
  horizontal.forEach(({ at, from, to }, index) => {
    for (const other of between(verticalIndexes, (i) => vertical[i]!.at, from - TOUCH, to + TOUCH)) {
      if (vertical[other]!.from - TOUCH <= at && at <= vertical[other]!.to + TOUCH)
        sets.join(index, horizontal.length + other);
    }
  });
  const across = groupBy(horizontal.keys(), (index) => sets.find(index));
  const down = groupBy(verticalIndexes, (index) => sets.find(horizontal.length + index));
  return [...across].flatMap(([root, members]) => {
    const verticals = (down.get(root) ?? []).map((index) => vertical[index]!);
    const outline = boundsOf([
      ...members.map((index) => horizontal[index]!).map(({ at, from, to }) => ({ x0: from, y0: at, x1: to, y1: at })),
      ...verticals.map(({ at, from, to }) => ({ x0: at, y0: from, x1: at, y1: to })),
    ]);
    return verticals.length ? [{ ...outline, isGrid: isDivided(outline, verticals) }] : [];
  });
}

function isDivided(outline: Rect, verticals: Ruling[]): boolean {
  const inner = verticals.filter(({ at }) => at > outline.x0 + NARROWEST_COLUMN && at < outline.x1 - NARROWEST_COLUMN);
  const lengths = [...groupBy(inner, ({ at }) => Math.round(at / TOUCH)).values()].map((pieces) =>
    pieces.reduce((sum, piece) => sum + lengthOf(piece), 0),
  );
  return widthOf(outline) > 0 && lengths.some((length) => length >= LEAST_DIVIDED_SHARE * (outline.y1 - outline.y0));
}
