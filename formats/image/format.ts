import type { Format } from '../format.ts';

/* eslint-disable no-control-regex */
export const jpeg = imageFormat('JPEG', /^\xff\xd8\xff/);
export const png = imageFormat('PNG', /^\x89PNG/);
export const tiff = imageFormat('TIFF', /^(?:II[*+]\0|MM\0[*+])/);
// Text may start with "BM" too, so the length of the second header is checked.
export const bmp = imageFormat('BMP', /^BM[^]{12}[\x0c\x10\x28\x34\x38\x40\x6c\x7c]\0\0\0/);
export const webp = imageFormat('WEBP', /^RIFF[^]{4}WEBPVP8/);
export const gif = imageFormat('GIF', /^GIF8[79]a[^]{0,32}[\0-\x08]/);
// The general brand `mif1` stands for both, and the brands after it tell them apart.
export const avif = imageFormat('AVIF', /^\0[^]{3}ftyp(?:mif1[^]{4,20}?)?avi[fs]/);
export const heic = imageFormat('HEIC', /^\0[^]{3}ftyp(?:he[iv][cx]|m[is]f1)/);
/* eslint-enable no-control-regex */

function imageFormat<Type extends string>(type: Type, signature: RegExp): Format<Type> {
  return {
    type,
    version: 2,
    sniff: ({ head }) => signature.test(head),
    read: async (bytes, context) => (await import('./read-image.ts')).readImage(bytes, context),
    async render(bytes, number, maxPixels, settings) {
      const { openImage } = await import('./open-image.ts');
      return (await openImage(bytes, settings)).pictureOf(number - 1, maxPixels);
    },
  };
}
