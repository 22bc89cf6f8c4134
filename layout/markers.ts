/** Symbol fonts put their bullets in the private use area. */
const BULLET = /^(?:[•●○◦▪▫■□◆◇►▶▸‣⁃∙·➢➤➔→⮚❖\ue000-\uf8ff] ?|[-–—*\ufffd] )(?=\S)/u;
const NUMBER = /^(\d{1,3}[.)]|[a-z][.)]|[ivx]{2,5}[.)]|[A-Z]\)|\((?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)) (?=\S)/;
/** Contracts repeat a number in digits, as in `six (6) months`. */
const REPEATED_NUMBER =
  /^\(\d{1,3}\) (?:(?:business|calendar|working|consecutive|full) )?(?:hour|day|week|month|year)s?\b/;
const NUMBER_WORD =
  /\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)$/i;
const CLAUSE_NUMBER = /^(?:§|\(?(?:[A-Z]{0,2}\.?\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]?)$/;
const SECTION_NUMBER =
  /^([A-Z]?\d{1,2}(?:\.\d{1,2}){1,5}|\d{1,2}|[A-Z](?:\.\d{1,2}){1,6}|[IVX]{1,5}(?=\.))\.? (?=(?:\d\. )?[\p{Lu}\p{Lo}"'])/u;
const CAPTION =
  /^(?:fig(?:ure|ura|uur)?|table(?:au)?|tabel(?:l?[ae])?|afbeelding|таблица|рис(?:унок)?|tabla|tab|cuadro|abb(?:ildung)?|chart|diagram|graph|exhibit|photo|plate|map)\.? ?(?:[a-z]{0,2}[-.]?\d|[ivx]+\b|:)/i;

/** A list item's text without its bullet or number. */
export function listItemOf(line: string): { marker?: string; text: string } | undefined {
  const bullet = BULLET.exec(line);
  if (bullet) return { text: line.slice(bullet[0].length) };
  const number = REPEATED_NUMBER.test(line) ? undefined : NUMBER.exec(line);
  return number ? { marker: number[1], text: line.slice(number[0].length) } : undefined;
}

/** The line's number in brackets only repeats the word that ends the line above. */
export function repeatsNumberOf(above: string, line: string): boolean {
  return /^\(\d{1,3}\)/.test(line) && (NUMBER_WORD.test(above.slice(-12)) || REPEATED_NUMBER.test(line));
}

/** Such as `4.2`, `(a)` or `IV.`, which may stand far from its text. */
export function isClauseNumber(word: string): boolean {
  return CLAUSE_NUMBER.test(word);
}

/** 2 for `3.1 Results`, and 0 for a text with no section number. */
export function sectionDepthOf(text: string): number {
  return SECTION_NUMBER.exec(text)?.[1]?.split('.').length ?? 0;
}

export function isCaption(text: string): boolean {
  return CAPTION.test(text);
}

/** Stricter than `isCaption`, which also takes a sentence that starts with `Table 2 shows`. */
export function isWholeCaption(text: string): boolean {
  return isCaption(text) && !/^\S+ ?\S*[\dIVX)],? \p{Ll}/u.test(text);
}

/** It may be followed by closing quotes or brackets, or by a footnote's number. */
export function endsSentence(text: string): boolean {
  return /[.!?:;。！？؟]["'”’)\]]{0,2} ?\d{0,3}$/.test(text.slice(-8)) && !/\d[.:]\d+$/.test(text.slice(-8));
}
