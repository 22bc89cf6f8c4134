import { setImmediate } from 'node:timers/promises';
import { Refusal } from '../core/errors.ts';
import type { FileType } from '../core/extraction.ts';
import type { Page } from '../core/page-model.ts';
import type { Degradation } from '../core/issues.ts';
import type { BlankLine, HandwrittenSignature, IllegiblePage, TypedSignature } from '../core/signature-report.ts';
import { fromBox, intersects } from '../core/geometry.ts';
import { blame } from '../formats/reader-errors.ts';
import type { Findings, SignatureContext } from './findings.ts';
import { blankLinesOfText } from './lines/written-lines.ts';
import type { Place, ShowFile, ShownFile } from './shown-file.ts';
import { canHoldTypedSignature, readPages } from './typed/read-pages.ts';
import { typedSignaturesOf } from './typed/typed-signatures.ts';
import { SCORE } from './verdict.ts';

/** What a file's pages show. */
export interface Markings {
  handwritten: HandwrittenSignature[];
  possible: HandwrittenSignature[];
  typed: TypedSignature[];
  blankLines: BlankLine[];
  illegible: IllegiblePage[];
  /** The file's reader has refused it, so it was not searched for typed signatures. */
  isTextUnread: boolean;
  issues: Degradation[];
}

export interface TypedFile {
  bytes: Buffer;
  fileName: string;
  type: FileType;
}

const image = async (): Promise<ShowFile> => (await import('./handwritten/show-image.ts')).showImage;
const office = () => import('./office/show-office.ts');

const VIEWERS: Partial<Record<FileType, () => Promise<ShowFile>>> = {
  PDF: async () => (await import('./pdf/show-pdf.ts')).showPdf,
  DOCX: async () => (await office()).showDocx,
  XLSX: async () => (await office()).showXlsx,
  PPTX: async () => (await office()).showPptx,
  JPEG: image,
  PNG: image,
  TIFF: image,
  BMP: image,
  WEBP: image,
  GIF: image,
  AVIF: image,
  HEIC: image,
};
const WHOLE_PAGE = { width: 1, height: 1 };

/** Whether the pages of this format can be searched for handwritten signatures. */
export function canBeShown(type: FileType): boolean {
  return type in VIEWERS;
}

export async function findMarkings(
  { bytes, fileName, type }: TypedFile,
  findings: Findings,
  context: SignatureContext,
): Promise<Markings> {
  const markings: Markings = {
    handwritten: [],
    possible: [],
    typed: [],
    blankLines: [],
    illegible: [],
    isTextUnread: false,
    issues: [],
  };
  const skip = (error: unknown, page?: number): void => {
    const blamed = blame(error, type);
    if (!(blamed instanceof Refusal)) throw blamed;
    const message = `${page ? 'The page' : 'The file'} was not fully checked for handwritten signatures. ${blamed.message}`;
    markings.issues.unshift({ code: 'unchecked-page', message, ...(page && { page }) });
  };

  async function searchText(pagesToRead?: ShownFile['pagesToRead']): Promise<Page[]> {
    if (!canHoldTypedSignature(type)) return [];
    const pages = context.storedPages ?? (await readPages(bytes, fileName, context, await pagesToRead?.()));
    markings.isTextUnread = !pages;
    markings.typed = typedSignaturesOf(pages ?? []);
    return pages ?? [];
  }

  async function search({ surfaces, pagesToRead, blankLines }: ShownFile): Promise<void> {
    const { maxPages } = context.signatures;
    let searched = 0;
    for (const surface of surfaces) {
      if (searched++ === maxPages) {
        markings.issues.unshift(capReached(maxPages, surface.page));
        break;
      }
      const found = await surface.search().catch((error) => void skip(error, surface.page));
      for (const mark of found?.marks ?? [])
        markings[mark.score >= SCORE.likely ? 'handwritten' : 'possible'].push(mark);
      if (found?.illegible) markings.illegible.unshift({ page: surface.page, reason: found.illegible });
      context.progress();
      // Nothing above may have waited, and then the report of progress would not get out.
      await setImmediate();
    }
    for (const marks of [markings.handwritten, markings.possible])
      marks.sort((a, b) => a.page - b.page || a.box[1] - b.box[1]);

    await searchText(pagesToRead);
    const digital = findings.digital.filter(({ kind }) => kind !== 'timestamp');
    if (markings.handwritten.length + markings.typed.length + digital.length === 0) return;
    markings.blankLines = await blankLines([
      ...markings.handwritten,
      ...markings.possible,
      ...markings.typed,
      ...digital,
      ...findings.emptyFields,
    ]);
  }

  const show = await VIEWERS[type]?.();
  if (show) {
    await show(bytes, context, search).catch((error) => skip(error));
  } else {
    const pages = await searchText();
    if (markings.typed.length > 0) markings.blankLines = blankLinesOfText(pages);
  }
  return markings;
}

/** People also sign on top of a field that was meant for a digital signature. */
export function isTaken({ page, box }: Place, marks: Place[]): boolean {
  return marks.some(
    (mark) =>
      box && mark.box && mark.page === page && intersects(fromBox(box, WHOLE_PAGE), fromBox(mark.box, WHOLE_PAGE)),
  );
}

function capReached(cap: number, page: number): Degradation {
  const message =
    `Handwritten signatures were sought on the last ${cap} of the pages that can hold one, and not from page ${page} back. ` +
    'Raise DOCAI_SIGNATURE_MAX_PAGES to check them all.';
  return { code: 'unchecked-page', message, page };
}
