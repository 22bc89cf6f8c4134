import { sum } from '../../core/collections.ts';
import { areaOf, boundsOf, groupRects, grown, heightOf, widthOf, type Rect } from '../../core/geometry.ts';
import type { Picture } from './drawing.ts';
import type { PdfPage } from './place-page.ts';

/** A part of a page to be drawn for OCR, with the number of pixels to draw it in. */
export type PictureArea = Rect & { pixels: number };

/** In points. Strips and tiles of one scan may be this far apart, and no word fits into a smaller picture. */
const SEAM = 1.5;
const SMALLEST = { side: 5, area: 100 };
/** A page with more pictures than this, or with this share of it in one, is drawn whole. */
const MOST_AREAS = 24;
const WHOLE_PAGE = 0.65;
/** In pixels for each square point. */
const DENSITY = { coarse: (150 / 72) ** 2, print: (300 / 72) ** 2 };
/** A picture that is shown small keeps this many of its pixels, and one that fills the page the second number. */
const KEPT_PIXELS = { small: 1e6, page: 9e6 };
const MOST_PIXELS = 20e6;

/** The pictures of a page. Those that touch are one, as are the strips of a scan and the layers that copiers make of it. */
export function pictureAreasOf(page: PdfPage): PictureArea[] {
  const shown = page.pictures.filter((picture) => areaOf(onPage(picture, page)) > 0);
  const cellSize = Math.max(page.width, page.height) / 16;
  const areas = groupRects(
    shown.map((picture) => ({ ...onPage(picture, page), picture })),
    cellSize,
    (rect) => grown(rect, SEAM),
  )
    .map((group) => ({ rect: boundsOf(group), pictures: group.map(({ picture }) => picture) }))
    .filter(({ rect }) => Math.min(widthOf(rect), heightOf(rect)) >= SMALLEST.side && areaOf(rect) >= SMALLEST.area);
  if (areas.length > MOST_AREAS || areas.some(({ rect }) => areaOf(rect) > WHOLE_PAGE * page.width * page.height))
    return [wholePageOf(page)];
  return areas.map(({ rect, pictures }) => ({
    ...rect,
    pixels: pixelsFor(areaOf(rect), densityOf(pictures), KEPT_PIXELS.small),
  }));
}

/** At the resolution of its scan if it is one, and else at that of print. */
export function wholePageOf({ width, height, pictures, outlines }: PdfPage, withText = false): PictureArea {
  const isScan = !withText && outlines === 0 && sum(pictures, areaOf) > WHOLE_PAGE * width * height;
  const density = isScan ? densityOf(pictures) : DENSITY.print;
  return { x0: 0, y0: 0, x1: width, y1: height, pixels: pixelsFor(width * height, density, KEPT_PIXELS.page) };
}

function densityOf(pictures: readonly Picture[]): number {
  return pictures.reduce((most, picture) => Math.max(most, picture.pixels / areaOf(picture) || 0), 0);
}

/** A coarse picture is drawn twice as fine, so that its pixels need not fall on those of the drawing. */
function pixelsFor(area: number, density: number, kept: number): number {
  const wanted = area * Math.max(density, Math.min(4 * density, DENSITY.coarse));
  return Math.max(1, Math.min(wanted, Math.max(area * DENSITY.print, kept), MOST_PIXELS));
}

function onPage({ x0, y0, x1, y1 }: Rect, { width, height }: PdfPage): Rect {
  const [left, top] = [Math.max(0, x0), Math.max(0, y0)];
  return { x0: left, y0: top, x1: Math.max(left, Math.min(width, x1)), y1: Math.max(top, Math.min(height, y1)) };
}
