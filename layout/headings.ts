import { overlapX } from '../core/geometry.ts';
import type { Style } from './lines.ts';
import { isCaption, listItemOf, sectionDepthOf } from './markers.ts';
import { hasTabStop, haveOneSize, paragraphOf, startsInLowerCase, type Paragraph } from './paragraphs.ts';

export const LARGE_PRINT = 1.3;
const MOST_LINES = 4;
const MOST_CHARACTERS = 160;
const ENOUGH_EVIDENCE = 2;
const CODE_FONT = /courier|consol|mono(?!type)|nimbusmon|^cmtt/i;
const NOT_A_TITLE = /^(?:sources?|notes?) ?:|https?:|www\.|@|[=<>]|\. ?\. ?\. ?\./i;

/** A chapter's number is often set on a line of its own, above its title. */
export function withTitleNumbers(paragraphs: Paragraph[], body: Style): Paragraph[] {
  const leads = (number?: Paragraph, title?: Paragraph) =>
    number &&
    title &&
    !title.table &&
    /^(?:\d{1,2}|[IVX]{1,5})\.?$/.test(number.text) &&
    Math.min(number.size, title.size) >= LARGE_PRINT * body.size &&
    title.y0 > number.y0 &&
    title.y0 - number.y1 < 1.5 * number.size &&
    overlapX(number, title) > 0;
  return paragraphs.flatMap((paragraph, index) => {
    if (leads(paragraph, paragraphs[index + 1])) return [];
    const above = paragraphs[index - 1];
    return leads(above, paragraph) ? paragraphOf([...above!.lines, ...paragraph.lines], paragraph.column) : paragraph;
  });
}

export function findHeadings(paragraphs: Paragraph[], body: Style): Set<Paragraph> {
  return new Set(
    paragraphs.filter((paragraph, index) => {
      if (!couldBeTitle(paragraph)) return false;
      const [previous, next] = [paragraphs[index - 1], paragraphs[index + 1]];
      const evidence = looks(paragraph, body) + wording(paragraph) + setting(paragraph, previous, next, body);
      return evidence >= ENOUGH_EVIDENCE;
    }),
  );
}

function couldBeTitle({ table, lines, text }: Paragraph): boolean {
  if (table || lines.length > MOST_LINES || text.length > MOST_CHARACTERS) return false;
  const item = listItemOf(text);
  if (item && !item.marker) return false;
  return /\p{L}{3}|\p{Lo}{2}/u.test(text) && !isCaption(text) && !NOT_A_TITLE.test(text);
}

/** How far its type stands out from the running text. */
function looks(paragraph: Paragraph, body: Style): number {
  const scale = paragraph.size / body.size;
  const capitals = isInCapitals(paragraph.text) ? 1 : 0;
  if (scale < 1.14 && CODE_FONT.test(paragraph.font) && !CODE_FONT.test(body.font)) return 0;
  const size = scale >= 1.4 ? 3 : scale >= 1.14 ? 2 : scale >= 1.06 ? 1 : scale < 0.85 ? -2 : scale < 0.95 ? -0.5 : 0;
  const weight = paragraph.lines.every(({ bold }) => bold) && !body.bold ? 2 : 0;
  const face = !weight && paragraph.font !== body.font ? 1 : 0;
  const colour = paragraph.colour !== body.colour ? 0.5 : 0;
  return size + weight + face + colour + capitals;
}

function wording(paragraph: Paragraph): number {
  const { text, lines } = paragraph;
  const numbered = sectionDepthOf(text);
  const title = numbered ? text.slice(text.indexOf(' ') + 1) : text;
  let evidence = numbered > 1 ? 1 : 0;
  if (/[.,;]$/.test(text)) evidence -= title.split(' ').length > 8 ? 2 : 1;
  if (text.endsWith(':') && title.split(' ').length > 8) evidence -= 1;
  if (/\p{Ll}{3}\. .{30}/u.test(title) && text.length > 60) evidence -= 1;
  if (startsInLowerCase(paragraph)) evidence -= 2;
  if (lines.some((line) => hasTabStop({ ...line, words: line.words.slice(numbered ? 1 : 0) }))) evidence -= 2;
  if (lines.length > 2) evidence -= 1;
  return evidence;
}

/** A heading leads the text under it. */
function setting(
  paragraph: Paragraph,
  previous: Paragraph | undefined,
  next: Paragraph | undefined,
  body: Style,
): number {
  // Whether a line in the top margin is a running title is settled later, with the other pages.
  if (paragraph.inMargin && previous && !previous.inMargin && paragraph.size < LARGE_PRINT * body.size) return -3;
  if (!next || next.inMargin) return -1.5;
  let evidence = opensSection(paragraph, previous, next, body) ? 1 : 0;
  if (
    previous &&
    isCaption(previous.text) &&
    previous.text.length < 16 &&
    Math.abs(paragraph.y0 - previous.y1) < 2 * body.size
  )
    evidence -= 3;
  const isTwin = (other?: Paragraph) =>
    other &&
    !other.table &&
    other.font === paragraph.font &&
    other.bold === paragraph.bold &&
    haveOneSize(other, paragraph) &&
    isInCapitals(other.text) === isInCapitals(paragraph.text);
  if (isTwin(next) && paragraph.size < 1.4 * body.size && sectionDepthOf(next.text) <= sectionDepthOf(paragraph.text))
    evidence -= 1;
  if (!next.table && !/\p{L}{3}|\p{Lo}/u.test(next.text)) evidence -= 1;
  return evidence;
}

/** A short line in title case or with a number, set apart from the text above it, and with running text below. */
function opensSection(paragraph: Paragraph, previous: Paragraph | undefined, next: Paragraph, body: Style): boolean {
  const { text, lines, y0, y1 } = paragraph;
  const isTitleCase = /^\p{Lu}/u.test(text) && !/(?:^| )\p{Ll}{5}|\d|[.,;:)]$/u.test(text);
  if (lines.length > 1 || text.length > 70 || !(isTitleCase || sectionDepthOf(text))) return false;
  const isApart =
    previous?.column !== paragraph.column || y0 - previous.y1 >= Math.max(next.y0 - y1 - 1, body.size / 2);
  const isRunningText =
    next.lines.length > 1 && haveOneSize(next, body) && next.font === body.font && !listItemOf(next.text);
  return isApart && isRunningText && next.column === paragraph.column && next.y0 - y1 < 2 * body.size;
}

function isInCapitals(text: string): boolean {
  return /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text);
}
