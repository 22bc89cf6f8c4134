import { expect, test, vi } from 'vitest';
import { correctField } from '../../pipeline/field-corrections.ts';
import { backfillJobs } from '../../pipeline/redo.ts';
import { purge } from '../../store/purge.ts';
import { findReplacedSets } from '../../store/replaced-sets.ts';
import { currentStates } from '../../store/states.ts';
import { HEIGHT, makePdf } from '../formats/pdf/make-pdf.ts';
import { usePipelines } from '../support/pipeline.ts';
import { cii, germanInvoice, inColumns, UBL_CREDIT_NOTE } from './documents.ts';

const newPipeline = usePipelines();

async function pipelineOn(files: Record<string, string | Uint8Array>) {
  const steps = 'text-extraction,classification,field-extraction';
  const pipeline = await newPipeline(files, { DOCAI_ENABLED_STEPS: steps });
  const { store, settings, folder, runner } = pipeline;
  await pipeline.sync();
  return {
    ...pipeline,
    select: (columns: string, view: Parameters<typeof store.names.of>[0], rest = '') =>
      store.connection.select(`SELECT basename(file_path) AS file, ${columns} FROM ${store.names.of(view)} ${rest}`),
    async correct(file: string, name: string, values: string[] | null, item?: number) {
      const [document] = await currentStates(store, [{ bucket: '_local', path: `${folder}/${file}` }]);
      await correctField(store, settings, document!, { name, values, item });
    },
    backfill: () =>
      pipeline.work(backfillJobs('field-extraction', { force: true }, runner, { due: 0, upToDate: 0, unfit: 0 })),
  };
}

const hybrid = (total?: string) =>
  germanInvoice({}, (_, document) => document.attach(Buffer.from(cii(total)), 'factur-x.xml'));

test('exact data comes first, counts once, and is not read again by a backfill', async () => {
  const { select, backfill, source, store, remove, sync } = await pipelineOn({
    'hybrid.pdf': await hybrid(),
    'wrong.pdf': await hybrid('9487.50'),
    'credit.xml': UBL_CREDIT_NOTE,
  });
  const invoices = () =>
    select('kind, supplier, toFloat64(tax) AS vat, toFloat64(total) AS gross', 'invoices', 'ORDER BY file');
  const supplier = 'Holzwerk Amsel GmbH';
  const expected = [
    { file: 'credit.xml', kind: 'credit_note', supplier, vat: null, gross: -59.5 },
    { file: 'hybrid.pdf', kind: 'invoice', supplier, vat: 237.5, gross: 1487.5 },
    { file: 'wrong.pdf', kind: 'invoice', supplier, vat: 237.5, gross: 9487.5 },
  ];
  expect(await invoices()).toEqual(expected);
  expect(await select('source, page, number, doubt', 'fields', "WHERE name = 'total' ORDER BY file")).toEqual([
    { file: 'credit.xml', source: 'data', page: null, number: 59.5, doubt: '' },
    { file: 'hybrid.pdf', source: 'data', page: 1, number: 1487.5, doubt: '' },
    {
      file: 'wrong.pdf',
      source: 'data',
      page: null,
      number: 9487.5,
      doubt: 'The page shows 1487.50, and the attached data says 9487.50.',
    },
  ]);
  expect(
    await select('item, description, toFloat64(amount) AS net', 'lineItems', "WHERE kind = 'credit_note'"),
  ).toEqual([{ file: 'credit.xml', item: 0, description: 'Montage', net: -50 }]);

  const replaced = async () =>
    (await findReplacedSets(store, '', { settledSeconds: 0, abandonedSeconds: 3600 })).slices;
  expect(await replaced()).toEqual([]);
  const read = vi.spyOn(source, 'read');
  await backfill();
  expect(read).not.toHaveBeenCalled();
  expect(await invoices()).toEqual(expected);
  // The two attachments have rows of their own.
  expect(await replaced()).toHaveLength(5);

  remove('credit.xml');
  await sync();
  await purge(store, {});
  expect(await select('kind', 'slices', "WHERE file = 'credit.xml'")).toEqual([]);
});

test("a PDF form's values stand under their labels", async () => {
  const form = await makePdf((sheet, document) => {
    const at = (x: number, y: number, width: number) => ({ x, y: HEIGHT - y - 4, width, height: 16 });
    sheet.text('Tenant:', 60, 200).text('Floor:', 60, 230).text('Pets allowed', 80, 260).text('Smoking', 80, 290);
    const fields = document.getForm();
    fields.createTextField('t1').addToPage(sheet.page, at(102, 200, 200));
    fields.getTextField('t1').setText('Ada Quill');
    fields.createTextField('t2').addToPage(sheet.page, at(102, 230, 200));
    fields.createCheckBox('c1').addToPage(sheet.page, at(60, 260, 14));
    fields.getCheckBox('c1').check();
    fields.createCheckBox('c2').addToPage(sheet.page, at(60, 290, 14));
  });
  const { select } = await pipelineOn({ 'form.pdf': form });
  expect(await select('name, value, source', 'fields', 'ORDER BY name')).toEqual([
    { file: 'form.pdf', name: 'Pets allowed', value: 'true', source: 'data' },
    { file: 'form.pdf', name: 'Tenant', value: 'Ada Quill', source: 'data' },
  ]);
});

test("a correction wins, outlasts a backfill, and teaches its issuer's next invoice only", async () => {
  const { select, correct, backfill, put, sync } = await pipelineOn({ 'a.pdf': await germanInvoice() });
  const values = (name: string) => select('value, source', 'fields', `WHERE name = '${name}' ORDER BY file`);
  await expect(correct('a.pdf', 'total', ['1.487,5O'])).rejects.toThrow('must be a number');
  await expect(correct('a.pdf', 'totl', ['1'])).rejects.toThrow('There is no field "totl"');

  await correct('a.pdf', 'order_number', ['K-77']);
  await correct('a.pdf', 'due_date', []);
  await backfill();
  put('b.pdf', await germanInvoice({ number: 'RE-2099', job: 'M-512' }));
  put('other.pdf', await germanInvoice({ job: 'X-1', iban: 'DE02 1203 0000 0000 2020 51' }));
  await sync();
  expect(await values('order_number')).toEqual([
    { file: 'a.pdf', value: 'K-77', source: 'person' },
    { file: 'b.pdf', value: 'M-512', source: 'page' },
  ]);
  expect(await values('due_date')).toEqual([{ file: 'other.pdf', value: '2025-03-18', source: 'page' }]);

  await correct('a.pdf', 'order_number', null);
  await backfill();
  expect(await values('order_number')).toEqual([]);
});

test('a correction of a line item teaches its column, and one of a contract its clause', async () => {
  const invoice = (first: string, second: string) =>
    inColumns(`INVOICE|||Invoice No: 4471
      VAT No: GB884221067

      Description||Ordered|Shipped|Amount
      Copier paper||${first}|210.00
      Toner||${second}|90.00
      |||Total due|£300.00`);
  const contract = (name: string, start: string) =>
    `SERVICES AGREEMENT\n\nThis Agreement is made as of 1 May 2025 between Alder Tools Inc. (the "Provider") and ${name} (the "Client").\n\nThe machines are switched on for the Client on ${start} at noon.\n\nThis Agreement is governed by the laws of Ohio.`;
  const { select, correct, put, sync } = await pipelineOn({
    'a.pdf': await invoice('12|10', '3|2'),
    'a.txt': contract('Birch Foods LLC', '9 June 2025'),
  });
  await correct('a.pdf', 'line_items.quantity', ['10'], 0);
  await correct('a.txt', 'effective_date', ['2025-06-09']);
  put('b.pdf', await invoice('9|7', '5|4'));
  put('b.txt', contract('Cedar Mills Ltd.', '2 July 2025'));
  put('other.txt', contract('Cedar Mills Ltd.', '2 July 2025').replace(/^(?:SERVICES|This|The)/gm, 'Now $&'));
  await sync();
  const taught = "name IN ('line_items.quantity', 'effective_date') AND NOT startsWith(file, 'a.')";
  expect(await select('item, value', 'fields', `WHERE ${taught} ORDER BY file, item`)).toEqual([
    { file: 'b.pdf', item: 0, value: '7' },
    { file: 'b.pdf', item: 1, value: '4' },
    { file: 'b.txt', item: null, value: '2025-07-02' },
    { file: 'other.txt', item: null, value: '2025-05-01' },
  ]);
});
