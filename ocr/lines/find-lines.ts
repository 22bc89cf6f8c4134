import { count, median, sum } from '../../core/collections.ts';
import {
  areaOf,
  boundsOf,
  centreX,
  centreY,
  clipped,
  gapX,
  groupRects,
  grown,
  heightOf,
  indexRects,
  overlapY,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import { crop } from '../../core/grey-image.ts';
import { INK, isLetterLike, type Mark } from '../ink/marks.ts';
import type { Scan } from '../ink/scan.ts';
import { chainsOf } from '../ink/chains.ts';
import { shapeOf, type LineShape } from './line-shape.ts';

/** Ink that looks like a line of text. Only reading it tells whether it is one. */
export interface InkLine extends Rect, LineShape {
  /** From left to right: the marks that are about as high as its letters. */
  letters: Mark[];
  /** These and the smaller ones, such as accents and punctuation. */
  marks: Mark[];
  /** Marks that reach into it from elsewhere, as when a letter touches one of the next line. */
  shared: Mark[];
}

type Chain = Rect & { letters: Mark[]; height: number };

/** In letter heights of the page. */
const LETTER_SIZE = { min: 0.35, max: 14 };
const FEWEST_PIXELS_HIGH = 5;
// In heights of a line.
const WIDEST_SPACE = 1.3;
const TALLEST_LETTER = 1.5;
const LOWEST_WORD = 0.3;
const ACCENT = { height: 0.55, above: 0.45, below: 0.35, beside: 1.3 };
/** How far along a line the letters reach that tell its height at a place, in heights of a letter. */
const NEIGHBOURHOOD = 4;
/** This many marks can look like a word by chance. */
const SHORT_LINE = 3;
const LONG_LINE = 15;
/** The step between two baselines and the gap are in heights of a capital. Long lines may be those of two columns. */
const JOINING = { short: { heightRatio: 1.75, step: 0.33, gap: 3 }, long: { heightRatio: 1.3, step: 0.15, gap: 2.2 } };
/** Of its box. A large mark with less ink is a frame. */
const MIN_PICTURE_FILL = 0.15;
/** A few letters inside the box of a picture are part of it, unless they have paper around them. */
const MOST_INK_AROUND = 0.04;
/** A picture has more stray marks than this around each of those that look like letters. */
const MOST_STRAYS = 2;

/** The lines that run across the scan, from the top. */
export function findLines(scan: Scan): InkLine[] {
  const { marks, letterHeight } = scan;
  const isLarge = (mark: Mark): boolean => heightOf(mark) > LETTER_SIZE.max * letterHeight;
  const lowest = Math.max(FEWEST_PIXELS_HIGH, LETTER_SIZE.min * letterHeight);
  const letters = marks.filter((mark) => heightOf(mark) >= lowest && !isLarge(mark));
  const rows = withoutAccentRows(
    joinChains(chainsOf(letters, 2 * letterHeight).map(chainOf), letterHeight),
    letterHeight,
  );

  const picturesAt = indexRects(
    marks.filter((mark) => isLarge(mark) && mark.area > MIN_PICTURE_FILL * areaOf(mark)),
    16 * letterHeight,
  );
  const isInPicture = (line: InkLine): boolean => {
    if (line.letters.length <= SHORT_LINE && picturesAt(line).length > 0 && inkAround(line, scan) > MOST_INK_AROUND)
      return true;
    const own = new Set(line.marks);
    const strays = count(
      scan.marksAt(grown(line, heightOf(line), heightOf(line) / 2)),
      (mark) => !own.has(mark) && !placed.has(mark),
    );
    return strays > MOST_STRAYS * (line.letters.length + 1);
  };
  const joined = joinLines(
    rows.map(({ letters }) => lineOf(letters)),
    letterHeight,
  );
  const lines = withSmallMarks(withoutFragments(joined, letterHeight), scan);
  const placed = new Set(lines.filter(({ letters }) => letters.length >= SHORT_LINE).flatMap((line) => line.marks));
  return lines.filter((line) => !isInPicture(line)).sort((a, b) => a.y0 - b.y0);
}

/** The share of other ink in the area around a line. */
function inkAround(line: InkLine, { image }: Scan): number {
  const { pixels } = crop(image, clipped(grown(line, heightOf(line)), image));
  return (
    (pixels.reduce((total, grey) => total + Number(grey < INK), 0) - sum(line.marks, ({ area }) => area)) /
    pixels.length
  );
}

function lineOf(someLetters: readonly Mark[], marks = someLetters, shared: Mark[] = []): InkLine {
  const ordered = someLetters.toSorted((a, b) => a.x0 - b.x0);
  const height = usualHeight(ordered);
  const letters = ordered.filter((mark) => heightOf(mark) >= 0.5 * height);
  const baselineAt = shapeOf(letters, letters).baselineAt;
  // Dust above or below a line must not make it higher, but the accents of its capitals must.
  const isDust = (mark: Mark): boolean =>
    mark.area < (height / 9) ** 2 &&
    (mark.y1 < baselineAt(centreX(mark)) - height || mark.y0 > baselineAt(centreX(mark)));
  const shape = shapeOf(
    letters,
    marks.filter((mark) => !isDust(mark)),
  );
  return { ...boundsOf(marks), ...shape, letters, marks: marks.toSorted((a, b) => a.x0 - b.x0), shared };
}

function usualHeight(letters: readonly Mark[]): number {
  return median(letters, heightOf, (mark) => Math.min(widthOf(mark), heightOf(mark)));
}

function chainOf(letters: Mark[]): Chain {
  return { ...boundsOf(letters), letters, height: usualHeight(letters) };
}

/** The box around the letters of a chain that are nearest to a place, which follows a slanting line. */
function bandNear({ letters, height }: Chain, x: number): Rect {
  const distance = (mark: Mark): number => Math.max(mark.x0 - x, x - mark.x1);
  const nearest = letters.reduce((least, mark) => Math.min(least, distance(mark)), Infinity);
  return boundsOf(letters.filter((mark) => distance(mark) <= nearest + NEIGHBOURHOOD * height));
}

/** The longest chains go first, and take in those that lie in their band: the next words, and parts of their characters. */
function joinChains(chains: Chain[], letterHeight: number): Chain[] {
  const within = indexRects(chains, 4 * letterHeight);
  const weights = new Map(
    chains.map((chain) => [chain, sum(chain.letters, (mark) => Math.min(heightOf(mark), 2 * letterHeight))]),
  );
  const taken = new Set<Chain>();
  const rows: Chain[] = [];
  for (const seed of chains.toSorted((a, b) => weights.get(b)! - weights.get(a)!)) {
    if (taken.has(seed)) continue;
    taken.add(seed);
    const row = { ...seed, letters: [...seed.letters] };
    const members = [seed];
    for (const member of members) {
      for (const chain of within(grown(member, 2 * WIDEST_SPACE * row.height, 0))) {
        if (taken.has(chain) || !continues(row, chain)) continue;
        taken.add(chain);
        members.push(chain);
        row.letters.push(...chain.letters);
        Object.assign(row, boundsOf([row, chain]), {
          height: chain.height > row.height ? usualHeight(row.letters) : row.height,
        });
      }
    }
    rows.push(row);
  }
  return rows;
}

function continues(row: Chain, chain: Chain): boolean {
  // A circle that is drawn around a total must not swallow the words beside it.
  if (chain.letters.length > 1 && chain.height < LOWEST_WORD * row.height) return false;
  const x = Math.min(Math.max(centreX(row), chain.x0), chain.x1);
  const [band, own] = [bandNear(row, x), bandNear(chain, x)];
  const height = Math.max(heightOf(band), heightOf(own));
  return (
    gapX(row, chain) < WIDEST_SPACE * height &&
    heightOf(own) < TALLEST_LETTER * Math.max(heightOf(band), 1.3 * row.height) &&
    overlapY(band, own) > 0.55 * Math.min(heightOf(own), 1.2 * heightOf(band))
  );
}

/** Joins lines that stand on one baseline, across punctuation and wide spaces: the network reads better with more context. */
function joinLines(lines: InkLine[], letterHeight: number): InkLine[] {
  const areOne = (a: InkLine, b: InkLine): boolean => {
    const [left, right] = a.x0 < b.x0 ? [a, b] : [b, a];
    const [low, high] = [Math.min(a.rise, b.rise), Math.max(a.rise, b.rise)];
    const step = Math.abs(left.baselineAt(Math.min(left.x1, right.x0)) - right.baselineAt(right.x0));
    const limit = Math.min(a.letters.length, b.letters.length) > LONG_LINE ? JOINING.long : JOINING.short;
    return high < limit.heightRatio * low && step < limit.step * high && gapX(a, b) < limit.gap * high;
  };
  const reach = (line: InkLine): Rect => grown(line, JOINING.short.heightRatio * JOINING.short.gap * line.rise, 0);
  return groupRects(lines, 4 * letterHeight, reach, areOne).map((group) =>
    group.length === 1 ? group[0]! : lineOf(group.flatMap(({ marks }) => marks)),
  );
}

/** Leaves out what is only a piece of a longer line, such as the loop that has broken off a g. */
function withoutFragments(lines: InkLine[], letterHeight: number): InkLine[] {
  const within = indexRects(lines, 4 * letterHeight);
  const isPieceOf = (piece: InkLine, line: InkLine): boolean => {
    const [x, height] = [centreX(piece), line.rise + line.drop];
    const level = line.baselineAt(x) - centreY(piece);
    return (
      line.letters.length > piece.letters.length &&
      x > line.x0 &&
      x < line.x1 &&
      heightOf(piece) < height &&
      level < line.rise &&
      level > -0.45 * line.rise
    );
  };
  return lines.filter(
    (piece) =>
      piece.letters.length > SHORT_LINE ||
      !within(grown(piece, 0, heightOf(piece))).some((line) => isPieceOf(piece, line)),
  );
}

/** Dots, accents and quotes line up as well, but they stand close to a line of much larger letters. */
function withoutAccentRows(rows: Chain[], letterHeight: number): Chain[] {
  const within = indexRects(rows, 4 * letterHeight);
  const belongsTo = (row: Chain, other: Chain): boolean => {
    const band = bandNear(other, centreX(row));
    const reach = grown(band, ACCENT.beside * heightOf(band), ACCENT.above * heightOf(band));
    const isPunctuation =
      row.letters.length <= SHORT_LINE &&
      heightOf(row) < 0.8 * other.height &&
      overlapY(band, row) > 0 &&
      gapX(other, row) < other.height;
    if (isPunctuation && other.letters.length > row.letters.length) return true;
    return (
      other.letters.length >= row.letters.length &&
      heightOf(row) < ACCENT.height * heightOf(band) &&
      overlapY(reach, row) > heightOf(row) / 2 &&
      gapX(reach, row) < 0 &&
      (other.letters.length > 1 || heightOf(row) < 0.7 * letterHeight)
    );
  };
  return rows.filter(
    (row) =>
      count(row.letters, isLetterLike) >= SHORT_LINE ||
      !within(grown(row, 3 * heightOf(row))).some((other) => belongsTo(row, other)),
  );
}

/** Gives each small mark to the nearest line, and shares a mark that spans several lines among them. */
function withSmallMarks(lines: InkLine[], { marksAt }: Scan): InkLine[] {
  const owners = new Map(lines.flatMap((line) => line.marks.map((mark) => [mark, line] as const)));
  const claims = new Map<Mark, { line: InkLine; rank: number }>();
  const spanned = new Map<Mark, InkLine[]>();
  for (const line of lines) {
    const height = line.rise + line.drop;
    for (const mark of marksAt(grown(line, ACCENT.beside * height, ACCENT.above * height))) {
      const baseline = line.baselineAt(Math.min(Math.max(centreX(mark), line.x0), line.x1));
      const band = { ...line, y0: baseline - line.rise, y1: baseline + line.drop };
      const owner = owners.get(mark);
      if (owner) {
        const isStray =
          owner !== line && owner.letters.length <= SHORT_LINE && line.letters.length > owner.letters.length;
        const isAmongLetters =
          gapX(line, mark) < height && heightOf(mark) < 3 * height && overlapY(band, mark) > 0.45 * height;
        if (isStray && isAmongLetters) spanned.set(mark, [...(spanned.get(mark) ?? []), line]);
        continue;
      }
      const [above, below] = [(band.y0 - centreY(mark)) / height, (centreY(mark) - band.y1) / height];
      const distance =
        Math.max(above / ACCENT.above, below / ACCENT.below) + Math.max(0, gapX(line, mark) / height) / 4;
      const isBeside = gapX(line, mark) > 0;
      if (heightOf(mark) >= height || distance >= (isBeside ? 0.4 : 1)) continue;
      // A mark that stands alone, such as a circle around a total, must not take the decimal point of a word.
      const rank = distance + (line.letters.length === 1 ? 2 : 0);
      if (rank < (claims.get(mark)?.rank ?? Infinity)) claims.set(mark, { line, rank });
    }
  }
  const added = new Map(lines.map((line) => [line, { marks: [...line.marks], shared: [] as Mark[] }]));
  for (const [mark, { line }] of claims) added.get(line)!.marks.push(mark);
  // A large initial stands before its lines, and is read by itself.
  const isInitial = (mark: Mark, beside: InkLine[]): boolean => count(beside, (line) => line.x0 > centreX(mark)) > 1;
  for (const [mark, beside] of spanned) {
    if (isInitial(mark, beside) || beside.every((line) => gapX(line, mark) > line.rise / 2)) spanned.delete(mark);
    else for (const line of beside) added.get(line)!.shared.push(mark);
  }
  return lines
    .filter((line) => !line.letters.every((mark) => spanned.has(mark)))
    .map((line) => lineOf(line.letters, added.get(line)!.marks, added.get(line)!.shared));
}
