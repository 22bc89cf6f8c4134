import type { Field } from '../core/fields.ts';
import type { Definition } from './definitions.ts';
import { finderFor, occurrencesOf, placesAfter } from './page/mentions.ts';
import type { Prose } from './page/prose.ts';
import { legibilityOf, placeOf, textOf, type Stretch } from './page/sheet.ts';
import type { Printed } from './trade/printed.ts';
import { AMBIGUOUS_DATE } from './values/dates.ts';
import type { Found } from './values/found.ts';

const MOST_MATCHES = 100;

/** With a pattern, the value is its first group, or else all that it matches. */
function* matchesOf(pattern: string, text: string): Generator<[start: number, end: number]> {
  let left = MOST_MATCHES;
  for (const { indices } of text.matchAll(new RegExp(pattern, 'dgu'))) {
    const [start, end] = indices![1] ?? indices![0]!;
    if (end > start) yield [start, end];
    if (--left === 0) return;
  }
}

/** The first value that a definition's labels or pattern lead to. It goes to review if they also lead to another. */
export function readOwnField({ name, type, labels, pattern }: Definition, printed: Printed, prose: Prose): Field[] {
  const find = finderFor(pattern && type === 'identifier' ? 'text' : type, prose.text);
  const typed = (place: Stretch): (Found & Stretch)[] =>
    find(textOf(place))
      .slice(0, 1)
      .map((found) => ({ ...found, run: place.run, start: place.start + found.start, end: place.start + found.end }));
  const matched = (place: Stretch): Stretch[] =>
    pattern
      ? Array.from(matchesOf(pattern, textOf(place)), ([start, end]) => ({
          run: place.run,
          start: place.start + start,
          end: place.start + end,
        }))
      : [place];
  const found =
    labels.length > 0
      ? labels
          .flatMap((label) => occurrencesOf(printed, label))
          .flatMap((label) => placesAfter(printed, label).flatMap(matched).flatMap(typed).slice(0, 1))
      : Array.from(matchesOf(pattern!, prose.text), (match) => prose.stretches(...match)[0]!).flatMap(typed);
  const [first] = found;
  if (!first) return [];
  const other = found.find(({ value }) => value !== first.value);
  const doubt = other
    ? `The document also has ${other.value}.`
    : 'isAmbiguous' in first && first.isAmbiguous
      ? AMBIGUOUS_DATE
      : undefined;
  const confidence = (doubt ? 0.6 : 0.95) * (legibilityOf([first]) ?? 1);
  return [{ name, value: first.value, ...placeOf([first]), confidence, source: 'page', doubt }];
}

/** Nothing measures how often a model picks the right words, so its answers go to review. */
const QUOTED_CONFIDENCE = 0.6;

/** What a language model has quoted counts only if the page has those very words. */
export function readQuotedField({ name, type }: Definition, quote: string, prose: Prose): Field[] {
  const words = quote.slice(0, 1000).match(/\S+/g) ?? [];
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('\\s+');
  const match = pattern
    ? new RegExp(`(?<![\\p{L}\\d]|\\d[.,])${pattern}(?![\\p{L}\\d]|[.,]\\d)`, 'iu').exec(prose.text)
    : null;
  const [found] = match ? finderFor(type, prose.text)(match[0].replaceAll('\n', ' ')) : [];
  if (!match || !found) return [];
  const place = placeOf(prose.stretches(match.index + found.start, match.index + found.end));
  return [{ name, value: found.value, ...place, confidence: QUOTED_CONFIDENCE, source: 'model' }];
}
