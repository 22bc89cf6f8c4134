import { count, quantile, shareOf } from '../../core/collections.ts';
import { overlapX, overlapY, widthOf } from '../../core/geometry.ts';
import { isClauseNumber } from '../markers.ts';
import { valueShare, type Candidate } from './candidate.ts';
import type { GridCell } from './cells.ts';
import { isLong } from './prose.ts';
import { textOf } from './text-lines.ts';
import { isDots, isLeader } from './typed-drawing.ts';
import { isListMarker, isValue } from './wording.ts';

const MOST_LINES_IN_LONE_ROW = 12;

/** Charts, lists and tables of contents have rows and columns too. One sign is enough to tell each of them. */
export function isLookalike(candidate: Candidate): boolean {
  const tests = [isTooSmall, isCrossedByFigure, isSparse, hasAxis];
  if (candidate.region.evidence !== 'grid') tests.push(isClauses, isList, isContents);
  return tests.some((test) => test(candidate));
}

function isTooSmall({ region, cells, rows }: Candidate): boolean {
  const fullRows = count(rows, (row) => row.length > 1);
  if (region.evidence === 'grid' && fullRows < 2) {
    // One row may be what a page break left of a table, or a frame around a page in columns.
    if (!fullRows || cells.some(({ pieces }) => pieces.length > MOST_LINES_IN_LONE_ROW)) return true;
    return rows.length < 2 && (cells.length < 3 || [0, 1].includes(valueShare(cells)));
  }
  return fullRows < 2;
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
    !!second && /[.)]/.test(first!.text) && isClauseNumber(first!.text) && !isValue(second.text);
  const isClause = (row: GridCell[]) =>
    isNumbered(row) && row.length === 2 && (isLong(row[1]!.pieces[0]!) || /\..+\.\d/.test(row[0]!.text));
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
  // A bullet from a symbol font may come as any letters.
  if (columns.length === 2 && new Set(columns[0]!.map(({ text }) => text)).size === 1) return true;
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
