import { shareOf } from '../../core/collections.ts';
import { clipped, fromBox } from '../../core/geometry.ts';
import { crop, type GreyImage } from '../../core/grey-image.ts';
import type { Box } from '../../core/page-model.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';

const MIN_CONTRAST = 40;
const SURE_WORD = 0.95;
const SHORTEST_WORD = 3;
/** With fewer sure words, OCR reads the scan too badly to judge the work of another program. */
const FEWEST_WORDS = 5;
/** Of our own sure words, a few are wrong too. */
const MIN_AGREEMENT = 0.88;

/**
 * Whether a word stands for the ink of a scan: the scan has ink at its place, and the word itself leaves no trace,
 * since it is drawn without ink or under the scan. `box` is its place in both images.
 */
export function isOfLayer(box: Box, withText: GreyImage, withoutText: GreyImage): boolean {
  const area = clipped(fromBox(box, withText), withText);
  if (area.x0 >= area.x1 || area.y0 >= area.y1) return false;
  const { pixels } = crop(withoutText, area);
  return (
    Buffer.compare(pixels, crop(withText, area).pixels) === 0 &&
    pixels.some((grey) => Math.abs(grey - pixels[0]!) > MIN_CONTRAST)
  );
}

/** Whether the text that another program has put behind a scan lacks words that our own reading of some lines is sure of. */
export function isWorseThan(layer: readonly PlacedWord[], sample: readonly PlacedWord[]): boolean {
  // Spaces do not count, since programs part words differently.
  const text = layer.map((word) => lettersOf(word.text)).join('');
  const sure = sample
    .filter(({ confidence = 0 }) => confidence >= SURE_WORD)
    .flatMap((word) => lettersOf(word.text).match(/\p{sc=Han}{3}|\P{sc=Han}+/gu) ?? [])
    .filter((word) => word.length >= SHORTEST_WORD);
  return sure.length >= FEWEST_WORDS && shareOf(sure, (word) => text.includes(word)) < MIN_AGREEMENT;
}

export function lettersOf(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
