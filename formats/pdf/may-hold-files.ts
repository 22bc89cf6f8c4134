/**
 * A quick look that spares most PDFs a second parser. The dictionary of an attachment's stream is never compressed,
 * and nearly always names its type or its parameters.
 */
export function mayHoldFiles(pdf: Buffer): boolean {
  const marks = ['/EmbeddedFile', '/FileAttachment'];
  return marks.some((mark) => pdf.includes(mark)) || (pdf.includes('/ObjStm') && pdf.includes('/Params'));
}
