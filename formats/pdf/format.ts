import { isContainer } from '../container-type.ts';
import type { Format, UnknownFile } from '../format.ts';
import { mayHoldFiles } from './may-hold-files.ts';

const HEADER = /^(?:\xef\xbb\xbf)?\s*%PDF-/;
/** Viewers look for the mark of the end in this many of the last bytes. */
const TAIL_LENGTH = 1024;

export const pdf: Format<'PDF'> = {
  type: 'PDF',
  version: 2,
  sniff: (file) => HEADER.test(file.head) || hasLateHeader(file),
  read: async (bytes, context) => (await import('./read-pdf.ts')).readPdf(bytes, context),
  render: async (bytes, number, maxPixels) => (await import('./draw-page.ts')).drawPage(bytes, number, maxPixels),
  members: async (bytes, context) =>
    mayHoldFiles(bytes) ? (await import('./attachments.ts')).pdfMembers(bytes, context) : [],
};

/** Viewers accept other bytes before the header. A text or an archive may hold those letters too, so more must agree. */
function hasLateHeader({ bytes, head, extension }: UnknownFile): boolean {
  if (!head.includes('%PDF-') || isContainer(head)) return false;
  return extension === '.pdf' || bytes.includes('%%EOF', -TAIL_LENGTH);
}
