import { between, groupBy, splitWhere } from '../../core/collections.ts';
import type { PlacedPage, PlacedRule } from '../placed-words.ts';
import { areaOf, centreX, centreY, widthOf, type Rect } from '../../core/geometry.ts';
import { isTypedRule } from './typed-drawing.ts';

/** A straight line at `at` on one axis that runs from `from` to `to` on the other. */
export interface Ruling {
  at: number;
  from: number;
  to: number;
}

/** Both lists are sorted by `at`. */
export interface Rulings {
  horizontal: Ruling[];
  vertical: Ruling[];
}

/** Lines that come this near to each other meet. */
export const TOUCH = 3;
const THICKEST_RULE = 4;
const SHORTEST_RULE = 6;
const SAME_POSITION = 1;
const WIDEST_JOINT = 2;
const WIDEST_DASH_GAP = 4;
/** How far beyond a shade's edge its own colour is sought. */
const BEYOND_EDGE = 0.3;
/** No page of tables has more; of a map's strokes, the longest are kept. */
const MOST_RULINGS = 1500;
const MOST_SHADES = 4000;
const SHADE_STRIP = 16;

export const lengthOf = (ruling: Ruling): number => ruling.to - ruling.from;

/** The lines that a reader sees: strokes, thin rectangles, the edges of shades and typed dashes, joined end to end. */
export function rulingsOf(page: PlacedPage): Rulings {
  const rulings: Rulings = { horizontal: [], vertical: [] };
  const shades: PlacedRule[] = [];
  for (const rule of page.rules) {
    const [width, height] = [widthOf(rule), rule.y1 - rule.y0];
    if (Math.min(width, height) > THICKEST_RULE) shades.push(rule);
    else if (width >= height) rulings.horizontal.push({ at: centreY(rule), from: rule.x0, to: rule.x1 });
    else rulings.vertical.push({ at: centreX(rule), from: rule.y0, to: rule.y1 });
  }
  for (const word of page.words) {
    if (isTypedRule(word.text)) rulings.horizontal.push({ at: centreY(word), from: word.x0, to: word.x1 });
  }
  addVisibleEdges(rulings, page, shades);
  return { horizontal: joined(rulings.horizontal), vertical: joined(rulings.vertical) };
}

export function rulingsIn({ horizontal, vertical }: Rulings, { x0, y0, x1, y1 }: Rect): Rulings {
  const within = (rulings: Ruling[], low: number, high: number, from: number, to: number) =>
    between(rulings, ({ at }) => at, low - TOUCH, high + TOUCH).filter(
      (ruling) => ruling.to > from + TOUCH && ruling.from < to - TOUCH,
    );
  return { horizontal: within(horizontal, y0, y1, x0, x1), vertical: within(vertical, x0, x1, y0, y1) };
}

export function passes(rulings: readonly Ruling[], position: number): boolean {
  return rulings.some(({ from, to }) => from <= position && position <= to);
}

/** Word processors paint a cell as several rectangles of one colour, whose inner edges nobody sees. */
function addVisibleEdges({ horizontal, vertical }: Rulings, page: PlacedPage, all: PlacedRule[]): void {
  const shades = all.sort((a, b) => areaOf(b) - areaOf(a)).slice(0, MOST_SHADES);
  const stripOf = (y: number) => Math.floor(Math.min(Math.max(y, 0), page.height) / SHADE_STRIP);
  for (const alike of groupBy(shades, (shade) => shade.colour ?? shade).values()) {
    const strips: Rect[][] = [];
    for (const shade of alike) {
      for (let strip = stripOf(shade.y0); strip <= stripOf(shade.y1); strip++) (strips[strip] ??= []).push(shade);
    }
    const isClear = (x: number, y: number) =>
      !strips[stripOf(y)]?.some((shade) => shade.x0 <= x && x <= shade.x1 && shade.y0 <= y && y <= shade.y1);
    for (const shade of alike) {
      const { x0, y0, x1, y1 } = shade;
      if (isClear(centreX(shade), y0 - BEYOND_EDGE)) horizontal.push({ at: y0, from: x0, to: x1 });
      if (isClear(centreX(shade), y1 + BEYOND_EDGE)) horizontal.push({ at: y1, from: x0, to: x1 });
      if (isClear(x0 - BEYOND_EDGE, centreY(shade))) vertical.push({ at: x0, from: y0, to: y1 });
      if (isClear(x1 + BEYOND_EDGE, centreY(shade))) vertical.push({ at: x1, from: y0, to: y1 });
    }
  }
}

function joined(pieces: Ruling[]): Ruling[] {
  const rulings: Ruling[] = [];
  let start = -Infinity;
  const tracks = splitWhere(
    pieces.sort((a, b) => a.at - b.at),
    (previous, next) => {
      if (start === -Infinity) start = previous.at;
      const isApart = next.at - previous.at > SAME_POSITION || next.at - start > TOUCH;
      if (isApart) start = next.at;
      return isApart;
    },
  );
  for (const track of tracks) {
    let open: Ruling | undefined;
    for (const piece of track.sort((a, b) => a.from - b.from)) {
      const reach = lengthOf(piece) < SHORTEST_RULE ? WIDEST_DASH_GAP : WIDEST_JOINT;
      if (open && piece.from - open.to <= reach) open.to = Math.max(open.to, piece.to);
      else rulings.push((open = { ...piece }));
    }
  }
  return rulings
    .filter((ruling) => lengthOf(ruling) >= SHORTEST_RULE)
    .sort((a, b) => lengthOf(b) - lengthOf(a))
    .slice(0, MOST_RULINGS)
    .sort((a, b) => a.at - b.at);
}
