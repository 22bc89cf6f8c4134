// OCR's word lists lack the words of addresses and company names, so it misreads "Jln" as "Jin" and "SDN" as "SON".
import { tokensIn } from '../page/sheet.ts';
import type { Chosen } from '../ranker.ts';

const LOOK_ALIKES = ['DOQU0', 'ILJT1', 'S58', 'B8E', 'CGD', 'JU', 'MNH', 'UV', 'PF'];
/** Under these confidences a letter may be a look-alike, or else any letter of a long word may be wrong. */
const DOUBTFUL = { lookAlike: 0.9, any: 0.6 };
const LONG_WORD = 5;
/** A listed word is this sure at least. */
const LISTED = 0.85;
const WORD = /[\p{L}\d]+/gu;

/** The words of a text, and each pair of neighbours, as the list has them. */
export function listedFormsOf(text: string): string[] {
  const words = text.toUpperCase().match(WORD) ?? [];
  return [...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)].filter((form) =>
    /^\p{L}{3,}(?: \p{L}{3,})?$/u.test(form),
  );
}

/** What is left of two words without the start and the end that they share. */
function differenceOf(read: string, listed: string): [string, string] {
  const most = Math.min(read.length, listed.length);
  let [start, end] = [0, 0];
  while (start < most && read[start] === listed[start]) start++;
  while (start + end < most && read.at(-1 - end) === listed.at(-1 - end)) end++;
  return [read.slice(start, read.length - end), listed.slice(start, listed.length - end)];
}

function listedWordFor(
  read: string,
  [before, after]: (string | undefined)[],
  confidence: number,
  list: readonly string[],
): string | undefined {
  if (list.includes(read)) return read;
  const near = list.filter((listed) => {
    const [wrong, right] = differenceOf(read, listed);
    const changed = Math.max(wrong.length, right.length);
    if (listed.includes(' ') || changed > 2 || listed.length - right.length < 2) return false;
    const isSwap = wrong.length === 1 && right.length === 1;
    const isAlike = isSwap && LOOK_ALIKES.some((alike) => alike.includes(wrong) && alike.includes(right));
    if (list.includes(`${before} ${listed}`) || list.includes(`${listed} ${after}`))
      return isAlike || confidence < DOUBTFUL.any;
    return isAlike ? confidence < DOUBTFUL.lookAlike : isSwap && confidence < DOUBTFUL.any && read.length >= LONG_WORD;
  });
  return near.length === 1 ? near[0] : undefined;
}

const inCaseOf = (read: string, listed: string): string =>
  read === read.toUpperCase() ? listed : listed[0]! + listed.slice(1).toLowerCase();

/** A scanned name or address with the listed words that OCR has nearly read. Typed text stays as it is. */
export function respelt(chosen: Chosen, list: readonly string[]): Chosen {
  const tokens = chosen.stretches.flatMap((stretch) => tokensIn(stretch));
  if (tokens.every(({ word }) => word?.confidence === undefined)) return chosen;
  const words = chosen.value.toUpperCase().match(WORD) ?? [];
  const legibilities: number[] = [];
  const value = chosen.value.replace(WORD, (read) => {
    const at = legibilities.length;
    const confidence = tokens.find(({ text }) => text.includes(read))?.word?.confidence ?? 1;
    const listed = listedWordFor(read.toUpperCase(), [words[at - 1], words[at + 1]], confidence, list);
    legibilities.push(listed ? Math.max(confidence, LISTED) : confidence);
    if (listed) return listed === read.toUpperCase() ? read : inCaseOf(read, listed);
    return confidence < DOUBTFUL.lookAlike ? read.replace(/^(No)[lI](?=\d*$)/, '$11') : read;
  });
  return { ...chosen, value, legibilities };
}

/** Where letters meet digits, OCR may give a zero twice: once as a letter, and once as a digit. */
export function withoutDoubledZero(chosen: Chosen): Chosen {
  const isDoubtful = chosen.stretches.some((stretch) =>
    tokensIn(stretch).some(({ word }) => (word?.confidence ?? 1) < DOUBTFUL.lookAlike),
  );
  return isDoubtful ? { ...chosen, value: chosen.value.replace(/(?<=[A-Z]{2})O(?=0)/, '') } : chosen;
}
