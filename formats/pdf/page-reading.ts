import type { Degradation } from '../../core/issues.ts';
import type { ReadPage } from '../reader.ts';
import type { PdfDocument } from './document.ts';
import type { PdfPage } from './place-page.ts';

/** A page with no number yet. */
export type PageReading = Omit<ReadPage, 'number'> & { issues: Degradation[] };

export interface OpenPage {
  document: PdfDocument;
  number: number;
  /** PDFium's handle of it. */
  handle: number;
  page: PdfPage;
}
