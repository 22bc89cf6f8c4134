import { median, quantile } from '../../core/collections.ts';
import { boundsOf, centreX } from '../../core/geometry.ts';
import { textOf, type ReadLine } from './word.ts';

/** In pixels. */
export interface TypeStyle {
  /** The font size. */
  em: number;
  baseline: number;
  /** The width of a stroke, in ems. */
  weight: number;
}

// In ems, as most text faces have them.
const CAPITAL_HEIGHT = 0.675;
const X_HEIGHT = 0.5;
const HAN = { height: 0.93, drop: 0.1 };
const TALL_LETTER = /[\p{Lu}\p{N}bdfhklßбф]/gu;

/** Measures some words of a line by their ink. */
export function measureStyle({ ink, words }: ReadLine): TypeStyle {
  const span = boundsOf(words);
  const own = ink.letters.filter((mark) => centreX(mark) > span.x0 && centreX(mark) < span.x1);
  const letters = own.length > 0 ? own : ink.letters;
  const rises = letters.map((letter) => ink.baselineAt(centreX(letter)) - letter.y0);
  const baseline = ink.baselineAt(Math.min(ink.x1, Math.max(ink.x0, centreX(span))));
  const stroke = median(letters, (mark) => mark.area / mark.runs);

  const text = textOf(words);
  if (/\p{sc=Han}/u.test(text)) {
    const em = (ink.rise + ink.drop) / HAN.height;
    return { em, baseline: baseline + ink.drop - HAN.drop * em, weight: 0 };
  }
  // In a script without capitals, the highest letters are about as high as those.
  if (/\p{Lo}/u.test(text)) return { em: Math.max(1, quantile(rises, 0.9) / CAPITAL_HEIGHT), baseline, weight: 0 };
  const tallShare = (text.match(TALL_LETTER)?.length ?? 0) / Math.max(1, text.match(/[\p{L}\p{N}]/gu)?.length ?? 0);
  // The middle one of the tall letters, so that brackets do not count.
  const rise =
    tallShare > 0
      ? rises.toSorted((a, b) => b - a)[Math.floor((rises.length * Math.min(1, tallShare) - 0.5) / 2)]
      : quantile(rises, 0.5);
  const em = Math.max(1, (rise ?? Math.max(...rises)) / (tallShare > 0 ? CAPITAL_HEIGHT : X_HEIGHT));
  return { em, baseline, weight: stroke / em };
}
