import type { PlacedTable, PlacedWord } from './placed-words.ts';
import { boundsOf, centreY } from '../core/geometry.ts';
import { buildLines, levelShare, withinColumn, type Phrase } from './line-builder.ts';
import { inLogicalOrder } from './right-to-left.ts';

/** Words that are more ems apart than this may be in different columns. */
export const WIDEST_SPACE = 0.75;
const BUCKET_HEIGHT = 4;
const BUCKET_REACH = 3;

export interface Style {
  size: number;
  bold: boolean;
  italic: boolean;
  font: string;
  colour: string;
}

/** Words side by side, or a table that takes their place in the reading order. */
export interface Line extends Phrase, Style {
  table?: PlacedTable;
}

/** `words` are from left to right. */
export function lineOf(words: PlacedWord[]): Line {
  const text = inLogicalOrder(textsOf(words)).join(' ');
  // Spreading would cost more than all else that is done to a line.
  const { x0, y0, x1, y1 } = boundsOf(words);
  const { size, bold, italic, font, colour } = styleOf(words);
  return { x0, y0, x1, y1, size, bold, italic, font, colour, words, text, table: undefined };
}

/** Punctuation that is drawn apart from a word, but touches it, belongs to it. */
function textsOf(words: PlacedWord[]): string[] {
  const texts: string[] = [];
  words.forEach(({ text, x0, fontSize }, index) => {
    const left = words[index - 1];
    const touches =
      left && Math.abs(x0 - left.x1) < fontSize / 30 && /^[-.,;:)]/.test(text) && /[a-z]$/i.test(left.text);
    texts.push(touches ? texts.pop()! + text : text);
  });
  return texts;
}

export function wordsIn(lines: Line[]): PlacedWord[] {
  const all: PlacedWord[] = [];
  for (const { words } of lines) for (const word of words) all.push(word);
  return all;
}

/** The style of most of the letters. */
export function styleOf(words: PlacedWord[]): Style {
  return {
    size: commonest(words, ({ fontSize }) => Math.round(fontSize * 10) / 10, lettersOf) ?? 0,
    bold: commonest(words, ({ bold }) => bold, lettersOf) ?? false,
    italic: commonest(words, ({ italic }) => italic, lettersOf) ?? false,
    font: commonest(words, ({ font }) => font, lettersOf) ?? '',
    colour: commonest(words, ({ colour }) => colour, lettersOf) ?? '',
  };
}

const lettersOf = ({ text }: PlacedWord): number => text.length;

export function commonest<T, Value>(
  items: T[],
  valueOf: (item: T) => Value,
  weightOf: (item: T) => number,
): Value | undefined {
  if (items.length === 0) return undefined;
  let best = valueOf(items[0]!);
  if (items.every((item) => valueOf(item) === best)) return best;
  const weights = new Map<Value, number>();
  let most = 0;
  for (const item of items) {
    const value = valueOf(item);
    const weight = (weights.get(value) ?? 0) + weightOf(item);
    weights.set(value, weight);
    if (weight > most) [best, most] = [value, weight];
  }
  return best;
}

/** Runs of words with only spaces between them. None crosses a gutter, so columns can be found among them. */
export function phrasesOf(words: PlacedWord[]): Line[] {
  const phrases: PlacedWord[][] = [];
  const openAt = new Map<number, PlacedWord[][]>();
  for (const word of words.toSorted((a, b) => a.x0 - b.x0)) {
    const bucket = Math.floor(centreY(word) / BUCKET_HEIGHT);
    const offset = (phrase: PlacedWord[]) => Math.abs(centreY(phrase.at(-1)!) - centreY(word));
    let nearest: PlacedWord[] | undefined;
    for (let at = bucket - BUCKET_REACH; at <= bucket + BUCKET_REACH; at++) {
      for (const phrase of openAt.get(at) ?? []) {
        if (isNextTo(phrase.at(-1)!, word) && (!nearest || offset(phrase) < offset(nearest))) nearest = phrase;
      }
    }
    const phrase = nearest ?? [];
    if (!nearest) phrases.push(phrase);
    phrase.push(word);
    // Two are enough for a bucket this low, and keep the search linear on a page full of scattered labels.
    const other = openAt.get(bucket)?.find((open) => open !== phrase);
    openAt.set(bucket, other ? [phrase, other] : [phrase]);
  }
  return phrases.map(lineOf);
}

function isNextTo(left: PlacedWord, right: PlacedWord): boolean {
  const small = Math.min(left.fontSize, right.fontSize);
  const large = Math.max(left.fontSize, right.fontSize);
  const gap = right.x0 - left.x1;
  // A footnote's number may stand almost wholly above its line.
  if (small < 0.8 * large && large < 2.2 * small && Math.abs(gap) < large / 2 && levelShare(left, right) > 0.2)
    return true;
  return large < 2.2 * small && gap < WIDEST_SPACE * small && gap > -large && levelShare(left, right) > 0.5;
}

/** The lines of one column, from the top: phrases that are level with each other become one line. */
export function rowsOf(phrases: Line[]): Line[] {
  return buildLines(phrases, withinColumn<Line>()).map(({ members }) =>
    members.length === 1 ? members[0]! : lineOf(wordsIn(members).sort((a, b) => a.x0 - b.x0)),
  );
}
