import { checkBoxInFont, checkBoxSpelling } from '../check-boxes.ts';
import { inFont } from '../office/characters.ts';
import type { Glyph } from './glyphs.ts';

const SYMBOL_FONT = /^(?:symbol|wingdings)/i;

/** Symbol fonts give the codes of their glyphs for characters. This puts in the signs and check boxes that they show. */
export function spellSymbols(glyphs: Glyph[]): void {
  let signs = '';
  let font = '';
  let isSymbolic = false;
  for (const glyph of glyphs) {
    if (glyph.style.font !== font) isSymbolic = SYMBOL_FONT.test((font = glyph.style.font));
    if (isSymbolic)
      glyph.text =
        checkBoxInFont(glyph.text, font) ?? (/^s/i.test(font) ? inFont(glyph.text, 'Symbol', true) : glyph.text);
    if (glyph.text > '~') signs += glyph.text;
  }
  const spelt = checkBoxSpelling(signs);
  if (spelt) for (const glyph of glyphs) if (glyph.text > '~') glyph.text = spelt(glyph.text);
}
