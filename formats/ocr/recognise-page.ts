import type { GreyImage } from '../../core/grey-image.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { layOutPage } from '../../layout/lay-out-page.ts';
import { readPicture } from '../../ocr/read-picture.ts';
import type { ReadContext } from '../reader.ts';
import { judge, type OcrQuality } from './verdict.ts';

export interface RecognisedPage extends OcrQuality {
  blocks: FoundBlock[];
}

/** Reads an image that is a whole page, so that finding no text in it is an issue. */
export async function recognisePage(image: GreyImage, context: ReadContext): Promise<RecognisedPage> {
  const text = await readPicture(image, context);
  const blocks = text.page ? layOutPage(text.page) : [];
  return { blocks, ...judge(text, blocks) };
}
