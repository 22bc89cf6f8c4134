import { greyAtShare, WHITE, type GreyImage } from '../../core/grey-image.ts';

/** In pixels. Cells are low, so that the edges of a band stay sharp. */
const CELL = { width: 8, height: 2 };
/** In shares of the page's side. A band is wider and higher than the stroke of any letter, and lower than a shadow. */
const BAND = { minWidth: 0.05, minHeight: 0.007, maxHeight: 0.12 };
/** As a share of the paper's brightness. Darker bands hold white text, and lighter ones do no harm. */
const SHADE = { darkest: 0.5, lightest: 0.96 };

const EVEN_SHADE = 10;

/** Brightens grey and coloured bands, such as the rows of a table, to the paper around them. Works in place. */
export function liftShading(image: GreyImage): void {
  const { pixels, width, height } = image;
  const side = Math.sqrt(width * height);
  const reach = (share: number, cell: number): number => Math.max(2, Math.round((share * side) / cell / 2));
  const cells = brightestOfCells(image);
  if (greyAtShare(cells.pixels, 0) === WHITE) return;
  const [across, down] = [reach(BAND.minWidth, CELL.width), reach(BAND.minHeight, CELL.height)];
  const ground = closed(cells, across, down);
  const paper = closed(ground, 0, reach(BAND.maxHeight, CELL.height));
  // Sharpening leaves a halo around letters that is brighter than any paper.
  const usualPaper = greyAtShare(ground.pixels, 0.6);

  for (let at = 0; at < ground.pixels.length; at++) {
    const share = ground.pixels[at]! / Math.min(paper.pixels[at]!, usualPaper);
    if (!(share > SHADE.darkest && share < SHADE.lightest)) continue;
    // The blurred edge of a dark plate, or of white letters on it, is as grey as a band, but not as high.
    const isAlike = (rows: number): boolean =>
      Math.abs(ground.pixels[at + rows * cells.width]! - ground.pixels[at]!) <= EVEN_SHADE;
    if (!isAlike(-2) && !isAlike(2)) continue;
    const [left, top] = [(at % cells.width) * CELL.width, Math.floor(at / cells.width) * CELL.height];
    for (let y = top; y < Math.min(height, top + CELL.height); y++) {
      for (let x = left; x < Math.min(width, left + CELL.width); x++)
        pixels[y * width + x] = Math.min(WHITE, pixels[y * width + x]! / share);
    }
  }
}

function brightestOfCells({ pixels, width, height }: GreyImage): GreyImage {
  const [cols, rows] = [Math.ceil(width / CELL.width), Math.ceil(height / CELL.height)];
  const cells = new Uint8Array(cols * rows);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / CELL.height) * cols;
    for (let col = 0; col < cols; col++) {
      let brightest = cells[row + col]!;
      const end = y * width + Math.min(width, (col + 1) * CELL.width);
      for (let at = y * width + col * CELL.width; at < end && brightest < WHITE; at++)
        if (pixels[at]! > brightest) brightest = pixels[at]!;
      cells[row + col] = brightest;
    }
  }
  return { pixels: cells, width: cols, height: rows };
}

/** Fills in whatever is dark and too small to hold a rectangle that reaches this far from its middle. */
function closed({ pixels, width, height }: GreyImage, across: number, down: number): GreyImage {
  const result = new Uint8Array(pixels);
  const queue = { places: new Int32Array(Math.max(width, height)), leaders: new Int16Array(Math.max(width, height)) };
  for (const sign of [1, -1]) {
    for (let y = 0; y < height && across > 0; y++) slideExtreme(result, y * width, 1, width, across, sign, queue);
    for (let x = 0; x < width; x++) slideExtreme(result, x, width, height, down, sign, queue);
  }
  return { pixels: result, width, height };
}

/** Each value of a row or column becomes the largest (`sign` 1) or smallest (-1) within `reach` of it. */
function slideExtreme(
  values: Uint8Array,
  start: number,
  step: number,
  length: number,
  reach: number,
  sign: number,
  { places, leaders }: { places: Int32Array; leaders: Int16Array },
): void {
  let first = 0;
  let end = 0;
  for (let at = 0; at < length + reach; at++) {
    if (at < length) {
      const value = sign * values[start + at * step]!;
      while (end > first && leaders[end - 1]! <= value) end--;
      places[end] = at;
      leaders[end++] = value;
    }
    if (places[first]! < at - 2 * reach) first++;
    if (at >= reach) values[start + (at - reach) * step] = sign * leaders[first]!;
  }
}
