const NOT_PLAIN_ASCII = /[^\t\n -~]/;

/* eslint-disable no-control-regex */
const LINE_BREAKS = /\r\n?|[\v\f\x85\u2028\u2029]/g;
/** What a program sends to a terminal to set a colour or move the cursor. */
export const TERMINAL_CODES = /\x1b\[[\d;:?]{0,40}[A-Za-z]/g;
const FIELD_SEPARATORS = /[\x1c-\x1f]/g;
/** Controls, the soft hyphen and the zero-width spaces. The joiners U+200C and U+200D carry meaning, and stay. */
const INVISIBLE = /[\0-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u2060\ufeff]/g;
/* eslint-enable no-control-regex */

/** NFKC is applied to these alone: on the whole text it would turn 10⁶ into 106. */
const COMPATIBILITY_FORMS = new RegExp(
  `[${[
    '\u00a0\u2000-\u200a\u202f\u205f\u3000', // spaces
    '\u0132\u0133\u01c4-\u01cc\u01f1-\u01f3\ufb00-\ufb17', // Latin and Armenian ligatures
    '\ufb1d-\ufdff\ufe70-\ufefc', // Hebrew and Arabic ligatures and positional forms
    '\u2f00-\u2fd5', // Kangxi radicals, which PDF fonts give for the ideographs that look the same
    '\uff01-\uffee', // full-width and half-width forms
  ].join('')}]+`,
  'g',
);

/** A long text is cleaned some lines at a time, because each step may copy what it is given. */
const STRETCH_LENGTH = 32 * 1024;

/** Makes text findable as a person would type it, without changing what it says. */
export function cleanText(text: string): string {
  if (!NOT_PLAIN_ASCII.test(text)) return text;
  if (text.length <= STRETCH_LENGTH) return cleanStretch(text);

  const stretches: string[] = [];
  let isChanged = false;
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf('\n', start + STRETCH_LENGTH) + 1 || text.length;
    const stretch = text.slice(start, end);
    const cleaned = cleanStretch(stretch);
    isChanged ||= cleaned !== stretch;
    stretches.push(cleaned === stretch ? stretch : cleaned);
  }
  return isChanged ? stretches.join('') : text;
}

function cleanStretch(text: string): string {
  return text
    .toWellFormed()
    .replace(LINE_BREAKS, '\n')
    .replace(TERMINAL_CODES, '')
    .replace(FIELD_SEPARATORS, ' ')
    .replace(INVISIBLE, '')
    .replace(COMPATIBILITY_FORMS, (forms) => forms.normalize('NFKC'))
    .normalize('NFC');
}

const NEEDS_COLLAPSING = /[\t\n]| {2}/;

/** For clean text that has to fit a heading, a table cell or a property. */
export function oneLine(text: string): string {
  return (NEEDS_COLLAPSING.test(text) ? text.replace(/[\t\n ]+/g, ' ') : text).trim();
}
