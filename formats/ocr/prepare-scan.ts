import { toGrey, toSharp, type GreyImage } from '../image/grey-image.ts';
import { boundsOf, indexRects, toBox, turnedBack, widthOf, type Rect } from '../../core/geometry.ts';
import type { Box } from '../../core/page-model.ts';
import { takeDashedRules } from './dashed-rules.ts';
import { findMarks, isLetterLike, type Mark } from './marks.ts';
import { measureText } from './measure-text.ts';
import { takeDarkBands, takeRules } from './rules.ts';
import type { Turn } from './strips.ts';

/** A page as Tesseract reads it best: black on white, level, without ruling lines, and with letters of a good size. */
export interface Scan {
  image: GreyImage;
  marks: Mark[];
  /** The marks that overlap an area. */
  marksAt: (area: Rect) => Mark[];
  rules: Rect[];
  letterHeight: number;
  /** Where an area lies in the picture as it came, before that was scaled and turned. */
  toShown: (area: Rect) => Box;
}

/** In pixels. Letters within the range are left at their size. */
const LETTER_HEIGHT = { min: 17, best: 24, max: 32 };
const MAX_ENLARGEMENT = 4;
const MAX_PIXELS = 40e6;
/** Tesseract keeps coordinates in 16 bits. */
const MAX_SIDE = 32_000;
/** Turning blurs a little, so lines that rise by less than this many letter heights are left as they are. */
const HARMLESS_RISE = 0.5;

/** Takes an evenly lit image, and may draw on it. Undefined for one with nothing on it that could be a letter. */
export async function prepareScan(image: GreyImage): Promise<Scan | undefined> {
  const marks = findMarks(image);
  const text = measureText(marks);
  if (!text) return undefined;

  const quarters = Math.round(text.turn / 90) * 90;
  const rise =
    Math.tan((Math.abs(text.turn - quarters) * Math.PI) / 180) * widthOf(boundsOf(marks.filter(isLetterLike)));
  const turn = rise > HARMLESS_RISE * text.letterHeight ? text.turn : quarters;
  const scale = scaleFor(image, text.letterHeight, turn);
  const letterHeight = text.letterHeight * scale;
  if (turn === 0 && scale === 1) return withoutRules(image, marks, letterHeight, (area) => toBox(area, image));

  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const level = await toGrey(
    toSharp(image).resize(width, height, { fit: 'fill' }).rotate(turn, { background: 'white' }),
  );
  const resized = { width: width!, height: height! };
  return withoutRules(level, findMarks(level), letterHeight, (area) =>
    toBox(turnedBack(area, turn, resized, level), resized),
  );
}

export async function turnScan(scan: Scan, turn: Turn): Promise<Scan> {
  if (turn === 0) return scan;
  const { image, letterHeight } = scan;
  let { rules } = scan;
  let { width, height } = image;
  for (let turned = 0; turned < turn; turned += 90) {
    rules = rules.map(({ x0, y0, x1, y1 }) => ({ x0: height - y1, y0: x0, x1: height - y0, y1: x1 }));
    [width, height] = [height, width];
  }
  const turned = await toGrey(toSharp(image).rotate(turn));
  return scanOf(turned, findMarks(turned), rules, letterHeight, (area) =>
    scan.toShown(turnedBack(area, turn, image, turned)),
  );
}

function scanOf(image: GreyImage, marks: Mark[], rules: Rect[], letterHeight: number, toShown: Scan['toShown']): Scan {
  return { image, marks, marksAt: indexRects(marks, 2 * letterHeight), rules, letterHeight, toShown };
}

function scaleFor({ width, height }: GreyImage, letterHeight: number, turn: number): number {
  const isGood = letterHeight >= LETTER_HEIGHT.min && letterHeight <= LETTER_HEIGHT.max;
  const [sin, cos] = [Math.abs(Math.sin((turn * Math.PI) / 180)), Math.abs(Math.cos((turn * Math.PI) / 180))];
  const [turnedWidth, turnedHeight] = [width * cos + height * sin, width * sin + height * cos];
  return Math.min(
    isGood ? 1 : LETTER_HEIGHT.best / letterHeight,
    MAX_ENLARGEMENT,
    Math.sqrt(MAX_PIXELS / (turnedWidth * turnedHeight)),
    MAX_SIDE / Math.max(turnedWidth, turnedHeight),
  );
}

function withoutRules(image: GreyImage, marks: Mark[], letterHeight: number, toShown: Scan['toShown']): Scan {
  const rules = takeDarkBands(image, marks, letterHeight).concat(takeRules(image, letterHeight));
  const left = rules.length > 0 ? findMarks(image) : marks;
  return scanOf(image, takeDashedRules(image, left, letterHeight), rules, letterHeight, toShown);
}
