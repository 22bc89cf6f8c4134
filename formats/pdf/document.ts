import { Refusal } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import type { ReadDocument } from '../reader.ts';
import { maskFinderOf } from './masked-widths.ts';
import { mayHoldFiles } from './may-hold-files.ts';
import { listOf, withPdfium, type Pdfium } from './pdfium.ts';
import { UnknownGlyphs } from './unknown-glyphs.ts';

export interface PdfDocument {
  pdfium: Pdfium;
  handle: number;
  /** The handle of its form fields, if it has any. */
  form: number;
  pageCount: number;
  bytes: Buffer;
  unknownGlyphs: UnknownGlyphs;
  /** Whether the file puts any form or picture in a layer. */
  hasLayeredForms: () => boolean;
  /** Whether a picture of this width in pixels may have a mask. */
  mayHaveMask: (width: number) => boolean;
  /** A page that `withPageKept` holds open. */
  kept?: { number: number; page: number };
}

/** PDFium cannot read the file. Another parser may. */
export class Unopenable extends Error {
  override name = 'Unopenable';
}

const ERROR = { password: 4, securityHandler: 5 };
const MOST_NAMES_LISTED = 5;
/** Acrobat Distiller attaches its own settings. */
const NOT_CONTENT = /\.joboptions$/i;
const PDF_DATE = /^(?:D:)?(\d{4})(\d\d)?(\d\d)?(?:(\d\d)(\d\d)(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?)?/;

export async function withDocument<Result>(
  bytes: Buffer,
  work: (document: PdfDocument) => Result | Promise<Result>,
): Promise<Result> {
  return withPdfium(async (pdfium) => {
    const copy = pdfium.allocate(bytes.length + 1);
    pdfium.heap().set(bytes, copy);
    const handle = pdfium.FPDF_LoadMemDocument(copy, bytes.length, '');
    const error = pdfium.FPDF_GetLastError();
    const formInfo = handle && pdfium.FPDF_GetFormType(handle) && pdfium.PDFiumExt_OpenFormFillInfo();
    const form = formInfo && pdfium.PDFiumExt_InitFormFillEnvironment(handle, formInfo);
    const unknownGlyphs = new UnknownGlyphs(bytes);
    let isLayered: boolean | undefined;
    const hasLayeredForms = () => (isLayered ??= namesLayerOfObject(bytes));
    let maskFinder: PdfDocument['mayHaveMask'] | undefined;
    const mayHaveMask = (width: number) => (maskFinder ??= maskFinderOf(bytes))(width);
    try {
      if (!handle && (error === ERROR.password || error === ERROR.securityHandler)) throw needsPassword();
      const pageCount = pdfium.FPDF_GetPageCount(handle);
      if (pageCount < 1) throw new Unopenable(handle ? 'it has no pages' : 'its structure cannot be read');
      return await work({ pdfium, handle, form, pageCount, bytes, unknownGlyphs, hasLayeredForms, mayHaveMask });
    } finally {
      if (form) pdfium.PDFiumExt_ExitFormFillEnvironment(form);
      if (formInfo) pdfium.PDFiumExt_CloseFormFillInfo(formInfo);
      pdfium.FPDF_CloseDocument(handle);
      pdfium.free(copy);
      await unknownGlyphs.close();
    }
  });
}

/** A form names its layer in the dictionary of its stream, which is never compressed or encrypted. */
function namesLayerOfObject(bytes: Buffer): boolean {
  for (let at = bytes.indexOf('/OC'); at >= 0; at = bytes.indexOf('/OC', at + 1))
    if (/^(?:\s+\d+\s+\d+\s+R|\s*<<)/.test(bytes.toString('latin1', at + 3, at + 24))) return true;
  return false;
}

/** Gives nothing for a page that is missing or damaged. `number` counts from 1. */
export function withPage<Result>(
  { pdfium, handle, kept }: Pick<PdfDocument, 'pdfium' | 'handle' | 'kept'>,
  number: number,
  work: (page: number) => Result,
): Result | undefined {
  if (kept?.number === number) return work(kept.page);
  const page = pdfium.FPDF_LoadPage(handle, number - 1);
  if (!page) return undefined;
  try {
    return work(page);
  } finally {
    pdfium.FPDF_ClosePage(page);
  }
}

/** As `withPage`, for longer work. Whatever opens the page through the document that `work` gets finds it parsed already. */
export async function withPageKept<Result>(
  document: PdfDocument,
  number: number,
  work: (document: PdfDocument, page: number) => Promise<Result>,
): Promise<Result | undefined> {
  const { pdfium, handle } = document;
  const page = pdfium.FPDF_LoadPage(handle, number - 1);
  if (!page) return undefined;
  try {
    return await work({ ...document, kept: { number, page } }, page);
  } finally {
    pdfium.FPDF_ClosePage(page);
  }
}

export function corrupt(why: string, cause?: unknown): Refusal {
  return new Refusal('corrupt', `The PDF file is damaged (${why}). Export or upload it again.`, { cause });
}

export function needsPassword(): Refusal {
  return new Refusal(
    'needs-password',
    'The PDF is encrypted, and needs a password or a certificate to be opened. Upload a copy without that protection.',
  );
}

export function checkPageCount(count: number, limit: number): void {
  if (count <= limit) return;
  throw new Refusal(
    'too-many-pages',
    `The PDF has ${count} pages, past the limit of ${limit}. Split the file, or raise the page limit.`,
  );
}

/** `entryOf` looks a key up in the file's information dictionary. */
export function propertiesOf(entryOf: (key: string) => string, pages: number): ReadDocument['properties'] {
  const [createdAt, modifiedAt] = [isoDate(entryOf('CreationDate')), isoDate(entryOf('ModDate'))];
  return { title: entryOf('Title') || undefined, author: entryOf('Author') || undefined, createdAt, modifiedAt, pages };
}

function isoDate(text: string): string | undefined {
  if (!/^(?:D:)?\d{4}(?:\d\d|$)/.test(text)) return text || undefined;
  const [, year, month = '01', day = '01', hour, minute, second = '00', utc, zone, zoneMinutes = '00'] =
    PDF_DATE.exec(text)!;
  const time = hour ? `T${hour}:${minute}:${second}${utc ?? (zone ? `${zone}:${zoneMinutes}` : '')}` : '';
  return `${year}-${month}-${day}${time}`;
}

/** Content that is in the file but on none of its pages. */
export function unreadPartsOf({ pdfium, handle, bytes }: PdfDocument): Degradation[] {
  const messages: string[] = [];
  const names = listOf(pdfium.FPDFDoc_GetAttachmentCount(handle), (index) =>
    pdfium.FPDFDoc_GetAttachment(handle, index),
  )
    .map((file) => pdfium.textOf((buffer, size) => pdfium.FPDFAttachment_GetName(file, buffer, size)))
    .filter((name) => !NOT_CONTENT.test(name));
  // Attachments get rows of their own, unless the quick look for them has missed them.
  if (names.length > 0 && !mayHoldFiles(bytes)) {
    const listed = names.slice(0, MOST_NAMES_LISTED).join(', ') + (names.length > MOST_NAMES_LISTED ? ', …' : '');
    messages.push(`Files attached to the PDF were not read (${listed}). Upload them as files of their own.`);
  }
  return messages.map((message) => ({ code: 'unread-part', message }));
}
