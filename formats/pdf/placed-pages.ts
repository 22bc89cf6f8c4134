import type { PlacedPage } from '../placed-words.ts';
import { withDocument } from './document.ts';
import { listOf } from './pdfium.ts';
import { placePage } from './place-page.ts';

/** The words and rules of every page at once, for tests and measurements of the layout stages. */
export async function placedPagesOf(bytes: Buffer): Promise<PlacedPage[]> {
  return withDocument(bytes, (document) => {
    const pages = listOf(document.pageCount, (index) => placePage(document, index + 1) ?? []).flat();
    return Promise.resolve(
      pages.map(({ width, height, words, rules, figures, source }) => ({
        width,
        height,
        words,
        rules,
        figures,
        source,
      })),
    );
  });
}
