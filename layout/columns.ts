import { groupBy, splitWhere } from '../core/collections.ts';
import { boundsOf, centreY } from '../core/geometry.ts';
import { SMALL_PRINT } from './footnotes.ts';
import { levelShare } from './line-builder.ts';
import { rowsOf, WIDEST_SPACE, type Line } from './lines.ts';
import { isRightToLeft } from './right-to-left.ts';

const DEEPEST_NESTING = 12;
const MOST_EDGES_TRIED = 40;
/** In ems. Blank across all columns, it ends them. */
const SECTION_GAP = 3;
const CAPTION_GAP = 1;
const PROSE_WORDS = 4;
/** In lines. */
const LONGEST_CARD = 4;

/** Phrases with no blank strip across the region between them. */
interface Band {
  phrases: Line[];
  y0: number;
  y1: number;
}

interface Gutter {
  x: number;
  /** The bands that it runs through: the first, and the one after the last. */
  start: number;
  end: number;
  height: number;
}

/**
 * Cuts a page into stretches of one column each, in reading order. The tallest gutter is taken first;
 * what is above it, on each side of it and below it is cut in the same way.
 */
export function columnsOf(phrases: Line[], em: number, depth = 0): Line[][] {
  if (phrases.length === 0) return [];
  const bands = bandsOf(phrases);
  const gutter = depth < DEEPEST_NESTING ? tallestGutter(bands, em) : undefined;
  if (!gutter) return [rowsOf(phrases)];

  const between = phrasesIn(bands.slice(gutter.start, gutter.end));
  const sides = sidesOf(between, gutter.x);
  if (isRightToLeft(between.map(({ text }) => text))) sides.reverse();
  const parts = [phrasesIn(bands.slice(0, gutter.start)), ...sides, phrasesIn(bands.slice(gutter.end))];
  return parts.flatMap((part) => columnsOf(part, em, depth + 1));
}

export function bandsOf(phrases: Line[]): Band[] {
  // The boxes of tightly set lines overlap, so only the middle of each counts.
  const margin = (phrase: Line) => (phrase.table ? 1 : (phrase.y1 - phrase.y0) / 5);
  const bands: Band[] = [];
  let reach = -Infinity;
  for (const phrase of phrases.toSorted((a, b) => a.y0 + margin(a) - b.y0 - margin(b))) {
    if (phrase.y0 + margin(phrase) > reach) bands.push({ phrases: [], y0: phrase.y0, y1: phrase.y1 });
    const band = bands.at(-1)!;
    band.phrases.push(phrase);
    band.y1 = Math.max(band.y1, phrase.y1);
    reach = Math.max(reach, phrase.y1 - margin(phrase));
  }
  return bands;
}

export function phrasesIn(bands: Band[]): Line[] {
  return bands.flatMap(({ phrases }) => phrases);
}

function sidesOf(phrases: Line[], x: number): [left: Line[], right: Line[]] {
  return [phrases.filter(({ x0 }) => x0 < x), phrases.filter(({ x0 }) => x0 >= x)];
}

function tallestGutter(bands: Band[], em: number): Gutter | undefined {
  const edges = [...groupBy(phrasesIn(bands), ({ x0 }) => Math.floor(x0) - 1)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_EDGES_TRIED);
  return edges
    .flatMap(([x]) => guttersAt(bands, x, em))
    .sort((a, b) => b.height - a.height)
    .find(({ x, start, end }) => areColumns(...sidesOf(phrasesIn(bands.slice(start, end)), x), em));
}

function guttersAt(bands: Band[], x: number, em: number): Gutter[] {
  const hasLeft = (index: number) => bands[index]!.phrases.some(({ x0 }) => x0 < x);
  const hasRight = (index: number) => bands[index]!.phrases.some(({ x0 }) => x0 >= x);
  const gapAbove = (index: number) => bands[index]!.y0 - bands[index - 1]!.y1;
  const isCrossed = ({ phrases }: Band) => phrases.some(({ x0, x1 }) => x0 < x && x1 > x - WIDEST_SPACE * em + 2);
  const open = bands.flatMap((band, index) => (isCrossed(band) ? [] : [index]));
  const endsSection = (index: number) => gapAbove(index) > SECTION_GAP * em;

  return splitWhere(open, (above, index) => index > above + 1 || endsSection(index)).flatMap((run) => {
    const lastRight = run.findLast(hasRight);
    if (lastRight === undefined || !run.some(hasLeft)) return [];
    // What stands alone above the second column, such as a picture's caption, is read before both.
    const firstLeft = run.find(hasLeft)!;
    const isAlone =
      firstLeft > run[0]! && firstLeft < lastRight && hasRight(firstLeft) && gapAbove(firstLeft) > CAPTION_GAP * em;
    const start =
      isAlone && bands[firstLeft - 1]!.phrases.every(({ size }) => size < SMALL_PRINT * em) ? firstLeft : run[0]!;
    let end = run.at(-1)! + 1;
    // Short lines that lead up to the text below, such as its heading, are no part of the left column.
    if (end < bands.length && !endsSection(end)) {
      const widestGap = run
        .filter((index) => index > lastRight)
        .reduce((a, b) => (gapAbove(b) > gapAbove(a) ? b : a), end);
      if (end - widestGap <= 3) end = widestGap;
    }
    return [{ x, start, end, height: bands[end - 1]!.y1 - bands[start]!.y0 }];
  });
}

/** False for what is read across the gap: labels and values, list markers, page numbers in a table of contents. */
function areColumns(leftPhrases: Line[], rightPhrases: Line[], em: number): boolean {
  const [left, right] = [rowsOf(leftPhrases), rowsOf(rightPhrases)];
  const [few, many] = left.length <= right.length ? [left, right] : [right, left];
  if (few.length === 0) return false;
  const [leftBox, rightBox] = [boundsOf(left), boundsOf(right)];
  if (levelShare(leftBox, rightBox) <= 0) return false;
  if (few.some(({ table }) => table) || many.some(({ table }) => table)) return true;
  // The spaces of a few justified lines can line up by chance.
  if (many.length < 2 || (few.length < 4 && rightBox.x0 - leftBox.x1 < 1.2 * em)) return false;

  const share = (lines: Line[], test: (line: Line) => boolean) => lines.filter(test).length / lines.length;
  const isWordless = ({ text }: Line) =>
    !/\p{L}{3}|[\p{sc=Han}\p{sc=Hangul}]/u.test(text) || /^\W?[ivx]+\W?$/i.test(text);
  if (share(left, isWordless) > 0.6 || share(right, isWordless) > 0.6) return false;
  if (share(left, ({ text }) => text.endsWith(':')) >= 0.5) return false;
  if (few.length > 1 && (areDrawnApart(left, right) || areCards(left, right))) return true;
  if (share(left, isProse) >= 0.5 && share(right, isProse) >= 0.5) return few.length > 1 || !isLevel(few, many);
  return !isLevel(few, many) || (wraps(left) && wraps(right));
}

/** The file draws all of one side before any of the other, as it would not do with the rows of a list. */
function areDrawnApart(left: Line[], right: Line[]): boolean {
  const [a, b] = [left, right].map((lines) =>
    lines.map(({ words }) => words[0]?.drawnAt ?? NaN).sort((x, y) => x - y),
  ) as [number[], number[]];
  return ![...a, ...b].some(Number.isNaN) && (a.at(-1)! < b[0]! || b.at(-1)! < a[0]!);
}

/** Short blocks side by side, each under a title of its own, as on a slide or below a contract. */
function areCards(left: Line[], right: Line[]): boolean {
  const lookAlike = (a: Line, b: Line) => a.size === b.size && a.bold === b.bold && a.colour === b.colour;
  const isCard = (lines: Line[]) => lines.length <= LONGEST_CARD && !lookAlike(lines[0]!, lines[1]!);
  return isCard(left) && isCard(right) && lookAlike(left[0]!, right[0]!) && lookAlike(left[1]!, right[1]!);
}

function isProse({ words, text }: Line): boolean {
  return words.length >= PROSE_WORDS || text.length >= 24 || /[\p{sc=Han}\p{sc=Hiragana}]{4}/u.test(text);
}

/** Its lines go on in mid-sentence. */
function wraps(lines: Line[]): boolean {
  return lines.filter(({ text }) => /^\p{Ll}/u.test(text)).length >= Math.max(2, lines.length / 3);
}

/** Nearly each of the few lines stands on a line of the other side. Both are from the top. */
function isLevel(few: Line[], many: Line[]): boolean {
  let at = 0;
  const level = few.filter((line) => {
    const tolerance = line.size / 4;
    while (at < many.length - 1 && centreY(many[at]!) < centreY(line) - tolerance) at++;
    return Math.abs(centreY(many[at]!) - centreY(line)) <= tolerance;
  });
  return level.length >= 0.8 * few.length;
}
