// A correction teaches where a field stands in one issuer's layout.
import { count } from '../core/collections.ts';
import { TAUGHT_CONFIDENCE, type Field, type FieldType, type Lesson } from '../core/fields.ts';
import { fromBox, intersects, middleOf } from '../core/geometry.ts';
import { taughtByClauses } from './contract/clause-lessons.ts';
import { conceptsOf, folded, squeezed } from './page/concepts.ts';
import { mentionsOf, occurrencesOf } from './page/mentions.ts';
import type { Prose } from './page/prose.ts';
import { legibilityOf, placeOf, textOf } from './page/sheet.ts';
import { rectOf, surroundingsOf } from './page/surroundings.ts';
import { sameValueKey } from './ranker.ts';
import { cellWith, taughtByColumn } from './trade/column-lessons.ts';
import type { Mention, Printed } from './trade/printed.ts';

/** These are the same on each document of an issuer. */
const CONSTANT = ['supplier', 'address', 'supplier_tax_id', 'currency'];
const ISSUER_MARK = '@';
const LEAST_LIKENESS = { wording: 0.5, wordingAlone: 0.7, marks: 0.6 };
const MOST_WORDING = 80;
/** In fractions of the page. A value without a label is known only by its place. */
const SAME_PLACE = 0.04;
const PAGE = { width: 1000, height: 1000 };

const wordingOf = (text: string): string =>
  folded(text)
    .replace(/\S*\d\S*/g, '')
    .replace(/ +/g, ' ')
    .trim();

/** The labels, the letterhead and the footer of the first page, and the accounts and addresses that tell the issuer. */
export function layoutOf({ phrases, ibans, vatNumbers }: Printed): string[] {
  const first = phrases.filter(({ row }) => row.leaf === 0);
  const wording = first
    .filter(({ text, y0 }) => y0 < 0.1 || y0 > 0.9 || conceptsOf(text).length > 0)
    .map(({ text }) => wordingOf(text.split(':')[0]!).slice(0, 40));
  const domains = first.flatMap(({ text }) => text.toLowerCase().match(/(?<=@|www\.)[\w-]+/g) ?? []);
  const marks = [...ibans, ...vatNumbers]
    .map(({ value }) => value)
    .concat(domains)
    .slice(0, 10);
  return [...new Set([...marks.map((mark) => ISSUER_MARK + mark), ...wording.filter(Boolean)])].slice(0, MOST_WORDING);
}

/** Many issuers use one program's layout, so the marks must agree too. */
function isSameLayout(a: readonly string[], b: ReadonlySet<string>): boolean {
  const likeness = (areMarks: boolean): number => {
    const isMeant = (each: string): boolean => each.startsWith(ISSUER_MARK) === areMarks;
    const shared = count(a, (each) => isMeant(each) && b.has(each));
    return (2 * shared) / (count(a, isMeant) + count([...b], isMeant));
  };
  const marks = likeness(true);
  return Number.isNaN(marks)
    ? likeness(false) >= LEAST_LIKENESS.wordingAlone
    : marks >= LEAST_LIKENESS.marks && likeness(false) >= LEAST_LIKENESS.wording;
}

function anchorOf({ rows }: Printed, mention: Mention): NonNullable<Lesson['anchor']> {
  const { left, above } = surroundingsOf(rows, mention);
  const { x0, y0 } = rectOf(mention);
  return { left: wordingOf(left), above: wordingOf(above), x: x0, y: y0 };
}

function printingsOf(printed: Printed, type: FieldType, value: string): Mention[] {
  const typed = mentionsOf(printed, type).filter((mention) => sameValueKey(mention.value) === sameValueKey(value));
  return typed.length > 0 || type === 'number'
    ? typed
    : occurrencesOf(printed, value).map((stretch) => ({ ...stretch, value }));
}

/** Also gives where the value is printed, if it is. Of several printings, one at the place `near` is meant. */
export function lessonFrom(
  printed: Printed,
  name: string,
  type: FieldType,
  value: string,
  near?: Pick<Field, 'page' | 'box'>,
): { lesson?: Lesson; place?: ReturnType<typeof placeOf> } {
  const printings = value ? printingsOf(printed, type, value) : [];
  const isNear = ({ page, box }: Pick<Field, 'page' | 'box'>) =>
    box && near?.box && page === near.page && intersects(middleOf(fromBox(box, PAGE)), fromBox(near.box, PAGE));
  // An amount is also printed as a line's, and the sums come last.
  const mention = printings.find((each) => isNear(placeOf([each]))) ?? printings.at(type === 'number' ? -1 : 0);
  const teaches = mention !== undefined || value === '' || CONSTANT.includes(name);
  const lesson = { name, type, value, layout: layoutOf(printed), anchor: mention && anchorOf(printed, mention) };
  return { lesson: teaches ? lesson : undefined, place: mention && placeOf([mention]) };
}

export function itemLessonFrom(
  printed: Printed,
  name: string,
  type: FieldType,
  item: number,
  value: string,
): Lesson | undefined {
  const cell = cellWith(printed, item, type, value);
  const rect = cell && rectOf(cell);
  return rect && { name, type, value, layout: layoutOf(printed), column: { x0: rect.x0, x1: rect.x1 } };
}

/** Gives undefined if the lesson does not lead to a value here. */
function taughtBy({ name, type, anchor, value }: Lesson, printed: Printed): Field[] | undefined {
  if (value === '') return [];
  if (CONSTANT.includes(name)) {
    const [mention] = printingsOf(printed, type, value);
    if (mention) return [{ name, value, ...placeOf([mention]), confidence: TAUGHT_CONFIDENCE, source: 'page' }];
    if (!anchor) return [{ name, value, text: '', confidence: TAUGHT_CONFIDENCE, source: 'person' }];
  }
  if (!anchor) return undefined;
  const inline = type === 'text' && anchor.left ? occurrencesOf(printed, anchor.left) : [];
  const rests = inline
    .map(({ run, end }) => ({ run, start: end + 1, end: run.text.length }))
    .filter(({ start, end }) => start < end);
  const scored = [...mentionsOf(printed, type), ...rests.map((rest) => ({ ...rest, value: textOf(rest) }))].flatMap(
    (mention) => {
      const own = anchorOf(printed, mention);
      const [sameLeft, sameAbove] = [squeezed(own.left) === squeezed(anchor.left), own.above === anchor.above];
      const [across, down] = [Math.abs(own.x - anchor.x), Math.abs(own.y - anchor.y)];
      const fits =
        (anchor.left && sameLeft) ||
        (anchor.above && sameAbove && across < 0.1) ||
        (sameLeft && across + down < SAME_PLACE);
      return fits ? [{ mention, score: Number(sameLeft) + Number(sameAbove) / 2 - across - down / 2 }] : [];
    },
  );
  const mention = scored.sort((a, b) => b.score - a.score)[0]?.mention;
  return (
    mention && [
      {
        name,
        value: mention.value,
        ...placeOf([mention]),
        confidence: TAUGHT_CONFIDENCE * (legibilityOf([mention]) ?? 1),
        source: 'page',
      },
    ]
  );
}

/** `lessons` are the latest first, and for each field the latest that leads to a value decides. */
export function withLessons(
  fields: Field[],
  lessons: readonly Lesson[],
  printed: Printed,
  prose: () => Prose,
): Field[] {
  const layout = new Set(layoutOf(printed));
  const follow = (lesson: Lesson): Field[] | undefined => {
    if (lesson.clauses) return taughtByClauses(lesson, prose());
    return isSameLayout(lesson.layout, layout)
      ? (lesson.column ? taughtByColumn : taughtBy)(lesson, printed)
      : undefined;
  };
  const taught = new Map<string, Field[]>();
  for (const lesson of lessons) {
    const found = !taught.has(lesson.name) && follow(lesson);
    if (found) taught.set(lesson.name, found);
  }
  const isReplaced = ({ name, item }: Field): boolean =>
    taught.has(name) && (item === undefined || taught.get(name)!.some((field) => field.item === item));
  return [...fields.filter((field) => !isReplaced(field)), ...[...taught.values()].flat()];
}
