// Finds where a chunk stands on its pages, also when it holds only a part of a long paragraph or table.
import { countWhile } from '../core/collections.ts';
import { boxAround } from '../core/geometry.ts';
import type { Block, Box, Word } from '../core/page-model.ts';

const NO_LETTER = /[^\p{L}\p{N}]+/gu;

/** A block's text and its words differ in spaces, hyphens, bullets and markup, but have the same letters and digits. */
export const lettersIn = (text: string): number => text.replace(NO_LETTER, '').length;

/** Gives the box around the letters of a block from one count up to another. */
export type BoxFinder = (from: number, to: number) => Box | undefined;

export function boxFinderOf({ box, words: range }: Block, wordsOfPage: readonly Word[]): BoxFinder {
  if (!range) return () => box;
  const words = wordsOfPage.slice(...range);
  let total = 0;
  const ends = words.map(({ text }) => (total += lettersIn(text)));
  return (from, to) => {
    if (from === 0 && to >= total) return box;
    const [first, last] = [countWhile(ends, (end) => end <= from), countWhile(ends, (end) => end < to)];
    const own = words.slice(from === 0 ? 0 : first, to >= total ? undefined : last + 1);
    return own.length > 0 ? boxAround(own.map((word) => word.box)) : box;
  };
}
