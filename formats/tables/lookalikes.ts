import type { GridCell } from './cells.ts';
import { count, groupBy, overlapX, overlapY, shareOf, widthOf, centreX, quantile } from './geometry.ts';
import { isLong } from './prose.ts';
import type { Region, Sheet } from './region.ts';
import { isListMarker, isValue, startsInLowerCase } from './wording.ts';

export interface Candidate {
  region: Region;
  cells: GridCell[];
  /** The cells of each row and of each column that has any. */
  rows: GridCell[][];
  columns: GridCell[][];
  slots: number;
  sheet: Sheet;
}

export function candidateOf(region: Region, cells: GridCell[], slots: number, sheet: Sheet): Candidate {
  const columns = [...groupBy(cells, (cell) => cell.col)].sort(([a], [b]) => a - b).map(([, column]) => column);
  return { region, cells, rows: [...groupBy(cells, (cell) => cell.row).values()], columns, slots, sheet };
}

const LOOKALIKES = { isTooSmall, isChart, isList, isContents, isProse, isRagged };

export function lookalike(candidate: Candidate): string | undefined {
  return Object.entries(LOOKALIKES).find(([, test]) => test(candidate))?.[0];
}

const valueShare = (cells: GridCell[]) => shareOf(cells, (cell) => isValue(cell.text));

function isTooSmall({ region, rows, columns }: Candidate): boolean {
  const fullRows = count(rows, (row) => row.length > 1);
  if (region.evidence === 'grid') return rows.length < 2 || fullRows < 1;
  if (region.evidence === 'rules') return fullRows < 2;
  const hasValues = columns.slice(1).some((column) => valueShare(column) >= 0.5);
  return fullRows < (hasValues ? (columns.length > 3 ? 2 : 3) : columns.length > 2 ? 3 : 5);
}

function isChart({ region, cells, columns, slots, sheet }: Candidate): boolean {
  const filled = cells.reduce((sum, cell) => sum + cell.rowSpan * cell.colSpan, 0) / slots;
  const em = cells[0]!.pieces[0]!.words[0]!.fontSize;
  const isDrawnOver = sheet.figures.some((figure) => {
    const [across, down] = [overlapX(figure, region), overlapY(figure, region)];
    const isBackdrop = across > 0.9 * widthOf(region);
    return across > 3 * em && down > 3 * em && !isBackdrop;
  });
  return isDrawnOver || filled < (region.evidence === 'grid' ? 0.2 : 0.4) || isAxis(columns[0]!) || isAxis(columns.at(-1)!);
}

/** Numbers that fall in equal steps. Years and ranks fall by one. */
function isAxis(column: GridCell[]): boolean {
  const numbers = column.filter((cell) => isValue(cell.text)).map((cell) => Number(cell.text.replace('−', '-').replace(/[^\d.-]/g, '')));
  const steps = numbers.slice(1).map((number, index) => numbers[index]! - number);
  const step = quantile(steps, 0.5);
  return steps.length >= 3 && step > 0 && (step !== 1 || numbers.at(-1)! <= 0) && shareOf(steps, (other) => Math.abs(other - step) < step / 100) > 0.7;
}

function isList({ region, columns }: Candidate): boolean {
  if (region.evidence === 'grid') return false;
  const isMarkers = (column: GridCell[]) => shareOf(column, (cell) => isListMarker(cell.text)) > 0.7;
  const isLabels = (column: GridCell[]) => shareOf(column, (cell) => cell.text.endsWith(':')) > 0.5;
  const isEquationNumbers = (column: GridCell[]) => column.every((cell) => /^\([\d.]+[a-z]?\)$/.test(cell.text));
  const leadsText = (index: number) => isMarkers(columns[index]!) && valueShare(columns[index + 1] ?? []) < 0.5;
  return (columns.length === 2 && leadsText(0)) || (columns.length === 4 && leadsText(0) && leadsText(2) && region.evidence === 'alignment') || (region.evidence === 'alignment' && isLabels(columns[0]!)) || isEquationNumbers(columns.at(-1)!);
}

function isContents({ region, columns }: Candidate): boolean {
  if (region.evidence === 'grid' || columns.length > 3) return false;
  const last = columns.at(-1)!;
  const pages = last.filter((cell) => /^\d{1,4}$/.test(cell.text)).map((cell) => Number(cell.text));
  const romans = count(last, (cell) => /^[ivxl]+$/.test(cell.text));
  return pages.length + romans >= 0.75 * last.length && valueShare(columns.at(-2)!) < 0.5 && shareOf(pages.slice(1), (page, index) => page >= pages[index]!) > 0.85;
}

function isProse({ region, columns }: Candidate): boolean {
  if (region.evidence !== 'alignment') return false;
  const isText = (column: GridCell[]) => {
    const pieces = column.flatMap((cell) => cell.pieces);
    return shareOf(pieces, isLong) > 0.5 || (shareOf(pieces, (piece) => piece.words.length > 2) > 0.5 && shareOf(pieces, (piece) => startsInLowerCase(piece.text)) > 0.4);
  };
  const hasValues = columns.slice(1).some((column) => column.length > 1 && valueShare(column) >= 0.5);
  return !hasValues && count(columns, isText) >= columns.length / 2;
}

/** Without rules, a table shows itself by cells that line up on their left, right or centre. */
function isRagged({ region, columns, cells }: Candidate): boolean {
  if (region.evidence === 'grid') return false;
  const aligned = columns.map((column) => {
    const pieces = column.map((cell) => cell.pieces[0]!);
    const tolerance = 0.3 * pieces[0]!.words[0]!.fontSize;
    const linedUp = new Set<number>();
    for (const edgeOf of [(p: { x0: number }) => p.x0, (p: { x1: number }) => p.x1, centreX]) {
      const order = [...pieces.keys()].sort((a, b) => edgeOf(pieces[a]!) - edgeOf(pieces[b]!));
      order.slice(1).forEach((next, index) => {
        if (edgeOf(pieces[next]!) - edgeOf(pieces[order[index]!]!) < tolerance) linedUp.add(next).add(order[index]!);
      });
    }
    return linedUp.size;
  });
  const brokenCells = count(cells, (cell) => cell.pieces.some(({ words }) => words.some((word, index) => index > 0 && word.x0 - words[index - 1]!.x1 > 2 * word.fontSize)));
  return region.evidence === 'alignment' && (aligned.reduce((a, b) => a + b, 0) < 0.7 * cells.length || brokenCells > 0.3 * cells.length);
}
