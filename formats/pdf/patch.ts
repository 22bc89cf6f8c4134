import { areaOf, grown, type Rect } from '../../core/geometry.ts';
import type { Pdfium } from './pdfium.ts';
import type { View } from './view.ts';

const BLUE_GREEN_RED_UNUSED = 3;
const WHITE = 0xffffffff;
const WITH_ANNOTATIONS = 1;
const MOST_PIXELS = 4e6;
const MARGIN = 2;
/** Out of 255. The eye tells light tints apart more easily than shades of black. */
const LEAST_CONTRAST = { light: 8, dark: 48 };
const BRIGHTEST_BLACK = 64;

/** A part of a page as a viewer draws it. */
export class Patch {
  /** In pixels a point. */
  readonly scale: number;
  readonly #pixels: Uint32Array;
  readonly #frame: Rect;

  /** `view` is the page as it is shown. A large area gets fewer pixels than `scale` asks for. */
  constructor(pdfium: Pdfium, page: number, view: View, area: Rect, scale: number) {
    const padded = grown(area, MARGIN);
    this.scale = Math.min(scale, Math.sqrt(MOST_PIXELS / areaOf(padded)));
    const { x0, y0, x1, y1 } = (this.#frame = this.#inPixels(padded));
    const [width, height] = [x1 - x0, y1 - y0];
    const buffer = pdfium.allocate(4 * width * height);
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, BLUE_GREEN_RED_UNUSED, buffer, 4 * width);
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    const [across, down] = [Math.round(view.width * this.scale), Math.round(view.height * this.scale)];
    pdfium.FPDF_RenderPageBitmap(bitmap, page, -x0, -y0, across, down, 0, WITH_ANNOTATIONS);
    this.#pixels = new Uint32Array(pdfium.heap().buffer, buffer, width * height).slice();
    pdfium.FPDFBitmap_Destroy(bitmap);
    pdfium.free(buffer);
  }

  /** As 0xrrggbb, row by row. */
  coloursIn(rect: Rect): number[] {
    const colours: number[] = [];
    this.#eachPixel(rect, (at) => colours.push(this.#pixels[at]! & 0xffffff));
    return colours;
  }

  /** The size, in points, of the box around the pixels of `rect` that differ in another drawing of the same area. */
  differenceIn(rect: Rect, other: Patch): { width: number; height: number } {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    this.#eachPixel(rect, (at, x, y) => {
      if (!differ(this.#pixels[at]!, other.#pixels[at]!)) return;
      left = Math.min(left, x);
      top = Math.min(top, y);
      right = Math.max(right, x + 1);
      bottom = y + 1;
    });
    return { width: Math.max(right - left, 0) / this.scale, height: Math.max(bottom - top, 0) / this.scale };
  }

  #inPixels({ x0, y0, x1, y1 }: Rect): Rect {
    const { scale } = this;
    return {
      x0: Math.floor(x0 * scale),
      y0: Math.floor(y0 * scale),
      x1: Math.ceil(x1 * scale),
      y1: Math.ceil(y1 * scale),
    };
  }

  #eachPixel(rect: Rect, visit: (at: number, x: number, y: number) => unknown): void {
    const [frame, { x0, y0, x1, y1 }] = [this.#frame, this.#inPixels(rect)];
    for (let y = Math.max(y0, frame.y0); y < Math.min(y1, frame.y1); y++) {
      const row = (y - frame.y0) * (frame.x1 - frame.x0) - frame.x0;
      for (let x = Math.max(x0, frame.x0); x < Math.min(x1, frame.x1); x++) visit(row + x, x, y);
    }
  }
}

export function isBlack(colour: number): boolean {
  return Math.max((colour >> 16) & 0xff, (colour >> 8) & 0xff, colour & 0xff) <= BRIGHTEST_BLACK;
}

/** The largest difference in red, green or blue. */
export function contrastOf(a: number, b: number): number {
  return Math.max(
    Math.abs(((a >> 16) & 0xff) - ((b >> 16) & 0xff)),
    Math.abs(((a >> 8) & 0xff) - ((b >> 8) & 0xff)),
    Math.abs((a & 0xff) - (b & 0xff)),
  );
}

/** Whether a reader can tell two colours apart. */
export function differ(a: number, b: number): boolean {
  return a !== b && contrastOf(a, b) >= LEAST_CONTRAST[isBlack(a) && isBlack(b) ? 'dark' : 'light'];
}
