import { messageOf } from '../core/errors.ts';
import type { FileType } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import { UNCHECKED, type DigitalSignature, type SignatureReport } from '../core/signature-report.ts';
import { detectFormat } from '../formats/file-type.ts';
import type { Format } from '../formats/format.ts';
import { nothingFound, type Findings, type SignatureContext } from './findings.ts';
import { canBeShown, findMarkings, isTaken } from './markings.ts';
import { mayHoldSignatureField } from './pdf/may-hold-signature-field.ts';
import { verdictOf } from './verdict.ts';

type DigitalSearch = (bytes: Buffer, context: SignatureContext) => Promise<Findings>;

const inOffice =
  (type: 'DOCX' | 'XLSX' | 'PPTX'): DigitalSearch =>
  async (bytes, context) =>
    (await import('./office/find-office-signatures.ts')).findOfficeSignatures(bytes, type, context);

const DIGITAL_SEARCHES: Partial<Record<FileType, DigitalSearch>> = {
  PDF: async (bytes, context) =>
    mayHoldSignatureField(bytes)
      ? (await import('./pdf/find-pdf-signatures.ts')).findPdfSignatures(bytes, context)
      : nothingFound(),
  DOCX: inOffice('DOCX'),
  XLSX: inOffice('XLSX'),
  PPTX: inOffice('PPTX'),
  XML: async (bytes, context) => (await import('./xml/find-xml-signatures.ts')).findXmlSignatures(bytes, context),
};

/** A format that nobody has written a search for must not pass as `unsigned`. */
export function canBeJudged({ type, cannotBeSigned }: Pick<Format, 'type' | 'cannotBeSigned'>): boolean {
  return cannotBeSigned ?? (type in DIGITAL_SEARCHES || canBeShown(type));
}

/** Takes a file of any type and in any state. A bad file gives issues, never an exception. */
export async function recogniseSignatures(
  bytes: Buffer,
  fileName: string,
  context: SignatureContext,
): Promise<{ report: SignatureReport; issues: Degradation[] }> {
  // A file that is refused has no signatures to read, and text-extraction tells why.
  const format = await detectFormat(bytes, fileName).catch(() => undefined);
  if (!format) return { report: UNCHECKED, issues: [] };
  const { type } = format;

  const findings = await (DIGITAL_SEARCHES[type]?.(bytes, context).catch(unreadFile) ?? nothingFound());
  const digital =
    findings.digital.length > 0 ? (await import('./signers.ts')).judgeSigners(findings.digital, context) : [];
  const markings = await findMarkings({ bytes, fileName, type }, findings, context);
  const { handwritten, possible, typed, blankLines, illegible, issues: unchecked } = markings;
  const verdict = verdictOf({
    digital,
    handwritten,
    possible,
    typed,
    illegible,
    hasEmptyPlace:
      blankLines.length > 0 || findings.emptyFields.some((field) => !isTaken(field, [...handwritten, ...typed])),
    isWhollyChecked: canBeJudged(format) && !markings.isTextUnread && findings.issues.length + unchecked.length === 0,
  });
  return {
    report: {
      verdict,
      handwritten,
      digital,
      emptyFields: findings.emptyFields.map(({ name, page }) => ({ name, page })),
      ...(typed.length > 0 && { typed }),
      ...(illegible.length > 0 && { illegible }),
      ...(possible.length > 0 && { possible }),
      ...(blankLines.length > 0 && { blankLines }),
    },
    issues: [...findings.issues, ...digital.filter(({ intact }) => intact === null).map(issueOf), ...unchecked],
  };
}

function unreadFile(error: unknown): Findings {
  const message = `The file's signatures could not be read (${messageOf(error)}). Check them in a viewer.`;
  return { ...nothingFound(), issues: [{ code: 'unread-signature', message }] };
}

function issueOf({ problem, page }: DigitalSignature): Degradation {
  return { code: 'unread-signature', message: `${problem} Check it in a viewer.`, ...(page && { page }) };
}
