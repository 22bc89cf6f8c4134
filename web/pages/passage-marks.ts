// Finds a search's passage, which is Markdown, among a page's blocks. The two have the same letters and digits.
import { countWhile } from '../../core/collections.ts';
import { isRunning, type Block } from '../../core/page-model.ts';

export type Range = [start: number, end: number];

const LETTERS = /[\p{L}\p{N}]+/gu;
/** Fewer can agree by chance. */
const FEWEST_LETTERS = 12;
/** ClickHouse seeks at most 255 texts at once. */
const MOST_LINES = 100;

const lettersOf = (text: string): string => text.match(LETTERS)?.join('') ?? '';

/** The passage's lines as the blocks have them. */
export function linesOf(passage: string): string[] {
  return passage
    .split('\n')
    .map((line) => line.replace(/^\s*(?:#+|-|\|) | \|$/g, '').replaceAll(' | ', '\t'))
    .filter(lettersOf)
    .slice(0, MOST_LINES);
}

/** Only its start may be there, before a page break, or only its end, after one or after a table's repeated header. */
function stretchOf(wanted: string, letters: string): Range | undefined {
  const sizes = Array.from({ length: wanted.length }, (_, at) => at + 1);
  const head = countWhile(sizes, (size) => letters.includes(wanted.slice(0, size)));
  const tail = countWhile(sizes, (size) => letters.includes(wanted.slice(-size)));
  const found = head >= tail ? wanted.slice(0, head) : wanted.slice(-tail);
  if (found.length < Math.min(FEWEST_LETTERS, wanted.length || 1)) return undefined;
  const start = letters.indexOf(found);
  return [start, start + found.length];
}

/** Where in a text the letter stands that has so many before it. */
function offsetOf(text: string, before: number): number {
  for (const { 0: word, index } of text.matchAll(LETTERS)) {
    if (before < word.length) return index + before;
    before -= word.length;
  }
  return text.length;
}

/** For each block that holds some of the passage, that range of its text. */
export function rangesOf(passage: string, blocks: readonly Block[]): Map<Block, Range> {
  const body = blocks.filter((block) => !isRunning(block)).map((block) => ({ block, letters: lettersOf(block.text) }));
  const [from, to] = stretchOf(lettersOf(passage), body.map(({ letters }) => letters).join('')) ?? [0, 0];
  const ranges = new Map<Block, Range>();
  let before = 0;
  for (const { block, letters } of body) {
    const [start, end] = [from - before, to - before];
    before += letters.length;
    if (start >= letters.length || end <= 0) continue;
    const { text } = block;
    ranges.set(block, [
      start <= 0 ? 0 : offsetOf(text, start),
      end >= letters.length ? text.length : offsetOf(text, end - 1) + 1,
    ]);
  }
  return ranges;
}
