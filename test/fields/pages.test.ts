import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDefinitions } from '../../fields/definitions.ts';
import { extractFields, type FieldsRequest } from '../../fields/extract-fields.ts';
import { makePdf } from '../formats/pdf/make-pdf.ts';
import { readFile } from '../formats/read-file.ts';
import { example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { doubted, germanInvoice, valuesOf } from './documents.ts';

async function fieldsOf(data: string | Buffer, classes: string[], more: Partial<FieldsRequest> = {}) {
  const { pages } = await readFile(typeof data === 'string' ? 'a.txt' : 'a.pdf', data);
  return extractFields({ pages, parts: [{ part: 1, classes }], ...more }, () => {}).fields;
}

test.each([[['invoice']], [[]]])(
  'an invoice with the classes %j gives what it prints, and no more',
  async (classes) => {
    const fields = await fieldsOf(await germanInvoice(), classes);
    expect(valuesOf(fields)).toEqual({
      invoice_number: 'RE-2031',
      date: '2025-03-04',
      due_date: '2025-03-18',
      supplier: 'Holzwerk Amsel GmbH',
      supplier_tax_id: 'DE811223344',
      customer: 'Praxis Dr. Lerche',
      currency: 'EUR',
      subtotal: '1250.00',
      tax: '237.50',
      total: '1487.50',
      iban: 'DE89370400440532013000',
      'line_items.description 0': 'Regal aus Eiche',
      'line_items.quantity 0': '2',
      'line_items.unit_price 0': '500.00',
      'line_items.amount 0': '1000.00',
      'line_items.description 1': 'Montage',
      'line_items.quantity 1': '5',
      'line_items.unit_price 1': '50.00',
      'line_items.amount 1': '250.00',
    });
    const total = fields.find(({ name }) => name === 'total')!;
    expect(total).toMatchObject({ text: '1.487,50', page: 1, source: 'page', doubt: undefined });
    expect(total.box![0]).toBeCloseTo(470 / 600, 2);
    expect(total.box![3]).toBeCloseTo(412 / 800, 2);
  },
);

test('sums that do not add up, and wrong check digits, go to review', async () => {
  const fields = await fieldsOf(await germanInvoice({ total: '1.847,50', iban: 'DE89 3704 0044 0532 0130 01' }), [
    'invoice',
  ]);
  expect(valuesOf(fields).total).toBe('1847.50');
  expect(doubted(fields)).toEqual(expect.arrayContaining(['subtotal', 'tax', 'total', 'iban']));
});

test('an invoice as plain text has fields without boxes', async () => {
  const text =
    'Factura\n\nFactura nº: 2025/118\nFecha: 14/02/2025\n\nBase imponible: 200,00 €\nIVA 21%: 42,00 €\nTotal: 242,00 €';
  const fields = await fieldsOf(text, ['invoice']);
  expect(valuesOf(fields)).toMatchObject({
    invoice_number: '2025/118',
    date: '2025-02-14',
    tax: '42.00',
    total: '242.00',
  });
  expect(fields.filter(({ box }) => box)).toEqual([]);
});

test('a letter that speaks of an invoice has no fields', async () => {
  const text =
    'Dear Ms Finch,\n\nThank you for the invoice of 3 March 2025, whose total we will pay soon.\n\nYours, Ada';
  expect(await fieldsOf(text, ['letter'])).toEqual([]);
});

test('each part of a packet has its own fields', async () => {
  const page =
    (number: string, total: string): Parameters<typeof makePdf>[0] =>
    (sheet) =>
      sheet.lines(
        [
          'INVOICE',
          `Invoice No.: ${number}`,
          'Date: 14 May 2025',
          'Consulting in the month of April, as agreed',
          `Total due: $${total}`,
        ],
        60,
        80,
      );
  const parts = [1, 2].map((part) => ({ part, firstPage: part, lastPage: part, classes: ['invoice'] }));
  const fields = await fieldsOf(await makePdf(page('A-101', '40.00'), page('B-202', '75.00')), [], { parts });
  expect(fields.filter(({ name }) => name === 'total')).toMatchObject([
    { part: 1, page: 1, value: '40.00' },
    { part: 2, page: 2, value: '75.00' },
  ]);
});

test('a lease gives its term and its rent by period', async () => {
  const fields = await fieldsOf(readFileSync(example('lease.pdf')), ['contract', 'lease']);
  expect(valuesOf(fields)).toMatchObject({ end_date: '2040-12-31', term: 'P15Y', jurisdiction: 'Ohio' });
  expect(fields.filter(({ name }) => name === 'party')).toHaveLength(2);
  expect(fields.filter(({ name }) => name === 'rent.monthly')).toHaveLength(15);
});

test('a printed form gives what is filled in and ticked', async () => {
  const fields = await fieldsOf('Surname: Quill\n\nPhone: ________\n\n☒ Married ☐ Single', ['form']);
  expect(valuesOf(fields)).toEqual({ Surname: 'Quill', Married: 'true' });
});

const definitionsOf = (yaml: string) => readDefinitions(join(temporaryFolder({ 'f.yaml': yaml }), 'f.yaml'));

test("the user's own fields are found by label or pattern, in their classes only", async () => {
  const { fields: definitions } = await definitionsOf(`
    - { name: job, type: identifier, labels: [Vorgang] }
    - { name: pay_by, type: date, pattern: 'bis zum (\\S+)' }
    - { name: customer_number, type: number, labels: [Kundennummer], classes: [contract] }
    - { name: policy, labels: [Police] }`);
  const found = valuesOf(await fieldsOf(await germanInvoice(), ['invoice'], { definitions }));
  expect(found).toMatchObject({ job: 'K-77', pay_by: '2025-03-18' });
  expect([found.customer_number, found.policy]).toEqual([undefined, undefined]);
});

test('a label that stands alone counts before a longer one that ends with it', async () => {
  const { fields: definitions } = await definitionsOf('- { name: signed, type: date, labels: [Date] }');
  const fields = await fieldsOf('Start Date: 1 May 2025\n\nDate: 14 April 2025', ['letter'], { definitions });
  expect(fields).toMatchObject([{ name: 'signed', value: '2025-04-14', doubt: undefined }]);
});

test.each([
  ['- { name: total, labels: [Sum] }', 'built-in'],
  ['- { name: a }', 'give labels, a pattern or a description'],
  ['- { name: a, pattern: "(" }', 'no regular expression'],
])('the definition %s is refused', async (yaml, message) => {
  await expect(definitionsOf(yaml)).rejects.toThrow(message);
});

test.each([
  ['credit_note', 0.44, 'invoice', undefined],
  ['credit_note', 1, 'credit_note', undefined],
  ['purchase_order', 0.44, 'purchase_order', 'It may be an invoice.'],
])('an invoice that is classed %s at %d is read as %s', async (label, score, kind, doubt) => {
  const fields = await fieldsOf(await germanInvoice(), [], { parts: [{ part: 1, classes: [label], score }] });
  expect(fields.find(({ name }) => name === 'total')).toMatchObject({ kind, doubt });
});
