import { groupBy, sum } from '../core/collections.ts';
import type { ExtractionSettings, Hidden, HiddenKind } from '../core/extraction.ts';
import type { FoundBlock } from '../layout/found-blocks.ts';

/** Something that a reader has found on a page and that a viewer does not show. */
export interface FoundHidden extends Omit<Hidden, 'page'> {
  text?: string;
}

interface PageWithHidden {
  number: number | null;
  blocks: FoundBlock[];
  hidden?: FoundHidden[];
}

/** The text is kept only if the settings ask for it, since what a reader gives is stored as a draft. */
export function hiddenText(kind: HiddenKind, text: string, { includeHidden }: ExtractionSettings): FoundHidden {
  return { kind, count: text.replace(/\s/g, '').length, ...(includeHidden && { text }) };
}

/** Takes what is hidden off the pages and counts it. Text that was kept follows its page's own, under a label. */
export function settleHidden(pages: readonly PageWithHidden[]): Hidden[] | undefined {
  const counts = pages.flatMap((page) => {
    const found = page.hidden?.filter(({ count }) => count > 0) ?? [];
    delete page.hidden;
    page.blocks = page.blocks.concat(found.flatMap(labelled));
    return [...groupBy(found, ({ kind }) => kind)].map(([kind, alike]) => ({
      kind,
      page: page.number,
      count: sum(alike, ({ count }) => count),
    }));
  });
  return counts.length > 0 ? counts : undefined;
}

function labelled({ kind, text }: FoundHidden): FoundBlock[] {
  return text ? [{ kind: 'paragraph', text: `[Hidden text, ${kind}: ${text.trim()}]` }] : [];
}
