import type { PlacedWord, Rect } from '../placed-words.ts';
import { between, boundsOf, centreX, centreY, splitWhere, widthOf } from './geometry.ts';
import { passes, type Ruling } from './rulings.ts';
import { isBullet, isCurrencySign, isDots, isTypedRule, isValue } from './wording.ts';

/** Words that follow each other with no more than a space between them. */
export interface Phrase extends Rect {
  words: PlacedWord[];
  text: string;
}

export interface Line extends Rect {
  /** From left to right. */
  phrases: Phrase[];
  middle: number;
  /** The font size, which is the unit of most distances here. */
  em: number;
}

const SAME_LINE_EMS = 0.5;
const WIDEST_SPACE_EMS = 0.8;
const WIDEST_SPACE_IN_NUMBER_EMS = 0.45;
const FEWEST_LEADER_DOTS = 4;

/** From top to bottom. Dot leaders and typed rules are drawing, not text, and are left out. */
export function linesOf(words: readonly PlacedWord[], verticals: readonly Ruling[]): Line[] {
  return levelled(words.filter((word) => !isTypedRule(word.text))).flatMap(({ members, middle, em }) => {
    const text = withoutLeaders(members.sort((a, b) => a.x0 - b.x0));
    const phrases = splitWhere(text, (left, right) => areApart(left, right, verticals)).map(phraseOf);
    return phrases.length ? [{ ...boundsOf(phrases), phrases, middle, em }] : [];
  });
}

export function phraseOf(words: PlacedWord[]): Phrase {
  return { ...boundsOf(words), words, text: words.map((word) => word.text).join(' ') };
}

export const wordsOf = (line: Line): PlacedWord[] => line.phrases.flatMap((phrase) => phrase.words);
export const hasGaps = (line: Line): boolean => line.phrases.length > 1;
export const textOf = (line: Line): string => line.phrases.map((phrase) => phrase.text).join(' ');

function levelled(words: PlacedWord[]): { members: PlacedWord[]; middle: number; em: number }[] {
  const levels: { members: PlacedWord[]; middle: number; em: number; weight: number }[] = [];
  for (const word of words.sort((a, b) => centreY(a) - centreY(b))) {
    // Long words decide where a line is: marks and superscripts sit off its middle.
    const weight = Math.max(widthOf(word), 0.1);
    const level = levels.at(-1);
    const em = level ? Math.min((level.em + word.fontSize) / 2, 1.5 * Math.min(level.em, word.fontSize)) : 0;
    if (level && centreY(word) - level.middle <= SAME_LINE_EMS * em) {
      level.members.push(word);
      level.weight += weight;
      level.middle += ((centreY(word) - level.middle) * weight) / level.weight;
      level.em += ((word.fontSize - level.em) * weight) / level.weight;
    } else levels.push({ members: [word], middle: centreY(word), em: word.fontSize, weight });
  }
  return levels;
}

function withoutLeaders(words: PlacedWord[]): PlacedWord[] {
  const runs = splitWhere(words, (a, b) => !isDots(a.text) || !isDots(b.text) || b.x0 - a.x1 > 1.5 * a.fontSize);
  const isLeader = (run: PlacedWord[]) =>
    isDots(run[0]!.text) && run.reduce((dots, word) => dots + word.text.length, 0) >= FEWEST_LEADER_DOTS;
  return runs.filter((run) => !isLeader(run)).flat();
}

function areApart(left: PlacedWord, right: PlacedWord, verticals: readonly Ruling[]): boolean {
  const slack = Math.min(1.5, widthOf(left) / 2, widthOf(right) / 2);
  if (passes(between(verticals, ({ at }) => at, left.x1 - slack, right.x0 + slack), centreY(left))) return true;
  const gap = (right.x0 - left.x1) / Math.max(left.fontSize, right.fontSize);
  if (gap <= WIDEST_SPACE_IN_NUMBER_EMS) return false;
  if (isBullet(left.text) && !isBullet(right.text)) return gap > 3;
  if (isCurrencySign(left.text) && isValue(right.text)) return false;
  return gap > WIDEST_SPACE_EMS || (isValue(left.text) && isValue(right.text) && /\d/.test(left.text) && /\d/.test(right.text));
}

/** The words of a page that no table has taken yet. */
export class FreeWords {
  readonly #sorted: PlacedWord[];
  readonly #taken = new Set<PlacedWord>();

  constructor(words: readonly PlacedWord[]) {
    this.#sorted = words.toSorted((a, b) => centreY(a) - centreY(b));
  }

  /** Those whose centre lies in the rectangle. */
  within({ x0, y0, x1, y1 }: Rect): PlacedWord[] {
    return between(this.#sorted, centreY, y0, y1).filter(
      (word) => centreX(word) >= x0 && centreX(word) < x1 && !this.#taken.has(word),
    );
  }

  take(words: readonly PlacedWord[]): void {
    for (const word of words) this.#taken.add(word);
  }
}
