import type { PDFDict } from '@cantoo/pdf-lib';
import { bytesOf, entry, itemsOf, numberOf } from './objects.ts';

export interface SignedRange {
  /** The stretches of the file that were signed. */
  parts: Buffer[];
  /** Where the signed revision ends. Past the end of the file, if that was cut or rewritten. */
  end: number;
  signatureValue: Buffer;
  /** Whether the signature value is all that the range leaves out before `end`. */
  omitsOnlySignature: boolean;
}

/** Throws if the range is malformed. */
export function signedRange(pdf: Buffer, signature: PDFDict): SignedRange {
  const spans = spansOf(itemsOf(entry(signature, 'ByteRange')).map(numberOf));
  const [first, second] = spans;
  const gap = first && second ? pdf.toString('latin1', first.end, second.start) : '';

  const signatureValue = bytesOf(entry(signature, 'Contents'));
  if (!signatureValue?.some(Boolean)) throw new Error('its value is blank');

  return {
    parts: spans.map(({ start, end }) => pdf.subarray(start, end)),
    end: spans.at(-1)?.end ?? 0,
    signatureValue,
    omitsOnlySignature:
      spans.length === 2 &&
      first?.start === 0 &&
      /^<?[\da-f\s]*>?$/i.test(gap) &&
      leadingHex(gap).equals(signatureValue),
  };
}

function spansOf(numbers: number[]): { start: number; end: number }[] {
  const spans = [];
  let reached = 0;
  do {
    const start: number = numbers[spans.length * 2] ?? NaN;
    const length: number = numbers[spans.length * 2 + 1] ?? NaN;
    if (!Number.isInteger(start) || !Number.isInteger(length) || start < reached || length < 0) {
      throw new Error('its byte range is malformed');
    }
    reached = start + length;
    spans.push({ start, end: reached });
  } while (spans.length * 2 < numbers.length);
  return spans;
}

/** Node stops decoding at the first character that is no hex digit. */
function leadingHex(text: string): Buffer {
  return Buffer.from(text.replace(/^<|\s/g, ''), 'hex');
}
