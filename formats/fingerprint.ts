import { createHash } from 'node:crypto';
import type { Page } from '../core/page-model.ts';

/** What Markdown adds for headings, bullets and tables, and every gap. Signs and decimal points stay. */
const LAYOUT = /^(?:#{1,6}|[ \t]*[-*+•]) |^\|[-:| ]+\|$|<br>|\\?\||\s/gm;
const PIECE_CHARACTERS = 1 << 20;

/** Undefined for a file without text: those are not alike. */
export function fingerprintOf(pages: readonly Pick<Page, 'text'>[]): string | undefined {
  const hash = createHash('sha256');
  let length = 0;
  for (const { text } of pages) {
    // In whole lines, so that a large sheet is not copied several times over.
    for (let start = 0, end; start < text.length; start = end) {
      end = text.indexOf('\n', start + PIECE_CHARACTERS) + 1 || text.length;
      const words = text.slice(start, end).normalize('NFKC').toLowerCase().replace(LAYOUT, '');
      hash.update(words);
      length += words.length;
    }
  }
  return length > 0 ? hash.digest('hex') : undefined;
}
