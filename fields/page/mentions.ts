// The values of one type on a page, and the value that belongs to a label.
import type { FieldType } from '../../core/fields.ts';
import type { Mention, Printed } from '../trade/printed.ts';
import { findIdentifiers } from '../values/codes.ts';
import { dateOrderOf, findDates } from '../values/dates.ts';
import { findDurations } from '../values/durations.ts';
import type { Found } from '../values/found.ts';
import { decimalMarkOf, findNumbers } from '../values/numbers.ts';
import { folded } from './concepts.ts';
import { textOf, whole, type Phrase, type Stretch } from './sheet.ts';
import { neighbourOf, rectOf } from './surroundings.ts';

/** Gives a function that finds the values of a type in a piece of this document, by the document's habits. */
export function finderFor(type: FieldType, document: string): (text: string) => Found[] {
  const [order, mark] = [dateOrderOf(document), decimalMarkOf(document)];
  return {
    date: (text: string) => findDates(text, order),
    number: (text: string) => findNumbers(text, mark),
    duration: findDurations,
    identifier: findIdentifiers,
    text: (text: string) => (text.trim() ? [{ start: 0, end: text.length, value: text.trim() }] : []),
  }[type];
}

export function mentionsOf(printed: Printed, type: FieldType): Mention[] {
  if (type === 'date') return printed.dates;
  if (type === 'number') return printed.numbers;
  if (type === 'identifier') return [...printed.ibans, ...printed.vatNumbers, ...printed.identifiers];
  return printed.phrases.flatMap((run) => {
    if (type === 'duration') return findDurations(run.text).map((found) => ({ ...found, run }));
    const start = /^[^:]{1,40}: /.exec(run.text)?.[0].length ?? 0;
    return [{ run, start, end: run.text.length, value: run.text.slice(start) }];
  });
}

/** Wherever these words stand together in a phrase, whatever their case and punctuation. */
export function occurrencesOf({ phrases }: Printed, words: string): Stretch<Phrase>[] {
  const wanted = folded(words);
  return phrases.flatMap((run) => {
    if (!wanted || !` ${folded(run.text)} `.includes(` ${wanted} `)) return [];
    return run.tokens.flatMap(({ start, text }, first) => {
      if (!folded(text)) return [];
      const ends = run.tokens
        .slice(first, first + wanted.split(' ').length + 3)
        .map((token) => token.start + token.text.length);
      const end = ends.find((each) => folded(run.text.slice(start, each)) === wanted);
      return end === undefined ? [] : [{ run, start, end }];
    });
  });
}

/** Where a label's value may stand, the likeliest place first: after it, to its right, and under it. */
export function placesAfter({ rows }: Printed, label: Stretch<Phrase>): Stretch<Phrase>[] {
  const { run } = label;
  const start = label.end + /^[\s:#=–]*/.exec(run.text.slice(label.end))![0].length;
  if (start < run.text.length) return [{ run, start, end: run.text.length }];
  const neighbours = [run.row.phrases[run.row.phrases.indexOf(run) + 1], neighbourOf(rows, run.row, rectOf(label), 1)];
  return neighbours
    .flatMap((phrase) => (phrase ? [{ ...whole(phrase), start: /^(?:: ?)?/.exec(phrase.text)![0].length }] : []))
    .filter((place) => !textOf(place).endsWith(':'));
}
