// The layout works on the upright page. These functions take its results back to the page as a viewer shows it.
import { sum } from '../core/collections.ts';
import { boxAround, toBox, type Rect } from '../core/geometry.ts';
import type { Box, Word } from '../core/page-model.ts';
import type { FoundBlock, Shown } from './found-blocks.ts';
import type { PlacedPage, PlacedTable, PlacedWord } from './placed-words.ts';
import { wordsInReadingOrder } from './right-to-left.ts';

const rounded = (confidence: number): number => Math.round(confidence * 1000) / 1000;

/** Takes the words line by line. */
export function showWords(
  lines: readonly { words: PlacedWord[] }[],
  page: PlacedPage,
): Shown & { box: Box; words: Word[] } {
  const words: Word[] = [];
  for (const line of lines) {
    for (const word of wordsInReadingOrder(line.words)) {
      for (const part of word.shownAs ?? [word]) {
        const shown: Word = { text: part.text, box: shownBoxOf(part, page) };
        if (word.confidence !== undefined) shown.confidence = rounded(word.confidence);
        words.push(shown);
      }
    }
  }
  return { box: boxAround(words.map(({ box }) => box)), words, confidence: meanConfidenceOf(words) };
}

/** Each character counts once, so that a doubtful speck does not mark a whole paragraph. */
function meanConfidenceOf(words: readonly Word[]): number | undefined {
  if (words.every(({ confidence }) => confidence === undefined)) return undefined;
  const characters = sum(words, ({ text }) => text.length);
  return rounded(sum(words, ({ text, confidence = 1 }) => confidence * text.length) / characters);
}

/** Gives the table and its cells their boxes. A cell is as doubtful as its worst word, since one digit spoils an amount. */
export function showTable({ table, rect, linesOfCells }: PlacedTable, page: PlacedPage): FoundBlock {
  const shown = linesOfCells.map((lines) => showWords(lines, page));
  const cells = table.cells.map((cell, index) => {
    const { box, words } = shown[index]!;
    const confidence = words.reduce((least, word) => Math.min(least, word.confidence ?? Infinity), Infinity);
    return confidence === Infinity ? { ...cell, box } : { ...cell, box, confidence };
  });
  const box = boxAround([shownBoxOf(rect, page), ...shown.map((cell) => cell.box)]);
  const words = shown.flatMap((cell) => cell.words);
  return {
    kind: 'table',
    table: { ...table, cells, box, uprightBox: toBox(rect, page) },
    words,
    confidence: meanConfidenceOf(words),
  };
}

function shownBoxOf(rect: Rect, page: PlacedPage): Box {
  return page.toShown ? page.toShown(rect) : toBox(rect, page);
}

/** Takes the blocks that were read in a picture to the page on which it stands, whose box of the picture is `frame`. */
export function movedInto(blocks: readonly FoundBlock[], frame: Box): FoundBlock[] {
  const [left, top, right, bottom] = frame;
  const [width, height] = [right - left, bottom - top];
  const move = ([x0, y0, x1, y1]: Box): Box =>
    toBox(
      { x0: left + x0 * width, y0: top + y0 * height, x1: left + x1 * width, y1: top + y1 * height },
      { width: 1, height: 1 },
    );
  return blocks.map((block) => withBoxes(block, move));
}

/** For the blocks of a picture or an embedded file whose place on the page is not known. */
export function withoutBoxes(blocks: readonly FoundBlock[]): FoundBlock[] {
  return blocks.map((block) => withBoxes(block, () => undefined));
}

function withBoxes(block: FoundBlock, move: (box: Box) => Box | undefined): FoundBlock {
  const moved = <Item extends { box?: Box }>(item: Item): Item => ({ ...item, box: item.box && move(item.box) });
  const withWords = <Item extends Shown>(item: Item): Item => ({
    ...moved(item),
    words: item.words?.map(moved).filter(({ box }) => box),
  });
  // The edge of a picture is not the edge of the page.
  const result = { ...withWords(block), stretches: block.stretches?.map(withWords), edge: undefined };
  if (result.kind === 'table') result.table = { ...moved(result.table), cells: result.table.cells.map(moved) };
  return result;
}
