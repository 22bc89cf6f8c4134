import sharp, { type Sharp } from 'sharp';
import { messageOf, Refusal } from '../../core/errors.ts';
import type { ExtractionSettings } from '../../core/extraction.ts';
import { toGrey, type GreyImage } from '../../core/grey-image.ts';
import { isTiff, readTiffDirectory, type TiffPage } from './tiff-directory.ts';

/** Gives a page as a viewer shows it, on white and shrunk to at most `maxPixels`, or throws a `corrupt` refusal. */
export type DecodePage = (maxPixels?: number) => Promise<GreyImage>;

export interface ImageFile {
  pages: DecodePage[];
  /** The same in its own colours, not yet decoded. `index` counts from 0. */
  pictureOf(index: number, maxPixels: number): Promise<Sharp>;
  /** The file promises more pages than it holds. */
  cutShort: boolean;
}

type OpenPage = (maxPixels?: number) => Sharp | Promise<Sharp>;

/** A4 at 600 dpi fits. Larger pages are shrunk while they are decoded. */
const MAX_DECODED_PIXELS = 36e6;
/** A standard fax has 204 by 98 dots an inch, a superfine one 204 by 391. */
const FAX_PIXEL_SHAPES = [2, 0.5];
const FAX_SHAPE_TOLERANCE = 0.1;
/** Height over width, from a landscape to a legal sheet. */
const SHEET_SHAPE = { min: 0.75, max: 1.8 };
const BMP = { widthAt: 18, heightAt: 22, decodedBytesPerPixel: 4 };
const BYTES_PER_SAMPLE: Partial<Record<string, number>> = { ushort: 2, short: 2, float: 4 };
const MEBIBYTE = 1024 ** 2;

/** Reads only the header, and refuses what is damaged there or past a limit. */
export async function openImage(bytes: Buffer, settings: ExtractionSettings): Promise<ImageFile> {
  return refusingDamage(async () => {
    const openSingle = bytes.toString('latin1', 0, 2) === 'BM' ? openBmp : openPicture;
    const { pages, cutShort } = isTiff(bytes)
      ? openTiff(bytes, settings)
      : {
          pages: isHeic(bytes) ? await openHeic(bytes, settings) : [await openSingle(bytes, settings)],
          cutShort: false,
        };
    return {
      pages: pages.map((page) => (maxPixels) => refusingDamage(async () => toGrey(await page(maxPixels)))),
      pictureOf: async (index, maxPixels) => pages[index]!(maxPixels),
      cutShort,
    };
  });
}

async function openPicture(bytes: Buffer, settings: ExtractionSettings): Promise<OpenPage> {
  const { autoOrient, channels, depth } = await load(bytes).metadata();
  const { width, height } = autoOrient;
  checkSize(width, height, channels * (BYTES_PER_SAMPLE[depth] ?? 1), settings);
  return (maxPixels) => fitted(load(bytes), width, height, maxPixels);
}

function isHeic(bytes: Buffer): boolean {
  const brands = bytes.toString('latin1', 4, 40);
  return brands.startsWith('ftyp') && !/avi[fs]/.test(brands);
}

async function openHeic(bytes: Buffer, settings: ExtractionSettings): Promise<OpenPage[]> {
  const images = await (await import('./heic.ts')).heicImagesOf(bytes);
  checkPageCount(images.length, settings);
  return images.map((image) => {
    const { width, height } = image;
    checkSize(width, height, 4, settings);
    const raw = { width, height, channels: 4 as const };
    return async (maxPixels) =>
      fitted(sharp(await image.pixels(), { raw, limitInputPixels: false }), width, height, maxPixels);
  });
}

function checkPageCount(count: number, { maxPages }: ExtractionSettings): void {
  if (count <= maxPages) return;
  throw new Refusal(
    'too-many-pages',
    `The image has more than ${maxPages} pages. Split the file, or raise the page limit.`,
  );
}

async function openBmp(bytes: Buffer, settings: ExtractionSettings): Promise<OpenPage> {
  const width = bytes.readUInt32LE(BMP.widthAt);
  const height = Math.abs(bytes.readInt32LE(BMP.heightAt));
  checkSize(width, height, BMP.decodedBytesPerPixel, settings);
  const bmp = await import('bmp-ts');
  return (maxPixels) => {
    const { data } = bmp.decode(bytes, { toRGBA: true, maxResolutionInMP: Infinity });
    const picture = sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false });
    // Most BMP files have no transparency, and then the fourth byte is 0 throughout.
    if (!data.some((value, at) => at % 4 === 3 && value !== 0))
      for (let at = 3; at < data.length; at += 4) data[at] = 255;
    return fitted(picture, width, height, maxPixels);
  };
}

function openTiff(bytes: Buffer, settings: ExtractionSettings): { pages: OpenPage[]; cutShort: boolean } {
  const { pages, mended } = readTiffDirectory(bytes, settings.maxPages);
  if (pages.length === 0) throw new Error('its list of pages is missing');
  checkPageCount(pages.length, settings);
  for (const page of pages) checkSize(page.width, page.height, page.bytesPerPixel, settings);
  const openPage = async (page: TiffPage, maxPixels?: number): Promise<Sharp> => {
    const picture = load(mended ?? bytes, page.index);
    const { autoOrient } = await picture.metadata();
    const stretch = faxStretch(page);
    return autoOrient.width === page.width
      ? fitted(picture, page.width, page.height * stretch, maxPixels)
      : fitted(picture, page.height * stretch, page.width, maxPixels);
  };
  return {
    pages: pages.map((page) => (maxPixels) => openPage(page, maxPixels)),
    cutShort: mended !== undefined,
  };
}

/** Resolution tags are often wrong, so they count only where they describe a fax and the result is a sheet. */
function faxStretch({ width, height, pixelShape }: TiffPage): number {
  if (!FAX_PIXEL_SHAPES.some((shape) => Math.abs(pixelShape / shape - 1) < FAX_SHAPE_TOLERANCE)) return 1;
  const stretched = (height * pixelShape) / width;
  return (pixelShape > 1 ? stretched <= SHEET_SHAPE.max : stretched >= SHEET_SHAPE.min) ? pixelShape : 1;
}

function load(bytes: Buffer, page = 0): Sharp {
  return sharp(bytes, { page, failOn: 'error', autoOrient: true, limitInputPixels: false });
}

function fitted(picture: Sharp, width: number, height: number, maxPixels = MAX_DECODED_PIXELS): Sharp {
  const scale = Math.min(1, Math.sqrt(maxPixels / (width * height)));
  const [scaledWidth, scaledHeight] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  return picture.flatten({ background: 'white' }).resize(scaledWidth, scaledHeight, { fit: 'fill' });
}

function checkSize(width: number, height: number, bytesPerPixel: number, settings: ExtractionSettings): void {
  const size = width * height * bytesPerPixel;
  if (size <= settings.maxUnpackedBytes) return;
  throw new Refusal(
    'unpacks-too-large',
    `The image has ${width} by ${height} pixels and would unpack to ${Math.ceil(size / MEBIBYTE)} MiB, past the ` +
      `limit of ${Math.floor(settings.maxUnpackedBytes / MEBIBYTE)} MiB. Save it at a lower resolution, or raise the limit.`,
  );
}

async function refusingDamage<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof RangeError ? 'it ends too early' : messageOf(error).split('\n')[0];
    throw new Refusal('corrupt', `The image cannot be decoded (${cause}). Scan or export it again.`, { cause: error });
  }
}
