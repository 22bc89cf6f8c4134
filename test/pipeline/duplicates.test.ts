import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { fingerprintOf } from '../../formats/fingerprint.ts';
import { currentStates } from '../../store/states.ts';
import { docx, filesOf, para, zip } from '../formats/office/build.ts';
import { example } from '../support/docai.ts';
import { ofStep, usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
const RESULTS =
  "(content, tables, classes, score, signature, signature_metadata, status, JSONExtractRaw(metadata, 'issues'), JSONExtractString(metadata, 'sha256'))";

test('the same bytes are parsed once, in one run or a later one, and each gets a whole row', async () => {
  const contract = readFileSync(example('signed-contract.pdf'));
  const { sync, put, remove, column, pool } = await pipelineOn({
    'a.pdf': contract,
    'b.pdf': contract,
    'c.PDF': contract,
  });
  const parse = vi.spyOn(pool, 'run');
  await sync();
  remove('a.pdf');
  put('renamed.pdf', contract);
  await sync();

  // Indexing runs for each name, on its twin's vectors.
  expect(parse.mock.calls.map(([, request]) => (request as { name: string }).name)).toEqual([
    'text-extraction',
    'signature-recognition',
    'indexing',
    'field-extraction',
    ...Array(3).fill('indexing'),
  ]);
  parse.mockRestore();
  const [first, ...others] = Object.values(await column(RESULTS, 'versions'));
  expect(first).toContain('["contract"]');
  expect(others).toEqual([first, first, first]);
  expect((await column(ofStep('classification', 'copied')))['renamed.pdf']).toBe('true');
});

test('another extension is read anew', async () => {
  const { sync, column } = await pipelineOn({
    'a.csv': 'item,price\nink,4\npen,2',
    'a.txt': 'item,price\nink,4\npen,2',
  });
  await sync();
  expect(await column('file_type')).toEqual({ 'a.csv': 'CSV', 'a.txt': 'TXT' });
});

test('an outdated result is not copied', async () => {
  const scan = readFileSync(example('receipt.png'));
  const pipeline = await pipelineOn({ 'a.png': scan }, { DOCAI_ENABLED_STEPS: 'text-extraction' });
  await pipeline.sync({}, pipeline.with({ DOCAI_OCR_ENABLE: 'false' }));
  pipeline.put('b.png', scan);
  await pipeline.sync();
  expect(await pipeline.column('status')).toEqual({ 'a.png': 'degraded', 'b.png': 'complete' });
});

test('files with the same text share a fingerprint', async () => {
  const word = zip(filesOf(docx(para('Notice') + para('The fee is 1.50 a day.'))));
  const { sync, column } = await pipelineOn({
    'a.docx': word,
    'b.md': '# NOTICE\r\n\r\nThe fee is\r\n1.50 a day.',
    'c.txt': 'Notice\nThe fee is 150 a day.',
  });
  await sync();
  const prints = await column("JSONExtractString(metadata, 'fingerprint')");
  expect(prints['a.docx']).toMatch(/^\w{64}$/);
  expect([prints['b.md'] === prints['a.docx'], prints['c.txt'] === prints['a.docx']]).toEqual([true, false]);
  expect(fingerprintOf([{ text: ' ' }])).toBeUndefined();
});

test('the documented query lists the groups', async () => {
  const { sync, store } = await pipelineOn({
    'a.txt': 'Same words.',
    'b.md': 'same  words.',
    'c.txt': 'Others.',
    'd.txt': '',
    'e.txt': '',
  });
  await sync();
  const [, query = ''] = /```sql\n(.*?)```/s.exec(readFileSync(packageFile('docs/sync.md'), 'utf8'))!;
  const groups = await store.connection.select<{ files: string[] }>(
    query.replace('FROM documents', `FROM ${store.names.of('documents')}`),
  );
  expect(groups).toEqual([
    {
      files: expect.arrayContaining([expect.stringMatching(/a\.txt$/), expect.stringMatching(/b\.md$/)]),
      distinct_bytes: 2,
    },
  ]);
});

test('what a person has said follows the same bytes through a rename, and so does taking it back', async () => {
  const { sync, put, remove, column, store, folder } = await pipelineOn(
    { 'a.txt': 'Dear Sir, the keys are under the mat.', 'other.txt': 'Dear Sir, the keys are lost.' },
    { DOCAI_ENABLED_STEPS: 'text-extraction,classification,signature-recognition' },
  );
  const keyOf = async (name: string) =>
    (await currentStates(store, [{ bucket: '_local', path: `${folder}/${name}` }]))[0]!;
  const rename = async (from: string, to: string) => {
    remove(from);
    put(to, 'Dear Sir, the keys are under the mat.');
    await sync();
  };
  const corrected = () => column("(class = 'resume', verdict)");
  await sync();
  await store.correct(await keyOf('a.txt'), { classes: ['resume'], verdict: 'signed' });
  await rename('a.txt', 'moved/b.md');
  expect(await corrected()).toEqual({ 'moved/b.md': [1, 'signed'], 'other.txt': [0, 'unsigned'] });

  await store.correct(await keyOf('moved/b.md'), { classes: null });
  await rename('moved/b.md', 'a.txt');
  expect(await corrected()).toEqual({ 'a.txt': [0, 'signed'], 'other.txt': [0, 'unsigned'] });
});
