/** What the directory of a TIFF file says about one page. */
export interface TiffPage {
  /** Its place among the file's images, thumbnails included. */
  index: number;
  width: number;
  height: number;
  bytesPerPixel: number;
  /** Horizontal over vertical resolution: how much higher than wide a pixel is. */
  pixelShape: number;
}

export interface TiffDirectory {
  pages: TiffPage[];
  /**
   * Where the chain of pages leads out of the file or back into itself: a copy whose chain ends before that.
   * sharp reads no page of a file with a broken chain.
   */
  mended?: Buffer;
}

const TAG = { subfileType: 254, width: 256, height: 257, bits: 258, samples: 277, xResolution: 282, yResolution: 283 };
const WANTED_TAGS = new Set(Object.values(TAG));
const TYPE = { short: 3, rational: 5, long8: 16 };
const THUMBNAIL_OR_MASK = 0b101;
const BIG_TIFF = 43;

export function isTiff(bytes: Buffer): boolean {
  return ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].includes(bytes.toString('latin1', 0, 4));
}

/**
 * Lists the pages, and stops at one more than `maxPages`. sharp cannot do this job: it reports no vertical
 * resolution, and it walks the whole directory again for each page that it is asked about.
 */
export function readTiffDirectory(bytes: Buffer, maxPages: number): TiffDirectory {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = bytes.toString('latin1', 0, 2) === 'II';
  const uint = (at: number, size: number): number => {
    if (size === 8) return Number(view.getBigUint64(at, littleEndian));
    return size === 4 ? view.getUint32(at, littleEndian) : view.getUint16(at, littleEndian);
  };
  const [countSize, offsetSize] = uint(2, 2) === BIG_TIFF ? [8, 8] : [2, 4];
  const entrySize = 4 + 2 * offsetSize;

  const firstValue = (entry: number): number => {
    const type = uint(entry + 2, 2);
    const size = type === TYPE.short ? 2 : type === TYPE.rational || type === TYPE.long8 ? 8 : 4;
    const field = entry + 4 + offsetSize;
    const at = size * uint(entry + 4, offsetSize) > offsetSize ? uint(field, offsetSize) : field;
    if (at + size > bytes.length) return NaN;
    return type === TYPE.rational ? uint(at, 4) / uint(at + 4, 4) : uint(at, size);
  };

  const pages: TiffPage[] = [];
  let directoryBytes = 0;
  const seen = new Set<number>();
  let link = offsetSize;
  const broken = (): TiffDirectory => ({
    pages,
    mended: pages.length > 0 ? Buffer.from(bytes).fill(0, link, link + offsetSize) : undefined,
  });
  try {
    let at = uint(link, offsetSize);
    while (at !== 0 && pages.length <= maxPages) {
      const end = at + countSize + uint(at, countSize) * entrySize;
      directoryBytes += end - at;
      if (seen.has(at) || directoryBytes > bytes.length) return broken();
      const next = uint(end, offsetSize);
      const tags = new Map<number, number>();
      for (let entry = at + countSize; entry < end; entry += entrySize) {
        if (WANTED_TAGS.has(uint(entry, 2))) tags.set(uint(entry, 2), firstValue(entry));
      }
      if (pages.length === 0 || !((tags.get(TAG.subfileType) ?? 0) & THUMBNAIL_OR_MASK)) {
        pages.push(pageOf(tags, seen.size));
      }
      seen.add(at);
      [link, at] = [end, next];
    }
    return { pages };
  } catch (error) {
    if (error instanceof RangeError) return broken();
    throw error;
  }
}

function pageOf(tags: Map<number, number>, index: number): TiffPage {
  const value = (tag: number): number => tags.get(tag) || 1;
  return {
    index,
    width: value(TAG.width),
    height: value(TAG.height),
    bytesPerPixel: value(TAG.samples) * Math.ceil(value(TAG.bits) / 8),
    pixelShape: value(TAG.xResolution) / value(TAG.yResolution),
  };
}
