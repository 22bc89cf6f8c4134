import { between, count, countWhile, splitWhere } from '../../core/collections.ts';
import { NARROWEST_CELL } from './columns.ts';
import { headerOf, splitHeader } from './header.ts';
import type { Piece, Row, TableLine } from './pieces.ts';
import { joinRecords, withNotesNarrowed } from './records.ts';
import { TOUCH, type Ruling } from './rulings.ts';
import type { Region } from './sheet.ts';
import { isValue, startsInLowerCase } from './wording.ts';
import { splitBody, wrapStyleOf } from './wrapped-lines.ts';

export interface Rows {
  rows: Row[];
  headerRows: number;
  /** A rule, a shade or bold type sets the header off. */
  isHeaded: boolean;
}

/** Rules part rows. Where they are too few to part them all, the text between two rules is split further. */
export function rowsOf(lines: TableLine[], horizontals: Ruling[], region: Region): Rows {
  const bands = bandsOf(lines, horizontals, region);
  const { lineCount: headerLines, isMarked } = headerOf(lines, bands);
  const header = new Set(lines.slice(0, headerLines));
  const style = wrapStyleOf(lines.slice(headerLines));
  const splits = bands.map((band) =>
    splitBody(
      band.lines.filter((line) => !header.has(line)),
      style,
    ),
  );
  const fullRows = splits.map((rows) => count(rows, isFull));
  const allFullRows = fullRows.reduce((sum, rows) => sum + rows, 0);
  const rulesEachRow = region.evidence === 'grid' && count(fullRows, Boolean) > 1;

  const rows = bands.flatMap((band, index): Row[] => {
    const split = splits[index]!;
    const holdsSeveralRows =
      region.evidence === 'alignment' ||
      count(split, hasLabelledValue) >= 2 ||
      (fullRows[index]! >= (region.evidence === 'grid' ? 3 : 2) &&
        fullRows[index]! > allFullRows / 3 &&
        !(rulesEachRow && split.some(goesOnInLowerCase)));
    const body = holdsSeveralRows || !split.length ? split : [split.flat()];
    const parts = [...splitHeader(band.lines.filter((line) => header.has(line))), ...body];
    return parts.length ? parts.map((part, at) => ({ lines: part, rulings: at ? [] : band.rulings })) : [band];
  });
  const headerRows = rows.findLastIndex((row) => header.has(row.lines[0]!)) + 1;
  const body = rulesEachRow ? rows.slice(headerRows) : joinRecords(rows.slice(headerRows), !!region.isItemList);
  return { rows: [...rows.slice(0, headerRows), ...body.map(withNotesNarrowed)], headerRows, isHeaded: isMarked };
}

function goesOnInLowerCase([line]: TableLine[], index: number): boolean {
  return index > 0 && line!.pieces.some(({ text }) => startsInLowerCase(text));
}

function isFull(row: TableLine[]): boolean {
  const pieces = row.flatMap((line) => line.pieces);
  return pieces.some((piece) => piece.firstColumn === 0) && pieces.some((piece) => piece.firstColumn > 0);
}

function hasLabelledValue(row: TableLine[]): boolean {
  const pieces = row.flatMap((line) => line.pieces).sort((a, b) => a.firstColumn - b.firstColumn);
  const [label] = pieces as [Piece];
  return (
    (label.firstColumn === 0 || !isValue(label.text)) &&
    pieces.some((piece) => piece.firstColumn > label.firstColumn && isValue(piece.text))
  );
}

/** The text between each rule and the next. Only a grid has empty rows. */
function bandsOf(lines: TableLine[], horizontals: Ruling[], region: Region): Row[] {
  // It may also strike the text out. The lines of neighbouring cells need not be level, so several are looked at.
  const isUnderline = ({ at, from, to }: Ruling) => {
    const next = countWhile(lines, ({ middle }) => middle < at);
    return lines
      .slice(Math.max(next - 3, 0), next + 1)
      .some(({ pieces }) =>
        pieces.some(
          ({ x0, x1, y1, middle, em }) =>
            at > middle - 0.2 * em && at < y1 + 0.15 * em && from > x0 - em / 2 && to < x1 + em / 2,
        ),
      );
  };
  const linesBetween = (y0: number, y1: number) => between(lines, (line) => line.middle, y0, y1);
  const tracks = splitWhere(
    horizontals.filter((ruling) => !isUnderline(ruling)),
    (a, b) =>
      (b.at - a.at > TOUCH && linesBetween(a.at, b.at).length > 0) ||
      (region.evidence === 'grid' && b.at - a.at > Math.max(NARROWEST_CELL, lines[0]!.em)),
  );
  return [[], ...tracks].flatMap((rulings, index) => {
    const next = tracks[index];
    const inside = linesBetween(rulings[0]?.at ?? -Infinity, next?.[0]!.at ?? Infinity);
    return inside.length || (index > 0 && next) ? [{ lines: inside, rulings }] : [];
  });
}
