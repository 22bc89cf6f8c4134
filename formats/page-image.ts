import { messageOf, Refusal } from '../core/errors.ts';
import type { ExtractionSettings, FileType } from '../core/extraction.ts';
import { formatOf } from './index.ts';

/** A4 at 150 dpi. */
const PIXELS = 2.2e6;

/** A page as a viewer shows it, as a JPEG. `number` counts from 1. */
export async function pageImage(
  bytes: Buffer,
  type: FileType,
  number: number,
  settings: ExtractionSettings,
): Promise<Buffer> {
  const render = formatOf(type)?.render;
  if (!render) throw new Error(`The pages of a ${type} file cannot be drawn.`);
  try {
    const picture = await render(bytes, number, PIXELS, settings);
    return await picture.toColourspace('srgb').jpeg({ quality: 85 }).toBuffer();
  } catch (cause) {
    throw new Refusal('corrupt', `The page cannot be drawn (${messageOf(cause).split('\n')[0]}).`, { cause });
  }
}
