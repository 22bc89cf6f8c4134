import { toGrey, toSharp, type GreyImage } from './grey-image.ts';
import type { Rect } from '../../core/geometry.ts';

/** In pixels. The small print of a whole page still has edges at this size. */
const LONGEST_SIDE = 1400;
/** About a short word. */
const TILE = 40;
/** A difference in grey over two pixels. */
const EDGE = 40;
/** Writing stands on a ground of one grey, give or take this much, that fills most of a tile. Leaves and hair do not. */
const GROUND = { spread: 24, share: 0.55 };
/** Fewer are the outline of some object. */
const FEWEST_EDGES_IN_TILE = 3;
const EDGES_PER_LETTER = 3;
/** A photograph has up to this much that looks like writing, among far more that does not. */
const BY_CHANCE = { letters: 200, share: 0.25 };

/** A rough count, for a small part of what OCR costs. */
export async function countLetters(picture: GreyImage): Promise<number> {
  const resize = { fit: 'inside', withoutEnlargement: true } as const;
  const image = await toGrey(toSharp(picture).resize(LONGEST_SIDE, LONGEST_SIDE, resize));
  let [all, onGround] = [0, 0];
  for (let y0 = 1; y0 < image.height; y0 += TILE) {
    for (let x0 = 2; x0 < image.width - 2; x0 += TILE) {
      const [x1, y1] = [Math.min(x0 + TILE, image.width - 2), Math.min(y0 + TILE, image.height)];
      const { edges, hasGround } = measureTile(image, { x0, y0, x1, y1 });
      all += edges;
      if (hasGround && edges >= FEWEST_EDGES_IN_TILE) onGround += edges;
    }
  }
  const letters = onGround / EDGES_PER_LETTER;
  return letters < BY_CHANCE.letters && onGround < BY_CHANCE.share * all ? 0 : letters;
}

/** Counts each upright edge once, at its top, so a large letter counts no more than a small one. */
function measureTile({ pixels, width }: GreyImage, { x0, y0, x1, y1 }: Rect): { edges: number; hasGround: boolean } {
  const step = (at: number): number => Math.abs(pixels[at + 1]! - pixels[at - 1]!);
  const greys = new Uint16Array(256);
  let edges = 0;
  for (let y = y0; y < y1; y++) {
    for (let at = y * width + x0; at < y * width + x1; at++) {
      greys[pixels[at]!]!++;
      if (step(at) < EDGE || step(at - 1) >= EDGE) continue;
      if (Math.max(step(at - width - 1), step(at - width), step(at - width + 1)) < EDGE) edges++;
    }
  }
  let [inSpread, ground] = [0, 0];
  greys.forEach((count, grey) => (ground = Math.max(ground, (inSpread += count - (greys[grey - GROUND.spread] ?? 0)))));
  return { edges, hasGround: ground >= GROUND.share * (x1 - x0) * (y1 - y0) };
}
