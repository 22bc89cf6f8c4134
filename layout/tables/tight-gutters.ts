import { count, quantile, shareOf } from '../../core/collections.ts';
import type { Span } from '../../core/geometry.ts';
import type { Phrase } from '../line-builder.ts';
import type { PlacedWord } from '../placed-words.ts';
import { isBullet, isCurrencySign, isDate, isListMarker, isValue } from './wording.ts';

const FEWEST_ROWS = 3;
const NARROWEST_EMS = 0.36;
const WIDER_THAN_SPACE = 1.4;
/** In points: a phrase that starts this near to the strip's right edge was set there. */
const FLUSH = 0.4;

/** The usual space between two words, in ems. */
export function spaceOf(phrases: readonly Phrase[]): number {
  const spaces = phrases.flatMap(({ words }) =>
    words.slice(1).map((word, index) => (word.x0 - words[index]!.x1) / word.fontSize),
  );
  return quantile(spaces, 0.25);
}

/**
 * The strips, hardly wider than a space, that part what looks like one column, as between a statement's dates and its
 * texts. No word crosses one. `rows` are the column's phrases, line by line.
 */
export function tightGuttersOf(rows: Phrase[][], space: number): Span[] {
  if (rows.length < FEWEST_ROWS) return [];
  const lines = rows.map((phrases) => phrases.flatMap(({ words }) => words));
  return stripsBetween(lines.flat()).filter((strip) => {
    const pairs = lines.flatMap((words) => {
      const next = words.findIndex(({ x0 }) => x0 >= strip.x1);
      return next > 0 ? [{ left: words[next - 1]!, right: words[next]!, lead: textOf(words.slice(0, next)) }] : [];
    });
    if (pairs.length < FEWEST_ROWS || shareOf(pairs, belongTogether) > 0.3) return false;
    const isWide = ({ left, right }: Pair) =>
      (right.x0 - left.x1) / right.fontSize > Math.max(NARROWEST_EMS, WIDER_THAN_SPACE * space);
    const startsLine = rows.some((phrases) => phrases.some(({ x0 }) => Math.abs(x0 - strip.x1) < FLUSH));
    return pairs.every(isWide) || (startsLine && count(pairs, ({ lead }) => isDate(lead)) >= FEWEST_ROWS);
  });
}

interface Pair {
  left: PlacedWord;
  right: PlacedWord;
}

const textOf = (words: PlacedWord[]): string => words.map(({ text }) => text).join(' ');

/** A bullet or an item's number and its text, or an amount and its sign or remark. */
function belongTogether({ left: { text: left }, right: { text: right } }: Pair): boolean {
  if (isBullet(left) || isCurrencySign(left) || isCurrencySign(right) || /^[(%*±]/.test(right)) return true;
  return isListMarker(left) && (!isValue(left) || /[.)]$/.test(left));
}

function stripsBetween(words: PlacedWord[]): Span[] {
  const strips: Span[] = [];
  let reach = Infinity;
  for (const [index, { x0, x1 }] of words.sort((a, b) => a.x0 - b.x0).entries()) {
    if (x0 > reach) strips.push({ x0: reach, x1: x0 });
    reach = index ? Math.max(reach, x1) : x1;
  }
  return strips;
}
