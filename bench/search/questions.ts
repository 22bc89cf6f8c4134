import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packageFile } from '../../core/package-files.ts';

export interface LabelledQuestion {
  text: string;
  kind: string;
  isAnsweredBy(hit: { file_path: string; page?: number | null; last_page?: number | null }): boolean;
}

const rowsOf = (name: string): string[][] =>
  readFileSync(new URL(name, import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => /^\w/.test(line))
    .map((line) => line.split('\t'));

/** On the layout corpus. */
export const QUESTIONS: LabelledQuestion[] = rowsOf('questions.tsv').map(([ending, kind, text]) => ({
  text: text!,
  kind: kind!,
  isAnsweredBy: (hit) => hit.file_path.endsWith(`${ending}.pdf`),
}));

/** On the files of `copyParaphrased`. */
export const PARAPHRASES: LabelledQuestion[] = rowsOf('paraphrases.tsv').map(([start, page, half, text]) => ({
  text: text!,
  kind: half!,
  isAnsweredBy: (hit) =>
    basename(hit.file_path).startsWith(start!) && hit.page! <= Number(page) && Number(page) <= hit.last_page!,
}));

/** The tagged pages, and the first quarter of the contracts. */
export function copyParaphrased(target: string): void {
  const corpus = packageFile('../shared/corpus');
  cpSync(join(corpus, 'tagged/layout/pdfs'), target, { recursive: true });
  for (const name of readdirSync(join(corpus, 'fields/contracts')).filter((each) => /^[0-3].*\.pdf$/.test(each)))
    cpSync(join(corpus, 'fields/contracts', name), join(target, name));
}
