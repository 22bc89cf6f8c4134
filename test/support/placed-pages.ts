import type { PlacedPage } from '../../layout/placed-words.ts';
import { withDocument } from '../../formats/pdf/document.ts';

import { placePage } from '../../formats/pdf/place-page.ts';

/** The words and rules of every page at once. */
export async function placedPagesOf(bytes: Buffer): Promise<PlacedPage[]> {
  return withDocument(bytes, async (document) => {
    const pages: PlacedPage[] = [];
    for (let number = 1; number <= document.pageCount; number++) {
      const page = await placePage(document, number);
      if (!page) continue;
      const { width, height, words, rules, figures } = page;
      pages.push({ width, height, words, rules, figures });
    }
    return pages;
  });
}
