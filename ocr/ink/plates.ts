import { areaOf, boundsOf, grown, heightOf, intersects, widthOf, clipped, type Rect } from '../../core/geometry.ts';
import { crop, WHITE, type GreyImage } from '../../core/grey-image.ts';
import { chainsOf } from './chains.ts';
import { findMarks, lettersIn, rubOutMark, type Mark } from './marks.ts';

// In letter heights.
const LEAST_SIDE = 1.3;
const LOWEST_LETTER = 0.5;
/** Of its box: the least that a plate fills, and the least that a rectangular one fills together with its letters. */
const FILL = { plate: 0.55, rectangle: 0.9 };
/** A letter leaves room above and below it on its plate. The gaps inside a bold word do not. */
const MAX_LETTER_SHARE = 0.85;
const FEWEST_LETTERS = 2;
/** The grey edge of a letter, in pixels. */
const FRINGE = 1;

/**
 * Turns white text on dark plates, such as a table's header, a button or the bar of a chart, into black on white.
 * Gives the plates that it has changed, and says which of them are rectangles.
 */
export function takePlates(
  image: GreyImage,
  marks: readonly Mark[],
  letterHeight: number,
): (Rect & { isRectangle: boolean })[] {
  return marks.flatMap((plate) => {
    const isLarge =
      Math.min(widthOf(plate), heightOf(plate)) >= LEAST_SIDE * letterHeight && widthOf(plate) > 2 * letterHeight;
    if (!isLarge || plate.area < FILL.plate * areaOf(plate) || plate.runs < heightOf(plate) + 2 * letterHeight)
      return [];
    const holes = holesIn(plate, image);
    const letters = holes.filter(
      (hole) => heightOf(hole) >= LOWEST_LETTER * letterHeight && heightOf(hole) < MAX_LETTER_SHARE * heightOf(plate),
    );
    const words = chainsOf(letters, 2 * letterHeight).filter(
      (chain) => lettersIn(chain) >= Math.max(FEWEST_LETTERS, chain.length / 2),
    );
    const inWords = words.reduce((total, chain) => total + chain.length, 0);
    // The light patches of a photograph line up here and there, but most of them do not.
    if (words.length === 0 || inWords < letters.length / 2) return [];

    const lines = words.map((chain) => grown(boundsOf(chain), widthOf(plate), heightOf(boundsOf(chain)) / 2));
    const patches = holes
      .filter((hole) => lines.some((line) => intersects(line, hole)))
      .map((hole) =>
        clipped(
          grown(
            { x0: hole.x0 + plate.x0, x1: hole.x1 + plate.x0, y0: hole.y0 + plate.y0, y1: hole.y1 + plate.y0 },
            FRINGE,
          ),
          image,
        ),
      )
      .map((area) => ({ area, pixels: crop(image, area).pixels }));
    const ground = patches.reduce((least, { pixels }) => Math.min(least, pixels[0]!), WHITE - 1);
    rubOutMark(plate, image);
    for (const { area, pixels } of patches) {
      pixels.forEach((grey, at) => {
        const place = (area.y0 + Math.floor(at / widthOf(area))) * image.width + area.x0 + (at % widthOf(area));
        image.pixels[place] = WHITE - (WHITE * Math.max(0, grey - ground)) / (WHITE - ground);
      });
    }
    const filled = holes.reduce((total, hole) => total + areaOf(hole), plate.area);
    return [{ ...boundsOf([plate]), isRectangle: filled > FILL.rectangle * areaOf(plate) }];
  });
}

/** The patches of paper that it encloses, measured from its own top left. */
function holesIn(plate: Rect, image: GreyImage): Mark[] {
  const negative = crop(image, plate);
  for (let at = 0; at < negative.pixels.length; at++)
    negative.pixels[at] = negative.pixels[at]! > WHITE / 2 ? 0 : WHITE;
  return findMarks(negative).filter(
    ({ x0, y0, x1, y1 }) => x0 > 0 && y0 > 0 && x1 < negative.width && y1 < negative.height,
  );
}
