import { centreY, heightOf, overlapX } from '../core/geometry.ts';
import { isInCodeFont } from './code.ts';
import { headingSignsOf } from './heading-signs.ts';
import type { Line, Style } from './lines.ts';
import { isCaption, listItemOf } from './markers.ts';
import { HEADING_MODEL } from './models/heading.ts';
import { oddsOf, type Signs } from './models/logistic.ts';
import { paragraphOf, type Paragraph } from './paragraphs.ts';
import type { PlacedPage } from './placed-words.ts';

export const LARGE_PRINT = 1.3;
const MOST_LINES = 4;
const MOST_CHARACTERS = 200;
const THICKEST_UNDERLINE = 2;
const NOT_A_TITLE = /^(?:sources?|notes?) ?:|https?:|www\.|@|[=<>]|\. ?\. ?\. ?\.|_{4}|\/s\//i;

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

export function findHeadings(paragraphs: Paragraph[], body: Style, page: PlacedPage): Set<Paragraph> {
  const likely = headingCandidatesOf(paragraphs, body, page).filter(({ signs }) => oddsOf(HEADING_MODEL, signs) > 0);
  return new Set([...paragraphs.filter(({ isHeading }) => isHeading), ...likely.map(({ paragraph }) => paragraph)]);
}

/** The paragraphs that the model decides on. */
export function headingCandidatesOf(
  paragraphs: Paragraph[],
  body: Style,
  page: PlacedPage,
): { paragraph: Paragraph; signs: Signs }[] {
  const underlines = page.rules
    .filter((rule) => heightOf(rule) <= THICKEST_UNDERLINE)
    .sort((a, b) => centreY(a) - centreY(b));
  const titles = paragraphs.filter((paragraph) => couldBeTitle(paragraph, body));
  const largest = titles.reduce((most, { size }) => Math.max(most, size), 0);
  const around = { paragraphs, body, largest, underlines, pageHeight: page.height };
  return paragraphs.flatMap((paragraph, index) =>
    couldBeTitle(paragraph, body) ? { paragraph, signs: headingSignsOf(index, around) } : [],
  );
}

function couldBeTitle(paragraph: Paragraph, body: Style): boolean {
  const { table, lines, text, size, isCode, isHeading } = paragraph;
  if (table || isCode || isHeading || lines.length > MOST_LINES || text.length > MOST_CHARACTERS) return false;
  if (isFilledIn(lines[0]!) || (isInCodeFont(paragraph, body) && size < LARGE_PRINT * body.size)) return false;
  const item = listItemOf(text);
  if (item && !item.marker) return false;
  return /\p{L}{3}|\p{Lo}{2}/u.test(text) && !isCaption(text) && !NOT_A_TITLE.test(text);
}

/** A label, and its value in another type or at a tab stop. */
function isFilledIn({ words, size }: Line): boolean {
  const colon = words.findIndex(({ text }) => text.endsWith(':'));
  const [label, value] = [words[colon], words[colon + 1]];
  if (!label || !value || /\d/.test(label.text)) return false;
  return label.font !== value.font || value.x0 - label.x1 > 1.5 * size;
}
