import type { Degradation } from '../../core/issues.ts';
import type { GreyImage } from '../image/grey-image.ts';
import { openImage } from '../image/open-image.ts';
import type { Block, ReadContext } from '../reader.ts';
import { readLines } from './engine.ts';
import { findLanguages } from './language-data.ts';

export { stopEngine as stopOcr } from './engine.ts';

export interface RecognisedPage {
  blocks: Block[];
  /** From 0 to 1. */
  confidence: number;
  /** It has no page number: the caller knows that. */
  issue?: Degradation;
}

/** Reads the first page of any encoded image. Throws a `Refusal` for one that is damaged or too large. */
export async function recognisePage(image: Buffer, context: ReadContext): Promise<RecognisedPage> {
  context.beforeOcr();
  const { pages } = await openImage(image, context.settings);
  return recogniseImage(await pages[0]!(), context);
}

export async function recogniseImage(image: GreyImage, context: ReadContext): Promise<RecognisedPage> {
  const lines = await readLines(image, [findLanguages(context.settings)[0]], 'page');
  const words = lines.flatMap((line) => line.words);
  return {
    blocks: lines.map((line) => ({ kind: 'paragraph', text: line.words.map((word) => word.text).join(' ') })),
    confidence: words.reduce((sum, word) => sum + word.confidence, 0) / Math.max(1, words.length),
  };
}
