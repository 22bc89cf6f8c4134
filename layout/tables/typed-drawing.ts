// Characters that draw lines. They are no part of a cell's text.

import { splitWhere } from '../../core/collections.ts';
import type { PlacedWord } from '../placed-words.ts';
import { widthOf } from '../../core/geometry.ts';

const FEWEST_LEADER_DOTS = 4;
const WIDEST_LEADER_GAP_EMS = 1.5;
const GLUED_LEADER = /(\.{4,})/;
/** OCR reads a vertical rule as a bar, alone or on the word next to it. */
const BAR_AT_EDGE = /(^\||\|$)/;

export const isTypedRule = (text: string): boolean => /^[-_=─━═+|]{5,}$/.test(text);
export const isDots = (text: string): boolean => /^[.…·]+$/.test(text);
export const isLeader = (text: string): boolean => text.includes('....');

export function withoutTypedRules(words: readonly PlacedWord[]): PlacedWord[] {
  const text = words.filter((word) => !isTypedRule(word.text));
  const hasBar = (word: PlacedWord) => word.confidence !== undefined && word.text.includes('|');
  if (!text.some(hasBar)) return text;
  return text.flatMap((word) => (hasBar(word) ? cutAt(BAR_AT_EDGE, word).filter((part) => part.text !== '|') : word));
}

/** `words` are those of one line, from left to right. */
export function withoutLeaders(words: PlacedWord[]): PlacedWord[] {
  if (!words.some(({ text }) => isDots(text) || isLeader(text))) return words;
  const runs = splitWhere(
    words.flatMap((word) => (isLeader(word.text) ? cutAt(GLUED_LEADER, word) : word)),
    (a, b) => !isDots(a.text) || !isDots(b.text) || b.x0 - a.x1 > WIDEST_LEADER_GAP_EMS * a.fontSize,
  );
  const dotsIn = (run: PlacedWord[]) => run.reduce((dots, { text }) => dots + (isDots(text) ? text.length : 0), 0);
  return runs.filter((run) => dotsIn(run) < FEWEST_LEADER_DOTS).flat();
}

/** Where the parts lie is estimated: a dot or bar is about half as wide as a letter. */
function cutAt(pattern: RegExp, word: PlacedWord): PlacedWord[] {
  const parts = word.text.split(pattern).filter(Boolean);
  const sizeOf = (text: string) => text.length / (pattern.test(text) ? 2 : 1);
  const unit = widthOf(word) / parts.reduce((sum, text) => sum + sizeOf(text), 0);
  let x = word.x0;
  return parts.map((text) => ({ ...word, text, x0: x, x1: (x += unit * sizeOf(text)), shownAs: undefined }));
}
