import { NARROWEST_CELL } from './columns.ts';
import { between, centreX, count, countWhile, splitWhere } from './geometry.ts';
import type { Piece, TableLine } from './pieces.ts';
import type { Region } from './region.ts';
import { passes, type Ruling } from './rulings.ts';
import { isAmount, isValue } from './wording.ts';
import { splitBody, wrapStyleOf } from './wrapped-lines.ts';

export interface Row {
  lines: TableLine[];
  /** The rules along its top. */
  rulings: Ruling[];
}

const MOST_HEADER_LINES = 10;
const MOST_UNRULED_HEADER_LINES = 5;

/** Rules part rows. Where they are too few to part them all, the text between two rules is split further. */
export function rowsOf(lines: TableLine[], horizontals: Ruling[], region: Region): { rows: Row[]; headerLines: number } {
  const bands = bandsOf(lines, horizontals, region);
  const headerLines = countHeaderLines(lines, bands);
  const header = new Set(lines.slice(0, headerLines));
  const style = wrapStyleOf(lines.slice(headerLines));
  const splits = bands.map((band) => splitBody(band.lines.filter((line) => !header.has(line)), style));
  const fullRows = splits.map((rows) => count(rows, isFull));
  const allFullRows = fullRows.reduce((sum, rows) => sum + rows, 0);

  const rows = bands.flatMap((band, index): Row[] => {
    const split = splits[index]!;
    const holdsSeveralRows =
      region.evidence === 'alignment' ||
      count(split, (row) => isFull(row) && hasValue(row)) >= 2 ||
      (fullRows[index]! >= (region.evidence === 'grid' ? 3 : 2) && fullRows[index]! > allFullRows / 3) ||
      (split.length > 1 && hasSectionHeading(split));
    const body = holdsSeveralRows || !split.length ? split : [split.flat()];
    const parts = [...splitHeader(band.lines.filter((line) => header.has(line))), ...body];
    return parts.length ? parts.map((part, at) => ({ lines: part, rulings: at ? [] : band.rulings })) : [band];
  });
  return { rows, headerLines };
}

function isFull(row: TableLine[]): boolean {
  const pieces = row.flatMap((line) => line.pieces);
  return pieces.some((piece) => piece.firstColumn === 0) && pieces.some((piece) => piece.firstColumn > 0);
}

function hasValue(row: TableLine[]): boolean {
  return row.some((line) => line.pieces.some((piece) => piece.firstColumn > 0 && isValue(piece.text)));
}

/** A bold label on a line of its own, above a plain one. */
function hasSectionHeading([first, second]: TableLine[][]): boolean {
  const isBold = (row: TableLine[]) => row[0]!.pieces[0]!.words[0]!.bold;
  return first!.every((line) => line.pieces.at(-1)!.firstColumn === 0) && !!isBold(first!) && !isBold(second!) && hasValue(second!);
}

/** The text between each rule and the next. Only a grid has empty rows. */
function bandsOf(lines: TableLine[], horizontals: Ruling[], region: Region): Row[] {
  const isUnderline = ({ at, from, to }: Ruling) => {
    const line = lines[countWhile(lines, ({ middle }) => middle < at) - 1];
    return !!line && at < line.y1 + 0.15 * line.em && line.pieces.some(({ x0, x1 }) => from > x0 - 1.5 && to < x1 + 1.5);
  };
  const linesBetween = (y0: number, y1: number) => between(lines, (line) => line.middle, y0, y1);
  const tracks = splitWhere(
    horizontals.filter((ruling) => !isUnderline(ruling)),
    (a, b) => linesBetween(a.at, b.at).length > 0 || (region.evidence === 'grid' && b.at - a.at > Math.max(NARROWEST_CELL, lines[0]!.em)),
  );
  return [[], ...tracks].flatMap((rulings, index) => {
    const next = tracks[index];
    const inside = linesBetween(rulings[0]?.at ?? -Infinity, next?.[0]!.at ?? Infinity);
    return inside.length || (index > 0 && next) ? [{ lines: inside, rulings }] : [];
  });
}

function countHeaderLines(lines: TableLine[], bands: Row[]): number {
  const hasAmounts = ({ pieces }: TableLine) => count(pieces, (piece) => piece.firstColumn > 0 && isAmount(piece.text)) > (pieces.length - 1) / 2;
  const isLabel = ({ pieces }: TableLine) => pieces.length === 1 && pieces[0]!.firstColumn === 0;
  const firstData = lines.findIndex((line) => hasAmounts(line) && line.pieces[0]!.firstColumn === 0 && !line.pieces[1]?.text.startsWith('('));
  const widest = lines.reduce((most, line) => (line.pieces.length > most.pieces.length ? line : most));

  let above = 0;
  for (const band of bands) {
    const isRuledAcross = widest.pieces.every((piece) => passes(band.rulings, centreX(piece)));
    const headsColumns = lines.slice(0, above).some((line) => line.pieces.at(-1)!.firstColumn > 0);
    if (isRuledAcross && headsColumns && (firstData < 0 || above <= firstData + 1)) return above;
    above += band.lines.length;
    if (above > MOST_HEADER_LINES) break;
  }
  if (firstData < 0 || firstData > MOST_UNRULED_HEADER_LINES) return 0;
  const end = lines.slice(0, firstData).findLastIndex((line) => !isLabel(line)) + 1;
  return end;
}

/** The lines of a header are one row, except that headings over several columns have a row of their own. */
function splitHeader(lines: TableLine[]): TableLine[][] {
  const rows: TableLine[][] = [];
  const isUnder = (piece: Piece, heading: Piece) => piece.firstColumn >= heading.firstColumn && piece.lastColumn <= heading.lastColumn;
  for (const line of lines) {
    const headings = rows.at(-1)?.flatMap(({ pieces }) => pieces.filter((piece) => piece.lastColumn > piece.firstColumn));
    const isSubheading = (piece: Piece) =>
      headings?.some((heading) => isUnder(piece, heading) && !isUnder(heading, piece));
    if (!headings || count(line.pieces, (piece) => !!isSubheading(piece)) > 1) rows.push([line]);
    else rows.at(-1)!.push(line);
  }
  return rows;
}
