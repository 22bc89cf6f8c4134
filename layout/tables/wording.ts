// What a piece of text says about its part in a table.

const NUMBER =
  /^(?:(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|RM|Rs\.?|[A-Z]{1,2}\$) ?)?[^\p{L}\d]{0,4}\d[\d\s.,':/%()±+*†‡$€£¥–−-]*\p{L}{0,3}$/u;
const NO_VALUE = /^(?:\p{Sc} ?)?(?:[–—−†‡#*-]{1,3}|\.{2,3}|…|n\.?\/?a\.?)$/iu;
const YEARS = /^\(?(?:19|20)\d\d(?:\s?[/–-]\s?\d{2,4})?\)?\D{0,2}$/;
const MONEY = /\p{Sc}|\d[.,]\d\d(?!\d|[.,]\d| ?%)/u;
const DATE =
  /^(?:\d{1,4}[./-]\d{1,2}(?:[./-]\d{0,4})?|\d{1,2}\.?[ -]?\p{L}{3,4}\.?(?:[ -]?\d{2,4})?|\p{L}{3}\.? \d{1,2}(?:, \d{4})?)$/u;
const BULLET = /^[•·●○◦▪■□▫►▶➢➤✓✔❖◆♦∙‣⁃\p{Co}]$/u;
const ITEM_NUMBER = /^(?:[([]?(?:\d{1,3}(?:\.\d{1,2}){0,3}|\p{L}|[ivx]{2,5})[.)\]]?|[^\p{L}\d])$/iu;
const CAPTION =
  /^(?:(table|tableau|tabel(?:l?[ae])?|таблица|tabla|cuadro|tab\.|exhibit)|figure|figura|fig\.|abbildung|chart)\s*(?::|(?:[A-Z]{1,2}[.–-]?)?\d|[IVX]+\b|[A-Z]\b[.:])/i;
const NOTE = /^(?:sources?|notes?|quelle|fuente)\s?[:.]/i;

/** A number with its signs and unit, or what stands for a missing one. */
export const isValue = (text: string): boolean => text.length < 40 && (NUMBER.test(text) || NO_VALUE.test(text));

/** A value that would hardly head a column, as a year often does. */
export const isAmount = (text: string): boolean => isValue(text) && !YEARS.test(text);

/** An amount with cents or a currency sign. It may be marked as a debit or a credit. */
export const isMoney = (text: string): boolean => isValue(text) && MONEY.test(text);
export const isDate = (text: string): boolean => DATE.test(text);

/** Unlike the day and year in `May 1, 2030`. */
export const areTwoNumbers = (left: string, right: string): boolean =>
  /\d[%)*]*$/.test(left.slice(-5)) && /\d/.test(right) && isValue(left) && isValue(right);

export const isBullet = (text: string): boolean => BULLET.test(text);
export const isListMarker = (text: string): boolean => ITEM_NUMBER.test(text);
export const isCurrencySign = (text: string): boolean => /^\p{Sc}$/u.test(text);
export const isCaptionOrNote = (text: string): boolean => CAPTION.test(text) || NOTE.test(text);
/** Unlike the sentence `Table 3 shows`. */
export const isTableCaption = (text: string): boolean =>
  !!CAPTION.exec(text)?.[1] && !/^\S+ \S*[^\s.:] \p{Ll}/u.test(text);
export const startsInLowerCase = (text: string): boolean => /^\p{Ll}/u.test(text);

/** Whether the second text reads as the rest of the first. */
export function readsOn(first: string, second: string): boolean {
  return /^[\p{Ll}(&]/u.test(second) || /(?:[,&/]|\p{L}-| (?:and|or|of|the|for|in|to))$/u.test(first.slice(-5));
}

/** A hyphen at the end of a line stays, with no space after it: whether it belongs to the word is not known. */
export function joinLines(lines: string[]): string {
  return lines
    .map((line) => (/\p{L}-$/u.test(line.slice(-3)) ? line : `${line} `))
    .join('')
    .trimEnd();
}
