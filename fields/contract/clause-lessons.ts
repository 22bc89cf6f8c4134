// A correction of a contract teaches between which words the value stands in other contracts from the same template.
import { count } from '../../core/collections.ts';
import { TAUGHT_CONFIDENCE, type Field, type FieldType, type Lesson } from '../../core/fields.ts';
import { finderFor } from '../page/mentions.ts';
import type { Prose } from '../page/prose.ts';
import { legibilityOf, placeOf } from '../page/sheet.ts';
import { sameValueKey } from '../ranker.ts';
import type { Found } from '../values/found.ts';
import { wordsOf } from './context.ts';
import { findJurisdictions } from './jurisdictions.ts';
import { findNames } from './parties.ts';

type Clause = NonNullable<Lesson['clauses']>[number];

const WORDS_AT_EACH_SIDE = 6;
const LEAST_WORDS_ALIKE = 3;
const TEMPLATE = { paragraphs: 60, words: 4, leastLikeness: 0.6 };

/** How its first paragraphs start. */
function templateOf({ text }: Prose): string[] {
  const starts = text
    .split('\n', TEMPLATE.paragraphs)
    .map((line) => wordsOf(line.slice(0, 80)).slice(0, TEMPLATE.words));
  return [...new Set(starts.filter((words) => words.length > 0).map((words) => words.join(' ')))];
}

const valuesIn = (text: string, name: string, type: FieldType): Found[] =>
  name === 'party' ? findNames(text) : name === 'jurisdiction' ? findJurisdictions(text) : finderFor(type, text)(text);

const clauseOf = (text: string, { start, end }: Found): Clause => ({
  before: wordsOf(text.slice(Math.max(0, start - 100), start))
    .reverse()
    .slice(0, WORDS_AT_EACH_SIDE),
  after: wordsOf(text.slice(end, end + 100)).slice(0, WORDS_AT_EACH_SIDE),
});

/** Gives undefined if a value is not in the text. No values teach that the template has no such field. */
export function clauseLessonFrom(prose: Prose, name: string, type: FieldType, values: string[]): Lesson | undefined {
  const found = valuesIn(prose.text, name, type);
  const printings = values.flatMap(
    (value) => found.find((each) => sameValueKey(each.value) === sameValueKey(value)) ?? [],
  );
  if (printings.length < values.length || prose.text === '') return undefined;
  const clauses = printings.map((printing) => clauseOf(prose.text, printing));
  return { name, type, value: '', layout: templateOf(prose), clauses };
}

/** How many words agree, from the value outwards. */
function likenessOf(a: Clause, b: Clause): number {
  const run = (side: keyof Clause): number => {
    const differing = a[side].findIndex((word, at) => word !== b[side][at]);
    return differing === -1 ? a[side].length : differing;
  };
  return run('before') + run('after');
}

/** Gives undefined if the lesson is of another template, or does not lead to all its values here. */
export function taughtByClauses({ name, type, layout, clauses = [] }: Lesson, prose: Prose): Field[] | undefined {
  const own = templateOf(prose);
  const shared = count(layout, (start) => own.includes(start));
  if (2 * shared < TEMPLATE.leastLikeness * (layout.length + own.length)) return undefined;
  const found = valuesIn(prose.text, name, type).map((each) => ({ ...each, clause: clauseOf(prose.text, each) }));
  const fields = clauses.flatMap((clause): Field[] => {
    const [best] = found.toSorted((a, b) => likenessOf(clause, b.clause) - likenessOf(clause, a.clause));
    if (!best || likenessOf(clause, best.clause) < LEAST_WORDS_ALIKE) return [];
    const stretches = prose.stretches(best.start, best.end);
    const confidence = TAUGHT_CONFIDENCE * (legibilityOf(stretches) ?? 1);
    return [{ name, value: best.value, ...placeOf(stretches), confidence, source: 'page' }];
  });
  return new Set(fields.map(({ value }) => value)).size === clauses.length ? fields : undefined;
}
