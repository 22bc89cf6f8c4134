import { groupBy } from '../../core/collections.ts';
import {
  boundsOf,
  centreY,
  gapX,
  gapY,
  heightOf,
  isWithinHeightOf,
  overlapX,
  overlapY,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import { textOf, wordsOf, type OcrLine } from './lines.ts';

type TextBlock = Rect & { lines: OcrLine[] };

/** A block of fewer words is a caption, a pull quote or a running foot, not a column. */
const MIN_COLUMN_WORDS = 25;
// In heights of the line.
const LINE_GAP = 0.6;
const WORD_GAP = 3;
const SENTENCE_END = /[.!?:][’”"')]*$/;

/** Tesseract's order, with each line that it missed or set apart put in its place. A line with no words holds a place. */
export function inReadingOrder(lines: readonly OcrLine[], missed: readonly OcrLine[]): OcrLine[] {
  const found = [...groupBy(lines, (line) => line.block).values()].map(blockOf);
  const columns = found.filter((block) => block.lines.length > 1);
  const blocks = found.filter((block) => block.lines.length > 1 || !extendColumn(block.lines[0]!, columns));
  let number = lines.reduce((most, line) => Math.max(most, line.block, line.paragraph), 0);
  for (const line of missed.toSorted((a, b) => a.y0 - b.y0)) {
    if (!line.turned && join(line, blocks)) continue;
    number++;
    insert(blockOf([{ ...line, block: number, paragraph: number }]), blocks);
  }
  const withWords = blocks.map((block) => block.lines.filter((line) => line.words.length > 0));
  return withSentencesWhole(withWords.filter((own) => own.length > 0).map(blockOf)).flatMap((block) => block.lines);
}

function blockOf(lines: OcrLine[]): TextBlock {
  return { ...boundsOf(lines), lines };
}

function join(line: OcrLine, blocks: readonly TextBlock[]): boolean {
  const isHome = (block: TextBlock): boolean => liesUnder(line, block) && isWithinHeightOf(block, line);
  const [home] = blocks.filter(isHome).sort((a, b) => widthOf(a) - widthOf(b));
  if (!home)
    return (
      joinRow(line, blocks) ||
      extendColumn(
        line,
        blocks.filter((block) => block.lines.length > 1),
      )
    );
  if (!joinRow(line, [home])) addLine(line, home);
  return true;
}

function liesUnder(line: Rect, block: Rect): boolean {
  return overlapX(block, line) > 0.8 * widthOf(line);
}

/** Adds its words to the nearest line beside it, in its column or in a block of one line. */
function joinRow(line: OcrLine, blocks: readonly TextBlock[]): boolean {
  const isLevel = (word: Rect): boolean => overlapY(word, line) > Math.max(heightOf(word), heightOf(line)) / 2;
  const [row] = blocks
    .filter(
      (block) => gapY(block, line) < 0 && (block.lines.length === 1 || gapX(block, line) < WORD_GAP * heightOf(line)),
    )
    .flatMap((block) => block.lines.filter((other) => !other.turned && other.words.some(isLevel)))
    .sort((a, b) => gapX(a, line) - gapX(b, line));
  if (!row) return false;
  const after = row.words.findIndex((word) => word.x0 > line.x0);
  const words = row.words.toSpliced(after < 0 ? row.words.length : after, 0, ...line.words);
  Object.assign(row, boundsOf(words), { words });
  return true;
}

/** Adds it to a column that it is set solid with, as is the first line beside a drop capital. */
function extendColumn(line: OcrLine, columns: readonly TextBlock[]): boolean {
  const isNext = (edge: OcrLine): boolean =>
    gapY(edge, line) < LINE_GAP * Math.min(heightOf(line), heightOf(edge)) &&
    gapX(edge, line) < 0 &&
    widthOf(line) > 0.6 * widthOf(edge);
  const column = columns.find((block) => liesUnder(line, block) && [block.lines[0]!, block.lines.at(-1)!].some(isNext));
  if (!column || line.turned) return false;
  addLine(line, column);
  return true;
}

function addLine(line: OcrLine, block: TextBlock): void {
  const distance = (other: OcrLine): number => Math.abs(centreY(other) - centreY(line));
  const nearest = block.lines.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  const below = block.lines.findIndex((other) => other.words.length > 0 && centreY(other) > centreY(line));
  block.lines.splice(below < 0 ? block.lines.length : below, 0, {
    ...line,
    block: nearest.block,
    paragraph: nearest.paragraph,
  });
  Object.assign(block, boundsOf([block, line]));
}

/** After the nearest block above it in its column, or else before the first that ends below it. */
function insert(block: TextBlock, blocks: TextBlock[]): void {
  const above = blocks.findLastIndex((other) => other.y0 < block.y0 && gapX(other, block) < 0);
  const below = blocks.findIndex((other) => other.y1 >= centreY(block));
  blocks.splice(below < 0 ? blocks.length : above >= 0 ? above + 1 : below, 0, block);
}

/** Captions and running feet that come between two columns in mid-sentence wait until the text has ended. */
function withSentencesWhole(blocks: readonly TextBlock[]): TextBlock[] {
  const ordered: TextBlock[] = [];
  const waiting: TextBlock[] = [];
  let between: TextBlock[] = [];
  let column: TextBlock | undefined;
  for (const block of blocks) {
    if (wordsOf(block.lines).length < MIN_COLUMN_WORDS) {
      between.push(block);
      continue;
    }
    (column && interrupts(between, column, block) ? waiting : ordered).push(...between);
    ordered.push(block);
    [column, between] = [block, []];
  }
  return [...ordered, ...waiting.sort((a, b) => a.y0 - b.y0), ...between];
}

function interrupts(between: readonly TextBlock[], column: TextBlock, next: TextBlock): boolean {
  const isNextColumn = next.y0 < centreY(column) && next.x0 > column.x0;
  const headsIt = (block: TextBlock): boolean => block.y0 < next.y0 && gapX(block, next) < 0;
  return isNextColumn && !SENTENCE_END.test(textOf(column.lines.at(-1)!.words)) && !between.some(headsIt);
}
