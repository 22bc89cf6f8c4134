import { between } from '../../core/collections.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';
import { centreY, widthOf, type Rect } from '../../core/geometry.ts';

/** In points. */
const WIDTH = { least: 1.5, most: 8 };
/** A page with more is a scatter plot or a map. */
const MOST_DOTS = 200;

/** Browsers and design programs draw a list's bullets as shapes. Those that stand before a word become `•`. */
export function withDrawnBullets(words: PlacedWord[], figures: Rect[]): PlacedWord[] {
  const isDot = (figure: Rect) =>
    widthOf(figure) > WIDTH.least &&
    widthOf(figure) < WIDTH.most &&
    Math.abs(figure.y1 - figure.y0 - widthOf(figure)) < 0.3;
  const dots = figures.filter(isDot);
  if (dots.length === 0 || dots.length > MOST_DOTS) return words;

  const fromTop = words.toSorted((a, b) => centreY(a) - centreY(b));
  const bullets = new Map<PlacedWord, PlacedWord>();
  for (const dot of dots) {
    const [first] = between(fromTop, centreY, dot.y0 - widthOf(dot) / 2, dot.y1 + widthOf(dot) / 2)
      .filter((word) => word.x1 > dot.x0 - word.fontSize)
      .sort((a, b) => a.x0 - b.x0);
    if (!first || first.turned || widthOf(dot) > first.fontSize / 2 || !/\p{L}/u.test(first.text)) continue;
    const gap = first.x0 - dot.x1;
    if (gap > 0 && gap < 1.5 * first.fontSize) bullets.set(first, { ...first, text: '•', x0: dot.x0, x1: dot.x1 });
  }
  return words.flatMap((word) => (bullets.has(word) ? [bullets.get(word)!, word] : [word]));
}
