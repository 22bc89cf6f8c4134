import { Refusal } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import type { ReadContext, ReadDocument, ReadPage } from '../reader.ts';
import { openImage, type ImageFile } from './open-image.ts';

type Reading = Pick<ReadDocument, 'pages' | 'issues'>;

/** Reads a JPEG, PNG, BMP or TIFF file by OCR. */
export async function readImage(bytes: Buffer, context: ReadContext): Promise<ReadDocument> {
  const file = await openImage(bytes, context.settings);
  const { pages, issues } = context.settings.ocr.enable ? await recognise(file, context) : leaveUnread(file);
  if (file.cutShort) {
    issues.push({
      code: 'unread-page',
      message: `The file is damaged after page ${pages.length}, and any later pages are missing. Scan or copy it again.`,
      page: pages.length + 1,
    });
  }
  return { pages, properties: { pages: pages.length }, issues };
}

function leaveUnread(file: ImageFile): Reading {
  const pages = file.pages.map((_, index) => unreadPage(index + 1, 'needs-ocr'));
  const message = 'The page is an image, and OCR is turned off. Set ocr.enable to read it.';
  return { pages, issues: pages.map((_, index) => ({ code: 'needs-ocr', message, page: index + 1 })) };
}

async function recognise(file: ImageFile, context: ReadContext): Promise<Reading> {
  context.beforeOcr();
  const { recogniseImage } = await import('../ocr/recognise-page.ts');
  const pages: ReadPage[] = [];
  const issues: Degradation[] = [];
  let damagedPages = 0;
  for (const decode of file.pages) {
    const number = pages.length + 1;
    try {
      const { blocks, confidence, issue } = await recogniseImage(await decode(), context);
      pages.push({ number, blocks, method: 'ocr', reason: 'no-text-layer', confidence });
      if (issue) issues.push({ ...issue, page: number });
    } catch (error) {
      if (!(error instanceof Refusal) || ++damagedPages === file.pages.length) throw error;
      pages.push(unreadPage(number, 'corrupt'));
      issues.push({ code: 'unread-page', message: error.message, page: number });
    }
    context.progress();
  }
  return { pages, issues };
}

function unreadPage(number: number, reason: string): ReadPage {
  return { number, blocks: [], method: 'unread', reason };
}
