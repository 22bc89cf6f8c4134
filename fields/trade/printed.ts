// An invoice or a receipt, with every typed value that it prints.
import { quantile } from '../../core/collections.ts';
import type { Page } from '../../core/page-model.ts';
import { rowsOf, type Phrase, type Row, type Stretch } from '../page/sheet.ts';
import { findIbans, findIdentifiers, findVatNumbers } from '../values/codes.ts';
import { dateOrderOf, findDates, type FoundDate } from '../values/dates.ts';
import { overlapsAny, type Found } from '../values/found.ts';
import { decimalMarkOf, findNumbers, type FoundNumber } from '../values/numbers.ts';

export type Mention<Value extends Found = Found> = Value & Stretch<Phrase>;

export interface Printed {
  rows: Row[];
  phrases: Phrase[];
  /** It is a narrow slip from a till. */
  isTill: boolean;
  dates: Mention<FoundDate>[];
  numbers: Mention<FoundNumber>[];
  identifiers: Mention[];
  vatNumbers: Mention[];
  ibans: Mention[];
}

/** How many letters fit across a slip, at most. */
const TILL_WIDTH = 62;

/** OCR may miss the faint point of an amount that stands alone at the end of its line. */
function withLostMark({ text, tokens, x1 }: Phrase): FoundNumber[] | undefined {
  const [, sign = '', whole, cents] = /^(\D{0,3}?)(0|[1-9]\d{0,3})(?: |[.,] | [.,])(\d\d)$/.exec(text) ?? [];
  if (!whole || x1 < 0.75 || sign.includes('-') || tokens[0]!.word?.confidence === undefined) return undefined;
  const value = `${whole}.${cents}`;
  return [{ start: sign.length, end: text.length, value, number: Number(value), decimals: 2, isPercent: false }];
}

/** OCR may take a slash for a digit, and a slashed zero for a 6 or an 8. The text keeps its length. */
function withDatesMended({ text, tokens }: Phrase): string {
  if (tokens[0]!.word?.confidence === undefined) return text;
  return text
    .replace(/(?<=\b\d\d\/\d\d)[17](?=20\d\d\b)|(?<=\b\d\d)[17](?=\d\d\/20\d\d\b)/g, '/')
    .replace(/(?<=\b\d\d[-/.]\d\d[-/.]2)[68O](?=[0-3]\d\b)/g, '0');
}

export function printedOn(pages: readonly Page[]): Printed {
  const rows = rowsOf(pages);
  const phrases = rows.flatMap((row) => row.phrases);
  const text = rows.map((row) => row.text).join('\n');
  const [order, mark] = [dateOrderOf(text), decimalMarkOf(text)];
  const lettersAcross = quantile(
    phrases.map(({ text, x0, x1 }) => text.length / (x1 - x0 || 1)),
    0.5,
  );
  const printed: Printed = {
    rows,
    phrases,
    isTill: lettersAcross < TILL_WIDTH,
    dates: [],
    numbers: [],
    identifiers: [],
    vatNumbers: [],
    ibans: [],
  };
  for (const run of phrases) {
    if (!/\d/.test(run.text)) continue;
    const taken: Found[] = [];
    const mentions = <Value extends Found>(found: Value[]): Mention<Value>[] =>
      found.filter((each) => !overlapsAny(each, taken)).map((each) => ({ ...each, run }));
    const take = <Value extends Found>(found: Value[], into: Mention<Value>[]): void => {
      for (const mention of mentions(found)) {
        into.push(mention);
        taken.push(mention);
      }
    };
    take(findIbans(run.text), printed.ibans);
    take(findVatNumbers(run.text), printed.vatNumbers);
    take(findDates(withDatesMended(run), order), printed.dates);
    for (const mention of mentions(withLostMark(run) ?? findNumbers(run.text, mark))) printed.numbers.push(mention);
    for (const mention of mentions(findIdentifiers(run.text))) printed.identifiers.push(mention);
  }
  return printed;
}
