import type { Box } from './extraction.ts';

export type Verdict = 'signed' | 'partly-signed' | 'unsigned' | 'invalid' | 'review' | 'unchecked';

/** What revisions appended after a PDF signature changed: the gravest of these, which come in rising order. */
export type LaterChanges = 'signatures' | 'annotations' | 'pages';

export interface DigitalSignature {
  kind: 'approval' | 'certification' | 'timestamp';
  signer: string | null;
  issuer?: string;
  /** ISO 8601. */
  signedAt: string | null;
  /** Null when it cannot be verified. */
  intact: boolean | null;
  coversWholeFile: boolean;
  laterChanges?: LaterChanges;
  /** Why it is broken, cannot be verified or leaves something out. */
  problem?: string;
  field?: string;
  page?: number;
  box?: Box;
}

/** The `signature_metadata` column. */
export interface SignatureReport {
  verdict: Verdict;
  handwritten: { page: number; box: Box; score: number }[];
  digital: DigitalSignature[];
  emptyFields: { name: string; page: number | null }[];
}

export const UNCHECKED: SignatureReport = { verdict: 'unchecked', handwritten: [], digital: [], emptyFields: [] };

/** The `signature` column: empty fields and timestamps alone are not signatures. */
export function hasSignature(report: SignatureReport): boolean {
  return report.handwritten.length > 0 || report.digital.some(({ kind }) => kind !== 'timestamp');
}
