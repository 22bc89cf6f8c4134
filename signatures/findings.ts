import { messageOf } from '../core/errors.ts';
import type { Degradation } from '../core/issues.ts';
import type { DigitalSignature, SignatureReport } from '../core/signature-report.ts';

/** Each signature costs a pass over the file. */
export const MAX_SIGNATURES = 200;

export interface SignatureContext {
  /** Tells the caller that the work goes on. */
  progress(): void;
}

export interface Findings extends Pick<SignatureReport, 'digital' | 'emptyFields'> {
  issues: Degradation[];
}

/** What the cryptography says of one signature. */
export type Verification = Pick<DigitalSignature, 'signer' | 'issuer' | 'signedAt' | 'intact' | 'problem'>;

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
