import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withDocument } from '../../formats/pdf/document.ts';
import { placePage } from '../../formats/pdf/place-page.ts';
import type { LabelledPage } from './examples.ts';

/** The pages of a folder in the notation of opendataloader-bench, without those that are named in `leftOut`. */
export async function corpusPagesIn(folder: string, leftOut = new Set<string>()): Promise<LabelledPage[]> {
  const pages: LabelledPage[] = [];
  for (const name of readdirSync(join(folder, 'pdfs')).sort()) {
    if (leftOut.has(name)) continue;
    const page = await withDocument(readFileSync(join(folder, 'pdfs', name)), (document) => placePage(document, 1));
    const truth = readFileSync(join(folder, 'ground-truth/markdown', name.replace(/pdf$/, 'md')), 'utf8');
    const textsOf = (pattern: RegExp) =>
      [...truth.matchAll(pattern)].map(([, text]) => text!.replace(/&#?\w+;|<\w+\/?>/g, ''));
    const [headings, cells] = [textsOf(/^#+ (.*)/gm), textsOf(/<t[dh][^>]*>(.*?)<\/t[dh]>/gs)];
    if (page) pages.push({ page: { ...page, tags: [] }, headings, cells, weight: 1 });
  }
  return pages;
}
