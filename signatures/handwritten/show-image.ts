import sharp from 'sharp';
import { Refusal } from '../../core/errors.ts';
import type { BlankLine } from '../../core/signature-report.ts';
import { withPixels, type GreyImage } from '../../core/grey-image.ts';
import { openImage } from '../../formats/image/open-image.ts';
import { blankLinesOfScan, LINE_SEARCH_PIXELS } from '../lines/scanned-lines.ts';
import type { Place, Searched, ShowFile, Surface } from '../shown-file.ts';
import { mayShowTypedMark } from '../typed/scanned-marks.ts';
import { detectInImage, SEEN_PIXELS } from './detector.ts';
import { LEAST_SCAN_DENSITY, pixelsForCloseLook, withCloseLook } from './large-pages.ts';
import { whyIllegible } from './page-look.ts';

export const showImage: ShowFile = async (bytes, context, work) => {
  const { pages, cutShort } = await openImage(bytes, context.settings);
  const searched: number[] = [];
  // Decoding takes as long as detecting, and most files have one page.
  let latest: { page: number; image: GreyImage } | undefined;
  async function imageOf(page: number): Promise<GreyImage> {
    if (latest?.page !== page) latest = { page, image: await pages[page - 1]!(LINE_SEARCH_PIXELS) };
    return latest.image;
  }

  async function search(page: number): Promise<Searched> {
    const image = await imageOf(page);
    const seen = await withPixels(image, SEEN_PIXELS);
    let marks = await detectInImage(image, context, seen);
    const pixels = pixelsForCloseLook(await squareInchesOf(bytes, page));
    if (pixels) marks = await withCloseLook(marks, await withPixels(await pages[page - 1]!(pixels), pixels), context);
    searched.unshift(page);
    return { marks: marks.map((mark) => ({ page, ...mark })), illegible: whyIllegible(seen, image.pixels.length) };
  }

  async function pagesToRead(): Promise<number[]> {
    const numbers: number[] = [];
    for (const page of context.settings.ocr.enable ? searched : []) {
      if (await mayShowTypedMark(pages[page - 1]!, context)) numbers.push(page);
      context.progress();
    }
    return numbers;
  }

  async function blankLines(taken: Place[]): Promise<BlankLine[]> {
    const lines: BlankLine[] = [];
    for (const page of searched) {
      const scan = { page, image: await imageOf(page), finer: pages[page - 1]! };
      lines.push(...(await blankLinesOfScan(scan, taken, context)));
    }
    return lines;
  }

  const surfaces = pages.map((_, index): Surface => ({ page: index + 1, search: () => search(index + 1) }));
  if (cutShort) {
    const damage = new Refusal('corrupt', 'It is missing from the file. Scan or copy the file again.');
    surfaces.push({ page: pages.length + 1, search: () => Promise.reject(damage) });
  }
  return work({ surfaces: surfaces.reverse(), pagesToRead, blankLines });
};

/** The size of the paper, where the file gives one that a scanner may have written, and else 0. */
async function squareInchesOf(bytes: Buffer, page: number): Promise<number> {
  const facts = await sharp(bytes, { page: page - 1, limitInputPixels: false })
    .metadata()
    .catch(() => undefined);
  const density = facts?.density ?? 0;
  return facts && density >= LEAST_SCAN_DENSITY ? (facts.width * facts.height) / density ** 2 : 0;
}
