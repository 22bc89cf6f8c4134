import { encodeCms, signContent } from './signing/cms.ts';
import { createIdentity } from './signing/identity.ts';
import { signPdf, type FieldPlace } from './signing/sign-pdf.ts';
import { ACCENT, MARGIN, MUTED, Typesetter } from './typesetter.ts';

const CLAUSES = {
  '1. Services':
    'The Consultant shall design and test the calibration software described in the statement of work, with reasonable skill and care, and shall deliver it by September 30, 2026.',
  '2. Fees':
    'The Client shall pay a fixed fee of $48,000.00 in four equal installments, each within thirty (30) days of the milestone to which it relates.',
  '3. Confidentiality':
    'Neither party shall disclose the Confidential Information of the other to any third party without prior written consent. This obligation survives the termination of this Agreement by three years.',
  '4. Term and termination':
    'This Agreement remains in force for twelve months. Either party may terminate it on thirty (30) days’ written notice, or at once if the other party commits a material breach.',
  '5. Governing law':
    'This Agreement is governed by the laws of the State of Ohio, and is the entire agreement between the parties.',
};
const SIGNERS = [
  { field: 'Client', name: 'Maren Okafor', role: 'Director, Harborlight Instruments, Inc.', x: MARGIN },
  { field: 'Consultant', name: 'Tomas Lindqvist', role: 'Partner, Bluefern Software LLC', x: 326 },
];
const FIELD_WIDTH = 222;

export async function signedContract(): Promise<Buffer> {
  const title = 'Consulting Services Agreement';
  const date = new Date('2026-02-16T15:30:00Z');
  const author = 'Harborlight Instruments, Inc.';
  const pdf = await Typesetter.create({ title, author, date, family: 'serif', size: 11.5 });
  pdf.text(title, { size: 22, bold: true, color: ACCENT, align: 'centre' }, 12);
  pdf.text(
    'This Agreement is entered into as of February 16, 2026 between Harborlight Instruments, Inc. (the “Client”) and Bluefern Software LLC (the “Consultant”). The parties agree as follows.',
  );
  for (const [heading, text] of Object.entries(CLAUSES)) {
    pdf.heading(heading);
    pdf.text(text);
  }
  pdf.text('In witness whereof, the parties have executed this Agreement on the date first written above.', {}, 30);

  const top = pdf.y;
  const signings = SIGNERS.map(({ field, name, role, x }) => {
    pdf.y = top;
    pdf.text(`Digitally signed by ${name}`, { x, bold: true, color: ACCENT }, 4);
    pdf.rule(x, x + FIELD_WIDTH);
    pdf.text(role, { x, size: 10, color: MUTED }, 0);
    return { name, field: { name: field, rect: [x, pdf.y, x + FIELD_WIDTH, top + 4] } satisfies FieldPlace };
  });

  let bytes = await pdf.save();
  for (const { name, field } of signings) {
    const identity = await createIdentity(name, 'rsa');
    const sign = async (content: Buffer) => encodeCms(await signContent(content, identity));
    bytes = await signPdf(bytes, { field, time: date, sign });
  }
  return bytes;
}
