import { splitWhere } from '../../core/collections.ts';
import { RIGHT_TO_LEFT_LETTER } from '../../layout/right-to-left.ts';
import type { Glyph } from './glyphs.ts';

/** It stands for a glyph whose character is not known. */
export const UNKNOWN = '\ufffd';

const PLAIN = /^[!-~]*$/;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
/** TeX's bitmap fonts have no Unicode map, and keep their ligatures at these codes. */
const TEX_LIGATURES: Partial<Record<string, string>> = {
  '\x0b': 'ff',
  '\x0c': 'fi',
  '\x0e': 'ffi',
  '\x0f': 'ffl',
  '\x1b': 'ff',
  '\x1c': 'fi',
  '\x1d': 'fl',
  '\x1e': 'ffi',
  '\x1f': 'ffl',
};
const LEFT_TO_RIGHT = /^[\p{L}\p{Nd}]/u;
const OPENING = '([{«';
const CLOSING = ')]}»';

/** The text of a word whose glyphs stand from left to right. `main` has its size and baseline. */
export function spell(glyphs: Glyph[], main: Glyph): string {
  let text = '';
  let raised = '';
  for (const { text: letters, style, baseline } of glyphs) {
    if (style.fontSize < 0.85 * main.style.fontSize && baseline > main.baseline + main.style.fontSize / 5)
      raised += letters;
    else {
      text += raised ? asPower(raised) + letters : letters;
      raised = '';
    }
  }
  if (raised) text += asPower(raised);
  if (PLAIN.test(text)) return text;
  const typed = RIGHT_TO_LEFT_LETTER.test(text) ? inTypedOrder(glyphs.map((glyph) => glyph.text)) : text;
  const isTex = !main.style.font && /[a-z]{2}/.test(typed);
  return typed
    .replace(/[\p{Cc}\ufffe\uffff]/gu, (code) => (isTex ? TEX_LIGATURES[code] : undefined) ?? UNKNOWN)
    .normalize('NFC')
    .trim();
}

/** Joined as plain digits, 10⁶ would read 106. */
function asPower(raised: string): string {
  return /^[-−]?\d+$/.test(raised) ? raised.replace(/./g, (digit) => SUPERSCRIPTS[Number(digit)] ?? '⁻') : raised;
}

/** An Arabic or Hebrew word is typed from the right, but the numbers and Latin letters in it from the left. */
function inTypedOrder(signs: string[]): string {
  const isForward = (sign = '') => LEFT_TO_RIGHT.test(sign) && !RIGHT_TO_LEFT_LETTER.test(sign);
  const marked = signs.map((sign, index) => ({
    sign,
    forward: isForward(sign) || (/^[.,:/-]$/.test(sign) && isForward(signs[index - 1]) && isForward(signs[index + 1])),
  }));
  const runs = splitWhere(marked, (a, b) => !a.forward || !b.forward)
    .map((run) => run.map(({ sign }) => ligatureOf(sign)).join(''))
    .reverse();
  // Writers differ in whether they store a bracket as typed or as drawn, but one before a word can only open.
  runs[0] = OPENING[CLOSING.indexOf(runs[0]!)] ?? runs[0]!;
  const last = runs.findLastIndex((run) => !/^[.,،:؛]$/.test(run));
  if (last > 0) runs[last] = CLOSING[OPENING.indexOf(runs[last]!)] ?? runs[last]!;
  return runs.join('');
}

/** PDFium reverses the letters of a ligature with the rest, unless it took the ligature apart itself. */
function ligatureOf(sign: string): string {
  const [, letters = '', marks = ''] = /^(\P{M}*)(.*)$/su.exec(sign) ?? [];
  const isInOrder = !RIGHT_TO_LEFT_LETTER.test(letters) || /^(?:ل[اأإآ]|الله)$/.test(letters);
  return isInOrder ? sign : [...letters].reverse().join('') + marks;
}
