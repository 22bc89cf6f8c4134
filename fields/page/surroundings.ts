// What stands around a value: its label to the left, the label or column header above it, and what follows.
import { boundsOf, heightOf, overlapX, type Rect } from '../../core/geometry.ts';
import { conceptsOf, folded } from './concepts.ts';
import { tokensIn, type Phrase, type Row, type Stretch } from './sheet.ts';

export interface Surroundings {
  left: string;
  /** How many values stand between the label to the left and this one. */
  skipped: number;
  /** The label is in the value's own phrase. */
  isInline: boolean;
  above: string;
  /** How many values stand between the header above and this one. */
  depth: number;
  right: string;
}

const LABEL_WORDS = 6;
const DEEPEST_COLUMN = 25;
const CURRENCY = /\b(?:EUR|USD|GBP|CHF|MYR|RM|Rs|INR|CAD|AUD|Euro)\b/gi;

export const isWording = (text: string): boolean => /\p{L}{2}|#|n[°º]/iu.test(text.replace(CURRENCY, ''));
const lastWords = (text: string): string => text.trim().split(' ').slice(-LABEL_WORDS).join(' ');

export const rectOf = (stretch: Stretch<Phrase>): Rect => boundsOf(tokensIn(stretch));

/** The nearest phrase straight above (-1) or below (1), if it is within `reach` lines. */
export function neighbourOf(
  rows: readonly Row[],
  row: Row,
  rect: Rect,
  direction: 1 | -1,
  reach = 2,
): Phrase | undefined {
  for (let at = row.index + direction; rows[at]?.leaf === row.leaf; at += direction) {
    const other = rows[at]!;
    if ((direction > 0 ? other.y0 - rect.y1 : rect.y0 - other.y1) > reach * heightOf(rect)) return undefined;
    let best: Phrase | undefined;
    for (const phrase of other.phrases) if (overlapX(phrase, rect) > (best ? overlapX(best, rect) : 0)) best = phrase;
    if (best) return best;
  }
  return undefined;
}

/** `from` is where the value before it in its phrase ends, whose label is not this one's. */
export function surroundingsOf(rows: readonly Row[], stretch: Stretch<Phrase>, from = 0): Surroundings {
  const { run: phrase, start, end } = stretch;
  const { phrases } = phrase.row;
  let left = phrase.text.slice(from, start);
  let skipped = 0;
  if (!isWording(left) && from > 0) [left, skipped] = [phrase.text.slice(0, start), 1];
  const isInline = isWording(left);
  for (let at = phrases.indexOf(phrase) - 1; at >= 0 && !isWording(left); at--) {
    left = phrases[at]!.text;
    if (!isWording(left) && /\d/.test(left) && !left.includes('%')) skipped++;
  }

  const rect = rectOf(stretch);
  let over = neighbourOf(rows, phrase.row, isInline ? rect : phrase, -1, 3);
  let depth = 0;
  while (over && !isWording(over.text) && depth++ < DEEPEST_COLUMN) over = neighbourOf(rows, over.row, over, -1, 5);
  const near =
    over && over.tokens.length > 4 ? over.tokens.filter((token) => overlapX(token, rect) > -0.03) : over?.tokens;

  const after = phrase.text.slice(end).trim() || (phrases[phrases.indexOf(phrase) + 1]?.text ?? '');
  return {
    left: isWording(left) ? lastWords(left) : '',
    skipped,
    isInline,
    above: near?.map(({ text }) => text).join(' ') ?? '',
    depth,
    right: after.split(' ').slice(0, 3).join(' '),
  };
}

export const binOf = (value: number, ...edges: number[]): number => edges.filter((edge) => value >= edge).length;

/** Each meaning of a text, each pair of them, and all of them together. */
export function meaningFeatures(prefix: string, text: string): string[] {
  const concepts = conceptsOf(text);
  return [
    `${prefix}=${text ? concepts.join('+') : 'absent'}`,
    ...concepts.flatMap((concept, at) => [
      `${prefix}:${concept}`,
      ...concepts.slice(at + 1).map((other) => `${prefix}:${concept}+${other}`),
    ]),
  ];
}

export const wordFeatures = (prefix: string, text: string): string[] =>
  (folded(text).match(/\p{L}{2,}/gu) ?? []).map((word) => `${prefix}~${word}`);

export function labelFeatures({ left, skipped, isInline, above, depth, right }: Surroundings): string[] {
  // A label to the left mostly leaves nothing for the text above to say, so the two cases have their own weights.
  const isLabelled = conceptsOf(left).length > 0;
  return [
    ...meaningFeatures(skipped > 0 ? 'far' : 'left', left),
    ...wordFeatures('left', left),
    ...conceptsOf(left.split(' ').slice(-2).join(' ')).map((concept) => `near:${concept}`),
    ...meaningFeatures(`${depth > 0 ? 'column' : 'above'}${isLabelled && skipped === 0 ? '2' : ''}`, above),
    ...conceptsOf(right).map((concept) => `right:${concept}`),
    `skipped${Math.min(skipped, 2)}`,
    `inline${Number(isInline)}`,
  ];
}
