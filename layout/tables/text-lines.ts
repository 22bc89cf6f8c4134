import { between, count, splitWhere } from '../../core/collections.ts';
import { ACROSS_COLUMNS, buildLines, phraseOf, type Phrase } from '../line-builder.ts';
import type { PlacedWord } from '../placed-words.ts';
import { boundsOf, centreY, widthOf, type Rect } from '../../core/geometry.ts';
import { passes, type Ruling } from './rulings.ts';
import { withoutLeaders, withoutTypedRules } from './typed-drawing.ts';
import { areTwoNumbers, isBullet, isCurrencySign, isValue, startsInLowerCase } from './wording.ts';

/** A line with the gaps in it that may part the columns of a table. */
export interface GappedLine extends Rect {
  /** From left to right. */
  phrases: Phrase[];
  middle: number;
  /** The font size, which is the unit of most distances here. */
  em: number;
}

const WIDEST_SPACE_EMS = 0.8;
const WIDEST_SPACE_IN_NUMBER_EMS = 0.45;
const EM_IN_LETTERS = 2.4;
const WIDEST_STRETCHED_SPACE_EMS = 3;
const WIDEST_SPACE_AFTER_BULLET_EMS = 3;

/** Gives the lines from top to bottom, each cut into phrases wherever a column may end. */
export function linesOf(words: readonly PlacedWord[], verticals: readonly Ruling[]): GappedLine[] {
  return buildLines(withoutTypedRules(words), ACROSS_COLUMNS).flatMap(({ members, level: { middle, em } }) => {
    const text = withoutLeaders(members.sort((a, b) => a.x0 - b.x0));
    const signsLead = doSignsLead(text);
    const isSigned = (left: PlacedWord, right: PlacedWord) =>
      signsLead && isCurrencySign(left.text) && isValue(right.text);
    const stretched = stretchedSpacesOf(text, em);
    const phrases = splitWhere(
      text,
      (left, right) =>
        isRuledOff(left, right, verticals) ||
        (areApart(left, right) && !isSigned(left, right) && !stretched.has(right)),
    ).map(phraseOf);
    return phrases.length ? [lineOf(phrases, middle, em)] : [];
  });
}

/** What remains of each line, measured anew. */
export function keepPhrases(lines: readonly GappedLine[], test: (phrase: Phrase) => boolean): GappedLine[] {
  return lines.flatMap((line) => {
    const phrases = line.phrases.filter(test);
    return phrases.length ? [lineOf(phrases, line.middle, line.em)] : [];
  });
}

function lineOf(phrases: Phrase[], middle: number, em: number): GappedLine {
  const { x0, y0, x1, y1 } = boundsOf(phrases);
  return { x0, y0, x1, y1, phrases, middle, em };
}

export const wordsOf = (line: GappedLine): PlacedWord[] => line.phrases.flatMap((phrase) => phrase.words);
export const hasGaps = (line: GappedLine): boolean => line.phrases.length > 1;
export const isBold = (line: GappedLine): boolean => line.phrases.every(({ words }) => words[0]!.bold);
export const textOf = (line: GappedLine): string => line.phrases.map((phrase) => phrase.text).join(' ');

/** Accountants set a currency sign at the left of its column, far from its number. Others put it after the number. */
function doSignsLead(words: PlacedWord[]): boolean {
  const index = words.findIndex((word) => isCurrencySign(word.text));
  const [before, sign] = [words[index - 1], words[index]];
  return !before || !sign || !isValue(before.text) || areApart(before, sign);
}

/** The words that follow a space of justified text: those spaces may be wide, but they are all alike. */
function stretchedSpacesOf(words: PlacedWord[], em: number): Set<PlacedWord> {
  const spaces = words.slice(1).map((word, index) => ({ word, width: (word.x0 - words[index]!.x1) / em }));
  const runs = splitWhere(spaces, (a, b) => Math.abs(a.width - b.width) > 0.05 + 0.03 * a.width).filter(
    (run) =>
      run.length >= 2 &&
      run[0]!.width > WIDEST_SPACE_IN_NUMBER_EMS &&
      run[0]!.width < WIDEST_STRETCHED_SPACE_EMS &&
      count(run, ({ word }) => startsInLowerCase(word.text)) >= Math.max(2, run.length / 2),
  );
  return new Set(runs.flat().map(({ word }) => word));
}

function isRuledOff(left: PlacedWord, right: PlacedWord, verticals: readonly Ruling[]): boolean {
  if (!verticals.length) return false;
  const slack = Math.min(1.5, widthOf(left) / 2, widthOf(right) / 2);
  return passes(
    between(verticals, ({ at }) => at, left.x1 - slack, right.x0 + slack),
    centreY(left),
  );
}

function areApart(left: PlacedWord, right: PlacedWord): boolean {
  const gap = (right.x0 - left.x1) / emAround(left, right);
  if (gap <= WIDEST_SPACE_IN_NUMBER_EMS) return false;
  // A tick before a number stands in a column of its own.
  if (isBullet(left.text) && !isBullet(right.text) && !isValue(right.text)) return gap > WIDEST_SPACE_AFTER_BULLET_EMS;
  return gap > WIDEST_SPACE_EMS || areTwoNumbers(left.text, right.text);
}

/** OCR measures ink, which leaves a typewriter's spaces much wider than its letters. */
function emAround(left: PlacedWord, right: PlacedWord): number {
  const letterWidth = (widthOf(left) + widthOf(right)) / (left.text.length + right.text.length);
  return Math.max(left.fontSize, right.fontSize, left.confidence !== undefined ? EM_IN_LETTERS * letterWidth : 0);
}
