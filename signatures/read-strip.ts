import { toGrey, toSharp, withMargin, withPixels, type GreyImage } from '../core/grey-image.ts';
import { ACROSS_COLUMNS, buildLines, phraseOf } from '../layout/line-builder.ts';
import type { SignatureContext } from './findings.ts';

/** About 290 dots an inch. */
export const READING_PIXELS = 8e6;
const MARGIN = 12;

/**
 * Gives the lines of a level strip of print that was cut from `whole`, from the top. Only `languages` are tried, since
 * most strips hold no words, and trying each script and each way up on those takes most of the time.
 */
export async function readStrip(
  strip: GreyImage,
  whole: GreyImage,
  languages: string[],
  context: SignatureContext,
): Promise<string[]> {
  const { readPicture } = await import('../ocr/read-picture.ts');
  const sized = await withPixels(strip, (strip.pixels.length * READING_PIXELS) / whole.pixels.length);
  const stretched = await toGrey(toSharp(sized).normalise({ lower: 1, upper: 60 }));
  const settings = { ...context.settings, ocr: { ...context.settings.ocr, languages } };
  const { page } = await readPicture(
    await withMargin(stretched, MARGIN),
    { ...context, settings },
    {
      seemsLevel: true,
      mayBeTexture: true,
    },
  );
  return buildLines(page?.words ?? [], ACROSS_COLUMNS).map(
    ({ members }) => phraseOf(members.toSorted((a, b) => a.x0 - b.x0)).text,
  );
}
