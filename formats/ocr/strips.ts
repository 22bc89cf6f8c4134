import { crop, inverted, toGrey, toSharp, WHITE, type GreyImage } from '../image/grey-image.ts';
import { clipped, grown, type Rect } from '../../core/geometry.ts';
import { readLines } from './engine.ts';
import type { Language } from './language-data.ts';
import type { OcrLine } from './lines.ts';
import { INK } from './marks.ts';

/** Clockwise, in degrees. */
export type Turn = 0 | 90 | 180 | 270;

/** How a strip is changed before it is read. */
export interface Retouch {
  /** Words of a turned strip all get the box of the whole strip. */
  turn?: Turn;
  /** A factor for its width. */
  stretch?: number;
  /** As a share of its height. */
  blur?: number;
  /** Greys darker than this become black. */
  black?: number;
}

// In pixels.
const FRINGE = 2;
const MARGIN = 12;
const LEAST_BLUR = 0.3;

/** Reads one area of the image as a single line. Undefined where Tesseract sees no text. */
export async function readStrip(
  image: GreyImage,
  area: Rect,
  language: Language,
  { turn = 0, stretch = 1, blur, black = 0 }: Retouch = {},
): Promise<OcrLine | undefined> {
  const cut = clipped(grown(area, FRINGE), image);
  if (cut.x1 <= cut.x0 || cut.y1 <= cut.y0) return undefined;
  const strip = blackOnWhite(crop(image, cut));
  const pipeline = toSharp(strip)
    .resize(Math.ceil(strip.width * stretch), strip.height, { fit: 'fill' })
    .rotate(turn)
    .extend({ top: MARGIN, bottom: MARGIN, left: MARGIN, right: MARGIN, background: 'white' });
  if (blur) pipeline.blur({ sigma: Math.max(LEAST_BLUR, blur * strip.height), minAmplitude: 0.05 });
  if (black) pipeline.linear(WHITE / (WHITE - black), (-black * WHITE) / (WHITE - black));

  const [line] = await readLines(await toGrey(pipeline), language, 'line');
  if (!line) return undefined;
  const { x0, y0, x1, y1 } = area;
  const onPage = (rect: Rect): Rect => ({
    x0: Math.max(x0, cut.x0 + (rect.x0 - MARGIN) / stretch),
    x1: Math.min(x1, cut.x0 + (rect.x1 - MARGIN) / stretch),
    y0: Math.max(y0, cut.y0 + rect.y0 - MARGIN),
    y1: Math.min(y1, cut.y0 + rect.y1 - MARGIN),
  });
  const words = line.words.map((word) => ({ ...word, ...(turn ? { x0, y0, x1, y1 } : onPage(word)) }));
  return { ...line, x0, y0, x1, y1, words, turned: turn !== 0 };
}

function blackOnWhite(strip: GreyImage): GreyImage {
  const ink = strip.pixels.reduce((count, value) => count + Number(value < INK), 0);
  return ink > 0.6 * strip.pixels.length ? inverted(strip) : strip;
}
