// Which fields stand beside a page, in which order: those that a part has, and those that it could have.
import { groupBy } from '../../core/collections.ts';
import { BUILT_IN_FIELDS, isContractField, keyOf, type PartKind } from '../../core/fields.ts';
import type { Said } from '../../core/review.ts';
import { appliesTo, readDefinitions } from '../../fields/definitions.ts';
import { kindOfClasses } from '../../fields/parts.ts';
import { withSumsChecked } from '../../fields/trade/sums.ts';
import { fieldReviewOf } from '../../store/corrections.ts';
import { fieldsOf, type ShownField } from '../../store/fields.ts';
import type { StoredDocument } from '../../store/reports.ts';
import type { Services } from '../context.ts';
import { partsOf, type ShownPart } from './pagers.tsx';

/** A place for one value. */
export interface Slot {
  part: number;
  name: string;
  item?: number;
  field?: ShownField;
  /** A person has said that the document has no such field. */
  isRemoved: boolean;
}

export interface PartSheet extends ShownPart {
  fields: ShownField[];
  singles: Slot[];
  /** The line items or the rent periods, each with the same columns. */
  items: Slot[][];
  /** What could be added. */
  missing: Slot[];
  newItem: Slot[];
  /** Why the sums do not add up, now that a person has set one. */
  wrongSum?: string;
}

export interface FieldSheet {
  parts: PartSheet[];
  accepted?: Said;
}

const BUILT_IN = Object.keys(BUILT_IN_FIELDS);
const SUMS = ['subtotal', 'tax', 'total'];
const isColumn = (name: string): boolean => name.includes('.');

const namesOf = (kind: PartKind): string[] =>
  kind === 'other' ? [] : BUILT_IN.filter((name) => isContractField(name) === (kind === 'contract'));

/** A form's fields follow the built-in ones, in the order in which they are printed. */
function inOrder(a: Slot, b: Slot): number {
  const rank = ({ name }: Slot) => BUILT_IN.indexOf(name) + 1 || BUILT_IN.length + 1;
  const place = ({ field }: Slot) => (field?.page ?? 0) + (field?.box[1] ?? 0);
  return rank(a) - rank(b) || place(a) - place(b);
}

function wrongSumOf(fields: ShownField[]): string | undefined {
  const sums = fields.filter(({ name }) => SUMS.includes(name));
  if (!sums.some(({ source }) => source === 'person')) return undefined;
  const bare = sums.map(({ name, value, text, confidence, source }) => ({ name, value, text, confidence, source }));
  return withSumsChecked(bare).find(({ doubt }) => doubt)?.doubt;
}

function partSheetOf(
  shown: ShownPart,
  fields: ShownField[],
  removed: Set<string>,
  ownNames: (kind: PartKind) => string[],
): PartSheet {
  const { part, classes } = shown;
  const kind = fields.find((field) => field.kind !== 'other')?.kind ?? kindOfClasses(classes);
  const slotOf = (name: string, item?: number, field?: ShownField): Slot => ({
    ...{ part, name, item, field },
    isRemoved: removed.has(keyOf({ part, name, item })),
  });

  const singles = fields.flatMap((field) => (field.item === null ? [slotOf(field.name, undefined, field)] : []));
  const single = `${part}//`;
  for (const key of removed) if (key.startsWith(single)) singles.push(slotOf(key.slice(single.length)));
  const isMissing = (name: string) => name === 'party' || !singles.some((slot) => slot.name === name);

  const lines = groupBy(
    fields.filter(({ item }) => item !== null),
    ({ item }) => item!,
  );
  const allColumns = namesOf(kind).filter(isColumn);
  const columns = BUILT_IN.filter((name) => isColumn(name) && fields.some((field) => field.name === name));
  return {
    ...shown,
    fields,
    singles: singles.sort(inOrder),
    items: [...lines].map(([item, own]) =>
      columns.map((name) =>
        slotOf(
          name,
          item,
          own.find((field) => field.name === name),
        ),
      ),
    ),
    missing: [...namesOf(kind), ...ownNames(kind)]
      .filter((name) => !isColumn(name) && isMissing(name))
      .map((name) => slotOf(name)),
    newItem: allColumns.map((name) => slotOf(name, ([...lines.keys()].at(-1) ?? -1) + 1)),
    wrongSum: wrongSumOf(fields),
  };
}

export async function fieldSheetOf({ store, settings }: Services, document: StoredDocument): Promise<FieldSheet> {
  const key = { ...document, path: document.file_path };
  const [fields, { accepted, removed }, definitions] = await Promise.all([
    fieldsOf(store, key),
    fieldReviewOf(store, key),
    readDefinitions(settings.fields.file),
  ]);
  const byPart = groupBy(fields, ({ part }) => part);
  const parts = partsOf(document).map((part) => {
    const ownNames = (kind: PartKind) =>
      definitions.fields.filter((each) => appliesTo(each, [...part.classes, kind])).map(({ name }) => name);
    return partSheetOf(part, byPart.get(part.part) ?? [], new Set(removed), ownNames);
  });
  return { parts, accepted };
}

/** The part that this page is in. Every doubtful one is shown too, since they are accepted together. */
export function shownOn({ parts, accepted }: FieldSheet, page: number): FieldSheet {
  const isShown = ({ firstPage, lastPage, fields, singles, missing }: PartSheet) =>
    fields.some(({ doubt }) => doubt) ||
    (firstPage <= page && page <= lastPage && fields.length + singles.length + missing.length > 0);
  return { parts: parts.filter(isShown), accepted };
}

export const fieldsIn = ({ parts }: FieldSheet): ShownField[] => parts.flatMap(({ fields }) => fields);
