import { Refusal } from '../../core/errors.ts';
import type { BlankLine } from '../../core/signature-report.ts';
import type { GreyImage } from '../../core/grey-image.ts';
import { openImage } from '../../formats/image/open-image.ts';
import { blankLinesOfScan, LINE_SEARCH_PIXELS } from '../lines/scanned-lines.ts';
import type { Place, ShowFile, Surface } from '../shown-file.ts';
import { detectInImage } from './detector.ts';

export const showImage: ShowFile = async (bytes, context, work) => {
  const { pages, cutShort } = await openImage(bytes, context.settings);
  const searched: number[] = [];
  // Decoding takes as long as detecting, and most files have one page.
  let latest: { page: number; image: GreyImage } | undefined;
  async function imageOf(page: number): Promise<GreyImage> {
    if (latest?.page !== page) latest = { page, image: await pages[page - 1]!(LINE_SEARCH_PIXELS) };
    return latest.image;
  }

  async function search(page: number) {
    const marks = await detectInImage(await imageOf(page), context);
    searched.unshift(page);
    return marks.map((mark) => ({ page, ...mark }));
  }

  async function blankLines(taken: Place[]): Promise<BlankLine[]> {
    const lines: BlankLine[] = [];
    for (const page of searched) {
      lines.push(
        ...(await blankLinesOfScan({ page, image: await imageOf(page), finer: pages[page - 1]! }, taken, context)),
      );
    }
    return lines;
  }

  const surfaces = pages.map((_, index): Surface => ({ page: index + 1, search: () => search(index + 1) }));
  if (cutShort) {
    const damage = new Refusal('corrupt', 'It is missing from the file. Scan or copy the file again.');
    surfaces.push({ page: pages.length + 1, search: () => Promise.reject(damage) });
  }
  return work({ surfaces: surfaces.reverse(), blankLines });
};
