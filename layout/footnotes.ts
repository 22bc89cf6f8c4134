import type { Style } from './lines.ts';
import { endsSentence, isCaption } from './markers.ts';
import { haveOneSize, type Paragraph } from './paragraphs.ts';

const NOTE_MARK = /^(?:\d{1,3}(?![\d,%])|[*∗†‡§¹²³⁴-⁹])/u;
export const SMALL_PRINT = 0.95;

/** Moves the notes at the foot of each column behind the text, which would otherwise be cut in two by them. */
export function withFootnotesLast(columns: Paragraph[][], body: Style, pageHeight: number): Paragraph[] {
  const isSmall = ({ size, table }: Paragraph) => !table && size < SMALL_PRINT * body.size;
  const lowest = columns.flat().reduce((y, { y1 }) => Math.max(y, y1), 0);
  const starts = columns.map((column) => {
    const last = column.at(-1);
    if (!last || last.y1 < Math.max(lowest - 4 * body.size, pageHeight / 2)) return column.length;
    const smallFrom = column.findLastIndex((paragraph) => !isSmall(paragraph) || !haveOneSize(paragraph, last)) + 1;
    const start = column.findIndex(
      ({ text }, index) => index >= smallFrom && NOTE_MARK.test(text) && /\p{L}{3}/u.test(text),
    );
    if (start < 0) return column.length;
    // Small print that cuts a sentence off is the rest of a note from the page before.
    return smallFrom > 0 && !endsSentence(column[smallFrom - 1]!.text) && !isCaption(column[smallFrom]!.text)
      ? smallFrom
      : start;
  });
  return [
    ...columns.flatMap((column, index) => column.slice(0, starts[index])),
    ...columns.flatMap((column, index) => column.slice(starts[index])).map((note) => ({ ...note, isFootnote: true })),
  ];
}
