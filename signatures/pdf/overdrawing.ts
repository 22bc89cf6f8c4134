import { areaOf, clipped, fromBox, type Rect } from '../../core/geometry.ts';
import { crop, type GreyImage } from '../../core/grey-image.ts';
import { withDocument } from '../../formats/pdf/document.ts';
import { render } from '../../formats/pdf/render.ts';
import type { ShownWidget } from './form-changes.ts';

/** About 144 dots an inch. */
const PAGE_PIXELS = 2e6;
/** Of the page. A field that is larger has room for more than a signature. */
const LARGEST_FIELD = 0.15;
/** In pixels: about one letter. */
const CELL = 16;
/** In grey levels, between pixels that are two apart. */
const EDGE = { least: 90, gone: 25 };
/** A letter has more edges than this in a cell, and a dotted line has fewer. */
const FEWEST_EDGES = 36;
const LOST_SHARE = 0.7;

/**
 * Whether a new signature field hides something that the signed revision printed. People sign across lines and
 * captions, so it is not enough that the field lies over print: the print must be gone from the picture.
 */
export async function coversPrint({ page, box }: ShownWidget, signed: Buffer, current: Buffer): Promise<boolean> {
  if (areaOf(fromBox(box, { width: 1, height: 1 })) > LARGEST_FIELD) return true;
  const [before, after] = [await draw(signed, page), await draw(current, page)];
  const area = clipped(fromBox(box, before), before);
  for (let y0 = area.y0; y0 < area.y1; y0 += CELL / 2) {
    for (let x0 = area.x0; x0 < area.x1; x0 += CELL / 2) {
      const cell = { x0, y0, x1: Math.min(x0 + CELL, area.x1), y1: Math.min(y0 + CELL, area.y1) };
      if (hasLostPrint(cell, before, after)) return true;
    }
  }
  return false;
}

/** Programs give an empty field a blank look when they save a file, so the pictures decide, and not the objects. */
export async function looksOtherwise({ page, box }: ShownWidget, signed: Buffer, current: Buffer): Promise<boolean> {
  const [before, after] = [await draw(signed, page), await draw(current, page)];
  const area = clipped(fromBox(box, before), before);
  const now = crop(after, area).pixels;
  return crop(before, area).pixels.some((grey, at) => Math.abs(grey - now[at]!) > EDGE.gone);
}

function draw(pdf: Buffer, page: number): Promise<GreyImage> {
  return withDocument(pdf, (document) => render(document, page, PAGE_PIXELS, { withFields: true }));
}

/** Only edges from left to right count, of which a level rule has none. */
function hasLostPrint({ x0, y0, x1, y1 }: Rect, before: GreyImage, after: GreyImage): boolean {
  const stepAt = ({ pixels }: GreyImage, at: number): number => Math.abs(pixels[at]! - pixels[at + 2]!);
  let [edges, lost] = [0, 0];
  for (let y = y0; y < y1; y++) {
    for (let at = y * before.width + x0; at < y * before.width + x1 - 2; at++) {
      if (stepAt(before, at) < EDGE.least) continue;
      edges++;
      if (stepAt(after, at) < EDGE.gone) lost++;
    }
  }
  return edges >= FEWEST_EDGES && lost >= LOST_SHARE * edges;
}
