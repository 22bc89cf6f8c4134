import { toGrey, toSharp, withPixels, type GreyImage } from '../../core/grey-image.ts';
import { SEEN_PIXELS } from '../handwritten/detector.ts';
import { liesSideways } from '../handwritten/page-look.ts';
import { INK } from '../lines/clear-rules.ts';

/** In pixels, on a page of about 115 dots an inch: the slashes of type from 7 to 20 points. */
const HEIGHT = { least: 7, most: 26 };
/** How far a slash leans for each pixel of its height, from a narrow upright font to an italic or a typewriter's. */
const SLANTS = [0.22, 0.3, 0.38, 0.47, 0.58];
/** Of the slash's height. */
const DISTANCE = { least: 0.45, most: 2.4 };

interface Slash {
  x: number;
  y: number;
  height: number;
}

/**
 * Whether a scan shows two slashes with room for one letter between them. It takes milliseconds where OCR takes
 * seconds, and errs towards yes: a date such as 12/5/2026 passes too.
 */
export async function mayShowTypedMark(scan: GreyImage): Promise<boolean> {
  if (showsSlashPair(scan)) return true;
  // Slashes look the same upside down, so one turn is enough.
  return liesSideways(await withPixels(scan, SEEN_PIXELS)) && showsSlashPair(await toGrey(toSharp(scan).rotate(90)));
}

function showsSlashPair(image: GreyImage): boolean {
  const slashes = slashesOf(image);
  return slashes.some((first, index) => {
    for (let next = index + 1; next < slashes.length && slashes[next]!.y - first.y <= 2; next++) {
      const { x, height } = slashes[next]!;
      const distance = Math.abs(x - first.x) / height;
      if (Math.abs(height - first.height) <= 3 && distance >= DISTANCE.least && distance <= DISTANCE.most) return true;
    }
    return false;
  });
}

/** Straight strokes that lean to the right and are free at both ends, from the top of the page down. */
function slashesOf({ pixels, width, height }: GreyImage): Slash[] {
  const slashes: Slash[] = [];
  for (let y = 3; y < height - HEIGHT.most - 2; y++) {
    for (let x = HEIGHT.most; x < width - 3; x++) {
      const top = y * width + x;
      const darkest = INK * pixels[top - 2 * width]!;
      if (pixels[top]! >= darkest) continue;
      const isInk = (at: number): boolean => pixels[at]! < darkest;
      if (isInk(top - width) || isInk(top - width + 1) || isInk(top - width - 1)) continue;

      for (const slant of SLANTS) {
        const along = (down: number): number => top + down * width - Math.round(down * slant);
        let length = 1;
        while (length <= HEIGHT.most && isInk(along(length))) length++;
        if (length < HEIGHT.least || length > HEIGHT.most) continue;
        const foot = along(length - 1);
        const endsThere = !isInk(foot + 2 * width) && !isInk(foot + 2 * width - 1);
        // An upright stem is wide enough for a slanted path too, but it has ink under its top and over its foot.
        const isBare =
          !isInk(top + width - 3) && !isInk(foot - (length - 2) * width) && !isInk(top + (length >> 1) * width + 1);
        if (!endsThere || !isBare) continue;
        slashes.push({ x, y, height: length });
        break;
      }
    }
  }
  return slashes;
}
