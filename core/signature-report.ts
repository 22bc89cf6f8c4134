import type { Box } from './page-model.ts';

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
  /** Whether its certificates lead to the trust store. Absent without one. */
  trusted?: boolean;
  laterChanges?: LaterChanges;
  /** Why it is broken, cannot be verified or leaves something out. */
  problem?: string;
  field?: string;
  page?: number;
  box?: Box;
}

export interface HandwrittenSignature {
  page: number;
  box: Box;
  /** The probability that it is a signature. */
  score: number;
  /** The picture that `box` refers to, in a format whose pages are not laid out. */
  picture?: string;
}

/** A printed line to sign on, with nothing on it. */
export interface BlankLine {
  caption: string;
  page: number;
  box?: Box;
}

/** The `signature_metadata` column. */
export interface SignatureReport {
  verdict: Verdict;
  handwritten: HandwrittenSignature[];
  digital: DigitalSignature[];
  emptyFields: { name: string; page: number | null }[];
  /** Marks that are more likely no signature, but are worth a look. Absent if there are none. */
  possible?: HandwrittenSignature[];
  /** Sought only in a file that has a signature. Absent if there are none. */
  blankLines?: BlankLine[];
  /** The verdict is a person's. `found` is the step's own. */
  correction?: { at: string; found: Verdict };
}

export interface SignatureSettings {
  /** The detector's ONNX file, if it is not the shipped one. */
  model?: string;
  /** A file or folder of certificates. */
  trustStore?: string;
  /** How many pages or pictures of a file the detector sees at most. */
  maxPages?: number;
}

export const UNCHECKED: SignatureReport = { verdict: 'unchecked', handwritten: [], digital: [], emptyFields: [] };

/** The `signature` column: empty fields and timestamps alone are not signatures. */
export function hasSignature(report: SignatureReport): boolean {
  return report.handwritten.length > 0 || report.digital.some(({ kind }) => kind !== 'timestamp');
}
