import { median, quantile } from '../../core/collections.ts';
import { boundsOf, centreX, centreY, heightOf, widthOf, type Rect } from '../../core/geometry.ts';
import { eachRun, type Mark } from './marks.ts';
import { chained, shifting, type Projection } from './projection.ts';

/** How far something leans at a place of the page. */
interface Lean {
  place: number;
  lean: number;
}

/** The stems of so many letters tell how they lean, and a line of twice as many tells its slope. */
const LETTERS_IN_SAMPLE = 8;
const SAMPLES = { least: 3, most: 60 };
/** From one side of the text to the other. Less is the play of the measurement, and does no harm. */
const MIN_CHANGE = { slope: 0.012, slant: 0.07 };
/** The change must be this many times the usual error of a sample. */
const MIN_CLARITY = 4;
/** The far side of a sheet that is worth reading is not this much smaller than its middle. */
const MAX_SHRINKING = 0.45;
const SLANTS = { most: 0.4, step: 0.025 };

/**
 * In a photo that was not taken straight on, the lines run towards one point and the stems of the letters towards another.
 * Gives the projection that makes both parallel again, or nothing if they are. The sheet's edges need not be in the photo.
 */
export function perspectiveOf(
  lines: readonly { letters: Mark[] }[],
  { toLevel }: { toLevel: Projection },
): Projection | undefined {
  const long = lines.filter(({ letters }) => letters.length >= LETTERS_IN_SAMPLE);
  if (long.length < 3) return undefined;
  const area = boundsOf(long.map(({ letters }) => boundsOf(letters)));
  const [x, y] = [centreX(area), centreY(area)];

  const slopes = thinned(long.filter(({ letters }) => letters.length >= 2 * LETTERS_IN_SAMPLE)).map(
    ({ letters }): Lean => {
      const [lean, bounds] = [slopeOf(letters), boundsOf(letters)];
      return { place: centreY(bounds) - y + lean * (x - centreX(bounds)), lean };
    },
  );
  const pieces = long.flatMap(({ letters }) =>
    Array.from({ length: Math.floor(letters.length / LETTERS_IN_SAMPLE) }, (_, at) =>
      letters.slice(at * LETTERS_IN_SAMPLE, (at + 1) * LETTERS_IN_SAMPLE),
    ),
  );
  const slants = thinned(pieces).map((letters): Lean => {
    const [lean, bounds] = [slantOf(letters), boundsOf(letters)];
    return { place: centreX(bounds) - x + lean * (y - centreY(bounds)), lean };
  });
  const [across, down] = [trendOf(slopes, MIN_CHANGE.slope), trendOf(slants, MIN_CHANGE.slant)];
  if (across.change === 0 && down.change === 0) return undefined;
  if ((Math.abs(across.change) * widthOf(area) + Math.abs(down.change) * heightOf(area)) / 2 > MAX_SHRINKING)
    return undefined;
  const parallel = [1, 0, 0, 0, 1, 0, across.change, down.change, 1];
  return chained(toLevel, shifting(-x, -y), parallel, [1, -down.middle, 0, -across.middle, 1, 0, 0, 0, 1]);
}

function thinned<Item>(items: readonly Item[]): Item[] {
  const count = Math.min(items.length, SAMPLES.most);
  return Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)]!);
}

/** The lean at the middle, and its change for each pixel. Medians keep words in italics from counting. */
function trendOf(samples: readonly Lean[], leastChange: number): { middle: number; change: number } {
  const extent =
    quantile(
      samples.map(({ place }) => place),
      1,
    ) -
    quantile(
      samples.map(({ place }) => place),
      0,
    );
  const changes = samples.flatMap((a) =>
    samples.filter((b) => b.place - a.place > extent / 4).map((b) => (b.lean - a.lean) / (b.place - a.place)),
  );
  const change = quantile(changes, 0.5);
  const middle = median(samples, ({ place, lean }) => lean - change * place);
  const error = median(samples, ({ place, lean }) => Math.abs(lean - change * place - middle));
  const isClear =
    samples.length >= SAMPLES.least && Math.abs(change) * extent > Math.max(leastChange, MIN_CLARITY * error);
  return isClear ? { middle, change } : { middle: median(samples, ({ lean }) => lean), change: 0 };
}

function slopeOf(letters: readonly Rect[]): number {
  const half = Math.floor(letters.length / 2);
  const slopes = letters
    .slice(0, half)
    .map((left, at) => (letters[at + half]!.y1 - left.y1) / Math.max(1, centreX(letters[at + half]!) - centreX(left)));
  return quantile(slopes, 0.5);
}

/** How far the stems move to the right for each pixel downwards: the slant along which their edges pile up most sharply. */
function slantOf(letters: readonly Mark[]): number {
  const bounds = boundsOf(letters);
  const [start, middle] = [bounds.x0 - heightOf(bounds) - 2, centreY(bounds)];
  const runs: number[] = [];
  for (const letter of letters) eachRun(letter, (y, x0, x1) => runs.push(y - middle, (x0 + x1) / 2 - start));
  const bins = new Float32Array(Math.ceil(widthOf(bounds) + 2 * heightOf(bounds)) + 8);
  let best = { slant: 0, sharpness: 0 };
  for (let slant = -SLANTS.most; slant <= SLANTS.most; slant += SLANTS.step) {
    bins.fill(0);
    for (let at = 0; at < runs.length; at += 2) {
      const place = runs[at + 1]! - slant * runs[at]!;
      const bin = Math.round(place);
      const offset = place - bin;
      // Spread over three bins, so that places that fall on whole pixels have no advantage.
      bins[bin - 1]! += (0.5 - offset) ** 2 / 2;
      bins[bin]! += 0.75 - offset * offset;
      bins[bin + 1]! += (0.5 + offset) ** 2 / 2;
    }
    let sharpness = 0;
    for (let bin = 0; bin < bins.length; bin++) sharpness += bins[bin]! * bins[bin]!;
    if (sharpness > best.sharpness) best = { slant, sharpness };
  }
  return best.slant;
}
