import type { LoadParameters, PDFParse } from 'pdf-parse';

export async function openWithPdfParse(bytes: Buffer, options: LoadParameters = {}): Promise<PDFParse> {
  const { push } = Array.prototype;
  const { PDFParse } = await import('pdf-parse');
  // On Node.js 20 it replaces push with a polyfill, which slows down every later file by a tenth.
  Array.prototype.push = push;
  return new PDFParse({ ...options, data: bytes, isEvalSupported: false });
}
