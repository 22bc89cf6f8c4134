import { count } from '../../core/collections.ts';
import { centreY, grown, heightOf, indexRects } from '../../core/geometry.ts';
import { wordsOf, type OcrWord, type ReadLine } from './word.ts';

/** The same mark cannot part both the thousands and the cents, so one of the two is misread. */
export const MISSHAPEN_AMOUNT = /(?<![\d.,])\d{1,3}([.,])(?:\d{3}\1)+\d\d(?![.,]?\d)/;
const WITH_CENTS = /\d[.,]\d\d\)?$/;
const WITHOUT_CENTS = /^[-(]?\p{Sc}?\d[\d.,]*\)?$/u;
/** In heights of a number: how far up and down its column is looked at, and how well its right edge lines up. */
const COLUMN = { reach: 9, edge: 1 };
const FEWEST_NEIGHBOURS = 2;
/** The most confidence that a number keeps whose form speaks against it. */
const SUSPECT = 0.5;

/**
 * All networks can miss a faint decimal point or a comma's tail, and be sure of the rest. The form of the number gives
 * that away, or its column, in which the others have cents.
 */
export function doubtOddAmounts(lines: readonly ReadLine[], letterHeight: number): ReadLine[] {
  const numbersAt = indexRects(
    wordsOf(lines).filter(({ text }) => WITH_CENTS.test(text) || WITHOUT_CENTS.test(text)),
    8 * letterHeight,
  );
  const lacksCents = (word: OcrWord): boolean => {
    if (!WITHOUT_CENTS.test(word.text) || WITH_CENTS.test(word.text) || word.text.length < 2) return false;
    const size = heightOf(word);
    const column = numbersAt(grown(word, 0, COLUMN.reach * size)).filter(
      (other) => other !== word && Math.abs(other.x1 - word.x1) < COLUMN.edge * size,
    );
    const withCents = count(column, ({ text }) => WITH_CENTS.test(text));
    // A year at the head of a column of amounts is no amount.
    const isHead = /^(?:19|20)\d\d$/.test(word.text) && column.every((other) => centreY(other) > centreY(word));
    return withCents >= FEWEST_NEIGHBOURS && withCents >= column.length / 2 && !isHead;
  };
  const judged = (word: OcrWord): OcrWord =>
    MISSHAPEN_AMOUNT.test(word.text) || lacksCents(word)
      ? { ...word, confidence: Math.min(word.confidence, SUSPECT) }
      : word;
  return lines.map((line) => ({ ...line, words: line.words.map(judged) }));
}
