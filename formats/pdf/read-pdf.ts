import { messageOf } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import { relatePages, withoutPlace } from '../../layout/lay-out-page.ts';
import { hiddenText } from '../hidden.ts';
import type { ReaderContext, ReadDocument, ReadPage } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import {
  checkPageCount,
  corrupt,
  propertiesOf,
  Unopenable,
  unreadPartsOf,
  withDocument,
  withPageKept,
  type PdfDocument,
} from './document.ts';
import { readWithFallback } from './fallback/read-with-fallback.ts';
import { figuresOf, withFigures, type Figures } from './figure-places.ts';
import { isGarbled } from './needs-ocr.ts';
import { readShownText } from './ocr-page.ts';
import type { PageReading } from './page-reading.ts';
import { withPageLinks } from './page-links.ts';
import { isCrash } from './pdfium.ts';
import { placePage } from './place-page.ts';
import { UNKNOWN } from './spelling.ts';
import { addXfaForm } from './xfa-pages.ts';

const DAMAGED_PAGE: PageReading = {
  blocks: [],
  method: 'unread',
  reason: 'corrupt',
  issues: [
    { code: 'unread-page', message: 'The page is damaged or missing from the file. Export or upload it again.' },
  ],
};
const PARTLY_GARBLED: Degradation = {
  code: 'garbled-text',
  message:
    "Some of the page's words or signs are in a font that does not say which characters it draws. Export the file again with its fonts.",
};

type PageDraft = PageReading & { figures?: Figures };

/** The method is in docs/pdf.md. */
export async function readPdf(bytes: Buffer, context: ReaderContext): Promise<ReadDocument | undefined> {
  // Both parsers would search every byte for one.
  if (!bytes.includes('endobj')) throw corrupt('it holds no whole object');
  try {
    return await withDocument(bytes, (document) => readDocument(document, context));
  } catch (error) {
    if (!(error instanceof Unopenable) && !isCrash(error)) throw error;
    return readWithFallback(bytes, context, messageOf(error));
  }
}

async function readDocument(document: PdfDocument, context: ReaderContext): Promise<ReadDocument | undefined> {
  const { pdfium, handle, pageCount } = document;
  checkPageCount(pageCount, context.settings.maxPages);
  const drafts = await context.pages.readEach<PageDraft>(
    pageCount,
    async (number) =>
      (await withPageKept(document, number, (kept, handle) => readPage(kept, number, handle, context))) ?? DAMAGED_PAGE,
  );
  if (!drafts) return undefined;
  const pages: (ReadPage & Pick<PageDraft, 'figures'>)[] = [];
  const issues = unreadPartsOf(document);
  for (const [number, { issues: own, ...page }] of drafts) {
    pages.push({ number, ...page });
    for (const issue of own) issues.push({ ...issue, page: number });
  }
  if (pages.length === pageCount && pages.every(({ reason }) => reason === DAMAGED_PAGE.reason))
    throw new Unopenable('none of its pages can be read');

  // A page that was not asked for counts as empty, so that the pages around it are not taken for neighbours.
  relatePages(Array.from({ length: pageCount }, (_, index) => drafts.get(index + 1)?.blocks ?? []));
  for (const page of pages) {
    page.blocks = withFigures(page.blocks.map(withoutPlace), page.figures);
    delete page.figures;
  }
  issues.push(...(await addXfaForm(document, pages)));
  const entryOf = (key: string) => pdfium.textOf((buffer, size) => pdfium.FPDF_GetMetaText(handle, key, buffer, size));
  return { pages, issues, properties: { ...propertiesOf(entryOf, pageCount), form: document.form ? true : undefined } };
}

async function readPage(
  document: PdfDocument,
  number: number,
  handle: number,
  context: ReaderContext,
): Promise<PageDraft> {
  const page = await placePage(document, number);
  if (!page) return DAMAGED_PAGE;
  const reading = await readShownText({ document, number, handle, page }, context);
  const isPartlyGarbled = page.garbledCount > 0 || page.words.some(({ text }) => text.includes(UNKNOWN));
  if (isPartlyGarbled && !isGarbled(page)) reading.issues.unshift(PARTLY_GARBLED);
  const comments = page.comments.map((text): FoundBlock => ({ kind: 'paragraph', text }));
  return {
    ...reading,
    blocks: withPageLinks(reading.blocks, page.links).concat(comments),
    hidden: page.hidden.map(({ kind, text }) => hiddenText(kind, text, context.settings)),
    figures: figuresOf(page),
  };
}
