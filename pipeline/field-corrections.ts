import { sum } from '../core/collections.ts';
import type { DocumentKey } from '../core/document.ts';
import { UsageError } from '../core/errors.ts';
import { contentOf } from '../core/extraction.ts';
import {
  BUILT_IN_FIELDS,
  builtInType,
  isContractField,
  type FieldType,
  type Lesson,
  type PartField,
  type PartKind,
} from '../core/fields.ts';
import type { Box } from '../core/page-model.ts';
import type { Correction } from '../core/review.ts';
import type { Settings } from '../core/settings.ts';
import { clauseLessonFrom } from '../fields/contract/clause-lessons.ts';
import { readDefinitions } from '../fields/definitions.ts';
import { valueMeant } from '../fields/given-value.ts';
import { forgetLessons } from '../fields/knowledge.ts';
import { itemLessonFrom, lessonFrom } from '../fields/lessons.ts';
import { Prose } from '../fields/page/prose.ts';
import { pagesOf, partsOf } from '../fields/parts.ts';
import { printedOn } from '../fields/trade/printed.ts';
import { fieldsOf, type ShownField } from '../store/fields.ts';
import { unpackPages } from '../store/packed-pages.ts';
import type { Store } from '../store/store.ts';

type Place = { page?: number | null; box?: Box };

export interface FieldGiven {
  name: string;
  part?: number;
  item?: number;
  /** None says that the document has no such field, and null takes the correction back. Only `party` has several. */
  values: string[] | null;
  /** The last value is quoted from the document, from this place if it has one. */
  picked?: Place;
}

/** A longer document teaches nothing, since it would be gone through in this process. */
const MOST_STORED_CHARACTERS = 2_000_000;

/** Refuses a field that the document cannot have. */
async function typeOf({ name, item, values }: FieldGiven, found: ShownField[], settings: Settings): Promise<FieldType> {
  const own = (await readDefinitions(settings.fields.file)).fields;
  const isFound = found.some((field) => field.name === name);
  const type =
    builtInType(name) ?? own.find((each) => each.name === name)?.type ?? (isFound || !values ? 'text' : undefined);
  if (!type)
    throw new UsageError(
      `There is no field ${JSON.stringify(name)}. Choose from: ${[...Object.keys(BUILT_IN_FIELDS), ...own.map((each) => each.name)].join(', ')}.`,
    );
  if (builtInType(name) && name.includes('.') !== (item !== undefined))
    throw new UsageError(
      item === undefined ? `Say which item's ${name} is meant. The first is 0.` : `${name} belongs to no item.`,
    );
  if (values && values.length > 1 && name !== 'party')
    throw new UsageError(`${name} has one value. Put it in quotes if it has spaces.`);
  return type;
}

const placeOfShown = (field?: ShownField): Place | undefined =>
  field?.box.length ? { page: field.page, box: field.box as Box } : undefined;

/** Stores a person's value, with what it teaches about the document's layout, and gives the correction's stamp. */
export async function correctField(
  store: Store,
  settings: Settings,
  document: DocumentKey,
  given: FieldGiven,
  alongWith: Correction = {},
): Promise<number> {
  const { name, item, values } = given;
  const parts = partsOf(await store.shownClasses(document));
  const part =
    given.part === undefined && parts.length === 1 ? parts[0] : parts.find((each) => each.part === given.part);
  if (!part) throw new UsageError(`Say which part of the file is meant: ${parts.map((each) => each.part).join(', ')}.`);
  const found = (await fieldsOf(store, document)).filter((field) => field.part === part.part);
  const type = await typeOf(given, found, settings);
  const implied: PartKind = !builtInType(name) ? 'other' : isContractField(name) ? 'contract' : 'invoice';
  const kind = found.find((field) => field.kind !== 'other')?.kind ?? implied;
  const earlier = found.filter((field) => field.name === name && (field.item ?? undefined) === item);

  const model = values && (await store.pageModel(document));
  const isSmall = model && sum(model.slices, ({ data }) => data.length) < MOST_STORED_CHARACTERS;
  const pages = isSmall ? pagesOf(part, unpackPages(model)) : [];
  const printed = printedOn(pages);
  const taught = (values ?? []).map((text, at, all) => {
    const picked = at === all.length - 1 ? given.picked : undefined;
    const value = valueMeant({ name, type, text, isPicked: picked !== undefined }, contentOf(pages));
    const near = picked ?? placeOfShown(earlier.find((field) => field.value === value) ?? earlier[0]);
    const { lesson, place } = lessonFrom(printed, name, type, value, near);
    // A value that is not printed mends a misreading, so it keeps the place of what was misread.
    const where = picked?.box ? { text, ...picked } : (place ?? { text: '', ...(all.length === 1 && near) });
    const field: PartField = {
      part: part.part,
      kind,
      type,
      name,
      item,
      value,
      ...where,
      confidence: 1,
      source: 'person',
    };
    return { field, lesson };
  });

  const fields = taught.map(({ field }) => field);
  const meant = fields.map(({ value }) => value);
  const lessonOf = (): Lesson | undefined => {
    if (item === undefined)
      return isContractField(name)
        ? clauseLessonFrom(new Prose(pages), name, type, meant)
        : (taught[0] ?? lessonFrom(printed, name, type, '')).lesson;
    return name.startsWith('line_items.') && meant[0] ? itemLessonFrom(printed, name, type, item, meant[0]) : undefined;
  };
  const corrected = values && { fields, lesson: lessonOf() };
  const stamp = await store.correct(document, { ...alongWith, field: { part: part.part, name, item, corrected } });
  forgetLessons(store);
  return stamp;
}
