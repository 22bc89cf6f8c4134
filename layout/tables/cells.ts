import { count, groupBy, splitWhere } from '../../core/collections.ts';
import type { Cell } from '../../core/extraction.ts';
import { phraseOf } from '../line-builder.ts';
import { inLogicalOrder } from '../right-to-left.ts';
import { boundsOf, centreX, centreY, overlapX, widthOf, type Rect, type Span } from '../../core/geometry.ts';
import { DisjointSets } from './disjoint-sets.ts';
import type { Border } from './columns.ts';
import { isWide, type Piece, type Row } from './pieces.ts';
import { passes, type Ruling } from './rulings.ts';
import { isValue, joinLines, readsOn } from './wording.ts';

export interface GridCell extends Cell {
  pieces: Piece[];
}

/** Rows and columns before any slots are merged. */
export interface Lattice {
  rect: Rect;
  rows: Row[];
  borders: Border[];
  headerRows: number;
}

type Range = [first: number, last: number];

/** How many columns a heading may reach to each side. */
const WIDEST_GROUP = 20;

interface Slots {
  width: number;
  /** By row, then column. A piece is listed in each column that it reaches. */
  pieces: Piece[][][];
  merge(row: number, col: number, toRow: number, toCol: number): void;
}

/** The cells that hold text, row by row. */
export function cellsOf(lattice: Lattice): GridCell[] {
  const width = lattice.borders.length + 1;
  const sets = new DisjointSets(lattice.rows.length * width);
  const slots: Slots = {
    width,
    pieces: lattice.rows.map(() => Array.from({ length: width }, () => [])),
    merge: (row, col, toRow, toCol) => sets.join(row * width + col, toRow * width + toCol),
  };
  lattice.rows.forEach(({ lines }, row) => {
    for (const piece of lines.flatMap((line) => line.pieces)) {
      for (let col = piece.firstColumn; col <= piece.lastColumn; col++) {
        slots.pieces[row]![col]!.push(piece);
        slots.merge(row, piece.firstColumn, row, col);
      }
    }
  });
  const columns = textColumnsOf(lattice, slots);
  mergeAcrossMissingRules(lattice, slots);
  widenHeadings(lattice, slots, columns);
  mergeDownMissingRules(lattice, slots, columns, (row, col) => sets.find(row * width + col) % width);

  const members = groupBy(Array(lattice.rows.length * width).keys(), (slot) => sets.find(slot));
  return [...members.values()]
    .flatMap((group) => asRectangles(group, width))
    .flatMap((group) => {
      const [first, last] = [group[0]!, group.at(-1)!];
      const [row, col] = [Math.floor(first / width), first % width];
      const pieces = group
        .flatMap((slot) =>
          slots.pieces[Math.floor(slot / width)]![slot % width]!.filter((piece) => piece.firstColumn === slot % width),
        )
        .sort((a, b) => a.middle - b.middle || a.x0 - b.x0);
      const lines = inTurnedOrder(pieces);
      const [rowSpan, colSpan] = [Math.floor(last / width) - row + 1, (last % width) - col + 1];
      return pieces.length ? [{ row, col, rowSpan, colSpan, text: textOf(lines), pieces: lines }] : [];
    })
    .sort((a, b) => a.row - b.row || a.col - b.col);
}

/** Merged slots that make no rectangle fall back to their runs within each row. */
function asRectangles(group: number[], width: number): number[][] {
  const runs = splitWhere(group, (a, b) => b !== a + 1 || b % width === 0);
  const isRectangle = runs.every(
    (run, index) => run.length === runs[0]!.length && run[0] === group[0]! + index * width,
  );
  return isRectangle ? [group] : runs;
}

/** Where the text of each column lies, or the whole column if it has none. */
function textColumnsOf({ rect, borders }: Lattice, slots: Slots): Span[] {
  return Array.from({ length: slots.width }, (_, col) => {
    const own = slots.pieces.flatMap((row) => row[col]!).filter((piece) => piece.firstColumn === piece.lastColumn);
    return own.length ? boundsOf(own) : { x0: borders[col - 1]?.x1 ?? rect.x0, x1: borders[col]?.x0 ?? rect.x1 };
  });
}

function mergeAcrossMissingRules({ rows, borders, headerRows }: Lattice, slots: Slots): void {
  const middles = rows.map(({ lines, rulings }, row) =>
    lines.length ? centreY(boundsOf(lines)) : ((rulings[0]?.at ?? 0) + (rows[row + 1]?.rulings[0]?.at ?? 0)) / 2,
  );
  const isRuled = borders.map(({ rulings }) => middles.map((middle) => passes(rulings, middle)));
  const isMostlyRuled = isRuled.map((ruled) => count(ruled, Boolean) >= rows.length / 2);
  slots.pieces.forEach((pieces, row) => {
    const isOpen = (border: number) =>
      !isRuled[border]![row] && (isMostlyRuled[border] || (row < headerRows && isRuled.some((ruled) => ruled[row])));
    for (const run of splitWhere([...pieces.keys()], (col) => !isOpen(col))) {
      const inside = run.flatMap((col) => pieces[col]!);
      const isOneText = inside.every((piece) => overlapX(piece, inside[0]!) > 0);
      if (isOneText) for (const col of run) slots.merge(row, run[0]!, row, col);
    }
  });
}

/** Headings above the header's last row, and those of sections, reach over the empty slots beside them. */
function widenHeadings({ rows, borders, headerRows }: Lattice, slots: Slots, columns: Span[]): void {
  for (let row = 0; row < rows.length - 1; row++) {
    const pieces = slots.pieces[row]!;
    const isFree = (col: number, border: number) =>
      col > 0 && pieces[col]?.length === 0 && !borders[border]!.rulings.length;
    const headings = [...new Set(pieces.flat())].filter((piece) => piece.firstColumn > 0);
    const headsSection = headings.length === 1 && !pieces[0]!.length && isWide(headings[0]!);
    if (row >= headerRows - 1 && !headsSection) continue;
    for (const heading of headings) {
      let [left, right] = [heading.firstColumn, heading.lastColumn];
      while (isFree(left - 1, left - 1)) left--;
      while (isFree(right + 1, right)) right++;
      const underline = rows[row + 1]!.rulings.find((ruling) => passes([ruling], centreX(heading)));
      const isOwn =
        underline &&
        ![columns[0]!, ...headings].some(
          (other) => overlapX(other, heading) < 0 && passes([underline], centreX(other)),
        );
      const below = slots.pieces[row + 1]![heading.firstColumn]![0];
      if (!underline && !isWide(heading) && (!below || readsOn('', below.text))) continue;
      const [first, last] = reachOf(heading, [left, right], columns, isOwn ? underline : undefined);
      for (let col = first; col <= last; col++) {
        slots.merge(row, heading.firstColumn, row, col);
        if (!pieces[col]!.length) pieces[col]!.push(heading);
      }
    }
  }
}

/** The columns, within `room`, over the heading's short rule, or else the most that it is centred on. */
function reachOf(heading: Piece, [left, right]: Range, columns: Span[], underline: Ruling | undefined): Range {
  let [first, last] = [heading.firstColumn, heading.lastColumn];
  if (underline) {
    while (first > left && passes([underline], centreX(columns[first - 1]!))) first--;
    while (last < right && passes([underline], centreX(columns[last + 1]!))) last++;
    return [first, last];
  }
  let best = { range: [first, last] as Range, cost: Infinity };
  for (first = heading.firstColumn; first >= Math.max(left, heading.firstColumn - WIDEST_GROUP); first--) {
    for (last = heading.lastColumn; last <= Math.min(right, heading.lastColumn + WIDEST_GROUP); last++) {
      const span = { x0: columns[first]!.x0, x1: columns[last]!.x1 };
      const cost = Math.abs(centreX(span) - centreX(heading)) - 0.1 * widthOf(span);
      if (cost < best.cost) best = { range: [first, last], cost };
    }
  }
  return best.range;
}

function mergeDownMissingRules(
  { rows, headerRows }: Lattice,
  slots: Slots,
  columns: Span[],
  startOf: (row: number, col: number) => number,
): void {
  const shapes = rows.map((_, row) => {
    const starts = columns.map((_, col) => startOf(row, col));
    return starts.map((start) => `${start}-${starts.lastIndexOf(start)}`);
  });
  columns.forEach((column, col) => {
    const isRuled = (row: number) => passes(rows[row]!.rulings, centreX(column));
    const isOpen = (row: number) =>
      !isRuled(row) &&
      shapes[row]![col] === shapes[row - 1]![col] &&
      (row < headerRows || (row > headerRows && rows[row]!.rulings.length > 0));
    for (const run of splitWhere([...rows.keys()], (_, row) => !isOpen(row))) {
      const [top, bottom] = [run[0]!, run.at(-1)!];
      const isHeader = bottom < headerRows;
      const isEnclosed = (top === 0 || isRuled(top)) && (bottom === rows.length - 1 || isRuled(bottom + 1));
      const filled = run.map((row) => slots.pieces[row]![col]!).filter((pieces) => pieces.length);
      const isOneText = filled.slice(1).every(([below], index) => {
        const above = filled[index]!.at(-1)!;
        return !isValue(below!.text) && below!.middle - above.middle < 1.45 * below!.em;
      });
      if (isHeader || (isEnclosed && isOneText && (filled.length < 3 || filled.length < run.length)))
        for (const row of run) slots.merge(top, col, row, col);
    }
  });
}

/** The lines of a turned head stand side by side: from the left if it reads upwards, and from the right if downwards. */
function inTurnedOrder(pieces: Piece[]): Piece[] {
  const turn = pieces[0]?.words[0]!.turn;
  if ((turn !== 90 && turn !== 270) || pieces.some(({ words }) => words.some((word) => word.turn !== turn)))
    return pieces;
  return pieces
    .flatMap((piece) => piece.words.map((word) => ({ ...piece, ...phraseOf([word]) })))
    .sort((a, b) => (turn === 90 ? b.x0 - a.x0 : a.x0 - b.x0));
}

function textOf(pieces: Piece[]): string {
  return joinLines(pieces.map(({ words }) => inLogicalOrder(words.map((word) => word.text)).join(' ')));
}
