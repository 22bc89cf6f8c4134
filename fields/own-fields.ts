import type { Field } from '../core/fields.ts';
import type { Definition } from './definitions.ts';
import { finderFor, occurrencesOf, placesAfter } from './page/mentions.ts';
import type { Prose } from './page/prose.ts';
import { legibilityOf, placeOf, textOf, type Phrase, type Stretch } from './page/sheet.ts';
import { isWording } from './page/surroundings.ts';
import type { Judged } from './ranker.ts';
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

interface Lead extends Found, Stretch {
  /** Its label is part of a longer one, as "Date" is of "Due Date", or of a sentence. */
  isLoose?: boolean;
  isBelow?: boolean;
}

const hasWordsBefore = ({ run, start }: Stretch): boolean => /\p{L}{2} $/u.test(run.text.slice(0, start));

/** The first value that a definition's labels or pattern lead to. It goes to review if they also lead to another. */
export function findOwnField({ name, type, labels, pattern }: Definition, printed: Printed, prose: Prose): Judged[] {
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
  const atLabel = (label: Stretch<Phrase>): Lead[] =>
    placesAfter(printed, label)
      .flatMap((place) =>
        matched(place)
          .flatMap(typed)
          .map((value) => ({
            ...value,
            isLoose: hasWordsBefore(label) || (!pattern && isWording(place.run.text.slice(place.start, value.start))),
            isBelow: place.run.row !== label.run.row,
          })),
      )
      .slice(0, 1);
  const leads: Lead[] =
    labels.length > 0
      ? labels.flatMap((label) => occurrencesOf(printed, label)).flatMap(atLabel)
      : Array.from(matchesOf(pattern!, prose.text), (match) => prose.stretches(...match)[0]!).flatMap(typed);
  const found = leads.some(({ isLoose }) => !isLoose) ? leads.filter(({ isLoose }) => !isLoose) : leads;
  const [first] = found;
  if (!first) return [];
  const other = found.find(({ value }) => value !== first.value);
  const isAmbiguous = 'isAmbiguous' in first && first.isAmbiguous;
  const doubt = other ? `The document also has ${other.value}.` : isAmbiguous ? AMBIGUOUS_DATE : undefined;
  const signs = [other, first.isLoose, first.isBelow].map((sign) => Number(Boolean(sign)));
  const evidence = [1, ...signs, 4 * (1 - (legibilityOf([first]) ?? 1))];
  return [{ name, value: first.value, ...placeOf([first]), source: 'page', doubt, scale: 'own field', evidence }];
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
