import { count, groupBy, quantile, shareOf } from '../../core/collections.ts';
import type { PlacedWord } from '../placed-words.ts';
import type { GridCell } from './cells.ts';
import { centreX, overlapX, overlapY, widthOf, type Span } from '../../core/geometry.ts';
import { isLong } from './prose.ts';
import type { Region, Sheet } from './sheet.ts';
import { textOf } from './text-lines.ts';
import { isDots, isLeader } from './typed-drawing.ts';
import { isListMarker, isValue, startsInLowerCase } from './wording.ts';

/** A region, read as if it were a table. */
export interface TableCandidate {
  region: Region;
  words: PlacedWord[];
  cells: GridCell[];
  /** Rows times columns. */
  slots: number;
  isHeaded: boolean;
}

interface Candidate extends TableCandidate {
  /** The cells of each row and of each column that has any. */
  rows: GridCell[][];
  columns: GridCell[][];
  hasValues: boolean;
  em: number;
  sheet: Sheet;
}

/** Without rules, the fewer other signs of a table there are, the more rows it takes. */
const FEWEST_ROWS_BY_SIGNS = [5, 4, 3, 3];
const MOST_LINES_IN_LONE_ROW = 12;

const valueShare = (cells: GridCell[]) => shareOf(cells, (cell) => isValue(cell.text));

/** Charts, lists, tables of contents and columns of prose have rows and columns too. */
export function isLookalike(reading: TableCandidate, sheet: Sheet): boolean {
  const { cells } = reading;
  if (reading.region.isItemList) return false;
  const rows = [...groupBy(cells, (cell) => cell.row).values()];
  const columns = [...groupBy(cells, (cell) => cell.col)].sort(([a], [b]) => a - b).map(([, column]) => column);
  const hasValues = columns.some(
    (column, index) =>
      index > 0 && column.length > 1 && valueShare(column) >= 0.5 && !numbersText(column, columns[index + 1]),
  );
  const em = quantile(
    reading.words.map((word) => word.fontSize),
    0.5,
  );
  const candidate = { ...reading, rows, columns, hasValues, em, sheet };
  const tests = [isTooSmall, isCrossedByFigure, isSparse, hasAxis];
  if (reading.region.evidence !== 'grid') tests.push(isClauses, isList, isContents, isProse, isRagged);
  return tests.some((test) => test(candidate));
}

/** As the numbers of footnotes or of a list do. */
function numbersText(column: GridCell[], next: GridCell[] = []): boolean {
  const countsUp = column.slice(1).every((cell, index) => parseInt(cell.text) === parseInt(column[index]!.text) + 1);
  return countsUp && shareOf(next, (cell) => isLong(cell.pieces[0]!)) > 0.5;
}

function isTooSmall({ region, cells, rows, columns, hasValues, isHeaded }: Candidate): boolean {
  const fullRows = count(rows, (row) => row.length > 1);
  if (region.evidence === 'grid' && fullRows < 2) {
    // One row may be what a page break left of a table, or a frame around a page in columns.
    if (!fullRows || cells.some(({ pieces }) => pieces.length > MOST_LINES_IN_LONE_ROW)) return true;
    return rows.length < 2 && (cells.length < 3 || [0, 1].includes(valueShare(cells)));
  }
  if (region.evidence === 'grid') return false;
  if (fullRows < 3 && !cells.some(({ text }) => /\p{L}/u.test(text))) return true;
  if (region.evidence === 'rules') return fullRows < 2;
  const signs = 2 * Number(hasValues) + Number(isHeaded) + Number(columns.length > 2) + Number(columns.length > 3);
  return fullRows < (FEWEST_ROWS_BY_SIGNS[signs] ?? 2);
}

function isCrossedByFigure({ region, cells, slots, em, sheet }: Candidate): boolean {
  // A watermark may be drawn as shapes, and no chart fills its grid with words.
  if (region.evidence === 'grid' && cells.length > 0.5 * slots && slots > 8 && valueShare(cells) < 0.5) return false;
  return sheet.figures.some((figure) => {
    const [across, down] = [overlapX(figure, region), overlapY(figure, region)];
    const isBackdrop = across > 0.9 * widthOf(region);
    return across > 3 * em && down > 3 * em && !isBackdrop;
  });
}

/** The labels of a chart are scattered, and mostly numbers. A form is empty too, but has a full header. */
function isSparse({ region, cells, rows: [top = []], columns, slots }: Candidate): boolean {
  const headed = top.reduce((sum, cell) => sum + cell.colSpan, 0);
  if (region.evidence === 'grid' && top[0]!.row === 0 && headed >= columns.length - 1 && valueShare(top) < 0.5)
    return false;
  const filled = cells.reduce((sum, cell) => sum + cell.rowSpan * cell.colSpan, 0) / slots;
  return filled < (valueShare(cells) > 0.9 ? 0.6 : 0.4);
}

function hasAxis({ region, columns, isHeaded, em, sheet }: Candidate): boolean {
  const margin = sheet.linesIn({ x0: region.x0 - 4 * em, y0: region.y0 - em, x1: region.x0, y1: region.y1 + em });
  if (isAxis(margin.map(textOf))) return true;
  // The balance of a loan may fall in equal steps too, but each step has a whole row.
  const isFull = (column: GridCell[]) => columns.every((other) => other.length >= 0.9 * column.length);
  const textsOf = (column: GridCell[]) => column.flatMap((cell) => cell.pieces.map(({ text }) => text));
  return [columns[0]!, columns.at(-1)!].some(
    (column) => isAxis(textsOf(column)) && !((isHeaded || columns.length > 2) && isFull(column)),
  );
}

/** Numbers that fall in equal steps. Years and ranks fall by one. */
function isAxis(texts: string[]): boolean {
  const numbers = texts.filter(isValue).map((text) => Number(text.replace('−', '-').replace(/[^\d.-]/g, '')));
  const steps = numbers.slice(1).map((number, index) => numbers[index]! - number);
  const step = quantile(steps, 0.5);
  const isEven = shareOf(steps, (other) => Math.abs(other - step) < step / 100) > 0.7;
  return steps.length >= 3 && step > 0 && (step !== 1 || numbers.at(-1)! <= 0) && isEven;
}

/** The numbers of a contract's clauses stand apart from their text, at one depth or several. */
function isClauses({ rows }: Candidate): boolean {
  const isNumbered = ([first, second]: GridCell[]) =>
    !!second && /[.)]/.test(first!.text) && isListMarker(first!.text) && !isValue(second.text);
  const isClause = (row: GridCell[]) => isNumbered(row) && row.length === 2 && isLong(row[1]!.pieces[0]!);
  const hasHeader = rows[0]!.length > 1 && !isNumbered(rows[0]!);
  return !hasHeader && count(rows, isClause) >= count(rows, (row) => row.length > 1) / 2;
}

function isList({ region, columns, hasValues, isHeaded }: Candidate): boolean {
  const isMostly = (column: GridCell[], test: (text: string) => boolean) =>
    shareOf(column, (cell) => test(cell.text)) > 0.7;
  const isEquationNumber = (text: string) => /^\(\d{1,2}(?:\.\d+)*[a-z]?\)$/.test(text);
  if (!isHeaded && isMostly(columns.at(-1)!, isEquationNumber)) return true;
  const leadsText = (index: number) => isMostly(columns[index]!, isListMarker) && valueShare(columns[index + 1]!) < 0.5;
  if (columns.length === 2 && leadsText(0)) return !isHeaded || isListMarker(columns[0]![0]!.text);
  if (region.evidence !== 'alignment' || isHeaded) return false;
  const isLabelled = (column: GridCell[]) => isMostly(column, (text) => /^[^:]{1,30}:(?: |$)/.test(text));
  const isForm = isLabelled(columns[0]!)
    ? columns.length % 2 === 0 || !hasValues
    : columns.length < 4 && columns.some(isLabelled);
  return isForm || (columns.length === 4 && leadsText(0) && leadsText(2));
}

/** Titles with page numbers that rise, or that dots lead to. */
function isContents({ words, rows, columns }: Candidate): boolean {
  const last = columns.at(-1)!;
  const pages = last.filter((cell) => /^\d{1,4}$/.test(cell.text)).map((cell) => Number(cell.text));
  const romans = count(last, (cell) => /^[ivxl]+$/.test(cell.text));
  const hasOtherHeading =
    rows[0]!.length > 1 &&
    last[0]!.row === 0 &&
    /\p{L}{3}/u.test(last[0]!.text) &&
    !/^(?:p[aá]g|seite|[ivxl]+$)/i.test(last[0]!.text);
  if (hasOtherHeading || pages.length + romans < 0.75 * last.length || valueShare(columns.at(-2)!) >= 0.5) return false;
  const hasLeaders = count(words, ({ text }) => isDots(text) || isLeader(text)) >= pages.length / 2;
  return hasLeaders || (columns.length <= 4 && shareOf(pages.slice(1), (page, index) => page < pages[index]!) < 0.15);
}

function isProse({ region, cells, columns, rows, hasValues, isHeaded }: Candidate): boolean {
  if (region.evidence === 'rules') return false;
  if (columns.some(readsOnFromCellToCell)) return true;
  if (hasValues) return false;
  if (cells.length < 0.65 * rows.length * columns.length) return true;
  if (!isHeaded && shareOf(cells, (cell) => startsInLowerCase(cell.text)) > 0.5) return true;
  const isText = (column: GridCell[]) => {
    const pieces = column.flatMap((cell) => cell.pieces);
    const isWordy = shareOf(pieces, (piece) => piece.words.length > 2) > 0.5;
    return (
      shareOf(pieces, isLong) > 0.5 || (isWordy && shareOf(pieces, (piece) => startsInLowerCase(piece.text)) > 0.4)
    );
  };
  const texts = count(columns, isText);
  return isHeaded && rows.length > 3 ? texts === columns.length : texts >= columns.length / 2;
}

/** Rows cut through a paragraph that only stands beside them. */
function readsOnFromCellToCell(column: GridCell[]): boolean {
  const cuts = count(column.slice(1), (cell, index) => {
    const [above, below] = [column[index]!.pieces.at(-1)!, cell.pieces[0]!];
    const isNextLine = below.middle - above.middle < 2.1 * below.em;
    return isNextLine && isLong(above) && startsInLowerCase(below.text) && Math.abs(above.x0 - below.x0) < 2 * below.em;
  });
  return cuts >= 2 && cuts >= 0.3 * column.length;
}

/** Without rules, a table shows itself by cells in one size of type that line up on their left, right or centre. */
function isRagged({ region, columns, cells, em }: Candidate): boolean {
  const aligned = columns.map((column) => {
    const linedUp = new Set<GridCell>();
    for (const edgeOf of [({ x0 }: Span) => x0, ({ x1 }: Span) => x1, centreX]) {
      const positionOf = (cell: GridCell) => edgeOf(cell.pieces[0]!);
      const order = column.toSorted((a, b) => positionOf(a) - positionOf(b));
      order.slice(1).forEach((next, index) => {
        if (positionOf(next) - positionOf(order[index]!) < 0.3 * em) linedUp.add(next).add(order[index]!);
      });
    }
    return linedUp.size;
  });
  const alignedShare = aligned.reduce((a, b) => a + b, 0) / cells.length;
  if (region.evidence === 'rules') return alignedShare < 0.5;
  const hasHole = (words: PlacedWord[]) =>
    words.slice(1).some((word, index) => words[index]!.text.length > 1 && word.x0 - words[index]!.x1 > 2 * em);
  const broken = count(cells, (cell) => cell.pieces.some(({ words }) => hasHole(words)));
  const offSize = count(cells, ({ row, pieces }) => row > 0 && Math.abs(Math.log(pieces[0]!.em / em)) > 0.3);
  return alignedShare < 0.7 || broken > 0.3 * cells.length || offSize > 0.25 * cells.length;
}
