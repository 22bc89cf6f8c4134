import { sum } from '../../core/collections.ts';
import { widthOf } from '../../core/geometry.ts';
import type { OcrWord } from './word.ts';

/** The confidence of a longer word is taken for each stretch of so many characters, since a Chinese word can fill a line. */
const STRETCH = 5;
/** A network also makes short words, symbols and unknown words of print that is upside down or in another script. */
const WORTH = { known: 1, number: 0.8, short: 0.6, unknown: 0.5, symbol: 0.3 };

/** From 0 to 1: how much a reading looks like text. It compares readings of the same ink in other scripts and turns. */
export function qualityOf(words: readonly OcrWord[], inkWidth = sum(words, widthOf)): number {
  const worth = (word: OcrWord): number =>
    widthOf(word) * word.confidence ** Math.min(1, STRETCH / word.text.length) * worthOf(word);
  return Math.min(1, sum(words, worth) / Math.max(1, inkWidth));
}

function worthOf({ text, isKnown }: OcrWord): number {
  if (/\p{sc=Han}/u.test(text)) return WORTH.known;
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  if (letters === 0) return /\d/.test(text) ? WORTH.number : WORTH.symbol;
  return !isKnown ? WORTH.unknown : letters < 3 ? WORTH.short : WORTH.known;
}
