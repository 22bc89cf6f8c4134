import sharp, { type Sharp } from 'sharp';
import type { Rect } from './geometry.ts';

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

/** A copy of an area that lies inside the image, in whole pixels. */
export function crop(image: GreyImage, { x0, y0, x1, y1 }: Rect): GreyImage {
  const [width, height] = [x1 - x0, y1 - y0];
  const pixels = new Uint8Array(width * height);
  for (let y = y0; y < y1; y++)
    pixels.set(image.pixels.subarray(y * image.width + x0, y * image.width + x1), (y - y0) * width);
  return { pixels, width, height };
}

/** How many pixels have each grey. */
export function greyCounts(pixels: Uint8Array): Uint32Array {
  const counts = new Uint32Array(WHITE + 1);
  for (let at = 0; at < pixels.length; at++) counts[pixels[at]!]!++;
  return counts;
}

/** The grey that this share of the pixels is darker than. Counting is much quicker than sorting them. */
export function greyAtShare(pixels: Uint8Array, share: number): number {
  let darker = Math.floor((pixels.length - 1) * share);
  return greyCounts(pixels).findIndex((count) => (darker -= count) < 0);
}

export function inverted(image: GreyImage): GreyImage {
  const pixels = new Uint8Array(image.pixels.length);
  for (let at = 0; at < pixels.length; at++) pixels[at] = WHITE - image.pixels[at]!;
  return { ...image, pixels };
}

export function toSharp({ pixels, width, height }: GreyImage): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 1 }, limitInputPixels: false });
}

export async function toGrey(pipeline: Sharp): Promise<GreyImage> {
  const { data, info } = await pipeline.toColourspace('b-w').raw().toBuffer({ resolveWithObject: true });
  return { pixels: data, width: info.width, height: info.height };
}

/** Scaled to about this many pixels, in its own shape. */
export async function withPixels(image: GreyImage, pixels: number): Promise<GreyImage> {
  const scale = Math.sqrt(pixels / image.pixels.length);
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  if (width === image.width && height === image.height) return image;
  return toGrey(toSharp(image).resize(width, height, { fit: 'fill' }));
}

export function withMargin(image: GreyImage, margin: number): Promise<GreyImage> {
  return toGrey(
    toSharp(image).extend({ top: margin, bottom: margin, left: margin, right: margin, background: 'white' }),
  );
}
