import type { FoundBlock } from './found-blocks.ts';

/** Left and right pages have headers of their own, so a header comes again within two pages. */
const FURTHEST_REPEAT = 2;
const LONGEST_RUNNING_TEXT = 500;
/** A longer number that counts up from page to page is more likely that of an invoice, unless it stands alone. */
const SMALL_NUMBER = /(?<!\d[.,]?)\d{1,3}(?![.,]?\d)|^\d{4}$/g;
const PAGE_NUMBER =
  /^[-–—([ ]*(?:(?:page|seite|p[aá]gina|p[aá]g\.|p\.) ?)?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:\/|of|von|sur|de|di|van) ?\d{1,3})?[-–—)\] ]*$/i;
const NAMES_PAGE = /\p{L}.*\d/u;

/**
 * Gives the role of header or footer to what the pages repeat at their edges, and to page numbers. Other text at an
 * edge keeps its kind: on a letter or an invoice, that is where the sender and the bank account are.
 */
export function markRunningLines(pages: readonly { number: number | null; blocks: FoundBlock[] }[]): void {
  const lastSeen = new Map<string, { block: FoundBlock; page: number }>();
  for (const { number, blocks } of pages) {
    const page = number ?? 1;
    for (const [index, block] of blocks.entries()) {
      if (!block.edge || block.kind === 'table' || block.text.length > LONGEST_RUNNING_TEXT) continue;
      const text = block.kind === 'list-item' ? `${block.marker ?? '-'} ${block.text}` : block.text;
      // A bare number among other blocks may be the label of a chart's axis.
      const isOutermost = index === (block.edge === 'top' ? 0 : blocks.length - 1);
      if (PAGE_NUMBER.test(text) && (isOutermost || NAMES_PAGE.test(text))) mark(block);
      for (const pattern of patternsOf(text, page)) {
        const key = `${block.edge} ${pattern}`;
        const earlier = lastSeen.get(key);
        if (earlier?.page === page) continue;
        if (earlier && page - earlier.page <= FURTHEST_REPEAT) [earlier.block, block].forEach(mark);
        lastSeen.set(key, { block, page });
      }
    }
  }
}

/** The text itself, and the text with each of its numbers in turn taken for the page's number. */
function patternsOf(text: string, page: number): string[] {
  const counting = [...text.matchAll(SMALL_NUMBER)].map(
    ({ 0: digits, index }) => `${text.slice(0, index)}\0${Number(digits) - page}\0${text.slice(index + digits.length)}`,
  );
  return /\p{L}/u.test(text) ? [text, ...counting] : counting;
}

/** A heading stays one, since slides repeat their titles. So do notes and captions, such as `Ibid.` */
function mark(block: FoundBlock): void {
  if (block.kind !== 'heading') block.role ??= block.edge === 'top' ? 'header' : 'footer';
}
