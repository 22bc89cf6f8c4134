import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../core/package-files.ts';

export const TAGGED_CORPUS: string = packageFile('../shared/corpus/tagged');

/** Every fourth repository, in the order of the SHA-256 of their names. Nothing is fitted or tuned on their pages. */
const SET_ASIDE = [
  'GSA/Section508.gov',
  'pymupdf/PyMuPDF',
  'dhdaines/alexi',
  'GSA/smartpay-website',
  'GSA/fedramp-gov',
];

export function filesSetAside(): Set<string> {
  const sources = readFileSync(join(TAGGED_CORPUS, 'layout/sources.tsv'), 'utf8').split('\n');
  return new Set(
    sources
      .map((line) => line.split('\t'))
      .flatMap(([file, repository]) => (SET_ASIDE.includes(repository!) ? file! : [])),
  );
}
