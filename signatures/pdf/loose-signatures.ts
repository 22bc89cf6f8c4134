import { PDFContext, PDFObjectParser, type PDFDict } from '@cantoo/pdf-lib';
import { checkSignatureCount } from '../findings.ts';
import { isSignature } from './fields.ts';
import { entry } from './objects.ts';

/** Signature dictionaries read straight from the bytes, for a file that is damaged or needs a password. */
export function looseSignatures(pdf: Buffer): PDFDict[] {
  const signatures: PDFDict[] = [];
  let count = 0;
  for (let at = pdf.indexOf('/ByteRange'); at >= 0; at = pdf.indexOf('/ByteRange', at + 1)) {
    checkSignatureCount(++count);
    const start = pdf.lastIndexOf(' obj', at) + ' obj'.length;
    try {
      const object = PDFObjectParser.forBytes(pdf.subarray(start), PDFContext.create()).parseObject();
      const signature = entry(object, 'V') ?? object;
      if (isSignature(signature)) signatures.push(signature);
    } catch {
      // The caller reports that the file could not be read in full.
    }
  }
  return signatures;
}
