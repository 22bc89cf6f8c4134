// What a document's page reads and writes.
import { expect, test } from 'vitest';
import { correctField, type FieldGiven } from '../../pipeline/field-corrections.ts';
import { membersOf } from '../../store/browse.ts';
import { fieldReviewOf, listedAfterCorrection } from '../../store/corrections.ts';
import { fieldsOf } from '../../store/fields.ts';
import { uncorrectedTexts } from '../../store/models.ts';
import { blocksOf, portionsOf, siblingsOf, wordsOf } from '../../store/reading.ts';
import { findVersion } from '../../store/reports.ts';
import { currentStates } from '../../store/states.ts';
import { Store } from '../../store/store.ts';
import { germanInvoice } from '../fields/documents.ts';
import { zipOf } from '../support/containers.ts';
import { LaggingReads } from '../support/lagging-reads.ts';
import { usePipelines } from '../support/pipeline.ts';

const newPipeline = usePipelines();

async function stored(name: string, content: string | Buffer, steps = 'text-extraction') {
  const pipeline = await newPipeline({ [name]: content }, { DOCAI_ENABLED_STEPS: steps });
  await pipeline.sync();
  const [key] = await currentStates(pipeline.store, [{ bucket: '_local', path: `${pipeline.folder}/${name}` }]);
  return { ...pipeline, key: key! };
}

test('a long page comes in portions that leave nothing out, and a passage is found in its own', async () => {
  const rows = Array.from({ length: 9000 }, (_, row) => `Crate ${row},to be kept cool and dry 😀`);
  const { store, key } = await stored('stock.csv', ['Item,Note', ...rows].join('\n'));
  const portions = await portionsOf(store, key, 1, ['Item\tNote', 'Crate 8998\t', 'Crate 8999\t']);
  expect(portions.map(({ holds }) => holds)).toEqual([1, 2]);
  const blocks = (await Promise.all(portions.map((portion) => blocksOf(store, key, 1, portion)))).flat();
  expect(blocks.map(({ headerRows }) => headerRows)).toEqual([1, 0]);
  expect(blocks.flatMap(({ text }) => text.replaceAll('\t', ',').split('\n'))).toEqual(['Item,Note', ...rows]);
  expect(await portionsOf(store, key, 2)).toEqual([]);
});

test('a file inside another knows its neighbours', async () => {
  const { store, key } = await stored('in.zip', zipOf({ 'a.txt': 'One.', 'b.txt': 'Two.', 'c.txt': 'Three.' }));
  const [a, b, c] = (await membersOf(store, key, 9)).map((member) => ({ ...member, path: member.file_path }));
  expect(await Promise.all([a!, b!, c!].map((member) => siblingsOf(store, member, key)))).toEqual([
    { place: 1, count: 3, previous: null, next: b!.id },
    { place: 2, count: 3, previous: a!.id, next: c!.id },
    { place: 3, count: 3, previous: b!.id, next: null },
  ]);
});

test('a correction is read back from a replica that lags, and so is its undoing', async () => {
  const { store, key } = await stored('a.txt', 'Some words.');
  const lagging = new Store(new LaggingReads(store.connection, 3).connection, store.names);
  for (const [verdict, shown] of [
    ['invalid', 'invalid'],
    [null, 'unchecked'],
  ] as const)
    expect((await listedAfterCorrection(lagging, key, await lagging.correct(key, { verdict }))).verdict).toBe(shown);
});

test('each correction keeps who made it, and a picked value keeps its place', async () => {
  const steps = 'text-extraction,classification,field-extraction';
  const { store, settings, key } = await stored('a.pdf', await germanInvoice(), steps);
  const correct = (given: FieldGiven, by?: string) => correctField(store, settings, key, given, { by });
  const field = async (name: string) => (await fieldsOf(store, key)).find((each) => each.name === name);

  expect(await uncorrectedTexts(store, '', 10, 5)).toMatchObject([{ path: key.path }]);
  await store.correct(key, { classes: ['receipt'], accepted: true, fieldsAccepted: true, by: 'Zoë "Z"' });
  expect(await uncorrectedTexts(store, '', 10, 5)).toEqual([]);
  await store.correct(key, { verdict: 'signed', by: 'ada' });
  const { metadata, signature_metadata } = (await findVersion(store, key.id))!;
  expect([metadata.classification!.correction, metadata.accepted, signature_metadata.correction]).toEqual([
    { at: expect.any(String), by: 'Zoë "Z"' },
    { at: expect.any(String), by: 'Zoë "Z"' },
    { at: expect.any(String), by: 'ada', found: 'unchecked' },
  ]);
  await store.correct(key, { verdict: 'unsigned' });
  expect((await findVersion(store, key.id))!.signature_metadata.correction).not.toHaveProperty('by');

  const { text, box } = (await wordsOf(store, key, 1)).find(({ text }) => text === '1.000,00')!;
  await correct({ name: 'total', values: [text], picked: { page: 1, box } }, 'ada');
  expect(await field('total')).toMatchObject({ value: '1000.00', text, page: 1, box, reviewed_by: 'ada' });
  await correct({ name: 'total', values: ['1.000,50'] });
  expect(await field('total')).toMatchObject({ value: '1000.50', text: '', box, reviewed_by: '' });
  await correct({ name: 'due_date', values: [] });
  expect(await fieldReviewOf(store, key)).toMatchObject({ accepted: { by: 'Zoë "Z"' }, removed: ['1//due_date'] });
});
