import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { documentsCsv } from '../../web/documents-csv.ts';
import { cii, germanInvoice, UBL_CREDIT_NOTE } from '../fields/documents.ts';
import { usePipelines } from '../support/pipeline.ts';

const newPipeline = usePipelines();

test('the column of totals adds up: a credit note is negative, and an invoice with its XML counts once', async () => {
  const hybrid = await germanInvoice({}, (_, document) => document.attach(Buffer.from(cii()), 'factur-x.xml'));
  const { store, settings, sync } = await newPipeline(
    { 'hybrid.pdf': hybrid, 'credit.xml': UBL_CREDIT_NOTE },
    { DOCAI_ENABLED_STEPS: 'text-extraction,classification,field-extraction' },
  );
  await sync();
  const csv = await text(await documentsCsv(store, {}, settings));
  const rows = parse<Record<string, string>>(csv, { bom: true, columns: true });
  expect(rows.map(({ path, date, total }) => [path!.split('/').at(-1), date, Number(total)])).toEqual([
    ['credit.xml', '2025-03-20', -59.5],
    ['hybrid.pdf', '2025-03-04', 1487.5],
    ['factur-x.xml', '', 0],
  ]);
});
