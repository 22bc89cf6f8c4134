import { ParseSpeeds, PDFDict, PDFDocument } from '@cantoo/pdf-lib';
import { withPdfium } from '../../formats/pdf/pdfium.ts';
import { dictsOf, entry, nameOf, treeNodes } from './objects.ts';

const REMOVE_SECURITY = 3;
const NEEDS_PASSWORD = 4;

/** A PDF as it stood at one of its `%%EOF` marks. */
export interface Revision {
  bytes: Buffer;
  catalog: PDFDict;
  pages: PDFDict[];
}

/** Throws if the file is damaged or needs a password. */
export async function openRevision(bytes: Buffer): Promise<Revision> {
  const { context } = await PDFDocument.load(await asResolved(bytes), {
    updateMetadata: false,
    parseSpeed: ParseSpeeds.Fastest,
  });
  const catalog = context.lookup(context.trailerInfo.Root);
  const pageTree = entry(catalog, 'Pages');
  if (!(catalog instanceof PDFDict && pageTree instanceof PDFDict)) throw new Error('the PDF has no page tree');
  const pages = treeNodes([pageTree]).filter((node) => !entry(node, 'Kids') && nameOf(entry(node, 'Type')) !== 'Pages');
  return { bytes, catalog, pages };
}

/**
 * pdf-lib takes the last object of each number in the file, while a viewer takes the one that the cross-reference
 * table names. So PDFium, which is a viewer, writes out the objects that it resolves, decrypted, and pdf-lib reads those.
 */
function asResolved(bytes: Buffer): Promise<Uint8Array> {
  return withPdfium((pdfium) => {
    const source = pdfium.allocate(bytes.length + 1);
    pdfium.heap().set(bytes, source);
    const handle = pdfium.FPDF_LoadMemDocument(source, bytes.length, '');
    const isLocked = !handle && pdfium.FPDF_GetLastError() === NEEDS_PASSWORD;
    const writer = pdfium.PDFiumExt_OpenFileWriter();
    try {
      if (!handle || !pdfium.FPDF_SaveAsCopy(handle, writer, REMOVE_SECURITY))
        throw new Error(isLocked ? 'it needs a password' : 'its structure cannot be read');
      const size = pdfium.PDFiumExt_GetFileWriterSize(writer);
      const target = pdfium.allocate(size);
      pdfium.PDFiumExt_GetFileWriterData(writer, target, size);
      const resolved = pdfium.heap().slice(target, target + size);
      pdfium.free(target);
      return resolved;
    } finally {
      pdfium.PDFiumExt_CloseFileWriter(writer);
      pdfium.FPDF_CloseDocument(handle);
      pdfium.free(source);
    }
  });
}

export function annotationsOf(page: PDFDict): PDFDict[] {
  return dictsOf(entry(page, 'Annots'));
}
