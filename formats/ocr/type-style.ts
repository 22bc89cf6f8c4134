import { median, quantile } from '../../core/collections.ts';
import { centreX, heightOf, isWithinHeightOf } from '../../core/geometry.ts';
import { textOf, type OcrLine } from './lines.ts';
import type { Mark } from './marks.ts';
import type { Scan } from './prepare-scan.ts';

/** In pixels. */
export interface TypeStyle {
  /** The font size. */
  em: number;
  baseline: number;
  /** The width of a stroke, in ems. */
  weight: number;
}

// In ems, as most text faces have them.
const CAPITAL_HEIGHT = 0.71;
const X_HEIGHT = 0.5;
const TALL_LETTER = /[\p{Lu}\p{Lo}\p{N}bdfhklß]/gu;

/** Measures a line by its ink. Tesseract's own estimate is mostly that of the whole block, and it knows no weights. */
export function measureStyle({ marksAt }: Scan, line: OcrLine): TypeStyle {
  const ink = line.words.flatMap((word) =>
    marksAt(word).filter((mark) => isWithinHeightOf(word, mark) && heightOf(mark) <= heightOf(word) + 4),
  );
  const usual = median(ink, heightOf, (mark) => mark.area);
  const letters = ink.filter((mark) => heightOf(mark) > usual / 2);
  if (line.turned || letters.length === 0) return { em: line.textHeight, baseline: line.y1, weight: 0 };

  const text = textOf(line.words);
  const tallShare = (text.match(TALL_LETTER)?.length ?? 0) / Math.max(1, text.match(/[\p{L}\p{N}]/gu)?.length ?? 0);
  // The middle one of the tall letters, so that brackets and a drop capital do not count.
  const rise = quantile(risesOf(letters), tallShare > 0 ? 1 - tallShare / 2 : 0.5);
  const em = Math.max(1, rise / (tallShare > 0 ? CAPITAL_HEIGHT : X_HEIGHT));
  return { em, baseline: baselineOf(letters), weight: median(letters, (mark) => mark.area / mark.runs) / em };
}

/** Fewer than half of the letters hang below it, even in a word like `jump`. */
function baselineOf(letters: readonly Mark[]): number {
  return quantile(
    letters.map((letter) => letter.y1),
    0.35,
  );
}

/** How far each letter rises above the baseline of its neighbours, since a line may be slightly askew or bent. */
function risesOf(letters: readonly Mark[]): number[] {
  const inOrder = letters.toSorted((a, b) => centreX(a) - centreX(b));
  return inOrder.map((letter, at) => baselineOf(inOrder.slice(Math.max(0, at - 4), at + 5)) - letter.y0);
}
