import { median, sum } from '../../core/collections.ts';
import { centreX, centreY, gapX, gapY, grown, heightOf, indexRects, widthOf } from '../../core/geometry.ts';
import { isLetterLike, type Mark } from './marks.ts';

export interface TextMeasure {
  /** In pixels: the height of a small x in prose, and of a capital where most letters are capitals. */
  letterHeight: number;
  /** The clockwise turn, in degrees, that makes the lines level and most likely upright. */
  turn: number;
}

const SAMPLE_SIZE = 1500;
/** Fewer letters can line up by chance. */
const MIN_LETTERS_FOR_SKEW = 8;
/** In degrees. */
const SKEW = { coarse: { span: 45, step: 0.25 }, fine: { span: 0.8, step: 0.04 } };
/** How much better than the one before it a slant must line the letters up. */
const MIN_SKEW_GAIN = 1.02;
/** Two edges are level when they differ by less than this share of the letter height. */
const LEVEL = 0.15;
/** In standard deviations of a fair coin. */
const CLEAR_MAJORITY = 2;

/** Undefined for an image with nothing on it that could be a letter. */
export function measureText(marks: readonly Mark[]): TextMeasure | undefined {
  const letterLike = marks.filter(isLetterLike);
  const shortSide = (mark: Mark): number => Math.min(widthOf(mark), heightOf(mark));
  const longSide = (mark: Mark): number => Math.max(widthOf(mark), heightOf(mark));
  // Specks outnumber letters in a picture, and one picture outweighs them: this weight resists both.
  const size = median(letterLike, longSide, (mark) => Math.min(shortSide(mark), 30) ** 2);
  if (size === 0) return undefined;
  const inScale = (mark: Mark): boolean => longSide(mark) >= size / 3 && longSide(mark) <= size * 3;
  const letters = marks.filter(inScale);

  const pairs = neighbourPairs(letters, size);
  const sideways = isMajority(pairs, ([a, b]) => Math.sign(gapY(a, b) - gapX(a, b)));
  const level = sideways ? turnedQuarter : (mark: Mark): Mark => mark;
  const sized = letterLike.filter(inScale).map(level);
  const letterHeight = median(sized, heightOf, (mark) => Math.min(heightOf(mark), size));
  const levelled = sample(letters).map(level);
  const skew = findSkew(levelled, centreY, letterHeight / 2, 0, SKEW.coarse);

  const slope = Math.tan((skew * Math.PI) / 180);
  // In Latin script more letters rise above their neighbours than hang below them.
  const upsideDown = isMajority(pairs, (pair) => {
    const [a, b] = [level(pair[0]), level(pair[1])];
    const drop = slope * (centreX(b) - centreX(a));
    const isLevel = (edge: 'y0' | 'y1'): number => Number(Math.abs(b[edge] - a[edge] - drop) < LEVEL * letterHeight);
    return isLevel('y0') - isLevel('y1');
  });
  const foot = (mark: Mark): number => (upsideDown ? mark.y0 : mark.y1);
  const exactSkew = findSkew(levelled, foot, letterHeight / 6, skew, SKEW.fine);
  return { letterHeight, turn: (sideways ? 90 : 0) + (upsideDown ? 180 : 0) - exactSkew };
}

function turnedQuarter(mark: Mark): Mark {
  return { ...mark, x0: -mark.y1, x1: -mark.y0, y0: mark.x0, y1: mark.x1 };
}

function sample<Item>(items: readonly Item[]): Item[] {
  const stride = Math.ceil(items.length / SAMPLE_SIZE);
  return items.filter((_, at) => at % stride === 0);
}

/** Letters with their nearest neighbour, which is nearly always in the same word. */
function neighbourPairs(letters: readonly Mark[], size: number): [Mark, Mark][] {
  const within = indexRects(letters, 2 * size);
  return sample(letters).flatMap((letter): [Mark, Mark][] => {
    const distance = (other: Mark): number => Math.max(gapX(letter, other), gapY(letter, other));
    const [nearest] = within(grown(letter, size))
      .filter((other) => other !== letter)
      .sort((a, b) => distance(a) - distance(b));
    return nearest ? [[letter, nearest]] : [];
  });
}

/** A vote is 1 for, -1 against or 0. */
function isMajority<Voter>(voters: readonly Voter[], vote: (voter: Voter) => number): boolean {
  const votes = voters.map(vote);
  return sum(votes, Number) > CLEAR_MAJORITY * Math.sqrt(sum(votes, Math.abs));
}

/** The clockwise slant, in degrees, along which the letters fall into the sharpest rows. */
function findSkew(
  letters: readonly Mark[],
  levelOf: (letter: Mark) => number,
  binSize: number,
  around: number,
  { span, step }: typeof SKEW.fine,
): number {
  if (letters.length < MIN_LETTERS_FOR_SKEW) return around;
  const xs = Float64Array.from(letters, (letter) => centreX(letter) / binSize);
  const ys = Float64Array.from(letters, (letter) => levelOf(letter) / binSize);
  const reach = Math.ceil(xs.reduce((most, x, at) => Math.max(most, Math.hypot(x, ys[at]!)), 0)) + 4;
  const bins = new Float64Array(2 * reach);

  const sharpness = (degrees: number): number => {
    const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
    bins.fill(0);
    for (let at = 0; at < xs.length; at++) {
      const position = reach + ys[at]! * cos - xs[at]! * sin;
      const bin = Math.floor(position);
      bins[bin]! += 1 - (position - bin);
      bins[bin + 1]! += position - bin;
    }
    // Sums of two bins, so that the result hardly depends on where a row falls between them.
    let total = 0;
    for (let bin = 3; bin < bins.length; bin++) {
      total += (bins[bin]! + bins[bin - 1]! - bins[bin - 2]! - bins[bin - 3]!) ** 2;
    }
    return total;
  };
  let best = { degrees: around, value: MIN_SKEW_GAIN * sharpness(around) };
  for (let degrees = around - span; degrees <= around + span; degrees += step) {
    const value = sharpness(degrees);
    if (value > best.value) best = { degrees, value };
  }
  return best.degrees;
}
