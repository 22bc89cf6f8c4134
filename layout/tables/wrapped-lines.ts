import { count, groupBy, quantile } from '../../core/collections.ts';
import { widthOf } from '../../core/geometry.ts';
import { isUnder, isWide, type Piece, type TableLine } from './pieces.ts';
import { isAmount, isValue, readsOn, startsInLowerCase } from './wording.ts';

/** How a table sets its text. */
export interface WrapStyle {
  /** The widest text of each column. */
  widths: number[];
  /** Lines further apart than this many ems are in different rows. */
  widestLeading: number;
  /** The same for the columns whose text plainly wraps at a wider leading. */
  leadings: Map<number, number>;
  /** The columns whose cells begin in lower case, where that is no sign of a wrapped line. */
  lowerCase: Set<number>;
  /** Its rows are mostly further apart than the lines of a cell. */
  isPadded: boolean;
}

/** Two pieces under each other in a column, and the indexes of their lines. */
interface Pair {
  above: Piece;
  below: Piece;
  from: number;
  to: number;
}

/** How surely two neighbouring lines are in one row. */
const BOND = { none: 0, doubtful: 1, possible: 2, likely: 3, overlapping: 4 };

const OVERLAPPING_EMS = 0.85;
const WIDEST_LEADING_EMS = 1.75;
const WIDEST_PROVEN_LEADING_EMS = 2;
const LEADING_NOISE_EMS = 0.2;
const SPACE_EMS = 0.25;

/** In ems. */
const leadingOf = ({ above, below }: Pair) => (below.middle - above.middle) / Math.max(above.em, below.em);
const pitchOf = (upper: TableLine, lower: TableLine) => (lower.middle - upper.middle) / lower.em;

export function wrapStyleOf(lines: TableLine[]): WrapStyle {
  const widths: number[] = [];
  for (const piece of lines.flatMap((line) => line.pieces)) {
    const column = piece.firstColumn;
    if (column === piece.lastColumn) widths[column] = Math.max(widths[column] ?? 0, widthOf(piece));
  }
  const pairs = pairsOf(lines);
  const tightest = quantile(
    pairs.map(leadingOf).filter((leading) => leading > OVERLAPPING_EMS),
    0.02,
  );
  const widestLeading = Math.min(Math.max(tightest, 1) + LEADING_NOISE_EMS, WIDEST_LEADING_EMS);

  const tops = [...groupBy(pairs, ({ above }) => above.firstColumn).values()].map((inColumn) => inColumn[0]!.above);
  const lowerCase = new Set(tops.filter(({ text }) => startsInLowerCase(text)).map((piece) => piece.firstColumn));
  const wrapped = pairs.filter(
    (pair) => isFull(pair, widths) && isSentence(pair, lowerCase) && leadingOf(pair) < WIDEST_PROVEN_LEADING_EMS,
  );
  const leadings = new Map(
    [...groupBy(wrapped, ({ below }) => below.firstColumn)]
      .filter(([, inColumn]) => inColumn.length > 1)
      .map(([column, inColumn]) => [column, Math.max(widestLeading, 1.05 * quantile(inColumn.map(leadingOf), 0.5))]),
  );

  const loose = count(lines.slice(1), (line, index) => pitchOf(lines[index]!, line) > widestLeading);
  const isNewLabel = (pair: Pair) =>
    pair.below.firstColumn === 0 && !isFull(pair, widths) && !isSentence(pair, lowerCase);
  const tightRows = pairs.filter(
    (pair) => leadingOf(pair) <= widestLeading && (areTwoValues(pair) || isNewLabel(pair)),
  );
  return {
    widths,
    widestLeading,
    leadings,
    lowerCase,
    isPadded: loose >= 2 && loose > new Set(tightRows.map(({ to }) => to)).size,
  };
}

/** Groups lines with no rules between them into rows: the surest bonds first, as long as each column stays one cell. */
export function splitBody(lines: TableLine[], style: WrapStyle): TableLine[][] {
  const pairs = pairsOf(lines);
  const mayWrap = (pair: Pair) =>
    leadingOf(pair) <= (style.leadings.get(pair.below.firstColumn) ?? style.widestLeading) &&
    (!areTwoValues(pair) || isRemark(pair, lines[pair.to]!));
  const wrapsOver = lines.map((): Pair[] => []);
  /** For each line, the last one before it that cannot be in its row. */
  const rivals = lines.map(() => -1);
  for (const pair of pairs) {
    if (!mayWrap(pair)) rivals[pair.to] = Math.max(rivals[pair.to]!, pair.from);
    else for (let index = pair.from + 1; index <= pair.to; index++) wrapsOver[index]!.push(pair);
  }
  const bonds = lines.map((line, index) =>
    index ? bondOf(lines[index - 1]!, line, wrapsOver[index]!, style) : BOND.none,
  );

  let rows = lines.map((line, index) => ({ start: index, lines: [line], rival: rivals[index]! }));
  for (const bond of [BOND.overlapping, BOND.likely, BOND.possible, BOND.doubtful]) {
    const joined: typeof rows = [];
    for (const row of rows) {
      const previous = joined.at(-1);
      if (previous && bonds[row.start] === bond && row.rival < previous.start) {
        for (const line of row.lines) previous.lines.push(line);
        previous.rival = Math.max(previous.rival, row.rival);
      } else joined.push(row);
    }
    rows = joined;
  }
  return rows.map((row) => row.lines);
}

function pairsOf(lines: TableLine[]): Pair[] {
  const lowest = new Map<number, { above: Piece; from: number }>();
  return lines.flatMap(({ pieces }, to) =>
    pieces.flatMap((below) => {
      const upper = lowest.get(below.firstColumn);
      lowest.set(below.firstColumn, { above: below, from: to });
      return upper ? [{ above: upper.above, from: upper.from, below, to }] : [];
    }),
  );
}

/** `wraps` are the pairs that reach from the upper line or above to the lower line or below. */
function bondOf(upper: TableLine, lower: TableLine, wraps: Pair[], style: WrapStyle): number {
  const { widths, lowerCase, isPadded } = style;
  const pitch = pitchOf(upper, lower);
  if (pitch < OVERLAPPING_EMS) return BOND.overlapping;
  if (spansCellsOf(upper, lower) || spansCellsOf(lower, upper)) return BOND.none;
  const possibleIf = (condition: boolean) => (condition ? BOND.possible : BOND.none);
  if (!wraps.length) return possibleIf(isPadded && pitch <= style.widestLeading);

  const areFull = wraps.every((pair) => isFull(pair, widths));
  const readOn = wraps.some((pair) => isSentence(pair, lowerCase)) && wraps.every(({ below }) => !isAmount(below.text));
  const mayAllWrap = wraps.every((pair) => isFull(pair, widths) || isSentence(pair, lowerCase));
  if (readOn && (areFull || (mayAllWrap && wraps.length > 1))) return BOND.likely;
  const label = wraps.find(({ below }) => below.firstColumn === 0);
  if (!label) {
    if (isPadded || readOn || (areFull && Math.min(upper.pieces.length, lower.pieces.length) === 1))
      return BOND.possible;
    return lower.pieces.length === 1 || wraps.every(({ below }) => below.text.startsWith('('))
      ? BOND.doubtful
      : BOND.none;
  }
  if (wraps.length > 1) return possibleIf(isPadded && mayAllWrap);
  if (readOn) return possibleIf(isPadded || lower.pieces.length === 1);
  const { above, below } = label;
  const isAlike =
    !!above.words[0]!.bold === !!below.words[0]!.bold && !below.text.endsWith(':') && !isValue(below.text);
  return possibleIf(areFull && isAlike && (isPadded || (above.words.length > 2 && below.x0 > above.x0 - 1)));
}

/** A heading over several columns is not in one row with their cells. */
function spansCellsOf(line: TableLine, other: TableLine): boolean {
  // Above text, it may be the long first line of a cell.
  const cells = other.pieces.filter((piece) => !isWide(piece) && (isValue(piece.text) || line.middle > other.middle));
  return line.pieces.some((heading) => isWide(heading) && cells.some((cell) => isUnder(cell, heading)));
}

/** The first word below would not have fitted above. */
function isFull({ above, below }: Pair, widths: number[]): boolean {
  const needed = widthOf(above) + SPACE_EMS * below.em + widthOf(below.words[0]!);
  return needed > (widths[above.firstColumn] ?? 0) && !above.text.endsWith(':');
}

function isSentence({ above, below }: Pair, lowerCase: Set<number>): boolean {
  return readsOn(above.text, lowerCase.has(below.firstColumn) ? '' : below.text);
}

function areTwoValues({ above, below }: Pair): boolean {
  return isValue(above.text) && isValue(below.text) && !readsOn(above.text, '');
}

/** A share or an error in brackets under its number. With a label of its own, it is a loss. */
function isRemark({ above, below }: Pair, line: TableLine): boolean {
  return below.text.startsWith('(') && !above.text.startsWith('(') && line.pieces[0]!.firstColumn > 0;
}
