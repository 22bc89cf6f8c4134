import { renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { currentStates } from '../../store/states.ts';
import { germanInvoice } from '../fields/documents.ts';
import { usePipelines } from '../support/pipeline.ts';

const newPipeline = usePipelines();
const STEPS = { DOCAI_ENABLED_STEPS: 'text-extraction,classification,field-extraction' };

test('a step takes the class from memory, and does not read it back for each file', async () => {
  const notes = Array.from({ length: 20 }, (_, at) => [`${at}.txt`, `Note number ${at}.`]);
  const { store, sync, column } = await newPipeline(Object.fromEntries(notes), STEPS);
  const select = vi.spyOn(store.connection, 'select');
  await sync();
  expect(select.mock.calls.filter(([query]) => query.includes('{"classes":'))).toEqual([]);
  select.mockRestore();
  expect(Object.values(await column('status'))).toEqual(Array(20).fill('complete'));
});

test("the fields of a renamed file go by a person's class, and not by the model's", async () => {
  const { store, folder, sync } = await newPipeline({ 'a.pdf': await germanInvoice() }, STEPS);
  await sync();
  const [document] = await currentStates(store, [{ bucket: '_local', path: `${folder}/a.pdf` }]);
  await store.correct(document!, { classes: ['purchase_order'] });
  renameSync(`${folder}/a.pdf`, `${folder}/b.pdf`);
  await sync({ allowMassDelete: true });
  expect(await store.connection.select(`SELECT kind FROM ${store.names.of('invoices')}`)).toEqual([
    { kind: 'purchase_order' },
  ]);
});
