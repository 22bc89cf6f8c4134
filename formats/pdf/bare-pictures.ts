// Most pictures are shown just as they are stored. Decoding one costs a fraction of drawing its part of the page.
import sharp from 'sharp';
import { fromBox, grown, heightOf, intersects, widthOf, type Rect } from '../../core/geometry.ts';
import { toGrey, toSharp, type GreyImage } from '../../core/grey-image.ts';
import type { Box } from '../../core/page-model.ts';
import type { PdfDocument } from './document.ts';
import { paintOf } from './hidden/paint.ts';
import { listOf, type Pdfium } from './pdfium.ts';
import { movedRect, shownViewOf } from './view.ts';

export interface BarePicture {
  image: GreyImage;
  /** The image lacks its mask, which may hide a part of it, or give it the shape of letters. */
  mayHaveMask: boolean;
}

/** Gives a box of the page in about so many pixels, if one picture fills it with no crop, turn or cover. */
export type DecodeBarePicture = (box: Box, pixelCount: number) => Promise<BarePicture | undefined>;

type Size = Pick<GreyImage, 'width' | 'height'>;

/** In points. */
const SAME_EDGE = 1.5;
/** A larger picture would take too much memory when it is decoded whole. */
const MOST_PIXELS = 16e6;
const SEGMENTS_OF_BOX = 5;
const JPEG_START = 0xffd8;
/** For each of PDFium's formats of a bitmap that has no transparency. */
const BYTES_OF_PIXEL: Partial<Record<number, number>> = { 1: 1, 2: 3, 3: 4 };
/** PDFium's own shares of red, green and blue in a grey, out of 256. */
const SHARE = { red: 77, green: 151, blue: 28 };
const AS_PDFIUM_SCALES = { fit: 'fill', kernel: 'linear' } as const;

export function barePictureDecoder(document: PdfDocument, page: number): DecodeBarePicture {
  const { pdfium } = document;
  const view = shownViewOf(pdfium, page);
  const { fills } = paintOf(pdfium, page, view, document.hasLayeredForms);
  return async (box, pixelCount) => {
    const area = fromBox(box, view);
    const inner = grown(area, -SAME_EDGE);
    const top = fills.findLast((fill) => intersects(fill, inner));
    if (!top?.plainMatrix || !isSame(top, area) || hasShapedClip(pdfium, top.object)) return undefined;
    const [a, b, c, d] = top.plainMatrix;
    const isUpright = a > 0 && d < 0 && Math.abs(b) + Math.abs(c) < SAME_EDGE;
    if (!isUpright || !isSame(movedRect({ x0: 0, y0: 0, x1: 1, y1: 1 }, top.plainMatrix), area)) return undefined;

    if (!pdfium.FPDFImageObj_GetImagePixelSize(top.object, pdfium.out[0], pdfium.out[1])) return undefined;
    const stored = { width: pdfium.integerAt(pdfium.out[0]), height: pdfium.integerAt(pdfium.out[1]) };
    if (stored.width * stored.height > MOST_PIXELS) return undefined;
    const scale = Math.sqrt(pixelCount / (widthOf(area) * heightOf(area)));
    const whole = (length: number): number => Math.max(1, Math.round(length * scale));
    const size = { width: whole(widthOf(area)), height: whole(heightOf(area)) };
    const jpeg = jpegOf(pdfium, top.object);
    const image = jpeg ? await decodeJpeg(jpeg, stored, size) : bitmapOf(pdfium, top.object, page);
    if (!image) return undefined;
    const fits = Math.abs(image.width - size.width) <= 1 && Math.abs(image.height - size.height) <= 1;
    return {
      image: fits ? image : await toGrey(toSharp(image).resize(size.width, size.height, AS_PDFIUM_SCALES)),
      mayHaveMask: document.mayHaveMask(stored.width),
    };
  };
}

function isSame(a: Rect, b: Rect): boolean {
  return (['x0', 'y0', 'x1', 'y1'] as const).every((edge) => Math.abs(a[edge] - b[edge]) <= SAME_EDGE);
}

function hasShapedClip(pdfium: Pdfium, object: number): boolean {
  const clip = pdfium.FPDFPageObj_GetClipPath(object);
  return listOf(pdfium.FPDFClipPath_CountPaths(clip), (path) => pdfium.FPDFClipPath_CountPathSegments(clip, path)).some(
    (segments) => segments > SEGMENTS_OF_BOX,
  );
}

function jpegOf(pdfium: Pdfium, picture: number): Buffer | undefined {
  const filter = pdfium.textOf((buffer, size) => pdfium.FPDFImageObj_GetImageFilter(picture, 0, buffer, size), 'utf8');
  const length = filter === 'DCTDecode' ? pdfium.FPDFImageObj_GetImageDataRaw(picture, 0, 0) : 0;
  if (length < 2) return undefined;
  const buffer = pdfium.allocate(length);
  pdfium.FPDFImageObj_GetImageDataRaw(picture, buffer, length);
  const bytes = Buffer.from(pdfium.heap().subarray(buffer, buffer + length));
  pdfium.free(buffer);
  return bytes.readUInt16BE() === JPEG_START ? bytes : undefined;
}

/** Gives nothing for a damaged one, of which PDFium may still draw a part. */
async function decodeJpeg(jpeg: Buffer, stored: Size, wanted: Size): Promise<GreyImage | undefined> {
  const pipeline = sharp(jpeg, { ignoreIcc: true, limitInputPixels: Math.max(1, stored.width * stored.height) });
  if (wanted.width < stored.width - 1) pipeline.resize(wanted.width, wanted.height, AS_PDFIUM_SCALES);
  const decoded = await pipeline
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch(() => undefined);
  if (!decoded) return undefined;
  const { data, info } = decoded;
  return inGrey(data, info, info.width * info.channels, info.channels, 'rgb');
}

/** Gives nothing for a stencil, whose colour is not in its pixels, and which has no colour space. */
function bitmapOf(pdfium: Pdfium, picture: number, page: number): GreyImage | undefined {
  const [metadata] = pdfium.out;
  const colourSpace = metadata + 20;
  if (!pdfium.FPDFImageObj_GetImageMetadata(picture, page, metadata) || !pdfium.integerAt(colourSpace))
    return undefined;
  const bitmap = pdfium.FPDFImageObj_GetBitmap(picture);
  if (!bitmap) return undefined;
  const size = { width: pdfium.FPDFBitmap_GetWidth(bitmap), height: pdfium.FPDFBitmap_GetHeight(bitmap) };
  const [buffer, stride] = [pdfium.FPDFBitmap_GetBuffer(bitmap), pdfium.FPDFBitmap_GetStride(bitmap)];
  const step = BYTES_OF_PIXEL[pdfium.FPDFBitmap_GetFormat(bitmap)];
  const image = step ? inGrey(pdfium.heap().subarray(buffer), size, stride, step, 'bgr') : undefined;
  pdfium.FPDFBitmap_Destroy(bitmap);
  return image;
}

/** `stride` and `step` are the bytes of a row and of a pixel. */
function inGrey(
  data: Uint8Array,
  { width, height }: Size,
  stride: number,
  step: number,
  order: 'rgb' | 'bgr',
): GreyImage {
  const pixels = new Uint8Array(width * height);
  const first = order === 'rgb' ? SHARE.red : SHARE.blue;
  const last = order === 'rgb' ? SHARE.blue : SHARE.red;
  for (let y = 0; y < height; y++) {
    if (step === 1) pixels.set(data.subarray(y * stride, y * stride + width), y * width);
    else
      for (let to = y * width, at = y * stride; to < (y + 1) * width; to++, at += step)
        pixels[to] = (first * data[at]! + SHARE.green * data[at + 1]! + last * data[at + 2]!) >> 8;
  }
  return { pixels, width, height };
}
