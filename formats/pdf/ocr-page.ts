import type { Degradation } from '../../core/issues.ts';
import { placeBlocks } from '../../layout/lay-out-page.ts';
import type { ReaderContext } from '../reader.ts';
import { ocrReasonOf, type OcrReason } from './needs-ocr.ts';
import type { OpenPage, PageReading } from './page-reading.ts';
import { pictureAreasOf, wholePageOf } from './picture-areas.ts';
import { areaRendererOf, checkPictureSizes, isBlank } from './render.ts';

const GARBLED: Degradation = {
  code: 'garbled-text',
  message:
    "The page's fonts do not say which characters they draw, and OCR could not read it. Export the file again with its fonts.",
};

/** Reads all that a page shows: its own text, and by OCR what that lacks. */
export async function readShownText(open: OpenPage, context: ReaderContext): Promise<PageReading> {
  const { document, number, page } = open;
  checkPictureSizes(page, number, context.settings.maxUnpackedBytes);
  const reason = ocrReasonOf(page, () => isBlank(document, number));
  if (reason === 'no-text-layer' || reason === 'garbled-text') return readWholePage(open, reason, context);

  const areas = reason && page.outlines > 0 ? [wholePageOf(page)] : pictureAreasOf(page);
  if (areas.length === 0) return { blocks: placeBlocks(page), method: 'text', issues: [] };
  const { readWithPictures } = await import('./read-pictures.ts');
  const reading = await readWithPictures(open, areas, context);
  return reading.reason === 'pasted-scan' && reason ? { ...reading, reason } : reading;
}

async function readWholePage(open: OpenPage, reason: OcrReason, context: ReaderContext): Promise<PageReading> {
  const own = placeBlocks(open.page);
  if (!context.settings.ocr.enable) {
    const cause =
      reason === 'garbled-text' ? "The page's text layer is garbled" : 'The page shows more than its text layer holds';
    const issues: Degradation[] = [
      { code: 'needs-ocr', message: `${cause}, and OCR is turned off. Set ocr.enable to read it.` },
    ];
    return { blocks: own, method: own.length > 0 ? 'text' : 'unread', reason: 'needs-ocr', issues };
  }
  if (!context.pages.askForOcr()) return { blocks: [], method: 'unread', issues: [] };

  const { recognisePage } = await import('../ocr/recognise-page.ts');
  const { pixels } = wholePageOf(open.page, reason === 'garbled-text');
  const image = areaRendererOf(open)([0, 0, 1, 1], pixels, true);
  const recognised = await recognisePage(image, context);
  if (reason === 'garbled-text' && recognised.blocks.length === 0)
    return { blocks: own, method: 'text', issues: [GARBLED] };
  return { ...recognised, method: 'ocr', reason };
}
