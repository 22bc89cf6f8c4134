import type { Degradation } from '../../core/issues.ts';
import type { ReadPage } from '../reader.ts';
import type { PdfDocument } from './document.ts';
import { listOf } from './pdfium.ts';

const DYNAMIC_XFA_FORM = 2;
const UNREAD: Degradation = {
  code: 'unread-part',
  message: 'The PDF is a dynamic XFA form whose XML cannot be read. Print it to a new PDF from Adobe Reader.',
};

/** A dynamic form is drawn from its XML. Its one page only asks for another viewer, so the form takes that page's place. */
export async function addXfaForm(document: PdfDocument, pages: readonly ReadPage[]): Promise<Degradation[]> {
  const { pdfium, handle, pageCount } = document;
  const last = pages.at(-1);
  if (pdfium.FPDF_GetFormType(handle) !== DYNAMIC_XFA_FORM || last?.number !== pageCount) return [];
  const packets = listOf(pdfium.FPDF_GetXFAPacketCount(handle), (index) => packetOf(document, index));
  const blocks = (await import('./xfa.ts')).readXfa(Buffer.concat(packets).toString());
  if (!blocks) return [UNREAD];
  last.blocks = pageCount === 1 ? blocks : last.blocks.concat(blocks);
  return [];
}

function packetOf({ pdfium, handle }: PdfDocument, index: number): Buffer {
  const [sizeAt] = pdfium.out;
  if (!pdfium.FPDF_GetXFAPacketContent(handle, index, 0, 0, sizeAt)) return Buffer.alloc(0);
  const size = pdfium.integerAt(sizeAt);
  const buffer = pdfium.allocate(size + 1);
  try {
    pdfium.FPDF_GetXFAPacketContent(handle, index, buffer, size, sizeAt);
    return Buffer.from(pdfium.heap().subarray(buffer, buffer + size));
  } finally {
    pdfium.free(buffer);
  }
}
