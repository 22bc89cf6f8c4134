import { clipped, intersects, scaled, type Rect } from '../../core/geometry.ts';
import type { GreyImage } from '../../core/grey-image.ts';
import type { SignatureContext } from '../findings.ts';
import { detectOnPage, LETTER_SQUARE_INCHES, SEEN_PIXELS, withoutRepeats, type Mark } from './detector.ts';

/** In letter-sized sheets: from A3 to A0. A larger page is seen at the size of A0. */
const SHEETS = { least: 1.9, most: 17 };
/** In pixels. The network takes memory by the pixel, so it gets a part at a time. A signature fits in the overlap. */
const TILE = { side: 1024, overlap: 192 };

/** In dots an inch. Cameras and screens claim 72 or 96, which makes a poster of any photo of a letter. */
export const LEAST_SCAN_DENSITY = 140;

/** How many pixels show a large page's handwriting at its usual size. Gives nothing for a page of usual size. */
export function pixelsForCloseLook(squareInches: number): number | undefined {
  const sheets = squareInches / LETTER_SQUARE_INCHES;
  return sheets >= SHEETS.least ? Math.round(Math.min(sheets, SHEETS.most) * SEEN_PIXELS) : undefined;
}

/**
 * Adds the marks that are too small to be found on the page as a whole, as in a drawing's title block. With `drawn`,
 * only the parts that touch one of its areas are searched.
 */
export async function withCloseLook(
  marks: Mark[],
  page: GreyImage,
  context: SignatureContext,
  drawn?: { areas: Rect[]; width: number },
): Promise<Mark[]> {
  const areas = drawn?.areas.map((area) => scaled(area, page.width / drawn.width));
  const found = [...marks];
  for (const y0 of startsAlong(page.height)) {
    for (const x0 of startsAlong(page.width)) {
      const tile = clipped({ x0, y0, x1: x0 + TILE.side, y1: y0 + TILE.side }, page);
      if (areas && !areas.some((area) => intersects(area, tile))) continue;
      found.push(...(await detectOnPage(page, context, tile)));
      context.progress();
    }
  }
  return withoutRepeats(found);
}

function startsAlong(length: number): number[] {
  const step = TILE.side - TILE.overlap;
  return Array.from({ length: Math.max(1, Math.ceil((length - TILE.overlap) / step)) }, (_, index) => index * step);
}
