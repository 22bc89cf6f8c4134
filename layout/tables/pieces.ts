import { splitWhere } from '../../core/collections.ts';
import { phraseOf, type Phrase } from '../line-builder.ts';
import type { PlacedWord } from '../placed-words.ts';
import { columnAt, columnsOf, type Border } from './columns.ts';
import { boundsOf, centreX, centreY, widthOf } from '../../core/geometry.ts';
import type { Ruling } from './rulings.ts';
import type { GappedLine } from './text-lines.ts';
import { areTwoNumbers } from './wording.ts';

/** What one line has in one cell. */
export interface Piece extends Phrase {
  firstColumn: number;
  lastColumn: number;
  /** Columns may differ in their size of type and their leading, so each piece has its own. */
  middle: number;
  em: number;
}

export interface TableLine extends Omit<GappedLine, 'phrases'> {
  pieces: Piece[];
}

export interface Row {
  lines: TableLine[];
  /** The rules along its top. */
  rulings: Ruling[];
}

/** A gap this much wider than the others in a phrase is no space. */
const WIDER_THAN_SPACE = 1.4;
/** A word that starts or ends this near to a column's edge was set there. */
const FLUSH = 0.4;

export const isUnder = (piece: Piece, heading: Piece): boolean =>
  piece.firstColumn >= heading.firstColumn && piece.lastColumn <= heading.lastColumn;
export const isWide = (piece: Piece): boolean => piece.lastColumn > piece.firstColumn;

export function cutIntoPieces(line: GappedLine, borders: Border[]): TableLine {
  const place = (phrase: Phrase): Piece => {
    const [firstColumn, lastColumn] = columnsOf(borders, phrase);
    const main = phrase.words.reduce((widest, word) => (widthOf(word) > widthOf(widest) ? word : widest));
    // OCR only estimates these for a line.
    const { middle, em } =
      main.confidence !== undefined || main.turned ? line : { middle: centreY(main), em: main.fontSize };
    const { x0, y0, x1, y1, words, text } = phrase;
    return { x0, y0, x1, y1, words, text, firstColumn, lastColumn, middle, em };
  };
  const placed = line.phrases
    .flatMap((phrase) => cutAtTightBorders(phrase, borders))
    .flatMap((phrase) => cutAtGutters(phrase, borders, line.em))
    .map(place);
  const pieces = splitWhere(placed, (a, b) => b.firstColumn > a.lastColumn).map((run) =>
    run.length === 1
      ? run[0]!
      : {
          ...run[0]!,
          ...phraseOf(run.flatMap((piece) => piece.words)),
          lastColumn: run.reduce((last, piece) => Math.max(last, piece.lastColumn), 0),
        },
  );
  return { ...boundsOf(pieces), middle: line.middle, em: line.em, pieces };
}

function cutAtTightBorders(phrase: Phrase, borders: Border[]): Phrase[] {
  const [first, last] = columnsOf(borders, phrase);
  const tight = borders.slice(first, last).filter(({ isTight }) => isTight);
  if (!tight.length) return [phrase];
  const areParted = (left: PlacedWord, right: PlacedWord) =>
    tight.some((border) => left.x1 < centreX(border) && centreX(border) < right.x0);
  return splitWhere(phrase.words, areParted).map(phraseOf);
}

/** Cells of narrow columns may be hardly more than a space apart. A heading over several columns stays whole. */
function cutAtGutters(phrase: Phrase, borders: Border[], em: number): Phrase[] {
  const [first, last] = columnsOf(borders, phrase);
  if (first === last) return [phrase];
  const { words } = phrase;
  const startsColumn = (word: PlacedWord) =>
    Math.abs(word.x0 - (borders[columnAt(borders, word.x0) - 1]?.x1 ?? Infinity)) < FLUSH;
  const endsColumn = (word: PlacedWord) =>
    Math.abs(word.x1 - (borders[columnAt(borders, centreX(word))]?.x0 ?? Infinity)) < FLUSH;
  const flush = splitWhere(words, (left, right) => startsColumn(right) || endsColumn(left));
  if (flush.length === last - first + 1 && (flush.length > 2 || /^\p{Lu}/u.test(flush[1]![0]!.text)))
    return flush.map(phraseOf);

  const space = words.reduce(
    (least, word, index) => (index ? Math.min(least, word.x0 - words[index - 1]!.x1) : least),
    0.35 * em,
  );
  const isLoose = space >= 0.35 * em && words.length > 2;
  return splitWhere(words, (left, right) => {
    const border = borders[columnAt(borders, centreX(left))];
    if (
      !border ||
      border.rulings.length ||
      centreX(right) < centreX(border) ||
      left.x1 > border.x1 ||
      right.x0 < border.x0
    )
      return false;
    const gap = right.x0 - left.x1;
    const isTypedSpace = [left, right].every((word) => Math.abs(gap - widthOf(word) / word.text.length) < 0.02 * em);
    return (
      areTwoNumbers(left.text, right.text) ||
      (!isTypedSpace && !isLoose && gap > WIDER_THAN_SPACE * Math.max(space, 0.25 * em))
    );
  }).map(phraseOf);
}
