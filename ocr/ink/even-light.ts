import { median, quantile } from '../../core/collections.ts';
import { inverted, toGrey, toSharp, WHITE, type GreyImage } from '../../core/grey-image.ts';
import { liftShading } from './shading.ts';

/** One value for each square tile of the image, row by row. */
interface Tiles {
  values: Float32Array;
  cols: number;
  rows: number;
}

type Light = Record<'darkest' | 'mean' | 'bright', Tiles>;

const TILES_ACROSS = 64;
const MIN_TILE = 12;
/** Darker areas are ink or a picture, not paper in a shadow. As a share of the paper's usual brightness. */
const DARKEST_SHADOW = 0.35;
/** How much darker than its paper a tile must get to hold ink. */
const MIN_CONTRAST = 0.16;
/** Marks that are much fainter than the page's usual ink show through from the back, and are not strengthened. */
const FAINTEST_INK = 0.5;
/** Noise stronger than this, as in a photo taken in poor light, is smoothed. */
const COARSE_GRAIN = 0.04;
/** Ink must be this many times darker than the usual grain, or the darkest grains would become ink. */
const DEEPEST_GRAIN = 14;
/** What is this near to the paper, as a share of the contrast, becomes white. */
const NEAR_WHITE = 0.08;

/**
 * Gives black ink on white paper, whatever the shadows, the paper's colour and the ink's strength.
 * One threshold then finds all the letters of the page.
 */
export async function evenLight(original: GreyImage): Promise<GreyImage> {
  const tile = Math.max(MIN_TILE, Math.round(Math.sqrt(original.width * original.height) / TILES_ACROSS));
  const light = measureTiles(original, tile);
  const isBilevel = [light.darkest, light.bright].every(({ values }) =>
    values.every((value) => value === 0 || value === WHITE),
  );
  let image = isLightOnDark(light) ? inverted(original) : original;
  if (isBilevel) return image;
  if (grainOf(light) > COARSE_GRAIN) image = await toGrey(toSharp(image).blur(1));
  if (image === original) image = { ...original, pixels: new Uint8Array(original.pixels) };
  liftShading(image);
  return stretch(image, tile);
}

/** How far the pixels of bare paper stray from their mean, as a share of it. */
function grainOf({ mean, bright }: Light): number {
  return quantile(
    Array.from(mean.values, (value, at) => 1 - value / Math.max(1, bright.values[at]!)),
    0.25,
  );
}

function stretch(image: GreyImage, tile: number): GreyImage {
  const light = measureTiles(image, tile);
  const { darkest, bright } = light;
  const grain = Math.min(grainOf(light), COARSE_GRAIN);
  const paper = spread(spread(bright, Math.max), Math.min);
  const usualPaper = Math.max(1, median([...paper.values], Number, Number));
  paper.values = paper.values.map((value) => (value > DARKEST_SHADOW * usualPaper ? value : usualPaper));

  const contrast = { ...paper, values: paper.values.map((value, at) => 1 - darkest.values[at]! / value) };
  const usual = median([...contrast.values.filter((value) => value > MIN_CONTRAST)], Number) || 1;
  const least = Math.max(2 * MIN_CONTRAST, FAINTEST_INK * usual, DEEPEST_GRAIN * grain);
  const depth = spread(darkest, Math.min).values.map((value, at) =>
    Math.max(paper.values[at]! - value, least * paper.values[at]!),
  );
  const black = { ...paper, values: paper.values.map((value, at) => value - depth[at]!) };
  const gain = { ...paper, values: depth.map((value) => WHITE / (value * (1 - NEAR_WHITE))) };

  const { width, height, pixels } = image;
  const even = new Uint8ClampedArray(pixels.length).fill(WHITE);
  for (let y = 0; y < height; y++) {
    const blacks = rowAt(black, y / tile - 0.5);
    const gains = rowAt(gain, y / tile - 0.5);
    for (let col = -1, x = 0; x < width; col++) {
      const left = Math.max(col, 0);
      const right = Math.min(col + 1, paper.cols - 1);
      const blackStep = (blacks[right]! - blacks[left]!) / tile;
      const gainStep = (gains[right]! - gains[left]!) / tile;
      let blackHere = blacks[left]!;
      let gainHere = gains[left]!;
      for (const end = Math.min(width, (col + 1.5) * tile); x < end; x++) {
        const grey = (pixels[y * width + x]! - blackHere) * gainHere;
        if (grey < WHITE) even[y * width + x] = grey;
        blackHere += blackStep;
        gainHere += gainStep;
      }
    }
  }
  return { pixels: new Uint8Array(even.buffer), width, height };
}

/** `bright` is the mean of the pixels above the tile's mean, which noise moves far less than it moves the maximum. */
function measureTiles({ pixels, width, height }: GreyImage, tile: number): Light {
  const [cols, rows] = [Math.ceil(width / tile), Math.ceil(height / tile)];
  const empty = (): Tiles => ({ values: new Float32Array(cols * rows), cols, rows });
  const [darkest, mean, bright] = [empty(), empty(), empty()];
  const step = Math.ceil(tile / 24);
  const samples = new Uint8Array(tile * tile);
  for (let at = 0; at < cols * rows; at++) {
    const [left, top] = [(at % cols) * tile, Math.floor(at / cols) * tile];
    const [right, bottom] = [Math.min(width, left + tile), Math.min(height, top + tile)];
    let [count, total, least] = [0, 0, WHITE];
    for (let y = top; y < bottom; y += step) {
      for (let x = left; x < right; x += step) {
        const value = (samples[count++] = pixels[y * width + x]!);
        total += value;
        if (value < least) least = value;
      }
    }
    let [brightCount, brightTotal] = [0, 0];
    for (let sample = 0; sample < count; sample++) {
      if (samples[sample]! * count < total) continue;
      brightCount++;
      brightTotal += samples[sample]!;
    }
    darkest.values[at] = least;
    mean.values[at] = total / count;
    bright.values[at] = brightTotal / brightCount;
  }
  return { darkest, mean, bright };
}

/** Text covers less of a tile than its ground does, so the tile's mean lies nearer to the ground. */
function isLightOnDark({ darkest, mean, bright }: Light): boolean {
  if (median([...mean.values], Number) > WHITE / 2) return false;
  const leaning = mean.values.reduce((total, value, at) => {
    const [below, above] = [value - darkest.values[at]!, bright.values[at]! - value];
    return below + above > MIN_CONTRAST * WHITE ? total + Math.sign(above - below) : total;
  }, 0);
  return leaning > 0;
}

/** Each tile takes the pick of itself and its eight neighbours. */
function spread({ values, cols, rows }: Tiles, pick: (a: number, b: number) => number): Tiles {
  const spreadValues = values.map((value, at) => {
    const [col, row] = [at % cols, Math.floor(at / cols)];
    for (let y = Math.max(0, row - 1); y < Math.min(rows, row + 2); y++) {
      for (let x = Math.max(0, col - 1); x < Math.min(cols, col + 2); x++) value = pick(value, values[y * cols + x]!);
    }
    return value;
  });
  return { values: spreadValues, cols, rows };
}

function rowAt({ values, cols, rows }: Tiles, row: number): Float32Array {
  const above = Math.max(0, Math.floor(row));
  const below = Math.min(rows - 1, above + 1);
  const share = Math.max(0, row - above);
  const between = values.slice(above * cols, (above + 1) * cols);
  for (let col = 0; col < cols; col++) between[col]! += share * (values[below * cols + col]! - between[col]!);
  return between;
}
