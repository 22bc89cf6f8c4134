import { Refusal } from '../../core/errors.ts';
import type { Degradation, RefusalCode } from '../../core/issues.ts';
import type { ReadDocument, ReaderContext, ReadPage } from '../reader.ts';
import { openImage, type DecodePage } from './open-image.ts';

interface ImagePage {
  page: Omit<ReadPage, 'number'>;
  issues: Degradation[];
  /** Why the page could not be decoded. The file is refused only if that is so for all its pages. */
  refusal?: { code: RefusalCode; message: string };
}

const NEEDS_OCR: Degradation = {
  code: 'needs-ocr',
  message: 'The page is an image, and OCR is turned off. Set ocr.enable to read it.',
};

/** Reads an image by OCR. Of an animation, that is its first frame. */
export async function readImage(bytes: Buffer, context: ReaderContext): Promise<ReadDocument | undefined> {
  const file = await openImage(bytes, context.settings);
  const drafts = await context.pages.readEach(file.pages.length, (number) =>
    readPage(file.pages[number - 1]!, context),
  );
  if (!drafts) return undefined;
  const count = file.pages.length;
  const refusals = [...drafts.values()].flatMap(({ refusal }) => refusal ?? []);
  const refusal = refusals.length === count && refusals.at(-1);
  if (refusal) throw new Refusal(refusal.code, refusal.message);

  const pages = [...drafts].map(([number, { page }]) => ({ number, ...page }));
  const issues = [...drafts].flatMap(([page, draft]): Degradation[] =>
    draft.issues.map((issue) => ({ ...issue, page })),
  );
  if (file.cutShort) {
    issues.push({
      code: 'unread-page',
      message: `The file is damaged after page ${count}, and any later pages are missing. Scan or copy it again.`,
      page: count + 1,
    });
  }
  return { pages, properties: { pages: count }, issues };
}

async function readPage(decode: DecodePage, context: ReaderContext): Promise<ImagePage> {
  if (!context.settings.ocr.enable || !context.pages.askForOcr())
    return { page: { blocks: [], method: 'unread', reason: 'needs-ocr' }, issues: [NEEDS_OCR] };
  const { recognisePage } = await import('../ocr/recognise-page.ts');
  try {
    const { blocks, confidence, issues } = await recognisePage(await decode(), context);
    return { page: { blocks, method: 'ocr', reason: 'no-text-layer', confidence }, issues };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { code, message } = error;
    return {
      page: { blocks: [], method: 'unread', reason: 'corrupt' },
      issues: [{ code: 'unread-page', message }],
      refusal: { code, message },
    };
  }
}
