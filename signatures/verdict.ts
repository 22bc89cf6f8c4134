import { SURE_SCORE, type DigitalSignature, type SignatureReport, type Verdict } from '../core/signature-report.ts';

/** A mark is listed as possible from the first score, counts as a signature from the second, and decides from the third. */
export const SCORE = { possible: 0.25, likely: 0.6, sure: SURE_SCORE };

export interface Evidence extends Pick<
  SignatureReport,
  'digital' | 'handwritten' | 'possible' | 'typed' | 'illegible'
> {
  /** A field or a printed line still waits for its signature. */
  hasEmptyPlace: boolean;
  isWhollyChecked: boolean;
}

/** The rules are tabled in docs/signatures.md. */
export function verdictOf(evidence: Evidence): Verdict {
  const { digital, handwritten, possible = [], typed = [], illegible = [], hasEmptyPlace, isWhollyChecked } = evidence;
  if (digital.some(({ intact }) => intact === false)) return 'invalid';
  const signatures = digital.filter(({ kind }) => kind !== 'timestamp');
  if (signatures.length > 0 && (signatures.some(isDoubtful) || !signatures.some(vouchesForWhatIsShown)))
    return 'review';
  if (signatures.length + typed.length > 0 || handwritten.some(({ score }) => score >= SCORE.sure)) {
    return hasEmptyPlace ? 'partly-signed' : 'signed';
  }
  if (handwritten.length + possible.length + illegible.length > 0) return 'review';
  return isWhollyChecked ? 'unsigned' : 'unchecked';
}

function isDoubtful({ intact, problem, trusted }: DigitalSignature): boolean {
  return intact === null || problem !== undefined || trusted === false;
}

/** Fields that were filled in after one signature need a later one that covers them. */
function vouchesForWhatIsShown({ coversWholeFile, laterChanges }: DigitalSignature): boolean {
  return coversWholeFile || laterChanges === 'signatures';
}
