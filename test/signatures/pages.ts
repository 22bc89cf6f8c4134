import { rgb } from '@cantoo/pdf-lib';
import { expect } from 'vitest';
import { AUTOGRAPH, autographPath } from '../../scripts/examples/signing/autograph.ts';
import { HEIGHT, PROSE, WIDTH, type Sheet } from '../formats/pdf/make-pdf.ts';

/** Where `signAt` puts a signature by default, in points from the top left. */
export const SPOT = { x: 70, y: 360 };
export const SPOT_BOX = [
  SPOT.x / WIDTH,
  SPOT.y / HEIGHT,
  (SPOT.x + AUTOGRAPH.width) / WIDTH,
  (SPOT.y + AUTOGRAPH.height) / HEIGHT,
];

export const near = (box: number[], tolerance = 0.025) =>
  box.map((edge) => expect.toSatisfy((found: number) => Math.abs(found - edge) < tolerance, `near ${edge}`));

export const letter = (sheet: Sheet) =>
  sheet.lines([...PROSE, ...PROSE, ...PROSE], 70, 150).text('Yours sincerely,', 70, 350);

export function signAt(sheet: Sheet, { x, y } = SPOT, seed = 1) {
  sheet.page.drawSvgPath(autographPath(seed), { x, y: HEIGHT - y, borderColor: rgb(0.1, 0.2, 0.6), borderWidth: 1 });
  return sheet;
}

export const signedLetter = (sheet: Sheet) => signAt(letter(sheet));

/** SVG paths, as a pen would draw them: "12/3/26", and three letters with a stroke under them. */
export const PEN_STROKES = {
  date: `M0 6L5 0L2 16M9 3C14 -3 21 3 8 16L18 15M29 -3L20 19M32 2C42 -3 42 5 35 7C44 8 39 19 30 14M52 -3L43 19
    M55 3C60 -3 67 3 54 16L64 15M75 0C65 4 64 17 71 16C78 13 75 5 67 10`,
  scrawl: 'M5 35C20 -10 35 -5 22 25C14 42 5 30 30 18C45 8 36 36 48 22C56 12 52 32 62 20L85 10M0 44L80 26',
};

export function write(sheet: Sheet, path: string, x: number, y: number, scale = 1) {
  sheet.page.drawSvgPath(path, { x, y: HEIGHT - y, scale, borderWidth: 1 / scale });
  return sheet;
}
