import { bordersOf, type Border } from './columns.ts';
import { boundsOf, gapY, overlapX, quantile, widthOf } from './geometry.ts';
import { cutIntoPieces, type TableLine } from './pieces.ts';
import { isLong } from './prose.ts';
import { passes, rulingsIn } from './rulings.ts';
import type { Region, Sheet } from './sheet.ts';
import { hasGaps, isBold, textOf, type Line } from './text-lines.ts';
import { isAmount, isCaptionOrNote, readsOn } from './wording.ts';

const WIDEST_GAP_EMS = 1.5;
const WIDEST_GAP_UNDER_HEADER_EMS = 2.5;
const WIDEST_GAP_IN_CELL_EMS = 0.5;
const WIDEST_OVERHANG_EMS = 2;
/** Lines that are no rows by themselves, such as the heading of a section, count if a row follows them. */
const MOST_DOUBTFUL_LINES = 3;

interface Core {
  region: Region;
  lines: Line[];
  borders: Border[];
}

/** A region without the caption and notes that its frame holds, and with the rows that lie just outside it. */
export function settled(region: Region, sheet: Sheet): Region | undefined {
  const { horizontal, vertical } = rulingsIn(sheet.rulings, region);
  const lines = sheet.linesIn(region);
  const borders = bordersOf(lines, vertical);
  const isDivided = (line: Line) =>
    region.evidence === 'grid' ? borders.some((border) => passes(border.rulings, line.middle)) : hasGaps(line);
  const [first, last] = [lines.findIndex(isDivided), lines.findLastIndex(isDivided)];
  if (!borders.length || first < 0) return undefined;

  const isCaptioned = (part: Line[]) => part.some((line) => isCaptionOrNote(textOf(line)));
  const rulesBetween = (upper: Line, lower: Line) => horizontal.filter(({ at }) => at > upper.middle && at < lower.middle);
  const core = { region: { ...region }, lines, borders };
  const outer: Line[][] = [];
  if (!isCaptioned(lines.slice(0, first))) outer.push(outerRows(core, sheet, -1));
  else core.region.y0 = rulesBetween(lines[0]!, lines[first]!).at(-1)?.at ?? lines[first]!.y0;
  if (!isCaptioned(lines.slice(last + 1))) outer.push(outerRows(core, sheet, 1));
  else core.region.y1 = rulesBetween(lines[last]!, lines.at(-1)!)[0]?.at ?? lines[last]!.y1;
  return { ...boundsOf([core.region, ...outer.flat()]), evidence: region.evidence };
}

/** The lines above (-1) or below (1) a table that keep to its columns. */
function outerRows({ region, lines, borders }: Core, sheet: Sheet, direction: 1 | -1): Line[] {
  const usualGap = quantile(lines.slice(1).map((line, index) => gapY(line, lines[index]!)), 0.8);
  const edge = direction > 0 ? lines.at(-1)! : lines[0]!;
  const isFramed = region.evidence !== 'alignment' && (direction > 0 ? region.y1 !== edge.y1 : region.y0 !== edge.y0);
  const seen: Line[] = [];
  let kept = 0;
  for (const line of sheet.linesBeyond(region, direction)) {
    const gap = gapY(line, seen.at(-1) ?? edge);
    const isHeader = direction < 0 && hasGaps(line) && isBold(line) && !isBold(edge);
    if (gap > Math.max((isHeader ? WIDEST_GAP_UNDER_HEADER_EMS : WIDEST_GAP_EMS) * line.em, 1.2 * usualGap) || isCaptionOrNote(textOf(line))) break;
    const cut = cutIntoPieces(line, borders);
    const [lead] = cut.pieces;
    const sticksOut = cut.pieces.some((piece) => isLong(piece) && overlapX(piece, region) < widthOf(piece) - WIDEST_OVERHANG_EMS * line.em);
    if (sticksOut || (lead!.firstColumn === 0 && lead!.lastColumn > 0)) break;

    // What touches a table from beyond its outermost rule is a title or a note, unless rows lie there too.
    const touches = kept === seen.length && (!isFramed || kept > 0);
    const isInOneColumn = cut.pieces.every((piece) => piece.firstColumn === piece.lastColumn);
    const wraps = gap < WIDEST_GAP_IN_CELL_EMS * line.em && isInOneColumn && (lead!.firstColumn > 0 || (direction > 0 && readsOn('', lead!.text)));
    const headsColumns = direction < 0 && lead!.firstColumn > 0 && gap < Math.max(0.7 * line.em, 1.1 * usualGap) && !cut.pieces.some(isLong);
    seen.push(line);
    if (isRow(cut, borders, direction) || (touches && (wraps || headsColumns))) kept = seen.length;
    else if (!isInOneColumn || seen.length - kept > MOST_DOUBTFUL_LINES) break;
  }
  return seen.slice(0, kept);
}

/** It fills most columns, or has headings for groups of them, or a total under the last. */
function isRow({ pieces }: TableLine, borders: Border[], direction: 1 | -1): boolean {
  const last = pieces.at(-1)!;
  const isTotal = direction > 0 && last.firstColumn === borders.length && isAmount(last.text);
  const isGroups = direction < 0 && pieces[0]!.firstColumn > 0 && !pieces.some(isLong);
  const own = pieces.filter((piece) => piece.firstColumn === piece.lastColumn);
  return pieces.length > 1 && (isTotal || isGroups || (own.length > borders.length / 2 && own.length >= 0.75 * pieces.length));
}
