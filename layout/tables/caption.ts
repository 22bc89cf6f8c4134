import { gapY, type Rect } from '../../core/geometry.ts';
import type { Sheet } from './sheet.ts';
import { textOf, type GappedLine } from './text-lines.ts';
import { isTableCaption, joinLines } from './wording.ts';

const FURTHEST_EMS = 3;
const WIDEST_GAP_IN_CAPTION_EMS = 0.7;
const MOST_LINES = 6;

/** The nearer of the paragraphs just above and below a table that starts like `Table 3`. */
export function captionOf(table: Rect, sheet: Sheet): string | undefined {
  const above = paragraphBeyond(table, sheet, -1).reverse();
  const below = paragraphBeyond(table, sheet, 1);
  const startsCaption = (line: GappedLine) => isTableCaption(textOf(line));
  const captions = [
    { lines: above.slice(Math.max(above.findLastIndex(startsCaption), 0)), nearest: above.at(-1) },
    { lines: below, nearest: below[0] },
  ]
    .filter(({ lines }) => lines[0] && startsCaption(lines[0]))
    .sort((a, b) => gapY(a.nearest!, table) - gapY(b.nearest!, table));
  return captions[0] && joinLines(captions[0].lines.map(textOf));
}

function paragraphBeyond(table: Rect, sheet: Sheet, direction: 1 | -1): GappedLine[] {
  const lines: GappedLine[] = [];
  for (const line of sheet.linesBeyond(table, direction)) {
    // A table's number may stand by itself above its title.
    const mayStandOff = !lines.length || (direction < 0 && isTableCaption(textOf(line)) && lines.length < 3);
    const widest = mayStandOff ? FURTHEST_EMS : WIDEST_GAP_IN_CAPTION_EMS;
    if (gapY(line, lines.at(-1) ?? table) > widest * line.em || lines.length === MOST_LINES) break;
    lines.push(line);
  }
  return lines;
}
