import { parseDate, type PDFDict } from '@cantoo/pdf-lib';
import type { DigitalSignature } from '../../core/signature-report.ts';
import { isoTime, unverifiable, type FoundSignature, type SignatureContext, type Verification } from '../findings.ts';
import { signedRange, type SignedRange } from './byte-range.ts';
import { verifyBareRsa, verifyCms } from './cms.ts';
import { isSignature, isTimestamp, signatureFields } from './fields.ts';
import { laterChanges } from './later-changes.ts';
import { bytesOf, dictsOf, entry, itemsOf, nameOf, streamBytes, textOf } from './objects.ts';
import { forbiddenChange } from './permissions.ts';
import { openRevision, type Revision } from './revision.ts';

export interface SignedPdf {
  bytes: Buffer;
  /** Absent when the file is damaged or needs a password. */
  current?: Revision;
}

interface Coverage extends Pick<DigitalSignature, 'coversWholeFile' | 'laterChanges' | 'problem'> {
  /** The signature's dictionary in its own revision. A later one may have rewritten its time or its permissions. */
  asSigned?: PDFDict;
}

/** The revocation lists of large authorities have a few megabytes. */
const MAX_REVOCATION_BYTES = 32 * 2 ** 20;

/** A usage-rights signature unlocks features of Adobe Reader, and is nobody's approval. */
export function grantsUsageRights(signature: PDFDict): boolean {
  return transformMethods(signature).some((method) => method === 'UR' || method === 'UR3');
}

export async function checkSignature(
  signature: PDFDict,
  pdf: SignedPdf,
  context: SignatureContext,
): Promise<FoundSignature> {
  try {
    const range = signedRange(pdf.bytes, signature);
    const verification = verifyValue(signature, range, pdf);
    const { asSigned = signature, ...coverage }: Coverage = verification.intact
      ? await coverageOf(range, pdf, context)
      : { coversWholeFile: range.omitsOnlySignature && range.end === pdf.bytes.length };
    return {
      kind: kindOf(asSigned),
      ...verification,
      signedAt: verification.signedAt ?? claimedTime(asSigned),
      revocationData: () => [...(verification.revocationData?.() ?? []), ...storedRevocationData(pdf)],
      ...coverage,
    };
  } catch (error) {
    return {
      kind: kindOf(signature),
      ...unverifiable(error),
      signedAt: claimedTime(signature),
      coversWholeFile: false,
    };
  }
}

function claimedTime(signature: PDFDict): string | null {
  return isoTime(parseDate(textOf(entry(signature, 'M')) ?? ''));
}

function storedRevocationData({ current }: SignedPdf): Buffer[] {
  const store = entry(current?.catalog, 'DSS');
  const streams = [...itemsOf(entry(store, 'CRLs')), ...itemsOf(entry(store, 'OCSPs'))];
  return streams.flatMap((stream) => streamBytes(stream, MAX_REVOCATION_BYTES) ?? []);
}

function kindOf(signature: PDFDict): DigitalSignature['kind'] {
  if (isTimestamp(signature)) return 'timestamp';
  return transformMethods(signature).includes('DocMDP') ? 'certification' : 'approval';
}

function transformMethods(signature: PDFDict): (string | undefined)[] {
  return dictsOf(entry(signature, 'Reference')).map((reference) => nameOf(entry(reference, 'TransformMethod')));
}

function verifyValue(signature: PDFDict, { signatureValue, parts }: SignedRange, { current }: SignedPdf): Verification {
  if (nameOf(entry(signature, 'SubFilter')) === 'adbe.x509.rsa_sha1') {
    const chain = entry(signature, 'Cert');
    return verifyBareRsa(
      signatureValue,
      [chain, ...itemsOf(chain)].map(bytesOf).filter((bytes) => bytes !== undefined),
      parts,
    );
  }
  return verifyCms(signatureValue, {
    content: parts,
    isTimestamp: isTimestamp(signature),
    // PAdES keeps certificates for long-term validation in the document security store.
    storedCertificates: () =>
      itemsOf(entry(entry(current?.catalog, 'DSS'), 'Certs')).flatMap((item) => streamBytes(item) ?? []),
  });
}

async function coverageOf(
  { omitsOnlySignature, end, signatureValue }: SignedRange,
  { bytes, current }: SignedPdf,
  context: SignatureContext,
): Promise<Coverage> {
  if (!omitsOnlySignature) {
    return { coversWholeFile: false, problem: 'The byte range leaves out more than the signature itself.' };
  }
  if (end === bytes.length) return { coversWholeFile: true };
  if (end > bytes.length) return { coversWholeFile: false, problem: 'The byte range runs past the end of the file.' };

  const signed = current && (await openRevision(bytes.subarray(0, end)).catch(() => undefined));
  if (!current || !signed) {
    return { coversWholeFile: false, problem: 'What was added to the file after signing cannot be read.' };
  }
  const certification = entry(entry(signed.catalog, 'Perms'), 'DocMDP');
  const field = [...signatureFields(signed), { value: certification, lock: undefined }].find(({ value }) =>
    bytesOf(entry(value, 'Contents'))?.equals(signatureValue),
  );
  if (!isSignature(field?.value))
    return { coversWholeFile: false, problem: 'The signature is not part of the revision that it signs.' };

  const changes = await laterChanges(signed, current, context);
  const problem = forbiddenChange(changes, field.value, field.lock) ?? changes.problem;
  return { asSigned: field.value, coversWholeFile: false, laterChanges: changes.gravest, ...(problem && { problem }) };
}
