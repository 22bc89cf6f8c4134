import type { Box } from './page-model.ts';

export type Verdict = 'signed' | 'partly-signed' | 'unsigned' | 'invalid' | 'review' | 'unchecked';

/** What revisions appended after a PDF signature changed: the gravest of these, which come in rising order. */
export type LaterChanges = 'signatures' | 'fields' | 'annotations' | 'pages';

export interface DigitalSignature {
  kind: 'approval' | 'certification' | 'timestamp';
  signer: string | null;
  issuer?: string;
  /** ISO 8601. */
  signedAt: string | null;
  /** Null when it cannot be verified. */
  intact: boolean | null;
  coversWholeFile: boolean;
  /**
   * What is known of the signer's name: they gave it to themselves, someone else issued it, or it leads to the trust
   * store. Absent without a certificate, and in reports of earlier releases.
   */
  certificate?: 'self-signed' | 'issued' | 'trusted';
  /** Whether its certificates lead to the trust store. Absent without one. */
  trusted?: boolean;
  laterChanges?: LaterChanges;
  /** Why it is broken, cannot be verified or needs review. */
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

/** A name that is typed in the place of a signature, such as "/s/ Ada Marsh". */
export interface TypedSignature {
  /** Null where the copy withholds it, as in "/s/ [illegible]". */
  name: string | null;
  page: number;
  /** Absent where the format has no geometry. */
  box?: Box;
}

/** A scan on which a signature could go unseen. */
export interface IllegiblePage {
  page: number;
  reason: string;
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
  /** Absent if there are none. */
  typed?: TypedSignature[];
  /** Absent if there are none. */
  illegible?: IllegiblePage[];
  /** Marks that are more likely no signature, but are worth a look. Absent if there are none. */
  possible?: HandwrittenSignature[];
  /** Sought only in a file that has a signature. Absent if there are none. */
  blankLines?: BlankLine[];
  /** The verdict is a person's. `found` is the step's own. */
  correction?: { at: string; by?: string; found: Verdict };
}

export interface SignatureSettings {
  /** The detector's ONNX file, if it is not the shipped one. */
  model?: string;
  /** A file or folder of certificates. */
  trustStore?: string;
  /** How many pages or pictures of a file the detector sees at most. */
  maxPages?: number;
}

/** Anyone can make a certificate in any name, so these words stand wherever a signer's name is shown. */
export function standingOf({ certificate, trusted, issuer }: DigitalSignature): string {
  if (trusted) return 'trusted';
  const check = trusted === false ? 'not trusted' : 'not checked';
  if (certificate === 'self-signed') return trusted === false ? 'self-signed, not trusted' : 'self-signed';
  return certificate && issuer ? `issued by ${issuer}, ${check}` : check;
}

export const UNCHECKED: SignatureReport = { verdict: 'unchecked', handwritten: [], digital: [], emptyFields: [] };

/** From this score on, handwriting makes a document signed. */
export const SURE_SCORE = 0.75;

/** The `signature` column. A broken signature counts. Marginal marks, empty fields and timestamps do not. */
export function hasSignature({ handwritten, typed = [], digital }: SignatureReport): boolean {
  return (
    handwritten.some(({ score }) => score >= SURE_SCORE) ||
    typed.length > 0 ||
    digital.some(({ kind }) => kind !== 'timestamp')
  );
}
