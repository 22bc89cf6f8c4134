import { count, sum } from '../core/collections.ts';
import { boundsOf, heightOf, mirrored, toBox, widthOf, type Rect } from '../core/geometry.ts';
import { WHITE, withPixels, type GreyImage } from '../core/grey-image.ts';
import type { Box } from '../core/page-model.ts';
import { chainsOf } from './ink/chains.ts';
import { findMarks, isLetterLike, lettersIn, type Mark } from './ink/marks.ts';

/** The small print of a whole page still falls into letters at this size. */
export const PROBE_PIXELS = 2e6;
/** In pixels. */
const TILE = 32;
const LOWEST_LETTER = 5;
/** Writing stands on a ground of one grey, give or take `spread`, that fills this share of a tile. Leaves and hair do not. */
const GROUND = { spread: 24, share: 0.45 };
/** How far from its ground the strongest pixel of a tile must be for it to hold writing. */
const MIN_CONTRAST = 40;
const SHORTEST_WORD = 3;
/** Where less than this share of the marks stand in words, it takes this many letters to rule out chance. */
const BY_CHANCE = { share: 0.2, letters: 12 };

/** The places of a picture that look like words. */
export interface WordShapes {
  words: Box[];
  letters: number;
  /** They run across the picture, and not up or down it. */
  isLevel: boolean;
  /** Most of its marks are in no word, as in a photograph. */
  isMostlyTexture: boolean;
}

/** A quick test that keeps photographs and ornaments from OCR, by giving nothing for them. It looks for letters in a row on an even ground. */
export async function findWordShapes(picture: GreyImage): Promise<WordShapes | undefined> {
  const image = picture.pixels.length > PROBE_PIXELS ? await withPixels(picture, PROBE_PIXELS) : picture;
  const marks = findMarks(standingOut(image)).filter(
    (mark) => Math.max(heightOf(mark), widthOf(mark)) >= LOWEST_LETTER,
  );
  // The picture may lie on its side.
  const [across, down] = [(rect: Rect): Rect => rect, mirrored].map((seen) => {
    const letters = marks
      .map((mark) => ({ ...seen(boundsOf([mark])), mark }))
      .filter((letter) => heightOf(letter) >= LOWEST_LETTER);
    const chains = chainsOf(letters, TILE).map((chain) => chain.map(({ mark }) => mark));
    return chains
      .map((chain) => ({ box: toBox(boundsOf(chain), image), letters: lettersOfWord(chain) }))
      .filter(({ letters }) => letters > 0);
  });
  const words = sum(across!, ({ letters }) => letters) >= sum(down!, ({ letters }) => letters) ? across! : down!;
  const letters = sum(words, (word) => word.letters);
  const isMostlyTexture = letters <= BY_CHANCE.share * marks.length;
  return isMostlyTexture && letters < BY_CHANCE.letters
    ? undefined
    : { words: words.map(({ box }) => box), letters, isLevel: words === across, isMostlyTexture };
}

/** A row of equal dots or bars has no bowls and arches. */
function lettersOfWord(chain: readonly Mark[]): number {
  const letters = lettersIn(chain);
  return letters >= SHORTEST_WORD && count(chain, isLetterLike) >= 0.4 * chain.length ? letters : 0;
}

/** Black where a pixel is much darker or lighter than the ground of its tile. */
function standingOut({ pixels, width, height }: GreyImage): GreyImage {
  const result = new Uint8Array(pixels.length).fill(WHITE);
  const greys = new Uint16Array(WHITE + 1);
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE) {
      const [right, bottom] = [Math.min(width, left + TILE), Math.min(height, top + TILE)];
      // The ground is measured on a wider area, since one large letter can fill a tile.
      const [x0, y0] = [Math.max(0, left - TILE / 2), Math.max(0, top - TILE / 2)];
      const [x1, y1] = [Math.min(width, right + TILE / 2), Math.min(height, bottom + TILE / 2)];
      greys.fill(0);
      let [samples, darkest, lightest] = [0, WHITE, 0];
      for (let y = y0; y < y1; y += 3) {
        for (let at = y * width + x0 + (y % 2); at < y * width + x1; at += 2, samples++) {
          const grey = pixels[at]!;
          greys[grey]!++;
          if (grey < darkest) darkest = grey;
          if (grey > lightest) lightest = grey;
        }
      }
      if (lightest - darkest < MIN_CONTRAST) continue;
      let [inSpread, most, ground] = [0, 0, 0];
      for (let grey = darkest; grey <= lightest; grey++) {
        inSpread += greys[grey]! - (grey >= GROUND.spread ? greys[grey - GROUND.spread]! : 0);
        if (inSpread > most) [most, ground] = [inSpread, Math.max(darkest, grey - GROUND.spread / 2)];
      }
      const contrast = Math.max(ground - darkest, lightest - ground);
      if (most < GROUND.share * samples || contrast < MIN_CONTRAST - GROUND.spread / 2) continue;
      const least = Math.max(GROUND.spread * 0.75, 0.4 * contrast);
      for (let y = top; y < bottom; y++) {
        for (let at = y * width + left; at < y * width + right; at++)
          if (Math.abs(pixels[at]! - ground) > least) result[at] = 0;
      }
    }
  }
  return { pixels: result, width, height };
}
