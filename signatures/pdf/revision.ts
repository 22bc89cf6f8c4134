import { ParseSpeeds, PDFDict, PDFDocument } from '@cantoo/pdf-lib';
import { dictsOf, entry, nameOf, treeNodes } from './objects.ts';

/** A PDF as it stood at one of its `%%EOF` marks. */
export interface Revision {
  catalog: PDFDict;
  pages: PDFDict[];
  encrypted: boolean;
}

/** Throws if the file is damaged or needs a password. */
export async function openRevision(bytes: Buffer): Promise<Revision> {
  // The empty password opens files that have only an owner password.
  const { context } = await PDFDocument.load(bytes, {
    password: '',
    updateMetadata: false,
    parseSpeed: ParseSpeeds.Fastest,
  });
  const catalog = context.lookup(context.trailerInfo.Root);
  const pageTree = entry(catalog, 'Pages');
  if (!(catalog instanceof PDFDict && pageTree instanceof PDFDict)) throw new Error('the PDF has no page tree');
  const pages = treeNodes([pageTree]).filter((node) => !entry(node, 'Kids') && nameOf(entry(node, 'Type')) !== 'Pages');
  return { catalog, pages, encrypted: context.isDecrypted };
}

export function annotationsOf(page: PDFDict): PDFDict[] {
  return dictsOf(entry(page, 'Annots'));
}
