import { clipped, grown, heightOf, scaled, type Rect } from '../../core/geometry.ts';
import { crop, toGrey, toSharp, withPixels } from '../../core/grey-image.ts';
import type { SignatureContext } from '../findings.ts';
import { SEEN_PIXELS } from '../handwritten/detector.ts';
import { liesSideways } from '../handwritten/page-look.ts';
import { READING_PIXELS, readStrip } from '../read-strip.ts';
import type { DrawPage } from '../shown-file.ts';
import { mayHoldMark } from './marks.ts';
import { SLASH_SEARCH_PIXELS, slashPairsOf } from './slashes.ts';

/** In heights of the slashes: room for a label before them, and for the start of a name. */
const STRIP = { before: 3, after: 7, around: 0.4 };
/** With more, reading the whole page is as quick. */
const MOST_PAIRS = 25;

/** Whether a scan is worth reading for a typed signature. Only the few words around each pair of slashes are read here. */
export async function mayShowTypedMark(draw: DrawPage, context: SignatureContext): Promise<boolean> {
  const image = await withPixels(await draw(SLASH_SEARCH_PIXELS), SLASH_SEARCH_PIXELS);
  // Slashes look the same upside down, so one turn is enough.
  if (liesSideways(await withPixels(image, SEEN_PIXELS)))
    return slashPairsOf(image).length + slashPairsOf(await toGrey(toSharp(image).rotate(90))).length > 0;

  const pairs = slashPairsOf(image);
  if (pairs.length === 0 || pairs.length > MOST_PAIRS) return pairs.length > 0;
  const fine = await draw(READING_PIXELS);
  for (const pair of pairs) {
    const strip = crop(fine, clipped(scaled(stripAround(pair), fine.width / image.width), fine));
    if (mayHoldMark((await readStrip(strip, fine, ['eng'], context)).join(' '))) return true;
    context.progress();
  }
  return false;
}

function stripAround(pair: Rect): Rect {
  const height = heightOf(pair);
  return {
    ...grown(pair, 0, STRIP.around * height),
    x0: pair.x0 - STRIP.before * height,
    x1: pair.x1 + STRIP.after * height,
  };
}
