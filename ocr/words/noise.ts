import { count, median, shareOf, sum } from '../../core/collections.ts';
import { gapX, grown, heightOf, indexRects, overlapY, widthOf } from '../../core/geometry.ts';
import { isLetterLike, type Mark } from '../ink/marks.ts';
import type { Scan } from '../ink/scan.ts';
import { confidenceOf, legibilityOf, textOf, type OcrWord, type ReadLine } from './word.ts';

/** A line with this many letters and digits is text if it is as legible as `long`. A shorter one must be more so, or be in a row of text. */
const FEWEST_CHARACTERS = 4;
const LEGIBILITY = { long: 0.7, short: 0.8, inRow: 0.6 };
/** The confidence that a symbol needs among words. */
const SURE_SYMBOL = 0.45;
/** In letter heights of the page. */
const LOWEST_SCRAP = 0.7;
/** An illegible line of this many marks that look like letters is text that was lost, and not a speck. */
const FEWEST_LOST_LETTERS = 6;
const PATTERN = { marks: 12, tolerance: 0.13, share: 0.85 };
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/gu;
const PUNCTUATION = /[:;!?“”"%&$€£—-]|['‘’]{2}|\.{3}/;
/** What the edge of the paper and the remains of a rule are read as. */
const STROKES = /^(?:[|_¦~]+|[-=—_~]{4,})$/;

/** Leaves out what the network makes of specks, folds and drawings, and counts the letters of lines that it could not read. */
export function withoutNoise(
  { letterHeight, image }: Scan,
  read: readonly ReadLine[],
): { lines: ReadLine[]; unreadLetters: number } {
  const isSpeck = (word: OcrWord, { words, ink }: ReadLine): boolean => {
    if (lettersIn(word.text) > 0) return false;
    const touchesWord = words.some((other) => lettersIn(other.text) > 0 && gapX(other, word) < ink.rise);
    return STROKES.test(word.text) || (word.confidence < SURE_SYMBOL && !(touchesWord && PUNCTUATION.test(word.text)));
  };
  const all = read
    .filter((line) => !isPattern(line))
    .map((line) => ({ ...line, words: line.words.filter((word) => !isSpeck(word, line)) }));
  const isSolid = ({ words }: ReadLine): boolean =>
    lettersIn(textOf(words)) >= FEWEST_CHARACTERS && legibilityOf(words) >= LEGIBILITY.long;
  const solidAt = indexRects(
    all.filter(isSolid).map(({ ink }) => ink),
    16 * letterHeight,
  );

  const isText = (line: ReadLine): boolean => {
    const { ink, words } = line;
    if (isSolid(line)) return true;
    if (!/[\p{L}\p{N}\p{Sc}%&*]/u.test(textOf(words))) return false;
    const isInRow = solidAt(grown(ink, image.width, 0)).some(
      (other) =>
        gapX(other, ink) > 0 &&
        overlapY(other, ink) > 0.7 * heightOf(ink) &&
        ink.rise > 0.6 * other.rise &&
        ink.rise < 1.4 * other.rise,
    );
    const isInitial = /^\p{Lu}$/u.test(textOf(words)) && solidAt(grown(ink, letterHeight, 0)).length > 1;
    // A number in a row of text is kept however doubtful it is, since its confidence then says so.
    if (isInRow && ink.letters.length > 1 && /\d/.test(textOf(words))) return true;
    if ((isInRow || isInitial) && legibilityOf(words) >= LEGIBILITY.inRow) return true;
    return (
      heightOf(ink) >= LOWEST_SCRAP * letterHeight &&
      legibilityOf(words) >= LEGIBILITY.short &&
      (confidenceOf(words) >= SURE_SYMBOL || /^\d{2,}$/.test(textOf(words)))
    );
  };
  const lines = all.filter(isText);
  const lost = all
    .filter((line) => !lines.includes(line))
    .map(({ ink }) => ({ letters: count(ink.letters, isLetterLike), marks: ink.marks.length }));
  return {
    lines,
    unreadLetters: sum(lost, ({ letters, marks }) =>
      letters >= FEWEST_LOST_LETTERS && letters > marks / 3 ? letters : 0,
    ),
  };
}

/** A row of stars or the like, which the networks read as any letters. */
function isPattern({ ink, words }: ReadLine): boolean {
  const isUsual = (measure: (mark: Mark) => number): boolean => {
    const usual = median(ink.letters, measure);
    return (
      shareOf(ink.letters, (mark) => Math.abs(measure(mark) - usual) <= PATTERN.tolerance * usual) >= PATTERN.share
    );
  };
  return (
    ink.letters.length >= PATTERN.marks &&
    confidenceOf(words) < SURE_SYMBOL &&
    [widthOf, heightOf, ({ area }: Mark) => area].every(isUsual)
  );
}

function lettersIn(text: string): number {
  // A Chinese character is a word by itself.
  return (text.match(LETTER_OR_DIGIT)?.length ?? 0) + (text.match(/\p{sc=Han}/gu)?.length ?? 0);
}
