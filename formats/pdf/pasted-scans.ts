import { count } from '../../core/collections.ts';
import type { Box } from '../../core/page-model.ts';
import type { Degradation } from '../../core/issues.ts';
import type { GreyImage } from '../image/grey-image.ts';
import { areaOf, clipped, intersects, middleOf, turnedBox } from '../../core/geometry.ts';
import { movedInto } from '../../layout/shown.ts';
import type { ReaderContext } from '../reader.ts';
import type { PdfDocument } from './document.ts';
import type { PageReading } from './ocr-page.ts';
import type { PdfPage } from './place-page.ts';
import { checkPictureSizes, render, renderForOcr } from './render.ts';

/** Of the page. Looking at every logo and figure would double the time that a PDF takes. */
const SMALLEST_SHARE = 0.25;
/** With this many words on it, a picture is a background, or a scan that has its text layer. */
const WORDS_OF_BACKGROUND = 10;
/** The labels of a chart are not worth seconds of OCR. A dozen lines of text are. */
const LETTERS = { toName: 200, toRead: 1000 };
/** About 110 dpi. */
const PREVIEW_PIXELS = 1.2e6;

const UNREAD: Degradation = {
  code: 'unread-image',
  message: 'A large picture on the page seems to show some text, which was not read. Upload it as an image to read it.',
};
const NEEDS_OCR: Degradation = {
  code: 'needs-ocr',
  message: 'A scan is pasted on the page, and OCR is turned off. Set ocr.enable to read it.',
};

/** Adds the text of large pictures to a page that has a text layer of its own, or names them as unread. */
export async function withPastedScans(
  own: PageReading,
  { document, number, page }: { document: PdfDocument; number: number; page: PdfPage },
  context: ReaderContext,
): Promise<PageReading> {
  const boxes = largePicturesOf(page);
  if (boxes.length === 0) return own;
  checkPictureSizes(page, number, context.settings.maxUnpackedBytes);
  const { crop } = await import('../image/grey-image.ts');
  const { countLetters } = await import('../image/count-letters.ts');
  const cutOut = (image: GreyImage, box: Box): GreyImage => {
    const [left, top, right, bottom] = turnedBox(box, page.shownAt);
    const { width, height } = image;
    return crop(image, clipped({ x0: left * width, y0: top * height, x1: right * width, y1: bottom * height }, image));
  };

  const preview = render(document, number, PREVIEW_PIXELS);
  let fullSize: GreyImage | undefined;
  const reading = { ...own, blocks: [...own.blocks] };
  for (const box of boxes) {
    const letters = await countLetters(cutOut(preview, box));
    if (letters < LETTERS.toName) continue;
    if (letters < LETTERS.toRead || !context.settings.ocr.enable) {
      reading.issue ??= letters < LETTERS.toRead ? UNREAD : NEEDS_OCR;
      continue;
    }
    if (!context.pages.askForOcr()) break;
    const { recogniseImage } = await import('../ocr/recognise-page.ts');
    fullSize ??= renderForOcr(document, number, page);
    const scan = await recogniseImage(cutOut(fullSize, box), context);
    for (const block of scan.blocks) if (block.kind === 'table') block.table.uprightBox = box;
    reading.blocks.push(...movedInto(scan.blocks, turnedBox(box, page.shownAt)));
    reading.issue ??= scan.issue;
    const confidence = Math.min(scan.confidence, reading.confidence ?? 1);
    Object.assign(reading, { method: 'ocr', reason: 'pasted-scan', confidence });
  }
  return reading;
}

/** Copiers store one scan as layers on top of each other, which count as one. */
function largePicturesOf(page: PdfPage): Box[] {
  const { pictures, words, width, height } = page;
  const large = pictures
    .map((picture) => clipped(picture, page))
    .filter((rect) => rect.x1 > rect.x0 && areaOf(rect) >= SMALLEST_SHARE * width * height)
    .filter((rect) => count(words, (word) => intersects(word, rect)) < WORDS_OF_BACKGROUND);
  return large
    .filter((rect, index) => !large.slice(0, index).some((other) => intersects(middleOf(rect), other)))
    .map(({ x0, y0, x1, y1 }) => [x0 / width, y0 / height, x1 / width, y1 / height]);
}
