import { count, groupBy, shareOf } from '../../core/collections.ts';
import { centreX } from '../../core/geometry.ts';
import { isUnder, isWide, type Row, type TableLine } from './pieces.ts';
import { passes } from './rulings.ts';
import { isAmount } from './wording.ts';
import { splitBody, wrapStyleOf } from './wrapped-lines.ts';

export interface Header {
  lineCount: number;
  /** A rule, a shade or bold type sets it off. */
  isMarked: boolean;
}

const MOST_HEADER_LINES = 10;
const MOST_UNRULED_HEADER_LINES = 6;
const WIDEST_LEADING_EMS = 1.45;

const isBold = ({ pieces }: TableLine) => pieces.every(({ words }) => words[0]!.bold);
const valueColumnsOf = ({ pieces }: TableLine) => pieces.map((piece) => piece.firstColumn).filter(Boolean);
const headsColumns = ({ pieces }: TableLine) => pieces.at(-1)!.firstColumn > 0;

/** The header ends at the first rule across the table, or else where bold type ends or amounts begin. */
export function headerOf(lines: TableLine[], bands: Row[]): Header {
  const firstData = firstLineWithAmounts(lines);
  const widest = lines.reduce((most, line) => (line.pieces.length > most.pieces.length ? line : most));
  const isBeforeData = (lineCount: number, slack = 0) => firstData < 0 || lineCount <= firstData + slack;

  let above = 0;
  for (const band of bands) {
    const isRuledAcross = widest.pieces.every((piece) => passes(band.rulings, centreX(piece)));
    const headed = new Set(lines.slice(0, above).flatMap(valueColumnsOf)).size;
    const goesOn = above < firstData && valueColumnsOf(band.lines[0] ?? widest).length >= 2 * headed;
    if (isRuledAcross && headed > 0 && !goesOn && isBeforeData(above, Number(firstData === above - 1))) {
      return { lineCount: above, isMarked: true };
    }
    above += band.lines.length;
    if (above > MOST_HEADER_LINES) break;
  }

  const upTo = (end: number) =>
    end > MOST_UNRULED_HEADER_LINES ? 0 : lines.slice(0, Math.max(end, 0)).findLastIndex(headsColumns) + 1;
  const bold = upTo(lines.findIndex((line) => !isBold(line)));
  if (bold && isBeforeData(bold)) return { lineCount: bold, isMarked: true };
  const rows = splitBody(lines, wrapStyleOf(lines));
  const firstBodyRow = firstData < 0 ? rows[1] : rows.find((row) => row.includes(lines[firstData]!));
  return { lineCount: firstBodyRow ? upTo(lines.indexOf(firstBodyRow[0]!)) : 0, isMarked: false };
}

function firstLineWithAmounts(lines: TableLine[]): number {
  const columns = groupBy(
    lines.flatMap((line) => line.pieces),
    (piece) => piece.firstColumn,
  );
  const numeric = new Set(
    [...columns]
      .filter(([column, pieces]) => column > 0 && shareOf(pieces, ({ text }) => isAmount(text)) >= 0.4)
      .map(([column]) => column),
  );
  return lines.findIndex(({ pieces }) => {
    const inNumeric = pieces.filter((piece) => numeric.has(piece.firstColumn));
    // Columns are often numbered (1), (2), (3).
    return (
      shareOf(inNumeric, ({ text }) => isAmount(text)) > 0.5 &&
      !inNumeric.every(({ text }) => /^\(\d{1,2}\)$/.test(text))
    );
  });
}

/** The lines of a header are one row, except that headings over several columns have a row of their own. */
export function splitHeader(lines: TableLine[]): TableLine[][] {
  const rows: TableLine[][] = [];
  for (const line of lines) {
    if (!rows.length || hasSubheadings(line, rows.at(-1)!)) rows.push([line]);
    else rows.at(-1)!.push(line);
  }
  return rows;
}

function hasSubheadings(line: TableLine, row: TableLine[]): boolean {
  const headings = row.flatMap(({ pieces }) => pieces);
  const wide = headings.filter(isWide);
  if (count(line.pieces, (piece) => wide.some((heading) => isUnder(piece, heading) && !isUnder(heading, piece))) > 1)
    return true;

  // A short heading covers only one of its columns. It stands further off than a wrapped line, or what it heads repeats.
  const covered = new Set(headings.map((heading) => heading.firstColumn).filter(Boolean));
  const pieces = line.pieces.filter((piece) => piece.firstColumn > 0);
  const alike = groupBy(pieces, ({ text }) => text);
  const repeats =
    covered.size > 1 && pieces.some((piece) => !covered.has(piece.firstColumn) && alike.get(piece.text)!.length > 1);
  const standsOff = line.middle - (row.findLast(headsColumns) ?? line).middle > WIDEST_LEADING_EMS * line.em;
  return (standsOff && pieces.length >= 2 * covered.size) || (repeats && pieces.length >= 1.5 * covered.size);
}
