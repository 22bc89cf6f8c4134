import type { DocumentProperties, ExtractionSettings, FileType } from '../../core/extraction.ts';
import type { ExactData } from '../../core/fields.ts';
import { membersOf } from '../../formats/members/index.ts';
import { readEInvoice } from './e-invoice.ts';
import { readPdfForm } from './pdf-form.ts';

export interface ExactRequest {
  bytes: Buffer;
  fileName: string;
  fileType: FileType;
  properties: DocumentProperties;
  settings: ExtractionSettings;
}

export async function readExact(
  { bytes, fileName, fileType, properties, settings }: ExactRequest,
  progress: () => void,
): Promise<ExactData> {
  if (fileType !== 'PDF') return { invoice: readEInvoice(bytes), form: [] };
  const form = properties.form ? await readPdfForm(bytes, progress) : [];
  const { members } = properties.members ? await membersOf(bytes, fileName, settings) : { members: [] };
  const invoices = [];
  for (const member of members.filter(({ name }) => /\.xml$/i.test(name)))
    invoices.push(readEInvoice(await member.read()));
  const found = invoices.filter((invoice) => invoice !== undefined);
  // An invoice may carry the order that it answers.
  return { invoice: found.find(({ kind }) => kind !== 'purchase_order') ?? found[0], form };
}
