import { quantile, splitWhere } from '../../core/collections.ts';
import { inLogicalOrder, RIGHT_TO_LEFT_LETTER, wordsInReadingOrder } from '../../layout/right-to-left.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';
import { boundsOf } from '../../core/geometry.ts';
import { struck } from '../marks.ts';
import type { Glyph } from './glyphs.ts';
import { withAccentsAttached } from './accents.ts';
import { withoutOverprints } from './overprints.ts';
import { spell } from './spelling.ts';
import { followedBy, movedRect, type Matrix, type View } from './view.ts';

/** In ems. A word's box has the same height in every font, since fonts misstate their own. */
export const ASCENT = 0.88;
export const DESCENT = 0.22;
const NARROWEST_SPACE = 0.12;
const WIDEST_TRACKING = 0.45;
const WIDEST_GAP_IN_RUN = 1.2;
/** A letter that is drawn this far back starts a new word, as where one text is printed over another. */
const MOST_OVERLAP = 0.6;
const SHADOW_OFFSET = 0.15;
/** How many earlier copies of a word are looked at. */
const SHADOW_MEMORY = 32;
const LETTER = /^\p{L}/u;
const LETTER_OR_DIGIT = /^[\p{L}\d]/u;
const NARROWEST_TRACKING = 0.02;

/** The words that lie on the page, where `upright` is the angle of the glyphs that read from left to right in `view`. */
export function wordsOf(glyphs: Glyph[], view: View, upright: number): PlacedWord[] {
  const words = splitWhere(withAccentsAttached(withoutOverprints(glyphs)), startsRun).flatMap((run) => {
    const { angle } = run[0]!.style;
    const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
    const matrix = followedBy([cos, sin, -sin, cos, 0, 0], view.matrix);
    const own = splitIntoWords(run).map((word) => place(word, matrix));
    if (angle === upright) return own;
    const text = inLogicalOrder(own.map((word) => word.text)).join(' ');
    const turn = (upright - angle + 360) % 360;
    return [{ ...own[0]!, ...boundsOf(own), text, turned: true, turn, shownAs: wordsInReadingOrder(own) }];
  });
  words.forEach((word, index) => (word.drawnAt = index));
  return withoutShadows(words.filter((word) => word.text));
}

/** A run is a stretch of one line, in either direction. */
function startsRun(last: Glyph, next: Glyph): boolean {
  const small = Math.min(last.style.fontSize, next.style.fontSize);
  const large = Math.max(last.style.fontSize, next.style.fontSize);
  return (
    last.style.angle !== next.style.angle ||
    Math.abs(last.baseline - next.baseline) > 0.6 * large ||
    large > 2.5 * small ||
    Math.max(next.start - last.end, last.start - next.end) > WIDEST_GAP_IN_RUN * large
  );
}

function splitIntoWords(drawn: Glyph[]): Glyph[][] {
  // PDFium reorders right-to-left text only in part. Positions alone are reliable there.
  const isMixed = drawn.some(({ text }) => RIGHT_TO_LEFT_LETTER.test(text));
  const run = isMixed ? drawn.sort((a, b) => a.start - b.start) : drawn;
  const tracking = trackingOf(run);
  return splitWhere(run, (last, next) => {
    const em = Math.min(last.style.fontSize, next.style.fontSize);
    const gap = (next.start - last.end) / em;
    if (isMixed) return gap > NARROWEST_SPACE;
    if (next.spaceBefore === 'typed' || next.start < last.start - MOST_OVERLAP * em) return true;
    if (next.spaceBefore && tracking === 0 && next.style.angle % 90 !== 0) return true;
    const followsNoteMark =
      next.style.fontSize > 1.2 * last.style.fontSize &&
      /\d/.test(last.text) &&
      LETTER_OR_DIGIT.test(next.text) &&
      last.baseline > next.baseline + em / 4;
    return followsNoteMark || gap > tracking + NARROWEST_SPACE;
  });
}

/** The usual gap between two letters, in ems: `S P A C E D` titles have one. */
function trackingOf(run: Glyph[]): number {
  const gaps: number[] = [];
  let tight = 0;
  for (let index = 1; index < run.length; index++) {
    const last = run[index - 1]!;
    const next = run[index]!;
    const gap = (next.start - last.end) / next.style.fontSize;
    if (gap < NARROWEST_TRACKING) tight++;
    else if (next.spaceBefore !== 'typed' && LETTER.test(last.text) && LETTER.test(next.text)) gaps.push(gap);
  }
  const usual = gaps.length >= Math.max(3, 1.5 * tight) ? quantile(gaps, 0.3) : 0;
  return usual < WIDEST_TRACKING ? usual : 0;
}

function place(glyphs: Glyph[], matrix: Matrix): PlacedWord {
  let main = glyphs[0]!;
  let { start, end } = main;
  for (const glyph of glyphs) {
    if (glyph.style.fontSize > 1.05 * main.style.fontSize && LETTER_OR_DIGIT.test(glyph.text)) main = glyph;
    start = Math.min(start, glyph.start);
    end = Math.max(end, glyph.end);
  }
  // Its middle decides the style, since brackets and stops around a word often have another.
  const { font, bold, italic, colour, mark } = glyphs[(glyphs.length - 1) >> 1]!.style;
  const fontSize = Math.max(main.style.fontSize, 1);
  const { x0, y0, x1, y1 } = movedRect(
    { x0: start, y0: main.baseline - DESCENT * fontSize, x1: end, y1: main.baseline + ASCENT * fontSize },
    matrix,
  );
  return { text: textOf(glyphs, main), x0, y0, x1, y1, fontSize, font, bold, italic, colour, mark, drawnAt: 0 };
}

function textOf(glyphs: Glyph[], main: Glyph): string {
  if (!glyphs.some(({ isStruck }) => isStruck)) return spell(glyphs, main);
  return splitWhere(glyphs, (a, b) => a.isStruck !== b.isStruck)
    .map((part) => (part[0]!.isStruck ? struck(spell(part, main)) : spell(part, main)))
    .join('');
}

/** A shadow or a poor man's bold is the same word, drawn again in nearly the same place. */
function withoutShadows(words: PlacedWord[]): PlacedWord[] {
  const seen = new Map<string, PlacedWord[]>();
  return words.filter((word) => {
    const reach = SHADOW_OFFSET * word.fontSize;
    const alike = seen.get(word.text) ?? [];
    if (alike.some(({ x0, y0 }) => Math.abs(x0 - word.x0) < reach && Math.abs(y0 - word.y0) < reach)) return false;
    if (alike.push(word) > SHADOW_MEMORY) alike.shift();
    seen.set(word.text, alike);
    return true;
  });
}
