import { count } from '../../core/collections.ts';
import { intersects, type Rect } from '../../core/geometry.ts';
import type { GreyImage } from '../../core/grey-image.ts';
import { INK } from '../lines/clear-rules.ts';

/** About 165 dots an inch. With fewer, small print loses its slashes, and more of its letters pass for one. */
export const SLASH_SEARCH_PIXELS = 2.5e6;
/** In pixels: the slashes of type from 5 to 20 points. */
const HEIGHT = { least: 8, most: 36 };
/** How far a slash leans for each pixel of its height, from a narrow upright font to an italic or a typewriter's. */
const SLANTS = [0.22, 0.3, 0.38, 0.47, 0.58];
/** Of the slash's height. */
const DISTANCE = { least: 0.45, most: 2.4 };
/** Of the paper's brightness. A slash is a hairline, and turns pale between two pixels. */
const THIN_INK = 0.88;
/** In pixels, and as a share of the paper's brightness. */
const RULE = { shortest: 40, grey: 0.85 };

interface Slash {
  x: number;
  y: number;
  height: number;
  /** It can start a mark: there is a space before it, and no curve goes on from its top as in a C or an O. */
  opens: boolean;
  /** It can end one: nothing follows its lower half as closely as the rest of an A or an M would. */
  closes: boolean;
}

/** Where a scan shows two slashes with room for one letter between them. It errs towards yes: dates and italics pass too. */
export function slashPairsOf(scan: GreyImage): Rect[] {
  const image = withoutRules(scan);
  const slashes = slashesOf(image);
  const pairs: Rect[] = [];
  for (const [index, first] of slashes.entries()) {
    for (let next = index + 1; next < slashes.length && slashes[next]!.y - first.y <= 2; next++) {
      const { x, height } = slashes[next]!;
      const distance = Math.abs(x - first.x) / height;
      const areAlike = Math.abs(height - first.height) <= 2 && distance >= DISTANCE.least && distance <= DISTANCE.most;
      const [left, right] = x < first.x ? [slashes[next]!, first] : [first, slashes[next]!];
      if (!areAlike || !left.opens || !right.closes || !hasSmallLetterBetween(first, slashes[next]!, image)) continue;
      const pair = { x0: left.x, y0: first.y, x1: right.x, y1: first.y + first.height };
      if (!pairs.some((other) => intersects(other, pair))) pairs.push(pair);
    }
  }
  return pairs;
}

/** A typed signature mostly stands on a line, which its slashes touch. */
function withoutRules(image: GreyImage): GreyImage {
  const pixels = new Uint8Array(image.pixels);
  for (let y = 0; y < image.height; y++) {
    const row = pixels.subarray(y * image.width, (y + 1) * image.width);
    let [start, paper] = [0, 0];
    for (let x = 0; x < row.length; x++) {
      if (row[x]! < RULE.grey * paper) continue;
      if (x - start > RULE.shortest) row.fill(paper, start, x);
      start = x + 1;
      paper = Math.max(row[x]!, paper - 1);
    }
  }
  return { ...image, pixels };
}

/** Straight strokes that lean to the right and are free at both ends, from the top of the page down. */
function slashesOf(image: GreyImage): Slash[] {
  const { pixels, width, height } = image;
  const slashes: Slash[] = [];
  for (let y = 3; y < height - HEIGHT.most - 2; y++) {
    for (let x = 3; x < width - 3; x++) {
      const above = (y - 1) * width + x;
      const darkest = THIN_INK * pixels[above - width]!;
      if (pixels[above + width]! >= darkest) continue;
      if (Math.min(pixels[above - 1]!, pixels[above]!, pixels[above + 1]!) < darkest) continue;
      const slash = slashFrom(x, y, darkest, image);
      if (slash) slashes.push(slash);
    }
  }
  return slashes;
}

function slashFrom(x: number, y: number, darkest: number, { pixels, width }: GreyImage): Slash | undefined {
  const isInk = (slant: number, down: number, across: number): boolean =>
    pixels[(y + down) * width + x - Math.round(down * slant) + across]! < darkest;
  for (const slant of SLANTS) {
    let length = 1;
    while (length <= HEIGHT.most && isInk(slant, length, 0)) length++;
    if (length < HEIGHT.least || length > HEIGHT.most) continue;
    const isInkBeside = (down: number, across: number): boolean => isInk(slant, down, across);
    const underFoot = (y + length + 1) * width + x - Math.round((length - 1) * slant);
    const endsThere = Math.min(pixels[underFoot]!, pixels[underFoot - 1]!) >= darkest;
    if (!endsThere || !isBareSlash(length, isInkBeside)) continue;
    const rows = Array.from({ length }, (_, down) => down);
    const opens = !isInkBeside(0, 3) && count(rows, (down) => isInkBeside(down, -3)) <= length / 4;
    const closes = !rows.slice(length >> 1, -1).some((down) => isInkBeside(down, 3));
    return { x, y, height: length, opens, closes };
  }
  return undefined;
}

/** The strokes of letters such as V, y and 7 have more ink beside their top. `isInk` takes an offset from the stroke. */
function isBareSlash(length: number, isInk: (down: number, across: number) => boolean): boolean {
  for (let down = 0; down < 2; down++)
    for (let across = 3; across <= length / 2; across++) if (isInk(down, -across)) return false;
  // A slanted path also fits inside an upright stem, which then lies left of it at the top and right of it at the foot.
  return !(isInk(0, -1) && isInk(1, -2)) && !(isInk(length - 2, 2) && isInk(length - 3, 2) && isInk(length >> 1, 1));
}

/** An "s" has ink at its top, in its middle and at its foot, of which a coarse scan keeps at least two apart. */
function hasSmallLetterBetween(a: Slash, b: Slash, { pixels, width }: GreyImage): boolean {
  const darkest = INK * pixels[(a.y - 2) * width + a.x]!;
  let strokes = 0;
  // Straight down through the letter's middle.
  const centre = Math.round((a.x + b.x) / 2 - 0.2 * a.height);
  for (const x of [centre - 1, centre, centre + 1]) {
    let [runs, wasInk] = [0, false];
    for (let y = a.y - 1; y <= a.y + a.height; y++) {
      const isInk = pixels[y * width + x]! < darkest;
      if (isInk && !wasInk) runs++;
      wasInk = isInk;
    }
    strokes = Math.max(strokes, runs);
  }
  return strokes >= 2;
}
