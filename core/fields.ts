import type { Box } from './page-model.ts';

export type FieldSource = 'data' | 'page' | 'model' | 'person';
export type FieldType = 'text' | 'identifier' | 'number' | 'date' | 'duration';

export const TRADE_KINDS = ['invoice', 'credit_note', 'purchase_order', 'receipt'] as const;
export type TradeKind = (typeof TRADE_KINDS)[number];
/** Which set of fields a part was read for. */
export type PartKind = TradeKind | 'contract' | 'other';

export interface Field {
  name: string;
  /** The index of its line item or rent period, from 0. */
  item?: number;
  /** ISO 8601 for a date or a duration, and a plain decimal for a number. */
  value: string;
  /** As printed. */
  text: string;
  page?: number | null;
  box?: Box;
  /** The chance that the value is right. */
  confidence: number;
  source: FieldSource;
  /** Why a person should look at it. */
  doubt?: string;
}

/** A field as it is stored. */
export interface PartField extends Field {
  part: number;
  kind: PartKind;
  type: FieldType;
}

/** What a file says of itself in machine-readable form. Only this needs the file's bytes. */
export interface ExactData {
  invoice?: { kind: TradeKind; fields: Field[] };
  form: Field[];
}

export interface FoundFields {
  fields: PartField[];
  /** It is kept so that a backfill need not read the file again. */
  exact?: ExactData;
}

/** Where a corrected value stood, so that the next document of the same layout can be read right. */
export interface Lesson {
  name: string;
  type: FieldType;
  /** The wording that the layout's first page repeats from one document to the next. */
  layout: string[];
  /** Absent when the value is not printed on the page, as when a supplier shows only a logo. */
  anchor?: { left: string; above: string; x: number; y: number };
  /** Of a line item: where its column stands. */
  column?: { x0: number; x1: number };
  /** Of a contract: the words before and after each value, from the value outwards. */
  clauses?: { before: string[]; after: string[] }[];
  /** Empty when the layout has no such field. */
  value: string;
}

/** An empty value says that the document has no such field, and null takes a correction back. */
export interface FieldCorrection {
  part: number;
  name: string;
  item?: number;
  corrected: { fields: PartField[]; lesson?: Lesson } | null;
}

export const BUILT_IN_FIELDS: Readonly<Record<string, FieldType>> = {
  invoice_number: 'identifier',
  date: 'date',
  due_date: 'date',
  order_number: 'identifier',
  supplier: 'text',
  supplier_tax_id: 'identifier',
  address: 'text',
  customer: 'text',
  currency: 'text',
  subtotal: 'number',
  tax: 'number',
  total: 'number',
  iban: 'identifier',
  'line_items.description': 'text',
  'line_items.quantity': 'number',
  'line_items.unit_price': 'number',
  'line_items.tax_rate': 'number',
  'line_items.amount': 'number',
  party: 'text',
  effective_date: 'date',
  end_date: 'date',
  term: 'duration',
  notice_period: 'duration',
  jurisdiction: 'text',
  'rent.period': 'text',
  'rent.monthly': 'number',
  'rent.annual': 'number',
};

export const builtInType = (name: string): FieldType | undefined =>
  Object.hasOwn(BUILT_IN_FIELDS, name) ? BUILT_IN_FIELDS[name] : undefined;

export const isContractField = (name: string): boolean =>
  /^(?:party|effective_date|end_date|term|notice_period|jurisdiction|rent\..+)$/.test(name);

/** A value with a lower confidence goes to review. */
export const SURE_ENOUGH = 0.85;

/** Of a value that a lesson has led to. */
export const TAUGHT_CONFIDENCE = 0.95;

/** What a correction replaces. */
export const keyOf = ({ part, name, item }: Pick<PartField, 'part' | 'name' | 'item'>): string =>
  `${part}/${item ?? ''}/${name}`;
