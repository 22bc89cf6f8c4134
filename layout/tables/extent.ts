import { between, quantile, shareOf } from '../../core/collections.ts';
import { bordersOf, columnAt, type Border } from './columns.ts';
import { boundsOf, centreX, gapY, heightOf, intersects, overlapX, widthOf, type Span } from '../../core/geometry.ts';
import { cutIntoPieces, isWide, type Piece, type TableLine } from './pieces.ts';
import { isLong } from './prose.ts';
import { passes, rulingsIn } from './rulings.ts';
import type { Region, Sheet } from './sheet.ts';
import { hasGaps, isBold, textOf, type GappedLine } from './text-lines.ts';
import { isTitleBeside } from './titles.ts';
import { isAmount, isCaptionOrNote, readsOn, startsInLowerCase } from './wording.ts';

const WIDEST_GAP_EMS = 1.5;
const WIDEST_GAP_UNDER_HEADER_EMS = 2.5;
const WIDEST_GAP_IN_CELL_EMS = 0.5;
const WIDEST_GAP_IN_HEADER_EMS = 0.7;
const WIDEST_OVERHANG_EMS = 2;
/** A lower one is a single row of boxes, such as a header or a total. */
const LOWEST_OTHER_GRID_EMS = 3.5;
/** Lines that are no rows by themselves, such as the heading of a section, count if a row follows them. */
const MOST_DOUBTFUL_LINES = 3;

interface Core {
  region: Region;
  lines: GappedLine[];
  borders: Border[];
}

/** A region without the caption and notes that its frame holds, and with the rows that lie just outside it. */
export function settled(proposal: Region, sheet: Sheet): Region | undefined {
  const region = withRowLabels(proposal, sheet);
  const { horizontal, vertical } = rulingsIn(sheet.rulings, region);
  const lines = sheet.linesIn(region);
  const borders = bordersOf(lines, vertical);
  const isDivided = (line: GappedLine) =>
    region.evidence === 'grid' ? borders.some((border) => passes(border.rulings, line.middle)) : hasGaps(line);
  const [first, last] = [lines.findIndex(isDivided), lines.findLastIndex(isDivided)];
  if (!borders.length || first < 0) return undefined;

  const isCaptioned = (part: GappedLine[]) => part.some((line) => isCaptionOrNote(textOf(line)));
  const rulesBetween = (upper: GappedLine, lower: GappedLine) =>
    horizontal.filter(({ at }) => at > upper.middle && at < lower.middle);
  const core = { region: { ...region }, lines, borders };
  const outer: GappedLine[][] = [];
  if (!isCaptioned(lines.slice(0, first))) outer.push(outerRows(core, sheet, -1));
  else core.region.y0 = rulesBetween(lines[0]!, lines[first]!).at(-1)?.at ?? lines[first]!.y0;
  if (!isCaptioned(lines.slice(last + 1))) outer.push(outerRows(core, sheet, 1));
  else core.region.y1 = rulesBetween(lines[last]!, lines.at(-1)!)[0]?.at ?? lines[last]!.y1;
  return { ...boundsOf([core.region, ...outer.flat()]), evidence: region.evidence, isItemList: region.isItemList };
}

/** Rules often cover only the numbers, and leave the labels on their left outside. */
function withRowLabels(region: Region, sheet: Sheet): Region {
  if (region.evidence === 'alignment') return region;
  const rows = sheet.linesIn(region);
  const bare = rows.filter(({ phrases }) => isAmount(phrases[0]!.text));
  if (bare.length < Math.max(2, rows.length / 2)) return region;
  const beside = sheet.linesIn({ ...region, x0: -Infinity, x1: region.x0 });
  const labels = bare
    .flatMap(({ middle, em }) => between(beside, (line) => line.middle, middle - 0.3 * em, middle + 0.3 * em))
    .map(({ phrases }) => phrases.at(-1)!)
    .filter(({ text }) => !isAmount(text));
  const wider = { ...region, x0: boundsOf(labels).x0 };
  const areLabels = labels.length >= 0.7 * bare.length && shareOf(labels, ({ text }) => startsInLowerCase(text)) < 0.4;
  return areLabels && !sheet.overlapsTable(wider) ? wider : region;
}

/** The lines above (-1) or below (1) a table that keep to its columns. */
function outerRows({ region, lines, borders }: Core, sheet: Sheet, direction: 1 | -1): GappedLine[] {
  const usualGap = quantile(
    lines.slice(1).map((line, index) => gapY(line, lines[index]!)),
    0.8,
  );
  const edge = direction > 0 ? lines.at(-1)! : lines[0]!;
  const isFramed = region.evidence !== 'alignment' && (direction > 0 ? region.y1 !== edge.y1 : region.y0 !== edge.y0);
  const hasEmptyCorner = direction < 0 && columnAt(borders, centreX(edge.phrases[0]!)) > 0;
  const otherGrids = sheet.frames.filter(
    (frame) => frame.isGrid && !intersects(frame, region) && heightOf(frame) > LOWEST_OTHER_GRID_EMS * edge.em,
  );
  const seen: GappedLine[] = [];
  let kept = 0;
  for (const line of sheet.linesBeyond(region, direction)) {
    const previous = seen.at(-1) ?? edge;
    const gap = gapY(line, previous);
    const isHeader = direction < 0 && hasGaps(line) && isBold(line) && !isBold(edge);
    // The padding of a grid's cells says nothing of the space between it and the text around it.
    const rowGap = Math.min(
      1.2 * usualGap,
      region.evidence === 'grid' ? WIDEST_GAP_UNDER_HEADER_EMS * line.em : Infinity,
    );
    const widestGap = Math.max((isHeader ? WIDEST_GAP_UNDER_HEADER_EMS : WIDEST_GAP_EMS) * line.em, rowGap);
    if (gap > widestGap || isCaptionOrNote(textOf(line)) || isTitleBeside(line, edge)) break;
    if (otherGrids.some((grid) => intersects(grid, line))) break;
    const cut = cutIntoPieces(line, borders);
    if (runsAcross(cut, region)) break;

    // What touches a table from beyond its outermost rule is a title or a note, unless rows lie there too.
    const isOffCentre = Math.abs(centreX(line) - centreX(region)) > line.em;
    const touches = kept === seen.length && (!isFramed || kept > 0 || (hasEmptyCorner && isOffCentre));
    const belongs = direction > 0 ? isRestOfCell(cut, previous) : isHeading(cut, previous, usualGap);
    seen.push(line);
    if (isRow(cut, borders, direction) || (touches && belongs)) kept = seen.length;
    else if (cut.pieces.some(isWide) || seen.length - kept > MOST_DOUBTFUL_LINES) break;
  }
  return seen.slice(0, kept);
}

function runsAcross({ pieces, em }: TableLine, table: Span): boolean {
  const sticksOut = (piece: Piece) =>
    isLong(piece) && widthOf(piece) - overlapX(piece, table) > WIDEST_OVERHANG_EMS * em;
  return pieces.some((piece) => sticksOut(piece) || (piece.firstColumn === 0 && isWide(piece)));
}

function isRestOfCell(line: TableLine, above: GappedLine): boolean {
  const [lead] = line.pieces as [Piece];
  const isRestOfLabel = above.phrases[0]!.words.length > 1 && readsOn('', lead.text);
  return (
    gapY(line, above) < WIDEST_GAP_IN_CELL_EMS * line.em &&
    !line.pieces.some(isWide) &&
    (lead.firstColumn > 0 || isRestOfLabel)
  );
}

function isHeading(line: TableLine, below: GappedLine, usualGap: number): boolean {
  const isNear = gapY(line, below) < Math.max(WIDEST_GAP_IN_HEADER_EMS * line.em, 1.1 * usualGap);
  return isNear && line.pieces[0]!.firstColumn > 0 && !line.pieces.some((piece) => isWide(piece) && isLong(piece));
}

/** It fills most columns, or has headings for groups of them, or a total under the last. */
function isRow({ pieces }: TableLine, borders: Border[], direction: 1 | -1): boolean {
  const last = pieces.at(-1)!;
  const isTotal = direction > 0 && last.firstColumn === borders.length && isAmount(last.text);
  const isGroups = direction < 0 && pieces[0]!.firstColumn > 0 && !pieces.some(isLong);
  const own = pieces.filter((piece) => !isWide(piece));
  return (
    pieces.length > 1 &&
    (isTotal || isGroups || (own.length > borders.length / 2 && own.length >= 0.75 * pieces.length))
  );
}
