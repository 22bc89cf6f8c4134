import { RIGHT_TO_LEFT_LETTER } from '../../layout/right-to-left.ts';
import type { Glyph } from './glyphs.ts';

/** TeX draws an accent as a sign of its own, over or under the letter. */
const ACCENTS: Partial<Record<string, string>> = {
  '`': '\u0300',
  '´': '\u0301',
  ˆ: '\u0302',
  '˜': '\u0303',
  '¯': '\u0304',
  '˘': '\u0306',
  '˙': '\u0307',
  '¨': '\u0308',
  '˚': '\u030a',
  '˝': '\u030b',
  ˇ: '\u030c',
  '¸': '\u0327',
  '˛': '\u0328',
};
/** How many glyphs before or after its letter an accent may be drawn. */
const REACH = 100;

/** Joins each accent and vowel sign to the letter that it is drawn on. It changes those letters' glyphs. */
export function withAccentsAttached(glyphs: Glyph[]): Glyph[] {
  return glyphs.filter((accent, index) => {
    const base = isAccent(accent) && baseOf(glyphs, index);
    if (!base) return true;
    base.text = base.text.replace('ı', 'i') + (ACCENTS[accent.text] ?? accent.text);
    if (base === glyphs[index + 1]) base.spaceBefore = accent.spaceBefore;
    return false;
  });
}

function isAccent({ text }: Glyph): boolean {
  return (text === '`' || text > '~') && (text in ACCENTS || /^\p{Mn}+$/u.test(text));
}

function baseOf(glyphs: Glyph[], index: number): Glyph | undefined {
  const accent = glyphs[index]!;
  const isCombining = !(accent.text in ACCENTS);
  const isLetter = (glyph: Glyph | undefined): glyph is Glyph =>
    glyph !== undefined && /^\p{L}/u.test(glyph.text) && !isAccent(glyph);
  const isBackwards = (glyph: Glyph | undefined) => isLetter(glyph) && RIGHT_TO_LEFT_LETTER.test(glyph.text);
  // A combining mark follows its letter, except where PDFium has reversed the text.
  const [before, after] = [glyphs[index - 1], glyphs[index + 1]];
  if (isCombining && !/^[\u0590-\u08ff]/.test(accent.text)) return isLetter(before) ? before : undefined;

  const centre = (accent.start + accent.end) / 2;
  const isUnder = (glyph: Glyph) =>
    glyph.start < centre &&
    centre < glyph.end &&
    Math.abs(glyph.baseline - accent.baseline) < 0.7 * glyph.style.fontSize &&
    isLetter(glyph);
  return (
    glyphs.slice(Math.max(index - REACH, 0), index + REACH).find(isUnder) ??
    (isCombining ? [after, before].find(isBackwards) : undefined)
  );
}
