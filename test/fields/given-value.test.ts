import { expect, test } from 'vitest';
import { BUILT_IN_FIELDS } from '../../core/fields.ts';
import { valueMeant } from '../../fields/given-value.ts';

const GERMAN = 'Netto 1.250,00 EUR, zahlbar bis 18.03.2025';
const meant = (name: string, text: string, how: string, document = GERMAN) =>
  valueMeant({ name, type: BUILT_IN_FIELDS[name]!, text, isPicked: how === 'picked' }, document);

test.each([
  ['total', '1.487,50 €', 'typed', '1487.50'],
  ['total', '-$1,200.00', 'typed', '-1200.00'],
  ['line_items.quantity', '1.250', 'typed', '1.250'],
  ['line_items.quantity', '1.250', 'picked', '1250'],
  ['total', 'Summe: 99,50 EUR', 'picked', '99.50'],
  ['date', '4. März 2025', 'typed', '2025-03-04'],
  ['term', '18 months', 'typed', 'P18M'],
  ['iban', 'de89 3704 0044 0532 0130 00', 'typed', 'DE89370400440532013000'],
  ['currency', '€', 'picked', 'EUR'],
  ['party', 'Quay Road, Inc.,', 'picked', 'Quay Road, Inc.'],
])('the %s %j, %s, is %j', (name, text, how, value) => expect(meant(name, text, how)).toBe(value));

test.each([
  ['total', '12O.50', 'typed', 'must be a number'],
  ['total', '2 500,00 1.000,00', 'picked', 'must be a number'],
  ['date', '2025-02-30', 'typed', 'must be a date'],
  ['date', '04/03/2025', 'picked', 'the day or the month'],
])('the %s %j, %s, is refused', (name, text, how, cause) => expect(() => meant(name, text, how, '')).toThrow(cause));
