import type { TextItem } from '@llamaindex/liteparse';
import type { PlacedWord } from '../placed-words.ts';
import { boundsOf, groupBy, splitWhere } from '../tables/geometry.ts';
import { levelShare } from '../layout/lines.ts';
import { RIGHT_TO_LEFT_LETTER } from '../layout/right-to-left.ts';
import { rectOf } from './drawing.ts';
import { inTypedOrder } from './right-to-left-words.ts';

const BOLD_FONT = /bold|black|heavy|demi|-medi(?!um)|^cmbx|^sfbx|[-,]bd/i;
const ITALIC_FONT = /ital|oblique|-(bold)?it$|^cmti/i;
/** In degrees. The text layer of a scan follows its skew. */
const MOST_SKEW = 10;
/** In ems. Pieces closer than this are one word. */
const NARROWEST_SPACE = 0.1;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** The parser's runs of text as whole words. */
export function wordsOf(items: TextItem[]): PlacedWord[] {
  const upright = items.filter((item) => angleOf(item) === 0);
  const pieces = upright.flatMap((item) => withoutLetterSpacing(inTypedOrder(piecesOf(item), item)));
  return [...joinPieces(pieces), ...turnedRuns(items.filter((item) => angleOf(item) !== 0))];
}

/** Clockwise; an angle close to a quarter turn counts as one. */
export function angleOf({ rotation = 0 }: TextItem): number {
  const quarter = Math.round(rotation / 90) * 90;
  return Math.abs(rotation - quarter) <= MOST_SKEW ? quarter % 360 : rotation;
}

function styleOf(item: TextItem): Omit<PlacedWord, 'text' | 'x0' | 'y0' | 'x1' | 'y1'> {
  const font = (item.fontName ?? '').replace(/^[A-Z]{6}\+/, '');
  const thickness = Math.min(item.height, angleOf(item) ? item.width : Infinity);
  // Type 3 fonts have a scale of their own, so their stated size says nothing.
  const stated = item.fontHeight ?? 0;
  const isPlausible = stated > thickness / 4 && (stated < thickness * 3 || !/[\p{L}\d]/u.test(item.text));
  const fontSize = Math.max(isPlausible ? stated : thickness, 1);
  return { fontSize, font, bold: BOLD_FONT.test(font), italic: ITALIC_FONT.test(font), colour: item.fillColor };
}

function piecesOf(item: TextItem): PlacedWord[] {
  const style = styleOf(item);
  const boxes = item.words?.length ? item.words : [item];
  const heights = boxes.slice(1).map(({ height }) => height).sort((a, b) => a - b);
  // A run has the size of its first letter, which may be a footnote's number or a large bullet.
  const scale = heights[heights.length >> 1]! / boxes[0]!.height;
  const changesSize = boxes[0]!.text.length <= 3 && Math.abs(Math.log(scale)) > 0.2 && Math.abs(Math.log(scale)) < 1.2;
  return boxes.map((box, index) => ({
    text: box.text,
    ...rectOf(box),
    ...style,
    fontSize: index > 0 && changesSize ? style.fontSize * scale : style.fontSize,
  }));
}

function merged(pieces: PlacedWord[], separator = ''): PlacedWord {
  if (pieces.length === 1) return pieces[0]!;
  const longest = pieces.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  return { ...longest, ...boundsOf(pieces), text: pieces.map(({ text }) => text).join(separator) };
}

/** `S P A C E D  O U T` titles: the spaces between words are wider than those between letters. */
function withoutLetterSpacing(pieces: PlacedWord[]): PlacedWord[] {
  const letters = pieces.filter(({ text }) => /^\p{Lu}$/u.test(text));
  if (letters.length < 4 || letters.length < 0.7 * pieces.length) return pieces;
  const gaps = pieces.slice(1).map((piece, index) => piece.x0 - pieces[index]!.x1).sort((a, b) => a - b);
  const [usual, em] = [gaps[gaps.length >> 1]!, pieces[0]!.fontSize];
  if (usual > 0.45 * em) return pieces;
  return splitWhere(pieces, (a, b) => b.x0 - a.x1 > usual + 0.12 * em).map((word) => merged(word));
}

/** The parser also cuts at kerning, at changes of font and after raised letters. */
function joinPieces(pieces: PlacedWord[]): PlacedWord[] {
  const areApart = (a: PlacedWord, b: PlacedWord) => {
    const [em, gap] = [Math.min(a.fontSize, b.fontSize), b.x0 - a.x1];
    if (gap > NARROWEST_SPACE * em || gap < -em / 2 || levelShare(a, b) < 0.4) return true;
    return RIGHT_TO_LEFT_LETTER.test(a.text + b.text) || (/\d$/.test(a.text) && b.fontSize > 1.2 * a.fontSize && /^[\p{L}\d]/u.test(b.text));
  };
  return splitWhere(pieces, areApart).map((word) => merged(word.map((piece, index) => raised(piece, word[index - 1]))));
}

/** Joined as plain digits, 10⁶ would read 106. */
function raised(piece: PlacedWord, base: PlacedWord | undefined): PlacedWord {
  const isRaised = base && piece.fontSize < 0.85 * base.fontSize && piece.y1 < base.y1 - base.fontSize / 4;
  if (!isRaised || !/^-?\d+$/.test(piece.text)) return piece;
  return { ...piece, text: piece.text.replace(/./g, (digit) => SUPERSCRIPTS[Number(digit)] ?? '⁻') };
}

/** Text that is not upright stays in whole lines, put together along its own direction. */
function turnedRuns(items: TextItem[]): PlacedWord[] {
  const lineKey = (item: TextItem) => {
    const angle = angleOf(item);
    return angle % 90 ? item : `${angle} ${Math.round((angle === 180 ? item.y : item.x) / 3)}`;
  };
  return [...groupBy(items, lineKey).values()].flatMap((line) => {
    const angle = angleOf(line[0]!);
    if (angle % 90) return [{ text: line[0]!.text, ...rectOf(line[0]!), ...styleOf(line[0]!), turned: true }];
    const start = (word: PlacedWord) => (angle === 90 ? word.y0 : angle === 180 ? -word.x1 : -word.y1);
    const end = (word: PlacedWord) => (angle === 90 ? word.y1 : angle === 180 ? -word.x0 : -word.y0);
    const widerThan = (ems: number) => (a: PlacedWord, b: PlacedWord) => start(b) - end(a) > ems * a.fontSize;
    const pieces = line
      .flatMap((item) => (item.words?.length ? item.words : [item]).map((box) => ({ text: box.text, ...rectOf(box), ...styleOf(item), turned: true })))
      .sort((a, b) => start(a) - start(b));
    const words = splitWhere(pieces, widerThan(NARROWEST_SPACE)).map((word) => merged(word));
    return splitWhere(words, widerThan(1.2)).map((run) => merged(run, ' '));
  });
}
