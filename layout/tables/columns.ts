import { between, countWhile, shareOf, splitWhere } from '../../core/collections.ts';
import { centreX, overlapX, widthOf, type Span } from '../../core/geometry.ts';
import { passes, type Ruling } from './rulings.ts';
import type { Phrase } from '../line-builder.ts';
import type { GappedLine } from './text-lines.ts';
import { spaceOf, tightGuttersOf } from './tight-gutters.ts';
import { isAmount, isListMarker, isValue } from './wording.ts';

/** The border between two columns: the rules on it, or the strip of white space that it is. */
export interface Border extends Span {
  rulings: Ruling[];
  /** It is hardly wider than a space, so it runs through phrases. */
  isTight?: boolean;
}

/** Rules nearer to each other than this, with no text between them, are one border. */
export const NARROWEST_CELL = 7;
/** A gutter is crossed by at most this share of the lines that fill the columns beside it. */
const MOST_CROSSING_SHARE = 0.5;

/** The inner borders of a table, from left to right. */
export function bordersOf(lines: GappedLine[], verticals: Ruling[]): Border[] {
  const ruled = ruledBorders(lines, verticals);
  if (!ruled.length) return guttersOf(lines.map((line) => line.phrases));
  const unruled = phrasesByColumn(lines, ruled).flatMap((rows) =>
    guttersOf(rows).filter((gutter) => dividesRuledColumn(gutter, rows)),
  );
  return [...ruled, ...unruled].sort((a, b) => a.x0 - b.x0);
}

/** Adds the borders that run through phrases. A table that rules its columns has none. */
export function withTightBorders(borders: Border[], lines: GappedLine[]): Border[] {
  if (borders.some(({ rulings }) => rulings.length)) return borders;
  const space = spaceOf(lines.flatMap((line) => line.phrases));
  const tight = phrasesByColumn(lines, borders)
    .flatMap((rows) => tightGuttersOf(rows, space))
    .map((gutter) => ({ ...gutter, rulings: [], isTight: true }))
    .filter((gutter) => borders.every((border) => overlapX(border, gutter) < 0));
  return [...borders, ...tight].sort((a, b) => a.x0 - b.x0);
}

/** For each column, the phrases that lie wholly in it, line by line. */
function phrasesByColumn(lines: GappedLine[], borders: Border[]): Phrase[][][] {
  const columns = Array.from({ length: borders.length + 1 }, (): Phrase[][] => []);
  const columnOf = (phrase: Phrase) => columnAt(borders, centreX(phrase));
  for (const { phrases } of lines) {
    const inside = phrases.filter((phrase) => columnAt(borders, phrase.x0 + 2) === columnAt(borders, phrase.x1 - 2));
    for (const run of splitWhere(inside, (a, b) => columnOf(a) !== columnOf(b))) columns[columnOf(run[0]!)]!.push(run);
  }
  return columns;
}

export function columnAt(borders: readonly Border[], x: number): number {
  return countWhile(borders, (border) => centreX(border) < x);
}

/** The first and last column that a phrase lies in. To reach into a gutter is not to cross it. */
export function columnsOf(borders: readonly Border[], span: Span): [first: number, last: number] {
  const slack = Math.min(2, widthOf(span) / 2);
  const first = countWhile(borders, (border) => border.x0 <= span.x0 + slack);
  const last = countWhile(borders, (border) => border.x1 < span.x1 - slack);
  const middle = columnAt(borders, centreX(span));
  return first < last ? [first, last] : [middle, middle];
}

function ruledBorders(lines: GappedLine[], verticals: Ruling[]): Border[] {
  const [left, right] = lines.reduce(([x0, x1], line) => [Math.min(x0, line.x0), Math.max(x1, line.x1)] as const, [
    Infinity,
    -Infinity,
  ] as const);
  const besideText = verticals.filter(({ from, to }) => between(lines, (line) => line.middle, from, to).length > 0);
  const borders = splitWhere(besideText, (a, b) => b.at - a.at > NARROWEST_CELL).map((rulings) => ({
    x0: rulings[0]!.at,
    x1: rulings.at(-1)!.at,
    rulings,
  }));
  // The outermost rule on a side with no text beyond it is the table's frame.
  return borders
    .slice(
      borders[0] && borders[0].x0 < left + 2 ? 1 : 0,
      borders.at(-1) && borders.at(-1)!.x1 > right - 2 ? -1 : undefined,
    )
    .filter((border) => lines.some((line) => passes(border.rulings, line.middle)));
}

/** Justified text and lists have gaps too, so between rules a gutter has to run through most lines. */
function dividesRuledColumn(gutter: Border, rows: Phrase[][]): boolean {
  const pairs = rows.flatMap((phrases) => {
    const next = countWhile(phrases, (phrase) => centreX(phrase) < centreX(gutter));
    return next > 0 && next < phrases.length ? [{ left: phrases[next - 1]!, right: phrases[next]! }] : [];
  });
  if (pairs.length < 3 || shareOf(pairs, ({ right }) => right.text.startsWith('(')) > 0.4) return false;
  if (shareOf(pairs, ({ right }) => isValue(right.text)) > 0.6) {
    return (
      pairs.length >= rows.length / 2 &&
      shareOf(pairs, ({ left }) => isListMarker(left.text) && !isValue(left.text)) < 0.5
    );
  }
  return pairs.length >= Math.max(4, 0.75 * rows.length) && shareOf(pairs, ({ left }) => isListMarker(left.text)) < 0.5;
}

/** The strips of white space that run down between the phrases of most rows. */
function guttersOf(rows: Phrase[][]): Border[] {
  const spread = rows.filter((phrases) => phrases.length > 1);
  const gutters = valleysOf(coverOf(spread.flat())).map((valley) => ({ ...valley, rulings: [] }));
  return withoutIdleGutters(gutters, spread);
}

interface Stretch extends Span {
  /** How many phrases lie over it. */
  depth: number;
}

function coverOf(phrases: Phrase[]): Stretch[] {
  const ends = phrases
    .flatMap(({ x0, x1 }) => [
      { x: x0, step: 1 },
      { x: x1, step: -1 },
    ])
    .sort((a, b) => a.x - b.x);
  const cover: Stretch[] = [];
  let depth = 0;
  ends.forEach(({ x, step }, index) => {
    depth += step;
    const next = ends[index + 1]?.x ?? x;
    if (next > x) cover.push({ x0: x, x1: next, depth });
  });
  return cover;
}

function valleysOf(cover: Stretch[]): Span[] {
  const valleys: Span[] = [];
  let peak = 0;
  let floor: Stretch | undefined;
  for (const stretch of cover) {
    if (floor && stretch.depth > floor.depth && floor.depth <= MOST_CROSSING_SHARE * stretch.depth) {
      valleys.push({ x0: floor.x0, x1: floor.x1 });
      [peak, floor] = [0, undefined];
    }
    peak = Math.max(peak, stretch.depth);
    const isLower =
      !floor || stretch.depth < floor.depth || (stretch.depth === floor.depth && widthOf(stretch) > widthOf(floor));
    if (stretch.depth <= MOST_CROSSING_SHARE * peak && isLower) floor = stretch;
  }
  return valleys;
}

/**
 * A heading that is set off from its values leaves a gap too, but no row has text on both sides of that.
 * Nor has any between debits and credits: those show themselves by the values on each side.
 */
function withoutIdleGutters(gutters: Border[], rows: Phrase[][]): Border[] {
  const parted = gutters.map(() => 0);
  const crossed = gutters.map(() => 0);
  const amounts = [...parted, 0];
  for (const phrases of rows) {
    let previous = -2;
    for (const phrase of phrases) {
      const [first, last] = columnsOf(gutters, phrase);
      if (first === previous + 1) parted[previous]!++;
      if (isAmount(phrase.text)) amounts[first]!++;
      for (let gutter = first; gutter < last; gutter++) crossed[gutter]!++;
      previous = last;
    }
  }
  const partsAmounts = (index: number) =>
    index > 0 && !crossed[index] && amounts[index]! > 0 && amounts[index + 1]! > 0;
  const isIdle = (index: number) => index in gutters && parted[index]! <= crossed[index]! / 2 && !partsAmounts(index);
  // Of two idle gutters around one column, only the narrower goes: the column belongs to one neighbour.
  const outlives = (index: number, other: number) =>
    isIdle(other) && (widthOf(gutters[index]!) - widthOf(gutters[other]!) || index - other) > 0;
  const kept = gutters.filter((_, index) => !isIdle(index) || outlives(index, index - 1) || outlives(index, index + 1));
  return kept.length < gutters.length ? withoutIdleGutters(kept, rows) : kept;
}
