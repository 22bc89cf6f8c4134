import { median } from '../../core/collections.ts';
import {
  boundsOf,
  groupRects,
  grown,
  heightOf,
  indexRects,
  mirrored,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import type { Mark } from './marks.ts';

/** Ink that looks like a phrase. Its box holds its accents and punctuation too. */
export type Row = Rect & { letters: Mark[] };

/** This many marks can look like a word by chance. */
export const SHORT_ROW = 3;
/** This many in a row are text even among specks. */
const LONG_ROW = 8;

/** In letter heights of the page. */
const LETTER_SIZE = { min: 0.5, max: 8 };
// In heights of the row's own letters.
const WIDEST_SPACE = 1.3;
const WIDEST_LETTERS = 8;
const HIGHEST_ROW = 2.2;
const HIGHEST_PUNCTUATION = 0.6;

/** Height over width. */
const MIN_LETTER_SHAPE = 0.85;
/** Of its box. A large mark with less ink is a frame. */
const MIN_PICTURE_FILL = 0.15;

/** Marks of one size that stand side by side with paper around them, which the marks of a picture do not. */
export function rowsAcross(marks: readonly Mark[], letterHeight: number): Row[] {
  const isLarge = (mark: Mark): boolean =>
    heightOf(mark) > LETTER_SIZE.max * letterHeight || widthOf(mark) > WIDEST_LETTERS * heightOf(mark);
  const modest = marks.filter((mark) => !isLarge(mark));
  const marksAt = indexRects(modest, 2 * letterHeight);
  const pictures = marks.filter(
    (mark) => isLarge(mark) && mark.area > MIN_PICTURE_FILL * widthOf(mark) * heightOf(mark),
  );
  const picturesAt = indexRects(pictures, 16 * letterHeight);

  const candidates = modest.filter((mark) => heightOf(mark) >= LETTER_SIZE.min * letterHeight);
  const alongItsMiddle = (mark: Mark): Rect => grown(mark, WIDEST_SPACE * heightOf(mark), -0.4 * heightOf(mark));
  const isAlike = (a: Mark, b: Mark): boolean =>
    heightOf(a) < HIGHEST_ROW * heightOf(b) && heightOf(b) < HIGHEST_ROW * heightOf(a);
  return groupRects(candidates, 2 * letterHeight, alongItsMiddle, isAlike).flatMap((letters) => {
    const core = boundsOf(letters);
    const height = median(letters, heightOf);
    if (heightOf(core) > HIGHEST_ROW * height || (letters.length <= SHORT_ROW && picturesAt(core).length > 0))
      return [];
    const own = new Set(letters);
    const others = (area: Rect): Mark[] => marksAt(area).filter((mark) => !own.has(mark));
    const around = others(grown(core, height / 2, height / 8)).filter(
      (mark) => letters.length < LONG_ROW || heightOf(mark) > height / 2,
    );
    if (around.length > letters.length + 1) return [];
    const punctuation = others(grown(core, height / 2, height / 3)).filter(
      (mark) => heightOf(mark) < HIGHEST_PUNCTUATION * height,
    );
    return [{ ...boundsOf([core, ...punctuation]), letters }];
  });
}

/** Rows that run up or down the page. */
export function rowsDown(marks: readonly Mark[], letterHeight: number): Row[] {
  // The digits of a table's column line up too, but they stand upright.
  const liesOnItsSide = ({ letters }: Row): boolean =>
    median(letters, (mark) => heightOf(mark) / widthOf(mark)) > MIN_LETTER_SHAPE;
  return rowsAcross(marks.map(mirrored), letterHeight).filter(liesOnItsSide).map(mirrored);
}
