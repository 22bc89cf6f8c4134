import { messageOf } from '../core/errors.ts';
import type { Degradation } from '../core/issues.ts';
import type { DigitalSignature, SignatureReport } from '../core/signature-report.ts';
import { detectFileType } from '../formats/file-type.ts';
import { nothingFound, type Findings, type SignatureContext } from './findings.ts';
import { mayHoldSignatureField } from './pdf/may-hold-signature-field.ts';
import { verdictOf } from './verdict.ts';

/** Takes a file of any type and in any state. A bad file gives issues, never an exception. */
export async function recogniseSignatures(
  bytes: Buffer,
  context: SignatureContext,
): Promise<{ report: SignatureReport; issues: Degradation[] }> {
  const { digital, emptyFields, issues } = await findSignatures(bytes, context);
  return {
    report: { verdict: verdictOf({ digital, emptyFields }), handwritten: [], digital, emptyFields },
    issues: [...issues, ...digital.filter(({ intact }) => intact === null).map(issueOf)],
  };
}

async function findSignatures(bytes: Buffer, context: SignatureContext): Promise<Findings> {
  // A file that is refused has no signatures to read, and text-extraction tells why.
  const type = await detectFileType(bytes, '').catch(() => undefined);
  if (type === 'PDF' && mayHoldSignatureField(bytes)) {
    const { findPdfSignatures } = await import('./pdf/find-pdf-signatures.ts');
    return findPdfSignatures(bytes, context).catch(unreadFile);
  }
  return nothingFound();
}

function unreadFile(error: unknown): Findings {
  const message = `The file's signatures could not be read (${messageOf(error)}). Check them in a viewer.`;
  return { ...nothingFound(), issues: [{ code: 'unread-signature', message }] };
}

function issueOf({ problem, page }: DigitalSignature): Degradation {
  return { code: 'unread-signature', message: `${problem} Check it in a viewer.`, ...(page && { page }) };
}
