// The Documents list as a spreadsheet: a row for each document, and a column for each field.
import { stringify } from 'csv-stringify/sync';
import { groupBy } from '../core/collections.ts';
import type { Location } from '../core/document.ts';
import { BUILT_IN_FIELDS, builtInType } from '../core/fields.ts';
import type { Settings } from '../core/settings.ts';
import type { ListedDocument } from '../store/browse.ts';
import type { DocumentFilter } from '../store/document-filter.ts';
import { fieldNamesIn, fieldsAt, type ListedField } from '../store/list-fields.ts';
import type { Store } from '../store/store.ts';
import { cursor, locationOf, pageOfDocuments } from './documents.ts';
import { listedPath } from './places.ts';
import { CSV_OPTIONS } from './table-csv.ts';

const ROWS_AT_ONCE = 1000;
/** Forms name their own fields, so there can be any number. The rarer ones share a column. */
const MOST_FIELD_COLUMNS = 500;

const HEADER = [
  'path',
  'title',
  'type',
  'status',
  'cause',
  'class',
  'language',
  'signature',
  'pages',
  'document_date',
  'to_review',
  'id',
  'part',
  'kind',
];

const factsOf = (document: ListedDocument, settings: Settings): (string | number | null)[] => [
  listedPath(locationOf(document), settings),
  document.title,
  document.file_type,
  document.status,
  document.cause,
  document.classes.join(', '),
  document.language,
  document.verdict,
  document.pages,
  document.date,
  document.doubts.join(', '),
  document.id,
];

/** A credit note's sums are negative however it prints them, as in `documents_invoices`, so that a column adds up. */
const signed = ({ kind, name, value }: ListedField): string =>
  kind === 'credit_note' && builtInType(name) === 'number' && Number(value) > 0 ? `-${value}` : value;

/** Of one part of a file. `columns` names the fields that have their own. */
function cellsOf(fields: ListedField[], columns: string[], hasRest: boolean): (string | number | undefined)[] {
  const values = new Map(
    [...groupBy(fields, ({ name }) => name)].map(([name, own]) => [name, own.map(signed).join('; ')]),
  );
  const rest = hasRest
    ? [
        [...values]
          .filter(([name]) => !columns.includes(name))
          .map((pair) => pair.join(': '))
          .join('\n'),
      ]
    : [];
  return [fields[0]?.part, fields[0]?.kind, ...columns.map((name) => values.get(name)), ...rest];
}

/** The built-in fields come first. */
function inOrder(names: string[]): string[] {
  const builtIn = Object.keys(BUILT_IN_FIELDS).filter((name) => names.includes(name));
  return [...builtIn, ...names.filter((name) => !builtInType(name)).sort()];
}

/** The columns are found first, so that a store that is down gives an error and not an empty file. */
export async function documentsCsv(
  store: Store,
  filter: DocumentFilter,
  settings: Settings,
): Promise<AsyncGenerator<Buffer>> {
  const names = await fieldNamesIn(store, filter, MOST_FIELD_COLUMNS + 1);
  const columns = inOrder(names.slice(0, MOST_FIELD_COLUMNS));
  const hasRest = names.length > columns.length;

  async function* lines(): AsyncGenerator<Buffer> {
    const titles = columns.map((name) => (HEADER.includes(name) ? `field.${name}` : name));
    yield Buffer.from(stringify([[...HEADER, ...titles, ...(hasRest ? ['other_fields'] : [])]], CSV_OPTIONS));
    let after: Location | undefined;
    do {
      const { documents, next } = await pageOfDocuments(store, { ...filter, after, limit: ROWS_AT_ONCE });
      const fields = groupBy(names.length > 0 ? await fieldsAt(store, documents.map(locationOf)) : [], ({ id }) => id);
      const rows = documents.flatMap((document) => {
        // A packet has a row for each of its documents that has fields.
        const parts = [...groupBy(fields.get(document.id) ?? [], ({ part }) => part).values()];
        return (parts.length > 0 ? parts : [[]]).map((own) => [
          ...factsOf(document, settings),
          ...cellsOf(own, columns, hasRest),
        ]);
      });
      yield Buffer.from(stringify(rows, { ...CSV_OPTIONS, bom: false }));
      after = next ? cursor.parse(next) : undefined;
    } while (after);
  }
  return lines();
}
