import { BUILT_IN_FIELDS } from '../../core/fields.ts';
import { CORRECTED_FIELDS, FIELDS_ACCEPTED, FILE_TYPE, IS_CURRENT } from '../derived.ts';
import type { Names } from '../names.ts';

const FIELD = {
  key: 'String',
  part: 'UInt32',
  kind: 'String',
  type: 'String',
  name: 'String',
  item: 'Nullable(UInt32)',
  value: 'String',
  text: 'String',
  page: 'Nullable(UInt32)',
  box: 'Array(Float64)',
  confidence: 'Float64',
  source: 'String',
  doubt: 'String',
};
const of = (member: keyof typeof FIELD): string => `field.${Object.keys(FIELD).indexOf(member) + 1}`;

const OUTERMOST_FILE = "if(root_path = '', file_path, root_path)";

/**
 * An XML invoice that came inside its PDF, or beside it in one mail or archive, is the same invoice once more.
 * `among` says in which rows to look for the PDF.
 */
export function countedOnce(names: Names, among: string = IS_CURRENT): string {
  const invoice = `(bucket, ${OUTERMOST_FILE}, field_set.6)`;
  return `NOT (${FILE_TYPE} = 'XML' AND parent != '' AND ${invoice} IN (
      SELECT ${invoice} FROM ${names.of('store')} FINAL WHERE ${among} AND ${FILE_TYPE} = 'PDF' AND field_set.6 != ''))`;
}

/** The fields of the rows for which `condition` holds. A person's corrections take the place of what was found. */
export function fieldsWhere(names: Names, condition: string): string {
  const rows = `${names.of('store')} FINAL WHERE ${condition}`;
  return `SELECT id, bucket, file_path, ${of('part')} AS part, ${of('name')} AS name, ${of('item')} AS item, ${of('value')} AS value,
  ${of('text')} AS text, if(${of('type')} = 'number', toFloat64OrNull(value), NULL) AS number,
  if(${of('type')} = 'date', toDate32OrNull(value), NULL) AS date, ${of('page')} AS page, ${of('box')} AS box,
  ${of('confidence')} AS confidence, ${of('source')} AS source, ${of('kind')} AS kind,
  if(is_accepted, '', ${of('doubt')}) AS doubt, toBool(doubt != '') AS review,
  if(doubt != ${of('doubt')} OR is_correction, corrector, '') AS reviewed_by
FROM (
  SELECT id, bucket, file_path, data, corrected, is_accepted, 0 AS is_correction, corrector
  FROM (SELECT id, toString(slice.bucket) AS bucket, file_path, set_id, data FROM ${names.of('slices')} AS slice FINAL WHERE slice.kind = 'fields') AS slices
  JOIN (SELECT id, bucket, file_path, field_set.2 AS set_id, ${CORRECTED_FIELDS} AS corrected, ${FIELDS_ACCEPTED} AS is_accepted,
      correctors[field_acceptance.1] AS corrector
    FROM ${rows} AND field_set.3 > 0) AS document USING (bucket, file_path, id, set_id)
  UNION ALL
  SELECT id, bucket, file_path, (arrayJoin(mapValues(field_corrections)) AS made).2 AS data, emptyArrayString() AS corrected, 0 AS is_accepted,
    1 AS is_correction, correctors[made.1] AS corrector
  FROM ${rows} AND notEmpty(field_corrections)
)
ARRAY JOIN arrayFilter(each -> NOT has(corrected, each.1),
  JSONExtract(data, 'Array(Tuple(${Object.entries(FIELD)
    .map((member) => member.join(' '))
    .join(', ')}))')) AS field`;
}

export const fieldsQuery = (names: Names): string => fieldsWhere(names, `${IS_CURRENT} AND ${countedOnce(names)}`);

const valueOf = (name: string): string => `nullIf(anyIf(f.value, f.name = '${name}'), '')`;

/** Decimals, so that sums come out to the cent. */
function typed(name: string): string {
  const type = BUILT_IN_FIELDS[name];
  if (type === 'number') return `toDecimal128OrNull(${valueOf(name)}, 6)`;
  return type === 'date' ? `toDate32OrNull(${valueOf(name)})` : valueOf(name);
}

const KIND = "argMin(f.kind, f.source = 'person')";
const REVIEW = 'toBool(max(f.review)) AS review';
const PART = 'id, bucket, file_path, part';

const HEADER = [
  'invoice_number',
  'date',
  'due_date',
  'order_number',
  'supplier',
  'supplier_tax_id',
  'address',
  'customer',
  'currency',
];
const SUMS = ['subtotal', 'tax', 'total'];
const IS_TRADE = "f.kind IN ('invoice', 'credit_note', 'purchase_order', 'receipt')";

/** A credit note's sums are negative, however it prints them. */
export function invoicesQuery(names: Names): string {
  return `SELECT ${PART}, ${KIND} AS kind, ${HEADER.map((name) => `${typed(name)} AS ${name}`).join(',\n  ')},
  ${SUMS.map((name) => `if(kind = 'credit_note', -abs(${typed(name)}), ${typed(name)}) AS ${name}`).join(',\n  ')},
  ${typed('iban')} AS iban, ${REVIEW}
FROM ${names.of('fields')} AS f WHERE ${IS_TRADE} GROUP BY ${PART}`;
}

/** A credit note's lines are turned as a whole, since a discount among them keeps the other sign. */
export function lineItemsQuery(names: Names): string {
  const columns = ['description', 'quantity', 'unit_price', 'tax_rate'];
  return `SELECT ${PART}, assumeNotNull(line) AS item, kind, ${columns.join(', ')},
  if(kind = 'credit_note' AND sum(printed) OVER (PARTITION BY ${PART}) > 0, -printed, printed) AS amount, review
FROM (
  SELECT ${PART}, f.item AS line, ${KIND} AS kind, ${columns.map((name) => `${typed(`line_items.${name}`)} AS ${name}`).join(',\n    ')},
    ${typed('line_items.amount')} AS printed, ${REVIEW}
  FROM ${names.of('fields')} AS f WHERE ${IS_TRADE} AND startsWith(f.name, 'line_items.') GROUP BY ${PART}, line
)`;
}

export function contractsQuery(names: Names): string {
  const columns = ['effective_date', 'end_date', 'term', 'notice_period', 'jurisdiction'];
  const count = (unit: string): string => `toUInt16OrZero(extract(ifNull(term, ''), '(\\\\d+)${unit}'))`;
  const afterTerm = `addDays(addMonths(effective_date, 12 * ${count('Y')} + ${count('M')}), 7 * ${count('W')} + ${count('D')} - 1)`;
  return `SELECT ${PART}, arraySort(groupArrayIf(f.value, f.name = 'party')) AS parties,
  ${columns.map((name) => `${typed(name)} AS ${name}`).join(',\n  ')},
  ifNull(end_date, if(term IS NULL, NULL, ${afterTerm})) AS ends_on, ${REVIEW}
FROM ${names.of('fields')} AS f WHERE f.kind = 'contract' GROUP BY ${PART}`;
}
