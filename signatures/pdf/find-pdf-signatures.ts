import type { PDFDict } from '@cantoo/pdf-lib';
import { messageOf } from '../../core/errors.ts';
import type { DigitalSignature } from '../../core/signature-report.ts';
import { checkSignatureCount, type Findings, type FoundSignature, type SignatureContext } from '../findings.ts';
import type { SignedPdf } from './check-signature.ts';
import { isSignature, signatureFields } from './fields.ts';
import { looseSignatures } from './loose-signatures.ts';
import { entry } from './objects.ts';
import { openRevision, type Revision } from './revision.ts';

type Places = Map<PDFDict, Pick<DigitalSignature, 'field' | 'page' | 'box'>>;

export async function findPdfSignatures(bytes: Buffer, context: SignatureContext): Promise<Findings> {
  let current: Revision;
  try {
    current = await openRevision(bytes);
  } catch (error) {
    const places: Places = new Map(looseSignatures(bytes).map((signature) => [signature, {}]));
    const message = `The PDF's signature fields could not be read (${messageOf(error)}). Check them in a viewer.`;
    return {
      digital: await checkAll(places, { bytes }, context),
      emptyFields: [],
      issues: [{ code: 'unread-signature', message }],
    };
  }

  const fields = signatureFields(current);
  const places: Places = new Map();
  // A certification needs no field.
  const certification = entry(entry(current.catalog, 'Perms'), 'DocMDP');
  if (isSignature(certification)) places.set(certification, {});
  for (const { name, value, page, box } of fields) {
    if (value && !places.get(value)?.box) places.set(value, { field: name, ...(box && { page, box }) });
  }
  return {
    digital: await checkAll(places, { bytes, current }, context),
    emptyFields: fields.filter(({ value }) => !value).map(({ name, page, box }) => ({ name, page: page ?? null, box })),
    issues: [],
  };
}

async function checkAll(places: Places, pdf: SignedPdf, context: SignatureContext): Promise<FoundSignature[]> {
  if (places.size === 0) return [];
  checkSignatureCount(places.size);
  const { checkSignature, grantsUsageRights } = await import('./check-signature.ts');
  const checked: FoundSignature[] = [];
  for (const [signature, place] of places) {
    context.progress();
    if (!grantsUsageRights(signature)) checked.push({ ...(await checkSignature(signature, pdf, context)), ...place });
  }
  return checked;
}
