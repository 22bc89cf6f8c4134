import { splitWhere } from '../core/collections.ts';

export const RIGHT_TO_LEFT_LETTER =
  /[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u06fa-\u07b1\u08a0-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc]/;
const LETTER = /\p{L}/u;
const LEADING_STOP = /^[.,:;!?،؛؟](?=\w)/;

export function isRightToLeft(texts: string[]): boolean {
  let balance = 0;
  for (const text of texts) balance += RIGHT_TO_LEFT_LETTER.test(text) ? 1 : LETTER.test(text) ? -1 : 0;
  return balance > 0;
}

/** Words as they stand from left to right, in the order in which they are read. */
export function inLogicalOrder(texts: string[]): string[] {
  const isArabicOrHebrew = (text: string) => RIGHT_TO_LEFT_LETTER.test(text);
  if (!texts.some(isArabicOrHebrew)) return texts;
  const isOther = (text: string) => LETTER.test(text) && !isArabicOrHebrew(text);
  return isRightToLeft(texts)
    ? withStopsBehind(reverseRuns(texts.toReversed(), isOther, isArabicOrHebrew))
    : reverseRuns(texts, isArabicOrHebrew, isOther);
}

/** The comma or stop that follows a number or some Latin words is drawn on their left. */
function withStopsBehind(texts: string[]): string[] {
  return splitWhere(texts, (a, b) => RIGHT_TO_LEFT_LETTER.test(a + b)).flatMap((run) => {
    const stop = RIGHT_TO_LEFT_LETTER.test(run[0]!) ? undefined : LEADING_STOP.exec(run[0]!)?.[0];
    return stop ? (run.join(' ').slice(stop.length) + stop).split(' ') : run;
  });
}

/** A run reaches from one embedded word to the last one before the line's own script resumes. */
function reverseRuns(
  texts: string[],
  isEmbedded: (text: string) => boolean,
  isOwn: (text: string) => boolean,
): string[] {
  const ordered = [...texts];
  for (let start = 0; start < texts.length; start++) {
    if (!isEmbedded(texts[start]!)) continue;
    let end = start;
    for (let at = start; at < texts.length && !isOwn(texts[at]!); at++) if (isEmbedded(texts[at]!)) end = at;
    for (let at = start; at <= end; at++) ordered[at] = texts[start + end - at]!;
    start = end;
  }
  return ordered;
}
