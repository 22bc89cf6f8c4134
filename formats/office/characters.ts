import { codePoint } from 'dingbat-to-unicode';
import { checkBoxInFont } from '../check-boxes.ts';

const SYMBOL_FONT = /^(?:symbol|webdings|wingdings(?: [23])?)$/i;
/** Office keeps the characters of a symbol font at U+F000 and up. */
const PRIVATE_SYMBOL = /[\uf020-\uf0ff]/g;
const ANY_SYMBOL = /[!-\xff\uf020-\uf0ff]/g;

/** What a text shows in a symbol font: `m` in Symbol is μ. `privateOnly` leaves ordinary letters as they are. */
export function inFont(text: string, font: string | undefined, privateOnly = false): string {
  if (!font || !SYMBOL_FONT.test(font)) return text;
  const shown = (character: string): string =>
    checkBoxInFont(character, font) ?? codePoint(font, character.charCodeAt(0) & 0xff)?.string ?? character;
  return text.replace(privateOnly ? PRIVATE_SYMBOL : ANY_SYMBOL, shown);
}

const LEVEL = '0123456789+-−–';
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻';

/** Raises a number, which would otherwise turn 10⁶ into 106. The `st` of 1st stays as it is typed. */
export function superscript(text: string): string {
  if (!/^[\d\s,+\-−–]+$/.test(text)) return text;
  return text.replace(/\S/g, (character) => RAISED[LEVEL.indexOf(character)] ?? character);
}
