import type { DigitalSignature, SignatureReport, Verdict } from '../core/signature-report.ts';

/** The rules are tabled in docs/signatures.md. */
export function verdictOf({ digital, emptyFields }: Pick<SignatureReport, 'digital' | 'emptyFields'>): Verdict {
  if (digital.some(({ intact }) => intact === false)) return 'invalid';
  const signatures = digital.filter(({ kind }) => kind !== 'timestamp');
  // Not `unsigned`: nothing looks for handwriting.
  if (signatures.length === 0) return 'unchecked';
  if (signatures.some(isDoubtful) || !signatures.some(vouchesForWhatIsShown)) return 'review';
  return emptyFields.length > 0 ? 'partly-signed' : 'signed';
}

function isDoubtful({ intact, problem }: DigitalSignature): boolean {
  return intact === null || problem !== undefined;
}

function vouchesForWhatIsShown({ coversWholeFile, laterChanges }: DigitalSignature): boolean {
  return coversWholeFile || laterChanges === 'signatures';
}
