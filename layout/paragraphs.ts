import { boundsOf, centreX, centreY, type Rect } from '../core/geometry.ts';
import { commonest, styleOf, wordsIn, type Line, type Style } from './lines.ts';
import { endsSentence, isCaption, isClauseNumber, listItemOf, repeatsNumberOf, sectionDepthOf } from './markers.ts';
import type { PlacedTable } from './placed-words.ts';
import { isRightToLeft } from './right-to-left.ts';

/** In ems, from one line to the next. */
const USUAL_LEADING = 1.25;
const WIDEST_LEADING = 2.6;
const INDENT = 0.7;
const SIZE_TOLERANCE = 0.07;
const CONTENTS_ENTRY = /(?:\. ?){4}\s?(?:\d+|[ivxl]+)$/;

export interface Paragraph extends Rect, Style {
  lines: Line[];
  /** Its lines with spaces between them, hyphens and all. */
  text: string;
  column: Rect;
  /** It stands apart from the text, above or below it, as a running header or footer does. */
  inMargin?: boolean;
  isFootnote?: boolean;
  isCode?: boolean;
  /** It is known to be a heading, so the model is not asked. */
  isHeading?: boolean;
  /** A heading's level in the file's structure tree. */
  level?: number;
  /** For a paragraph that runs on into other columns, the indexes of the lines that start them. */
  columnStarts?: number[];
  table?: PlacedTable;
}

export function paragraphOf(lines: Line[], column: Rect): Paragraph {
  const { size, bold, italic, font, colour } = lines.length === 1 ? lines[0]! : styleOf(wordsIn(lines));
  const { x0, y0, x1, y1 } = boundsOf(lines);
  const text = lines.map((line) => line.text).join(' ');
  return { x0, y0, x1, y1, size, bold, italic, font, colour, lines, text, column, table: lines[0]?.table };
}

/** The distance between the lines of a paragraph on this page, in ems. */
export function leadingOf(columns: Line[][]): number {
  const steps = columns.flatMap((lines) =>
    lines.slice(1).flatMap((line, index) => {
      const above = lines[index]!;
      const step = (centreY(line) - centreY(above)) / line.size;
      const runsOn = startsInLowerCase(line) || (/^\p{Lo}/u.test(line.text) && !endsSentence(above.text));
      return runsOn && haveOneSize(above, line) && step < WIDEST_LEADING ? [step] : [];
    }),
  );
  return (
    commonest(
      steps,
      (step) => Math.round(step * 20) / 20,
      () => 1,
    ) ?? USUAL_LEADING
  );
}

export function paragraphsOf(lines: Line[], leading: number): Paragraph[] {
  const column = boundsOf(lines);
  const groups: Line[][] = [];
  for (const line of lines) {
    const open = groups.at(-1);
    if (open && continues(open, line, column, leading)) open.push(line);
    else groups.push([line]);
  }
  return groups.map((group) => paragraphOf(group, column));
}

export function haveOneSize(a: Style, b: Style): boolean {
  return Math.abs(a.size - b.size) <= SIZE_TOLERANCE * Math.max(a.size, b.size);
}

export function startsInLowerCase({ text }: { text: string }): boolean {
  return /^\p{Ll}/u.test(text) && !listItemOf(text);
}

function continues(open: Line[], line: Line, column: Rect, leading: number): boolean {
  const [first, above] = [open[0]!, open.at(-1)!];
  if (above.table || line.table || line.x0 > above.x1 || line.x1 < above.x0) return false;
  const em = Math.max(above.size, line.size);
  const step = (centreY(line) - centreY(above)) / em;
  const isUnfinished = !endsSentence(above.text);
  const repeatsNumber = repeatsNumberOf(above.text, line.text);
  const inMidSentence = isUnfinished && (repeatsNumber || startsInLowerCase(line));
  if (step > Math.max(leading, USUAL_LEADING) * (inMidSentence ? 1.45 : 1.2)) return false;

  const isFull = !hasRoomFor(above, line, column, open.at(-2));
  if (!haveOneSize(above, line)) return inMidSentence && isFull && Math.min(above.size, line.size) > 0.8 * em;
  if ((hasTabStop(above) && hasTabStop(line)) || CONTENTS_ENTRY.test(above.text.slice(-16))) return false;
  const item = repeatsNumber ? undefined : listItemOf(line.text);
  if (item && (!item.marker || !isUnfinished || !isFull || listItemOf(first.text))) return false;
  if (inMidSentence) return isFull || !changesType(above, line);
  if (!isUnfinished && isCaption(line.text) && line.bold) return false;
  if (changesType(above, line)) return isFull && (isUnfinished || above.bold) && !line.bold && !isTitle(open);

  const hangs =
    (listItemOf(first.text) ?? isClauseNumber(first.words[0]!.text)) &&
    Math.abs(line.x0 - (first.words[1]?.x0 ?? Infinity)) < em / 4;
  if (hangs && isUnfinished) return true;

  const shift = isRightToLeft([line.text]) ? above.x1 - line.x1 : line.x0 - above.x0;
  const isIndented = Math.abs(shift) > INDENT * em;
  if (isIndented && Math.abs(centreX(above) - centreX(line)) < em / 2 && isUnfinished) return true;
  if (!isFull) return isUnfinished && line.bold && !sectionDepthOf(line.text) && above.font === line.font;
  return !isIndented || (open.length === 1 && (shift < 0 || isUnfinished || listItemOf(first.text) !== undefined));
}

/** A line that starts with a title in bold and goes on in plain type is no change from the plain line under it. */
function changesType(above: Line, line: Line): boolean {
  const [end, start] = [above.words.at(-1)!, line.words[0]!];
  return (
    (above.bold !== line.bold && !!end.bold !== !!start.bold) ||
    (above.colour !== line.colour && end.colour !== start.colour) ||
    (above.words.every(({ italic }) => italic) && line.words.every(({ italic }) => !italic))
  );
}

/** All of it stands out, so it is not the start of a paragraph that merely fills its line. */
function isTitle(lines: Line[]): boolean {
  return !/[.:,]$/.test(lines.at(-1)!.text) && wordsIn(lines).every(({ bold, italic }) => bold || italic);
}

/** The next line's first word would have fitted on this one, so the break was meant. */
function hasRoomFor(line: Line, next: Line, column: Rect, previous: Line | undefined): boolean {
  const backwards = isRightToLeft([line.text]);
  const word = (backwards ? next.words.at(-1) : next.words[0])!;
  // Scripts without spaces break anywhere.
  const needed = Math.min(word.x1 - word.x0, 8 * line.size) + 1.5 * line.size;
  if (backwards) return line.x0 - column.x0 > needed;
  const isNarrowBlock = previous && Math.abs(previous.x1 - line.x1) < line.size / 4 && line.words.length > 3;
  return !isNarrowBlock && column.x1 - line.x1 > needed;
}

/** A wide gap inside the line, as between a label and its value. That after a clause's number is none. */
export function hasTabStop({ words, size }: Line): boolean {
  const first = isClauseNumber(words[0]!.text) ? 1 : 0;
  return words.some((word, index) => index > first && word.x0 - words[index - 1]!.x1 > 2.5 * size);
}

/** Joins a paragraph that runs on from the foot of one column to the head of the next. */
export function joinAcrossColumns(paragraphs: Paragraph[]): Paragraph[] {
  const joined: Paragraph[] = [];
  for (const next of paragraphs) {
    const last = joined.at(-1);
    const runsOn =
      last &&
      last.column !== next.column &&
      !last.table &&
      !next.table &&
      last.bold === next.bold &&
      haveOneSize(last, next) &&
      !endsSentence(last.text) &&
      startsInLowerCase(next) &&
      last.lines.length + next.lines.length > 2;
    if (runsOn) {
      joined[joined.length - 1] = {
        ...last,
        lines: [...last.lines, ...next.lines],
        text: `${last.text} ${next.text}`,
        columnStarts: [...(last.columnStarts ?? []), last.lines.length],
      };
    } else joined.push(next);
  }
  return joined;
}
