import type { PlacedPage } from '../placed-words.ts';
import { countPages, parseUpright } from './parser.ts';
import { placePage } from './place-page.ts';

/** The words and rules of every page at once, for tests and measurements of the layout stages. */
export async function placedPagesOf(bytes: Buffer): Promise<PlacedPage[]> {
  const numbers = Array.from({ length: await countPages(bytes) }, (_, index) => index + 1);
  return (await parseUpright(bytes, numbers)).map(placePage);
}
