import type { X509Certificate } from 'node:crypto';
import { messageOf } from '../core/errors.ts';
import type { Box, Page } from '../core/page-model.ts';
import type { Degradation } from '../core/issues.ts';
import type { DigitalSignature, SignatureSettings } from '../core/signature-report.ts';
import type { ReadContext } from '../formats/reader.ts';

/** Each signature costs a pass over the file. */
export const MAX_SIGNATURES = 200;

export interface SignatureContext extends ReadContext {
  signatures: SignatureSettings;
  /** The file's pages as text-extraction has stored them. Without them, the text that is needed is read here. */
  storedPages?: Page[];
}

export interface FoundSignature extends DigitalSignature {
  /** The signer's certificate, then the others that came with it. */
  certificates?: () => X509Certificate[];
  /** The encoded revocation lists and OCSP answers that the file carries, alone or inside other ASN.1 structures. */
  revocationData?: () => Uint8Array[];
  /** A timestamp vouches for `signedAt`. Otherwise the time is the signer's own claim. */
  isTimeStamped?: boolean;
}

export interface EmptyField {
  name: string;
  page: number | null;
  box?: Box;
}

/** What a file's structure says of its digital signatures. */
export interface Findings {
  digital: FoundSignature[];
  emptyFields: EmptyField[];
  issues: Degradation[];
}

/** What the cryptography says of one signature. */
export type Verification = Pick<
  FoundSignature,
  'signer' | 'issuer' | 'signedAt' | 'intact' | 'problem' | 'certificates' | 'revocationData' | 'isTimeStamped'
>;

export const CONTENT_CHANGED = 'The signed content was changed after signing.';
export const VALUE_MISMATCH = "The signature value does not match the signer's certificate.";

export function nothingFound(): Findings {
  return { digital: [], emptyFields: [], issues: [] };
}

export function unverifiable(error: unknown): Verification {
  const cause = messageOf(error).replace(/\.$/, '');
  return { signer: null, signedAt: null, intact: null, problem: `The signature cannot be verified: ${cause}.` };
}

export function checkSignatureCount(count: number): void {
  if (count > MAX_SIGNATURES) throw new Error(`it has more than ${MAX_SIGNATURES} signatures`);
}

export function isoTime(time: Date | undefined): string | null {
  return time && !Number.isNaN(time.getTime()) ? time.toISOString() : null;
}
