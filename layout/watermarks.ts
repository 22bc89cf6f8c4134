import { between, quantile } from '../core/collections.ts';
import { centreY, heightOf, overlapX } from '../core/geometry.ts';
import type { PlacedWord } from './placed-words.ts';

/** Times the size of the page's usual type. */
const SMALLEST_SCALE = 2.5;
const MOST_WORDS = 40;
/** Of red, green and blue, from 0 to 255. White type is no watermark: it stands on a dark ground. */
const PALE = { from: 160, to: 250 };

/** Large level words that are printed across the text, such as `COPY`. They belong to no line, cell or heading. */
export function watermarksAmong(words: readonly PlacedWord[]): PlacedWord[] {
  const usual = quantile(
    words.map(({ fontSize }) => fontSize),
    0.5,
  );
  const isLarge = ({ fontSize }: PlacedWord) => fontSize >= SMALLEST_SCALE * usual;
  const large = words.filter((word) => isLarge(word) && !word.turned && word.confidence === undefined);
  if (large.length === 0 || large.length > MOST_WORDS) return [];

  const text = words.filter((word) => !isLarge(word)).sort((a, b) => centreY(a) - centreY(b));
  const covers = (word: PlacedWord) => {
    // A word's box is taller than its letters.
    const level = between(text, centreY, word.y0 + 0.25 * heightOf(word), word.y1 - 0.25 * heightOf(word));
    if (word.text.length > 1 && level.some((other) => overlapX(other, word) > other.fontSize)) return true;
    return isPale(word) && level.some(({ x0 }) => x0 < word.x0) && level.some(({ x1 }) => x1 > word.x1);
  };
  const covering = large.filter(covers);
  return large.filter((word) =>
    covering.some((other) => other.fontSize === word.fontSize && other.colour === word.colour),
  );
}

function isPale({ colour = '0' }: PlacedWord): boolean {
  const rgb = parseInt(colour, 16);
  const darkest = Math.min(rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff);
  return darkest >= PALE.from && darkest <= PALE.to;
}
