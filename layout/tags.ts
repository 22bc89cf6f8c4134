// Programs write a structure tree whatever the author did, so each thing that it says is held against the page first.
import { groupBy, shareOf, splitWhere } from '../core/collections.ts';
import { overlapX } from '../core/geometry.ts';
import type { Line } from './lines.ts';
import { paragraphOf, type Paragraph } from './paragraphs.ts';
import type { PlacedPage, PlacedWord, Tag } from './placed-words.ts';

/** The rest may be running headers and footers, which a tree leaves out. */
const LEAST_TAGGED_SHARE = 0.6;
/** Some authors set whole paragraphs in a heading's style. */
const LONGEST_HEADING = 200;
/** A page with more is a map or a diagram, and checking its order would be slow. */
const MOST_PARAGRAPHS = 300;

/** Gives each tag its words, in the tree's order. A tree that misses much of the page gives nothing. */
export function taggedWordsOf({ words, tags = [] }: PlacedPage): Map<Tag, PlacedWord[]> {
  if (tags.length === 0) return new Map();
  const marked = groupBy(words, ({ mark }) => mark);
  const tagged = tags.map((tag) => [tag, tag.marks.flatMap((mark) => marked.get(mark) ?? [])] as const);
  const covered = new Set(tagged.flatMap(([, own]) => own));
  return new Map(covered.size >= LEAST_TAGGED_SHARE * words.length ? tagged : []);
}

/** Makes each tagged heading a paragraph of its own, and puts the paragraphs in the tree's order where that is possible. */
export function withTags(paragraphs: Paragraph[], tagged: Map<Tag, PlacedWord[]>): Paragraph[] {
  if (tagged.size === 0) return paragraphs;
  const tags = [...tagged.keys()];
  const placeOf = new Map(tags.flatMap((tag, place) => tagged.get(tag)!.map((word) => [word, place] as const)));
  const headingOf = ({ words, table }: Line) => {
    const place = placeOf.get(words.at(-1)!) ?? -1;
    const tag = tags[place];
    if (table || tag?.kind !== 'heading' || shareOf(words, (word) => placeOf.get(word) === place) < 0.5)
      return undefined;
    const length = tagged.get(tag)!.reduce((letters, { text }) => letters + text.length, 0);
    return length <= LONGEST_HEADING ? tag : undefined;
  };

  const parts = paragraphs.flatMap((paragraph) => {
    const runs = splitWhere(paragraph.lines, (a, b) => headingOf(a) !== headingOf(b));
    return runs.length === 1 ? paragraph : runs.map((lines) => paragraphOf(lines, paragraph.column));
  });
  const tagOf = ({ lines }: Paragraph) => headingOf(lines[0]!);
  const joined = splitWhere(parts, (a, b) => !tagOf(a) || tagOf(a) !== tagOf(b)).map((run) => {
    const [first, tag] = [run[0]!, tagOf(run[0]!)];
    if (!tag) return first;
    const lines = run.flatMap((part) => part.lines);
    return { ...paragraphOf(lines, first.column), isHeading: true, level: tag.level };
  });
  return inTreeOrder(joined, ({ lines }) => placeOf.get(lines[0]!.words.at(-1)!));
}

/** Slides are tagged in the order in which their boxes were made, which shows when a box comes after one below it. */
function inTreeOrder(paragraphs: Paragraph[], placeOf: (paragraph: Paragraph) => number | undefined): Paragraph[] {
  const isMoved = (paragraph: Paragraph) =>
    !paragraph.inMargin && !paragraph.isFootnote && placeOf(paragraph) !== undefined;
  const ordered = paragraphs.filter(isMoved).sort((a, b) => placeOf(a)! - placeOf(b)!);
  const goesUp = (next: Paragraph, index: number) =>
    ordered.slice(0, index).some((before) => overlapX(before, next) > 0 && next.y1 <= before.y0);
  if (ordered.length > MOST_PARAGRAPHS || ordered.some(goesUp)) return paragraphs;
  let at = 0;
  return paragraphs.map((paragraph) => (isMoved(paragraph) ? ordered[at++]! : paragraph));
}
