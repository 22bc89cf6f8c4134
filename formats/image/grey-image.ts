import sharp, { type Sharp } from 'sharp';

// A reader has one core, and no image is opened twice.
sharp.concurrency(1);
sharp.cache(false);

/** One byte a pixel, row by row: 0 is black. */
export interface GreyImage {
  pixels: Uint8Array;
  width: number;
  height: number;
}

export const WHITE = 255;

export function blankImage(width: number, height: number): GreyImage {
  return { pixels: new Uint8Array(width * height).fill(WHITE), width, height };
}

export function toSharp({ pixels, width, height }: GreyImage): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 1 }, limitInputPixels: false });
}

export async function toGrey(pipeline: Sharp): Promise<GreyImage> {
  const { data, info } = await pipeline.toColourspace('b-w').raw().toBuffer({ resolveWithObject: true });
  return { pixels: data, width: info.width, height: info.height };
}
