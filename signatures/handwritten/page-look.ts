// What can be told of a page before the detector runs. The page has about as many pixels as the detector sees.
import { greyCounts, type GreyImage } from '../../core/grey-image.ts';

/** In pixels: about four lines of print. */
const TILE = 40;
/** In grey levels: how much the rows of a tile with print differ from each other, at least. */
const LEAST_SPREAD = 5;
/** How many times more a tile's rows must differ than its columns, or the other way round. */
const CLEARLY = 1.6;
const FEWEST_PRINTED_TILES = 4;
/** Of the paper's brightness, between pixels that are two apart. The detector still finds strokes of twice this. */
const FAINTEST_EDGE = 0.1;
const FEWEST_EDGES = 40;
/** In grey levels. */
const DARKEST_PAPER = 24;
const BLANK_RANGE = 12;
/** About 33 dots an inch on a letter-sized page. */
const FEWEST_PAGE_PIXELS = 100_000;

/** How many tiles have lines of print that run across, and how many have lines that run down. */
function printedTiles({ pixels, width, height }: GreyImage): { across: number; down: number } {
  const tiles = { across: 0, down: 0 };
  // Differences between neighbours leave out shadows and the edges of a paragraph.
  const spreadOf = (sums: Float64Array): number =>
    sums.reduce((total, sum, at) => total + Math.abs(sum - (sums[at - 3] ?? sum)), 0) / TILE ** 2;
  for (let top = 0; top + TILE <= height; top += TILE) {
    for (let left = 0; left + TILE <= width; left += TILE) {
      const [rows, columns] = [new Float64Array(TILE), new Float64Array(TILE)];
      for (let y = 0; y < TILE; y++) {
        for (let x = 0; x < TILE; x++) {
          const grey = pixels[(top + y) * width + left + x]!;
          rows[y]! += grey;
          columns[x]! += grey;
        }
      }
      const [ofRows, ofColumns] = [spreadOf(rows), spreadOf(columns)];
      if (ofRows > Math.max(LEAST_SPREAD, CLEARLY * ofColumns)) tiles.across++;
      if (ofColumns > Math.max(LEAST_SPREAD, CLEARLY * ofRows)) tiles.down++;
    }
  }
  return tiles;
}

export function liesSideways(page: GreyImage): boolean {
  const { across, down } = printedTiles(page);
  return down >= FEWEST_PRINTED_TILES && down > 2 * across;
}

/** Why finding no signature on this scan says nothing, if that is so. `ownPixels` is how many the file has of it. */
export function whyIllegible(page: GreyImage, ownPixels: number): string | undefined {
  const { pixels, width, height } = page;
  // A strip or a swatch of colour is no page.
  if (Math.min(width, height) < TILE || ownPixels < (2 * TILE) ** 2) return undefined;
  const counts = greyCounts(pixels);
  const greyAt = (share: number): number => {
    let seen = 0;
    return counts.findIndex((count) => (seen += count) >= share * pixels.length);
  };
  const paper = greyAt(0.9);
  if (greyAt(0.999) < DARKEST_PAPER) return 'It is too dark.';
  if (paper - greyAt(0.005) < BLANK_RANGE) return undefined;

  const least = FAINTEST_EDGE * Math.max(paper, 2 * DARKEST_PAPER);
  let edges = 0;
  for (let at = 2 * width; at < pixels.length && edges < FEWEST_EDGES; at++)
    if (Math.abs(pixels[at]! - pixels[at - 2 * width]!) > least) edges++;
  if (edges < FEWEST_EDGES) return 'It is too blurred or too faint.';

  // An icon is small too, but has no lines of print.
  if (ownPixels >= FEWEST_PAGE_PIXELS) return undefined;
  const { across, down } = printedTiles(page);
  return Math.max(across, down) >= 4 * FEWEST_PRINTED_TILES ? 'Its resolution is too low.' : undefined;
}
