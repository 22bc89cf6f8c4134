import { splitWhere } from '../../core/collections.ts';
import type { BlankLine } from '../../core/signature-report.ts';
import {
  boundsOf,
  centreY,
  grown,
  heightOf,
  indexRects,
  intersects,
  overlapX,
  toBox,
  turnedBox,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import type { PdfDocument } from '../../formats/pdf/document.ts';
import { placePage } from '../../formats/pdf/place-page.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';
import type { Place } from '../shown-file.ts';
import { TYPED_LINE } from './captions.ts';
import { HEADING_HEIGHT, SHORTEST_LINE, TakenPlaces } from './line-places.ts';

/** In points. */
const THICKEST_LINE = 2.5;
const FILLED_HEIGHT = 9;
const CAPTION = { farthestLeft: 260, gapToLine: 70, below: 18 };

/** The blank signature lines of a page that has its own text: rules, and runs of underscores or dots. */
export async function blankLinesOfPdfPage(document: PdfDocument, number: number, taken: Place[]): Promise<BlankLine[]> {
  const page = await placePage(document, number);
  if (!page) return [];
  const upright = taken.map((place) => ({
    ...place,
    box: place.box && turnedBox(place.box, (360 - page.shownAt) % 360),
  }));
  const places = new TakenPlaces(upright, number, page);
  const pieces = page.words.flatMap(splitAtLines);
  const words = pieces.filter(({ text }) => !TYPED_LINE.test(text));
  const typed = pieces
    .filter(({ text }) => TYPED_LINE.test(text))
    .map((piece) => ({ ...piece, y0: piece.y1 - 2, y1: piece.y1 - 1 }));
  const uprights = indexRects(
    page.rules.filter((rule) => heightOf(rule) > THICKEST_LINE),
    100,
  );
  // A rule that meets another is part of a table or a box.
  const drawn = page.rules.filter((rule) => heightOf(rule) <= THICKEST_LINE && uprights(grown(rule, 1)).length === 0);
  const allLines = joined([...typed, ...drawn]);
  const [wordsIn, linesIn] = [indexRects(words, 100), indexRects(allLines, 100)];
  const shapes = [...page.pictures, ...(page.figures ?? [])].filter((shape) => heightOf(shape) < page.height / 4);

  return allLines.flatMap((line) => {
    const above = { ...grown(line, -2, 0), y0: line.y0 - FILLED_HEIGHT, y1: line.y0 - 2 };
    const isFilled = wordsIn(above).some((word) => centreY(word) > above.y0 - 2 && centreY(word) < line.y0);
    if (
      widthOf(line) < SHORTEST_LINE ||
      isFilled ||
      places.isTaken(line) ||
      shapes.some((shape) => intersects(shape, above))
    )
      return [];

    const before = { ...above, x0: line.x0 - CAPTION.farthestLeft, x1: above.x0 };
    const otherLine = Math.max(...linesIn(grown(before, -3, 4)).map(({ x1 }) => x1));
    const left = runsOf(wordsIn(before).filter(({ x0 }) => x0 >= otherLine - 1)).findLast(
      (run) => line.x0 - run.x1 < CAPTION.gapToLine,
    );
    const under = wordsIn({ ...line, y0: line.y1, y1: line.y1 + CAPTION.below }).filter(
      (word) => centreY(word) > line.y1,
    );
    const top = Math.min(...under.map(centreY));
    const below = runsOf(under.filter((word) => centreY(word) < top + 4)).filter((run) => overlapX(run, line) > 0);
    if (!left && isTableRule(line, below.length, linesIn)) return [];
    const caption = (below.length > 0 ? below : [undefined])
      .map((run) => places.captionOf(line, { left: left?.text, below: run?.text }))
      .find(Boolean);
    return caption ? [{ caption, page: number, box: turnedBox(toBox(places.roomOf(line), page), page.shownAt) }] : [];
  });
}

/** A table that has only level rules has its headings side by side between two that are alike. */
function isTableRule(line: Rect, captionCount: number, linesIn: (area: Rect) => Rect[]): boolean {
  const isAlike = (other: Rect): boolean =>
    other !== line && Math.abs(other.x0 - line.x0) + Math.abs(other.x1 - line.x1) < 4;
  return captionCount >= 2 && linesIn(grown(line, 0, HEADING_HEIGHT)).some(isAlike);
}

/** "By:______" is one word. Its letters are taken to be equally wide. */
function splitAtLines(word: PlacedWord): PlacedWord[] {
  let x = word.x0;
  return word.text
    .split(TYPED_LINE)
    .filter(Boolean)
    .map((text) => ({ ...word, text, x0: x, x1: (x += (widthOf(word) * text.length) / word.text.length) }));
}

/** From the top down, with the pieces of one line put together. */
function joined(lines: Rect[]): Rect[] {
  const rows = splitWhere(
    lines.toSorted((a, b) => a.y0 - b.y0),
    (a, b) => b.y0 - a.y0 > 1.5,
  );
  return rows.flatMap((row) =>
    splitWhere(
      row.sort((a, b) => a.x0 - b.x0),
      (a, b) => b.x0 - a.x1 > 2,
    ).map(boundsOf),
  );
}

function runsOf(words: PlacedWord[]): (Rect & { text: string })[] {
  const runs = splitWhere(
    words.sort((a, b) => a.x0 - b.x0),
    (a, b) => b.x0 - a.x1 > 1.5 * b.fontSize,
  );
  return runs.map((run) => ({ ...boundsOf(run), text: run.map(({ text }) => text).join(' ') }));
}
