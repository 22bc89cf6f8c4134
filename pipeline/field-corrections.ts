import type { DocumentKey } from '../core/document.ts';
import { UsageError } from '../core/errors.ts';
import { BUILT_IN_FIELDS, builtInType, type FieldType, type PartKind } from '../core/fields.ts';
import type { Settings } from '../core/settings.ts';
import { readDefinitions } from '../fields/definitions.ts';
import { forgetLessons } from '../fields/knowledge.ts';
import { lessonFrom } from '../fields/lessons.ts';
import { pagesOf, partsOf } from '../fields/parts.ts';
import { printedOn } from '../fields/trade/printed.ts';
import { classification } from '../steps/classification.ts';
import { fieldsOf } from '../store/fields.ts';
import { unpackPages } from '../store/packed-pages.ts';
import { classResult } from '../store/results/class-result.ts';
import { shownResult } from '../store/results/read-results.ts';
import type { Store } from '../store/store.ts';

export interface FieldGiven {
  name: string;
  part?: number;
  item?: number;
  /** None says that the document has no such field, and null takes the correction back. Only `party` has several. */
  values: string[] | null;
}

const CONTRACT_FIELD = /^(?:party|effective_date|end_date|term|notice_period|jurisdiction|rent\..+)$/;
/** A longer document teaches nothing, since it would be gone through in this process. */
const MOST_STORED_CHARACTERS = 2_000_000;

const isDate = (value: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value);
const FORMS: Partial<Record<FieldType, [isRight: (value: string) => boolean, example: string]>> = {
  number: [(value) => /^-?\d{1,18}(?:\.\d{1,6})?$/.test(value), 'a plain decimal, such as 1234.50'],
  date: [isDate, 'a date, such as 2025-03-31'],
  duration: [
    (value) => /^P(?=\d)(?:\d+Y)?(?:\d+M)?(?:\d+W)?(?:\d+D)?$/.test(value),
    'a duration, such as P2Y, P18M or P30D',
  ],
};

/** Stores a person's value, with what it teaches about the document's layout. */
export async function correctField(
  store: Store,
  settings: Settings,
  document: DocumentKey,
  given: FieldGiven,
): Promise<void> {
  const { name, item, values } = given;
  const parts = partsOf(await shownResult(store, document, classification.name, classResult));
  const part =
    given.part === undefined && parts.length === 1 ? parts[0] : parts.find((each) => each.part === given.part);
  if (!part) throw new UsageError(`Say which part of the file is meant: ${parts.map((each) => each.part).join(', ')}.`);
  const found = (await fieldsOf(store, document)).filter((field) => field.part === part.part);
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
  const [isRight, example] = FORMS[type] ?? [];
  if (isRight && values?.some((value) => !isRight(value))) throw new UsageError(`${name} must be ${example}.`);

  const text = values && (await store.pageModel(document));
  const isSmall = text && text.slices.reduce((size, { data }) => size + data.length, 0) < MOST_STORED_CHARACTERS;
  const printed = printedOn(isSmall ? pagesOf(part, unpackPages(text)) : []);
  const taught = (values?.length === 0 ? [''] : (values ?? [])).map((value) => ({
    value,
    ...lessonFrom(printed, name, type, value),
  }));
  const implied: PartKind = !builtInType(name) ? 'other' : CONTRACT_FIELD.test(name) ? 'contract' : 'invoice';
  const kind = found.find((field) => field.kind !== 'other')?.kind ?? implied;
  const fields = taught.flatMap(({ value, place }) =>
    value
      ? [
          {
            part: part.part,
            kind,
            type,
            name,
            item,
            value,
            text: '',
            ...place,
            confidence: 1,
            source: 'person' as const,
          },
        ]
      : [],
  );
  const lesson = item === undefined && !CONTRACT_FIELD.test(name) ? taught[0]?.lesson : undefined;
  await store.correct(document, { field: { part: part.part, name, item, corrected: values && { fields, lesson } } });
  forgetLessons(store);
}
