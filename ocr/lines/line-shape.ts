import { quantile, sum } from '../../core/collections.ts';
import { boundsOf, centreX, type Rect } from '../../core/geometry.ts';

/** The band in which a line of text runs. It may slant and bend, as near the spine of a book. */
export interface LineShape {
  /** The height on the page at which the line's letters stand, at a place along it. */
  baselineAt: (x: number) => number;
  /** How far its ink reaches above and below that. */
  rise: number;
  drop: number;
}

/** The baseline is measured once for so many letters. Fewer than half of them hang below it. */
const LETTERS_IN_SAMPLE = 6;
/** A band must be this much narrower than one of a simpler shape to be preferred. */
const MIN_GAIN = 0.96;

/** `letters` are from left to right, and give the baseline. The band holds all of `ink`. */
export function shapeOf(letters: readonly Rect[], ink: readonly Rect[]): LineShape {
  const bandAlong = (baselineAt: LineShape['baselineAt']): LineShape => {
    let [rise, drop] = [1, 0];
    for (const mark of ink) {
      const baseline = baselineAt(centreX(mark));
      rise = Math.max(rise, baseline - mark.y0);
      drop = Math.max(drop, mark.y1 - baseline);
    }
    return { baselineAt, rise, drop };
  };
  const footOf = (some: readonly Rect[]): number =>
    quantile(
      some.map(({ y1 }) => y1),
      0.4,
    );
  const level = footOf(letters);
  const count = Math.floor(letters.length / LETTERS_IN_SAMPLE);
  const samples = Array.from({ length: count }, (_, at) => {
    const own = letters.slice(
      Math.round((at * letters.length) / count),
      Math.round(((at + 1) * letters.length) / count),
    );
    return { x: centreX(boundsOf(own)), y: footOf(own) };
  });
  let best = bandAlong(() => level);
  for (const degree of [1, 2].filter((degree) => count >= 2 * degree)) {
    const band = bandAlong(fitPolynomial(samples, degree));
    if (band.rise + band.drop < MIN_GAIN * (best.rise + best.drop)) best = band;
  }
  return best;
}

/** The least-squares fit, built up from polynomials that are orthogonal over the points. */
function fitPolynomial(points: readonly { x: number; y: number }[], degree: number): (x: number) => number {
  const mean = (of: (x: number) => number): number => sum(points, ({ x }) => of(x)) / points.length;
  const shareOf = (term: (x: number) => number): number =>
    sum(points, ({ x, y }) => y * term(x)) / (sum(points, ({ x }) => term(x) ** 2) || 1);
  const middle = mean((x) => x);
  const [spread, lean] = [mean((x) => (x - middle) ** 2) || 1, mean((x) => (x - middle) ** 3)];
  const slant = (x: number): number => x - middle;
  const bend = (x: number): number => slant(x) ** 2 - (lean / spread) * slant(x) - spread;
  const [constant, slope, curve] = [shareOf(() => 1), shareOf(slant), degree > 1 ? shareOf(bend) : 0];
  return (x) => constant + slope * slant(x) + curve * bend(x);
}
