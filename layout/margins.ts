import { bandsOf, phrasesIn } from './columns.ts';
import type { Line } from './lines.ts';

/** Of the page's height. */
const HEADER_ZONE = 0.1;
const FOOTER_ZONE = 0.13;
const MOST_LINES = 3;
/** In ems. */
const SMALLEST_GAP = 0.9;

/** Sets the running header and footer apart, so that they are read first and last and not as part of a column. */
export function splitOffMargins(
  phrases: Line[],
  pageHeight: number,
  em: number,
): Record<'header' | 'body' | 'footer', Line[]> {
  const bands = bandsOf(phrases);
  const isApart = (index: number) => bands[index]!.y0 - bands[index - 1]!.y1 > SMALLEST_GAP * em;
  const isText = (index: number) => bands[index]!.phrases.every(({ table }) => !table);

  let start = 0;
  for (let index = 0; index < Math.min(MOST_LINES, bands.length - 1) && !start; index++) {
    if (!isText(index) || bands[index]!.y1 > HEADER_ZONE * pageHeight) break;
    if (isApart(index + 1)) start = index + 1;
  }
  let end = bands.length;
  for (let index = end - 1; index > Math.max(start, bands.length - 1 - MOST_LINES) && end === bands.length; index--) {
    if (!isText(index) || bands[index]!.y0 < (1 - FOOTER_ZONE) * pageHeight) break;
    if (isApart(index)) end = index;
  }
  return {
    header: phrasesIn(bands.slice(0, start)),
    body: phrasesIn(bands.slice(start, end)),
    footer: phrasesIn(bands.slice(end)),
  };
}
