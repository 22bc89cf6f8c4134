import { areaOf, type Rect } from '../../../core/geometry.ts';

export interface Placed {
  rect: Rect;
  /** How much text it holds. */
  length: number;
}

/** Boxes overlap where their text does not, so this share of each side is ignored. */
const MARGIN = 0.1;
/** A heading is at most this part of the height, or of the text, of the box under it. */
const HEADING_SHARE = 0.6;
/** Rows hold columns that hold rows, but not without end. */
const DEEPEST_CUT = 12;

/** Row by row, and within a row column by column. A heading stays with the text under it. */
export function inReadingOrder<Item extends Placed>(items: readonly Item[], depth = 0): Item[] {
  if (items.length > 1 && depth < DEEPEST_CUT) {
    const rows = joinHeadings(cut(items, 'y0', 'y1'));
    const pieces = rows.length > 1 ? rows : cut(items, 'x0', 'x1');
    if (pieces.length > 1) return pieces.flatMap((piece) => inReadingOrder(piece, depth + 1));
    // A backdrop, such as a frame or a picture, hides the gaps between the boxes on it.
    const largest = items.reduce((a, b) => (areaOf(b.rect) > areaOf(a.rect) ? b : a));
    const others = items.filter((item) => item !== largest);
    const above = others.filter(({ rect }) => rect.y0 < largest.rect.y0);
    const rest = others.filter(({ rect }) => rect.y0 >= largest.rect.y0);
    return [...inReadingOrder(above, depth + 1), largest, ...inReadingOrder(rest, depth + 1)];
  }
  return items.toSorted((a, b) => a.rect.y0 - b.rect.y0 || a.rect.x0 - b.rect.x0);
}

/** Splits wherever a line across the slide touches no box. */
function cut<Item extends Placed>(items: readonly Item[], from: 'x0' | 'y0', to: 'x1' | 'y1'): Item[][] {
  const margin = ({ rect }: Item): number => MARGIN * (rect[to] - rect[from]);
  const start = (item: Item): number => item.rect[from] + margin(item);
  const pieces: Item[][] = [];
  let reach = -Infinity;
  for (const item of items.toSorted((a, b) => start(a) - start(b))) {
    if (start(item) >= reach) pieces.push([]);
    pieces.at(-1)!.push(item);
    reach = Math.max(reach, item.rect[to] - margin(item));
  }
  return pieces;
}

function joinHeadings<Item extends Placed>(rows: readonly Item[][]): Item[][] {
  const joined: Item[][] = [];
  for (let index = 0; index < rows.length; index++) {
    const [row, next] = [rows[index]!, rows[index + 1]];
    joined.push(next && headsColumns(row, next) ? [...row, ...rows[++index]!] : row);
  }
  return joined;
}

function headsColumns(row: readonly Placed[], next: readonly Placed[]): boolean {
  const columns = cut([...row, ...next], 'x0', 'x1');
  if (row.length < 2 || columns.length !== row.length) return false;
  const headings = new Set(row);
  return columns.every((column) => {
    const heading = column.find((item) => headings.has(item));
    const body = column.find((item) => !headings.has(item));
    if (!heading || !body) return false;
    const height = ({ rect }: Placed): number => rect.y1 - rect.y0;
    const isSmaller =
      height(heading) <= HEADING_SHARE * height(body) || heading.length <= (HEADING_SHARE / 2) * body.length;
    return isSmaller && body.rect.y0 - heading.rect.y1 < 2 * height(heading);
  });
}
