import { constants, inflateSync } from 'node:zlib';

/** Object streams hold kilobytes. Past this much in all, the look is no longer quick. */
const MAX_INFLATED_BYTES = 64 * 2 ** 20;

/**
 * A quick look that spares most PDFs the parser. It errs towards yes. A signature is never compressed, since its byte
 * range names a place in the file, but an empty field may be.
 */
export function mayHoldSignatureField(pdf: Buffer): boolean {
  if (pdf.includes('/ByteRange') || namesSignatureType(pdf)) return true;

  let budget = MAX_INFLATED_BYTES;
  for (let at = pdf.indexOf('/ObjStm'); at >= 0; at = pdf.indexOf('/ObjStm', at)) {
    const keyword = pdf.indexOf('stream', at);
    at = pdf.indexOf('endstream', keyword);
    if (keyword < 0 || at < 0) return false;
    try {
      const objects = inflateSync(pdf.subarray(pdf.indexOf('\n', keyword) + 1, at), {
        finishFlush: constants.Z_SYNC_FLUSH,
        maxOutputLength: budget,
      });
      if (namesSignatureType(objects)) return true;
      budget -= objects.length;
    } catch {
      // Encrypted, or under another filter.
      return true;
    }
  }
  return false;
}

/** `/Sig` as a whole name: `/Sigma` and `/SigFlags` are common in unsigned files. */
function namesSignatureType(bytes: Buffer): boolean {
  for (let at = bytes.indexOf('/Sig'); at >= 0; at = bytes.indexOf('/Sig', at + 1)) {
    if (!/\w/.test(bytes.toString('latin1', at + 4, at + 5))) return true;
  }
  return false;
}
