import { messageOf, Refusal } from '../core/errors.ts';
import type { ExtractionSettings, FileType } from '../core/extraction.ts';
import { formatOf } from './index.ts';

/** A4 at 150 and at 300 dpi. */
const PIXELS = { usual: 2.2e6, large: 8.7e6 };

export interface PageImageRequest {
  bytes: Buffer;
  type: FileType;
  /** From 1. */
  number: number;
  isLarge?: boolean;
  settings: ExtractionSettings;
}

/** A page as a viewer shows it, as a JPEG. */
export async function pageImage({ bytes, type, number, isLarge, settings }: PageImageRequest): Promise<Buffer> {
  const render = formatOf(type)?.render;
  if (!render) throw new Error(`The pages of a ${type} file cannot be drawn.`);
  try {
    const picture = await render(bytes, number, isLarge ? PIXELS.large : PIXELS.usual, settings);
    return await picture.toColourspace('srgb').jpeg({ quality: 85 }).toBuffer();
  } catch (cause) {
    throw new Refusal('corrupt', `The page cannot be drawn (${messageOf(cause).split('\n')[0]}).`, { cause });
  }
}
