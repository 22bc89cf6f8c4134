// Writes the binary files of examples/, or only those named. The text files there are their own source.
import { writeFile } from 'node:fs/promises';
import { packageFile } from '../../core/package-files.ts';
import { budget } from './budget.ts';
import { invoice } from './invoice.ts';
import { lease } from './lease.ts';
import { memo } from './memo.ts';
import { quarterlyReview } from './quarterly-review.ts';
import { receipt, scannedLetter } from './scans.ts';
import { signedContract } from './signed-contract.ts';

const MAKERS: Record<string, () => Promise<Buffer>> = {
  'invoice.pdf': invoice,
  'signed-contract.pdf': signedContract,
  'lease.pdf': lease,
  'scanned-letter.pdf': scannedLetter,
  'receipt.png': receipt,
  'memo.docx': memo,
  'budget.xlsx': budget,
  'quarterly-review.pptx': quarterlyReview,
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(MAKERS)) {
  const make = MAKERS[name];
  if (!make) throw new Error(`${name} is not one of ${Object.keys(MAKERS).join(', ')}.`);
  const bytes = await make();
  await writeFile(packageFile(`examples/${name}`), bytes);
  console.log(`examples/${name}: ${bytes.length} bytes`);
}
