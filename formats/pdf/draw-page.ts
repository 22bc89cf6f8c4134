import sharp, { type Matrix3x3, type Sharp } from 'sharp';
import { withDocument } from './document.ts';
import { render } from './render.ts';

/** PDFium gives blue first, and sharp expects red first. */
const SWAP_RED_AND_BLUE: Matrix3x3 = [
  [0, 0, 1],
  [0, 1, 0],
  [1, 0, 0],
];

export async function drawPage(bytes: Buffer, number: number, maxPixels: number): Promise<Sharp> {
  const { pixels, width, height } = await withDocument(bytes, (document) =>
    Promise.resolve(render(document, number, maxPixels, { withFields: true, inColour: true })),
  );
  return sharp(pixels, { raw: { width, height, channels: 3 } }).recomb(SWAP_RED_AND_BLUE);
}
