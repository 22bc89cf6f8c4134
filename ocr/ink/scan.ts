import { boundsOf, clipped, grown, indexRects, widthOf, type Rect } from '../../core/geometry.ts';
import { toGrey, toSharp, type GreyImage } from '../../core/grey-image.ts';
import { takeDashedRules } from './dashed-rules.ts';
import { findMarks, isLetterLike, type Mark } from './marks.ts';
import { measureText } from './measure-text.ts';
import { chained, projectImage, scaling, turning, undone, type Projection } from './projection.ts';
import { takePlates } from './plates.ts';
import { takeRules } from './rules.ts';

/** The ink of a picture, black on white. Lengths are in its pixels. */
export interface Ink {
  image: GreyImage;
  marks: Mark[];
  /** The height of a small x in prose, and of a capital where most letters are capitals. */
  letterHeight: number;
  /** Its letters were too small to be cut out as they came. */
  isEnlarged?: boolean;
  /** The way back to the pixels of the picture as it came. */
  toOriginal: Projection;
}

/** Ink that is level and free of ruling lines, ready for its lines to be found. */
export interface Scan extends Ink {
  /** The marks that overlap an area. */
  marksAt: (area: Rect) => Mark[];
  rules: Rect[];
  /** The way here from the ink that it was made of. */
  toLevel: Projection;
}

/** In pixels. Smaller letters run together or fall apart when they are cut out of their ground. */
const LETTER_HEIGHT = { least: 12, enlarged: 18 };
const MAX_ENLARGEMENT = 4;
const MAX_ENLARGED_PIXELS = 20e6;
/** Turning blurs a little, so lines that rise by less than this many letter heights are left as they are. */
const HARMLESS_RISE = 0.5;

/**
 * Takes an evenly lit image. `turn` is the clockwise turn that makes its lines level, and most likely upright.
 * Gives nothing for an image with no mark that could be a letter.
 */
export async function measureInk(image: GreyImage): Promise<(Ink & { turn: number }) | undefined> {
  const marks = findMarks(image);
  const text = measureText(marks);
  if (!text) return undefined;
  const quarters = Math.round(text.turn / 90) * 90;
  const rise =
    Math.tan((Math.abs(text.turn - quarters) * Math.PI) / 180) * widthOf(boundsOf(marks.filter(isLetterLike)));
  const turn = rise > HARMLESS_RISE * text.letterHeight ? text.turn : quarters;

  const scale = Math.min(
    LETTER_HEIGHT.enlarged / text.letterHeight,
    MAX_ENLARGEMENT,
    Math.sqrt(MAX_ENLARGED_PIXELS / image.pixels.length),
  );
  if (text.letterHeight >= LETTER_HEIGHT.least || scale <= 1)
    return { image, marks, letterHeight: text.letterHeight, toOriginal: scaling(1), turn };
  const [width, height] = [Math.round(image.width * scale), Math.round(image.height * scale)];
  const enlarged = await toGrey(toSharp(image).resize(width, height, { fit: 'fill' }));
  return {
    image: enlarged,
    marks: findMarks(enlarged),
    letterHeight: text.letterHeight * scale,
    isEnlarged: true,
    toOriginal: scaling(1 / scale),
    turn,
  };
}

/** The scan that the ink gives after a clockwise turn, or else after a projection that also corrects its perspective. The ink stays as it is. */
export function scanOf(ink: Ink, turn: number, correction?: Projection): Scan {
  const { letterHeight } = ink;
  let { image, marks } = ink;
  let back = scaling(1);
  if (turn % 360 === 0 && !correction) {
    image = { ...image, pixels: new Uint8Array(image.pixels) };
  } else {
    // What lies far outside the text of a photo, such as the desk, would grow without bounds.
    const area = correction
      ? clipped(grown(boundsOf(marks.filter(isLetterLike)), 6 * letterHeight), image)
      : { x0: 0, y0: 0, x1: image.width, y1: image.height };
    ({ image, back } = projectImage(image, correction ?? turning(turn), area));
    marks = findMarks(image);
  }
  const rules = takeRules(image, letterHeight);
  if (rules.length > 0) marks = findMarks(image);
  const plates = takePlates(image, marks, letterHeight);
  if (plates.length > 0) marks = findMarks(image);
  rules.push(...plates.filter(({ isRectangle }) => isRectangle));
  marks = takeDashedRules(image, marks, letterHeight);
  return withIndex({
    image,
    marks,
    rules,
    letterHeight,
    toLevel: undone(back),
    toOriginal: chained(back, ink.toOriginal),
  });
}

export function withIndex(scan: Omit<Scan, 'marksAt'>): Scan {
  return { ...scan, marksAt: indexRects(scan.marks, 2 * scan.letterHeight) };
}
