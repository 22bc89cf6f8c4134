// Puts what stands side by side into lines, for the layout and for the search for tables.
import { boundsOf, centreY, overlapX, overlapY, heightOf, widthOf, type Rect } from '../core/geometry.ts';
import type { PlacedWord } from './placed-words.ts';

/** Words that follow each other with no more than a space between them. */
export interface Phrase extends Rect {
  words: PlacedWord[];
  text: string;
}

/** Says where a line lies, as a `Level`, and what is near enough to be part of it. */
interface LineRule<Item, Level> {
  levelOf(first: Item): Level;
  /** Gives the line's level once it has taken the item, or nothing if the item starts the next line. */
  take(level: Level, item: Item): Level | undefined;
}

const SAME_LINE_EMS = 0.5;
/** Phrases that lie over each other for more ems than this are two texts, of which one is printed over the other. */
const OVERPRINT_EMS = 2;

/** Gives the lines from the top down. The members of each are also from the top down, and not yet from left to right. */
export function buildLines<Item extends Rect, Level>(
  items: readonly Item[],
  rule: LineRule<Item, Level>,
): { members: Item[]; level: Level }[] {
  const lines: { members: Item[]; level: Level }[] = [];
  for (const item of items.toSorted((a, b) => centreY(a) - centreY(b))) {
    const line = lines.at(-1);
    const level = line && rule.take(line.level, item);
    if (line && level) {
      line.members.push(item);
      line.level = level;
    } else lines.push({ members: [item], level: rule.levelOf(item) });
  }
  return lines;
}

const weightOf = (word: PlacedWord): number => Math.max(widthOf(word), 0.1);

/**
 * The rule for words across a whole page or table, where type of many sizes meets. A line lies at the mean height of
 * its words, in which long ones weigh most, since marks and superscripts sit off its middle.
 */
export const ACROSS_COLUMNS: LineRule<PlacedWord, { middle: number; em: number; weight: number }> = {
  levelOf: (word) => ({ middle: centreY(word), em: word.fontSize, weight: weightOf(word) }),
  take({ middle, em, weight }, word) {
    const reach = SAME_LINE_EMS * Math.min((em + word.fontSize) / 2, 1.5 * Math.min(em, word.fontSize));
    if (centreY(word) - middle > reach) return undefined;
    const [own, total] = [weightOf(word), weight + weightOf(word)];
    return {
      middle: middle + ((centreY(word) - middle) * own) / total,
      em: em + ((word.fontSize - em) * own) / total,
      weight: total,
    };
  },
};

/** The rule for the phrases of one column of text. A line lies where its longest phrase does, and a table stands alone. */
export function withinColumn<Item extends Phrase & { size: number; table?: object }>(): LineRule<Item, Item> {
  return {
    levelOf: (phrase) => phrase,
    take(longest, phrase) {
      const isOverprinted = overlapX(longest, phrase) > OVERPRINT_EMS * Math.max(longest.size, phrase.size);
      if (longest.table || phrase.table || isOverprinted || levelShare(longest, phrase) <= 0.5) return undefined;
      return phrase.text.length > longest.text.length ? phrase : longest;
    },
  };
}

/** How much of the less tall of two rectangles is level with the other. */
export function levelShare(a: Rect, b: Rect): number {
  return overlapY(a, b) / Math.max(Math.min(heightOf(a), heightOf(b)), 0.1);
}

export function phraseOf(words: PlacedWord[]): Phrase {
  // Spreading an object is slow, and this runs for every phrase.
  const { x0, y0, x1, y1 } = boundsOf(words);
  return { x0, y0, x1, y1, words, text: words.map((word) => word.text).join(' ') };
}
