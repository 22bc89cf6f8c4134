import type { ExtractionSettings } from '../../../core/extraction.ts';
import { toGrey, toSharp, type GreyImage } from '../../image/grey-image.ts';
import { openImage } from '../../image/open-image.ts';

/** In pixels. The small print of a whole page still has edges at this size. */
const LONGEST_SIDE = 1400;
/** Differences in grey over two pixels. */
const EDGE = 40;
const FLAT = 10;
/** Writing stands on an even ground. A picture with less of that is a photograph of something else. */
const LEAST_FLAT_SHARE = 0.4;
const EDGES_PER_LETTER = 4;

/** A rough count, for a small part of what OCR costs. Throws a `Refusal` for a picture that cannot be decoded. */
export async function countLetters(picture: Buffer, settings: ExtractionSettings): Promise<number> {
  const { pages } = await openImage(picture, settings);
  const resize = { fit: 'inside', withoutEnlargement: true } as const;
  const image = await toGrey(toSharp(await pages[0]!()).resize(LONGEST_SIDE, LONGEST_SIDE, resize));
  const { edges, flatShare } = measure(image);
  return flatShare < LEAST_FLAT_SHARE ? 0 : edges / EDGES_PER_LETTER;
}

/** Counts each upright edge once, at its top, so a large letter counts no more than a small one. */
function measure({ pixels, width, height }: GreyImage): { edges: number; flatShare: number } {
  const step = (at: number): number => Math.abs(pixels[at + 1]! - pixels[at - 1]!);
  let edges = 0;
  let flat = 0;
  for (let y = 1; y < height; y++) {
    for (let x = 2, at = y * width + x; x < width - 2; x++, at++) {
      const here = step(at);
      if (here <= FLAT) flat++;
      if (here < EDGE || step(at - 1) >= EDGE) continue;
      if (Math.max(step(at - width - 1), step(at - width), step(at - width + 1)) < EDGE) edges++;
    }
  }
  return { edges, flatShare: flat / (width * height) };
}
