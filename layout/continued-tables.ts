import { groupBy } from '../core/collections.ts';
import type { FoundTable } from './found-blocks.ts';
import type { PlacedBlock } from './blocks.ts';

/** Shares of the page. A tall row that did not fit leaves a blank at the foot. */
const LOWEST_START = 0.3;
const HIGHEST_END = 0.6;
const WIDTH_TOLERANCE = 0.15;
const LONGEST_RUNNING_LINE = 120;
const CONTINUED = /\b(?:cont(?:inued|'d|’d|\.|inuación|inúa)|suite|fortsetzung|fortgesetzt)(?!\p{L})/iu;

/** Marks each table that goes on from the foot of the page before. */
export function linkContinuedTables(pages: PlacedBlock[][]): void {
  const headers = new Map<FoundTable, string | undefined>();
  pages.slice(1).forEach((blocks, index) => {
    const before = pages[index]!;
    const end = before.findLastIndex(({ kind }) => kind === 'table');
    const start = blocks.findIndex(({ kind }) => kind === 'table');
    const [upper, lower] = [before[end], blocks[start]];
    if (upper?.kind !== 'table' || lower?.kind !== 'table') return;
    const [first, next] = [upper.table, lower.table];
    const [foot, head] = [before.slice(end + 1), blocks.slice(0, start)];
    if (columnCount(first) !== columnCount(next)) return;

    const header = headers.get(first) ?? rowText(first, 0);
    const repeatsHeader = rowText(next, 0) === header;
    const saysSo = head.some((block) => isShort(block) && CONTINUED.test(textOf(block)));
    const isInterrupted = () => {
      const repeated = new Set(before.slice(0, end).map(patternOf));
      const isRunning = (block: PlacedBlock) => block.place?.inMargin ?? (block.kind === 'paragraph' && isShort(block));
      return (
        !foot.every(
          (block) => isRunning(block) || block.place?.isSmall || (isShort(block) && CONTINUED.test(textOf(block))),
        ) ||
        !head.every((block) => isRunning(block) || (isShort(block) && repeated.has(patternOf(block)))) ||
        (next.caption !== undefined && next.caption !== first.caption)
      );
    };
    if (!saysSo && (isInterrupted() || !meetAtBreak(first, next) || (!repeatsHeader && hasOwnHeader(next)))) return;

    next.continuesPrevious = true;
    if (!repeatsHeader && !hasOwnHeader(next)) next.headerRows = 0;
    headers.set(next, header);
  });
}

function meetAtBreak({ uprightBox: upper }: FoundTable, { uprightBox: lower }: FoundTable): boolean {
  if (!upper || !lower) return false;
  return (
    upper[3] > HIGHEST_END &&
    lower[1] < LOWEST_START &&
    Math.abs(upper[2] - upper[0] - (lower[2] - lower[0])) < WIDTH_TOLERANCE
  );
}

/** Its first row has words over a column of figures. */
function hasOwnHeader({ cells, headerRows }: FoundTable): boolean {
  const isFigure = (text: string) => /\d/.test(text) && !/\p{L}{4}/u.test(text);
  const filled = cells.filter(({ text }) => text);
  if (headerRows === 0 || filled.some(({ row, text }) => row === 0 && isFigure(text))) return false;
  return [...groupBy(filled, ({ col }) => col).values()].some(
    ([top, ...below]) =>
      top!.row === 0 && below.length > 0 && below.every(({ row, text }) => row < headerRows || isFigure(text)),
  );
}

function columnCount({ cells }: FoundTable): number {
  return cells.reduce((most, { col, colSpan }) => Math.max(most, col + colSpan), 0);
}

function rowText({ cells }: FoundTable, row: number): string {
  return cells.map((cell) => (cell.row === row ? cell.text.replace(/\s/g, '') : '')).join('');
}

function textOf(block: PlacedBlock): string {
  return block.kind === 'table' ? '' : block.text;
}

function isShort(block: PlacedBlock): boolean {
  return textOf(block).length <= LONGEST_RUNNING_LINE;
}

/** A page's title may hold its number. */
function patternOf(block: PlacedBlock): string {
  return block.kind === 'heading' ? block.text : textOf(block).replace(/\d+/g, '');
}
