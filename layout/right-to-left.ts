import { splitWhere } from '../core/collections.ts';
import type { PlacedWord } from './placed-words.ts';

export const RIGHT_TO_LEFT_LETTER =
  /[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u06fa-\u07b1\u08a0-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc]/;
const LETTER = /\p{L}/u;
const LEADING_STOP = /^[.,:;!?،؛؟](?=\w)/;

export function isRightToLeft(texts: string[]): boolean {
  let balance = 0;
  for (const text of texts) balance += RIGHT_TO_LEFT_LETTER.test(text) ? 1 : LETTER.test(text) ? -1 : 0;
  return balance > 0;
}

/** Takes the texts of words as they stand from left to right, and gives them in the order in which they are read. */
export function inLogicalOrder(texts: string[]): string[] {
  if (!texts.some((text) => RIGHT_TO_LEFT_LETTER.test(text))) return texts;
  const ordered = wordsInReadingOrder(texts.map((text) => ({ text }))).map(({ text }) => text);
  return isRightToLeft(texts) ? withStopsBehind(ordered) : ordered;
}

/** The same for the words themselves. */
export function wordsInReadingOrder<Item extends Pick<PlacedWord, 'text'>>(words: Item[]): Item[] {
  const isArabicOrHebrew = ({ text }: Item) => RIGHT_TO_LEFT_LETTER.test(text);
  if (!words.some(isArabicOrHebrew)) return words;
  const isOther = (word: Item) => LETTER.test(word.text) && !isArabicOrHebrew(word);
  return isRightToLeft(words.map(({ text }) => text))
    ? reverseRuns(words.toReversed(), isOther, isArabicOrHebrew)
    : reverseRuns(words, isArabicOrHebrew, isOther);
}

/** The comma or stop that follows a number or some Latin words is drawn on their left. */
function withStopsBehind(texts: string[]): string[] {
  return splitWhere(texts, (a, b) => RIGHT_TO_LEFT_LETTER.test(a + b)).flatMap((run) => {
    const stop = RIGHT_TO_LEFT_LETTER.test(run[0]!) ? undefined : LEADING_STOP.exec(run[0]!)?.[0];
    return stop ? (run.join(' ').slice(stop.length) + stop).split(' ') : run;
  });
}

/** A run reaches from one embedded word to the last one before the line's own script resumes. */
function reverseRuns<Item>(words: Item[], isEmbedded: (word: Item) => boolean, isOwn: (word: Item) => boolean): Item[] {
  const ordered = [...words];
  for (let start = 0; start < words.length; start++) {
    if (!isEmbedded(words[start]!)) continue;
    let end = start;
    for (let at = start; at < words.length && !isOwn(words[at]!); at++) if (isEmbedded(words[at]!)) end = at;
    for (let at = start; at <= end; at++) ordered[at] = words[start + end - at]!;
    start = end;
  }
  return ordered;
}
