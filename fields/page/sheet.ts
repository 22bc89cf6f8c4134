// A document as rows of phrases. Labels and values are neighbours on the page, whatever blocks the layout has put them in.
import { median, splitWhere } from '../../core/collections.ts';
import type { Field } from '../../core/fields.ts';
import {
  boundsOf,
  boxAround,
  centreY,
  heightOf,
  overlapY,
  turnedBox,
  widthOf,
  type Rect,
} from '../../core/geometry.ts';
import type { Box, Page, Word } from '../../core/page-model.ts';

/** Its rectangle is upright, and in fractions of the area that the page's text covers. */
export interface Token extends Rect {
  text: string;
  /** Where it starts in its phrase. */
  start: number;
  word?: Word;
}

export interface Run {
  text: string;
  tokens: Pick<Token, 'text' | 'start' | 'word'>[];
  page: number | null;
}

/** Words of one row that stand together. */
export interface Phrase extends Rect, Run {
  tokens: Token[];
  row: Row;
}

export interface Row extends Rect {
  index: number;
  /** Counts the pages of the sheet from 0. */
  leaf: number;
  phrases: Phrase[];
  text: string;
}

/** Some of the characters of a run. */
export interface Stretch<In extends Run = Run> {
  run: In;
  start: number;
  end: number;
}

/** In letters. A space of a monospaced font is one letter wide. */
const PHRASE_GAP = 1.6;
/** A paragraph is cut into lines, since the work on a phrase grows faster than its length. */
const WRAPPED = /.{1,200}(?: |$)|.{200}/g;
const STRUCK = /~~.*?~~/gs;

export function rowsOf(pages: readonly Page[]): Row[] {
  const rows: Row[] = [];
  for (const [leaf, page] of pages.entries()) {
    const lines = page.words.length > 0 ? placedLines(page) : typedLines(page);
    const area = boundsOf(lines.flat(2));
    const [width, height] = [widthOf(area) || 1, heightOf(area) || 1];
    for (const token of lines.flat(2)) {
      [token.x0, token.x1] = [(token.x0 - area.x0) / width, (token.x1 - area.x0) / width];
      [token.y0, token.y1] = [(token.y0 - area.y0) / height, (token.y1 - area.y0) / height];
    }
    for (const line of lines) {
      const row: Row = { ...boundsOf(line.flat()), index: rows.length, leaf, phrases: [], text: '' };
      row.phrases = line.map((tokens) => ({
        ...boundsOf(tokens),
        text: joined(tokens),
        tokens,
        page: page.number,
        row,
      }));
      row.text = row.phrases.map(({ text }) => text).join(' ');
      rows.push(row);
    }
  }
  return rows;
}

/** The rows with wider phrases. A till's narrow letters stand in wide cells, so a single space can look like a gap. */
export function widelySpaced(rows: readonly Row[]): Row[] {
  return rows.map((old) => {
    const row = { ...old };
    const tokens = old.phrases.flatMap((phrase) => phrase.tokens.map((token) => ({ ...token })));
    const letter = median(tokens, letterOf, ({ text }) => text.length);
    row.phrases = splitWhere(tokens, (a, b) => b.x0 - a.x1 > 2 * PHRASE_GAP * letter).map((own) => ({
      ...boundsOf(own),
      text: joined(own),
      tokens: own,
      page: old.phrases[0]!.page,
      row,
    }));
    return row;
  });
}

/** Also notes where each token starts. */
export function joined(tokens: Run['tokens']): string {
  let start = 0;
  for (const token of tokens) {
    token.start = start;
    start += token.text.length + 1;
  }
  return tokens.map(({ text }) => text).join(' ');
}

export const withoutStruckText = (text: string): string => text.replace(STRUCK, ' ');

/** What has been struck out no longer holds, so it is no value. */
export function standingWords({ words, blocks }: Page): Word[] {
  const struck = new Set<Word>();
  for (const { text, words: range } of blocks) {
    if (!range || !text.includes('~~')) continue;
    const spans = Array.from(text.matchAll(STRUCK), (match) => [match.index, match.index + match[0].length] as const);
    let from = 0;
    for (const word of words.slice(...range)) {
      const at = text.indexOf(word.text, from);
      if (at === -1) continue;
      from = at + word.text.length;
      if (spans.some(([start, end]) => at >= start && at < end)) struck.add(word);
    }
  }
  return struck.size > 0 ? words.filter((word) => !struck.has(word)) : words;
}

const letterOf = (token: Token): number => widthOf(token) / token.text.length;

function placedLines(page: Page): Token[][][] {
  const tokens = upright(standingWords(page).filter(({ text }) => text.trim()));
  const shape = median(tokens, (token) => letterOf(token) / heightOf(token));
  const usualHeight = median(tokens, heightOf);
  const runsUpTheMargin = (token: Token): boolean =>
    token.text.length > 2 && heightOf(token) > 1.5 * usualHeight && letterOf(token) / heightOf(token) < shape / 3;
  // Short words of such a line have no telling shape, and are known by standing in line with the others.
  const turned = tokens.filter(runsUpTheMargin).slice(0, 20);
  const isTurned = (token: Token): boolean =>
    runsUpTheMargin(token) ||
    turned.some(({ x0, x1 }) => Math.abs(token.x0 - x0) + Math.abs(token.x1 - x1) < (x1 - x0) / 5);
  const level = tokens.filter((token) => !isTurned(token)).sort((a, b) => centreY(a) - centreY(b));

  const lines: Token[][] = [];
  for (const token of level) {
    const line = lines.at(-1);
    const middle = line?.[line.length >> 1];
    const isBeside = middle && overlapY(middle, token) > 0.5 * Math.min(heightOf(middle), heightOf(token));
    const isStacked = (other: Token): boolean =>
      Math.min(other.x1, token.x1) - Math.max(other.x0, token.x0) > letterOf(token) &&
      centreY(token) - centreY(other) > 0.5 * Math.min(heightOf(other), heightOf(token));
    if (isBeside && !line.slice(-40).some(isStacked)) line.push(token);
    else lines.push([token]);
  }
  const areApart = (a: Token, b: Token): boolean =>
    b.x0 - a.x1 > (PHRASE_GAP * (widthOf(a) + widthOf(b))) / (a.text.length + b.text.length);
  return lines.map((line) =>
    splitWhere(
      line.sort((a, b) => a.x0 - b.x0),
      areApart,
    ),
  );
}

/** Boxes are those of the page as it was scanned, which may be sideways or askew. The order of the words tells how. */
function upright(words: Word[]): Token[] {
  const turned = (clockwise: number): Token[] =>
    words.map((word) => {
      const [x0, y0, x1, y1] = turnedBox(word.box, clockwise);
      return { text: word.text, start: 0, word, x0, y0, x1, y1 };
    });
  const neighbours = (tokens: Token[]): [Token, Token][] =>
    tokens.flatMap((b, at): [Token, Token][] => {
      const a = tokens[at - 1];
      return a && overlapY(a, b) > 0 && b.x0 > a.x0 && b.x0 - a.x1 < 3 * letterOf(a) ? [[a, b]] : [];
    });
  let tokens = turned(0);
  if (neighbours(tokens).length < words.length / 4)
    tokens = [tokens, ...[90, 180, 270].map(turned)].reduce((best, other) =>
      neighbours(other).length > 2 * neighbours(best).length ? other : best,
    );
  if (words.every(({ confidence }) => confidence === undefined)) return tokens;
  const across = ([a, b]: [Token, Token]): number => (b.x0 + b.x1 - a.x0 - a.x1) / 2;
  const slope = median(neighbours(tokens), (pair) => (centreY(pair[1]) - centreY(pair[0])) / across(pair), across);
  for (const token of tokens) {
    const drop = (slope * (token.x0 + token.x1)) / 2;
    token.y0 -= drop;
    token.y1 -= drop;
  }
  return tokens;
}

/** A format without geometry is set as a typewriter would set it, with a table's cells in even columns. */
function typedLines({ blocks }: Page): Token[][][] {
  const WIDTH = 100;
  const lines: Token[][][] = [];
  let y = 0;
  for (const block of blocks) {
    const texts = withoutStruckText(block.text)
      .split('\n')
      .flatMap((line) => (line.includes('\t') ? line : (line.match(WRAPPED) ?? '')));
    const columns = texts.reduce((most, text) => Math.max(most, text.split('\t').length), 1);
    for (const text of texts) {
      const phrases = text.split('\t').flatMap((cell, column) => {
        const letter = Math.min(1, (0.9 * WIDTH) / columns / cell.length);
        const tokens = Array.from(cell.matchAll(/\S+/g), ({ 0: text, index }): Token => {
          const x0 = (column * WIDTH) / columns + index * letter;
          return { text, start: 0, x0, x1: x0 + text.length * letter, y0: y, y1: y + 0.8 };
        });
        return splitWhere(tokens, (a, b) => b.x0 - a.x1 > PHRASE_GAP * letter);
      });
      if (phrases.length > 0) lines.push(phrases);
      y++;
    }
    y += 0.3;
  }
  return lines;
}

export function tokensIn<In extends Run>({ run, start, end }: Stretch<In>): In['tokens'] {
  return run.tokens.filter((token) => token.start < end && token.start + token.text.length > start);
}

export const whole = <In extends Run>(run: In): Stretch<In> => ({ run, start: 0, end: run.text.length });
export const textOf = ({ run, start, end }: Stretch): string => run.text.slice(start, end);

/** What a field says of where it was printed. */
export function placeOf(stretches: readonly Stretch[]): Pick<Field, 'text' | 'page' | 'box'> {
  const { page } = stretches[0]!.run;
  const boxes = stretches
    .filter(({ run }) => run.page === page)
    .flatMap((stretch) => tokensIn(stretch).flatMap(({ word }): Box[] => (word ? [word.box] : [])));
  return { text: stretches.map(textOf).join(' '), page, box: boxes.length > 0 ? boxAround(boxes) : undefined };
}

/** OCR's confidence in each of these words. Text that was not scanned has none. */
export const legibilitiesOf = (stretches: readonly Stretch[]): number[] =>
  stretches.flatMap((stretch) => tokensIn(stretch).flatMap(({ word }) => word?.confidence ?? []));

/** That of the worst word. */
export function legibilityOf(stretches: readonly Stretch[]): number | undefined {
  const known = legibilitiesOf(stretches);
  return known.length > 0 ? Math.min(...known) : undefined;
}
