import { WHITE, type GreyImage } from '../../core/grey-image.ts';
import { boundsOf, clipped, groupRects, grown, heightOf, indexRects, mirrored, widthOf } from '../../core/geometry.ts';
import type { Mark } from './marks.ts';

// In letter heights.
const MAX_THICKNESS = 0.3;
const MAX_GAP = 0.7;
const MIN_LENGTH = 5;

const MIN_DASHES = 10;
/** Of the dashes. The bars of a row of worn letters line up too, but the rest of each letter is right beside them. */
const MAX_CROWDED_SHARE = 0.3;

/** Rubs out dashed and dotted lines, which would be read as letters. Gives the marks that are left. */
export function takeDashedRules(image: GreyImage, marks: readonly Mark[], letterHeight: number): Mark[] {
  const originals = new Map(marks.map((mark) => [mirrored(mark), mark]));
  const vertical = findDashes([...originals.keys()], letterHeight)
    .flat()
    .map((dash) => originals.get(dash)!);
  const dashes = new Set(findDashes(marks, letterHeight).flat().concat(vertical));
  for (const dash of dashes) {
    const { x0, y0, x1, y1 } = clipped(grown(dash, 1), image);
    for (let y = y0; y < y1; y++) image.pixels.fill(WHITE, y * image.width + x0, y * image.width + x1);
  }
  return marks.filter((mark) => !dashes.has(mark));
}

function findDashes(marks: readonly Mark[], letterHeight: number): Mark[][] {
  const isFlat = (mark: Mark): boolean => heightOf(mark) <= MAX_THICKNESS * letterHeight;
  const others = indexRects(
    marks.filter((mark) => !isFlat(mark) && Math.max(widthOf(mark), heightOf(mark)) < 3 * letterHeight),
    2 * letterHeight,
  );
  return groupRects(marks.filter(isFlat), 2 * letterHeight, (dash) => grown(dash, MAX_GAP * letterHeight, 0)).filter(
    (dashes) => {
      const bounds = boundsOf(dashes);
      if (dashes.length < MIN_DASHES || widthOf(bounds) < MIN_LENGTH * letterHeight) return false;
      const crowded = dashes.filter((dash) => others(grown(dash, (MAX_GAP * letterHeight) / 2, 0)).length > 0);
      return heightOf(bounds) < letterHeight && crowded.length <= MAX_CROWDED_SHARE * dashes.length;
    },
  );
}
