import { bordersOf, columnsOf, fitsColumns, type Border } from './columns.ts';
import { boundsOf, centreX, intersects, overlapX, widthOf } from './geometry.ts';
import { isLong } from './prose.ts';
import type { Region, Sheet } from './region.ts';
import { passes, rulingsIn } from './rulings.ts';
import { hasGaps, linesOf, textOf, type Line } from './text-lines.ts';
import { isCaptionOrNote, readsOn } from './wording.ts';

/** How far beyond a region further rows are sought. */
const REACH = 800;
const WIDEST_GAP_EMS = 1.3;

/** A region without the caption and notes that its frame holds, and with the rows that lie just outside its rules. */
export function settled(region: Region, sheet: Sheet): Region | undefined {
  const { horizontal, vertical } = rulingsIn(sheet.rulings, region);
  const lines = linesOf(sheet.words.within({ ...region, y0: region.y0 - 0.1, y1: region.y1 + 0.1 }), vertical);
  const borders = bordersOf(lines, vertical);
  if (!borders.length) return undefined;

  const isDivided = (line: Line) =>
    region.evidence === 'grid' ? borders.some((border) => passes(border.rulings, line.middle)) : hasGaps(line);
  const [first, last] = [lines.findIndex(isDivided), lines.findLastIndex(isDivided)];
  if (first < 0) return undefined;
  const isCaptioned = (part: Line[]) => part.some((line) => isCaptionOrNote(textOf(line)));
  let { y0, y1 } = region;
  if (isCaptioned(lines.slice(0, first))) {
    y0 = horizontal.findLast(({ at }) => at < lines[first]!.middle && at > lines[0]!.middle)?.at ?? lines[first]!.y0;
  } else {
    const above = outerRows(outside(-1).reverse(), lines[0]!, borders, true);
    y0 = Math.min(y0, boundsOf(above).y0);
  }
  if (isCaptioned(lines.slice(last + 1))) {
    y1 = horizontal.find(({ at }) => at > lines[last]!.middle && at < lines.at(-1)!.middle)?.at ?? lines[last]!.y1;
  } else {
    y1 = Math.max(y1, boundsOf(outerRows(outside(1), lines.at(-1)!, borders, false)).y1);
  }
  return { ...region, y0, y1 };

  function outside(direction: 1 | -1): Line[] {
    const reach = direction > 0 ? { y0: region.y1 + 0.1, y1: region.y1 + REACH } : { y0: region.y0 - REACH / 8, y1: region.y0 - 0.1 };
    const margin = 2 * lines[0]!.em;
    const strip = { x0: region.x0 - margin, x1: region.x1 + margin, ...reach };
    const blocked = boundsOf(sheet.taken.filter((table) => intersects(table, strip)));
    return linesOf(sheet.words.within(strip), sheet.rulings.vertical).filter((line) =>
      direction > 0 ? line.middle < blocked.y0 : line.middle > blocked.y1,
    );
  }

  /** The lines, going outwards from the table's `edge`, that keep to its columns. */
  function outerRows(candidates: Line[], edge: Line, columns: Border[], isHeader: boolean): Line[] {
    let kept = 0;
    for (const [index, line] of candidates.entries()) {
      const previous = candidates[index - 1] ?? edge;
      const gap = -Math.min(line.y1 - previous.y0, previous.y1 - line.y0);
      const sticksOut = line.phrases.some((phrase) => centreX(phrase) < region.x0 || centreX(phrase) > region.x1 || overlapX(phrase, region) < widthOf(phrase) - 2 * line.em);
      if (gap > WIDEST_GAP_EMS * line.em || sticksOut || isCaptionOrNote(textOf(line))) break;
      const [first, last] = columnsOf(columns, line.phrases[0]!);
      const isUnruled = region.evidence === 'alignment';
      const wraps = !isHeader && isUnruled && kept === index && gap < 0.5 * line.em && first === last && (first > 0 || readsOn('', textOf(line)));
      const headsColumns = isHeader && isUnruled && first > 0 && gap < 0.7 * line.em && !line.phrases.some(isLong);
      if ((fitsColumns(line, columns) && line.phrases.length > columns.length / 2) || wraps || headsColumns) kept = index + 1;
      else if (first !== last || index - kept >= 2) break;
    }
    return candidates.slice(0, kept);
  }
}
