import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { Failure } from '../../core/errors.ts';
import type { Outcome, StepName } from '../../core/step-state.ts';
import { formatOf } from '../../formats/index.ts';
import { backfillJobs } from '../../pipeline/redo.ts';
import { currentStates } from '../../store/states.ts';
import { makePdf, PROSE } from '../formats/pdf/make-pdf.ts';
import { example } from '../support/docai.ts';
import { CAUSE, ofStep, usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
type Pipeline = Awaited<ReturnType<typeof pipelineOn>>;
const FILES = { 'a.txt': 'Invoice 17. Total due: 40 EUR.', 'b.txt': 'Dear Sir, thank you. Yours sincerely, Ann' };

async function backfill(pipeline: Pipeline, step: StepName, options = {}, runner = pipeline.runner) {
  const counts = { due: 0, upToDate: 0, unfit: 0 };
  const reports = await pipeline.work(backfillJobs(step, options, runner, counts), runner);
  return { ...counts, ...Object.fromEntries(reports.map((report) => [report.step, report])) };
}

/** Makes a file's text look as if another release had read it, by writing its outcome again. */
async function asIfReadBy({ store, folder }: Pipeline, name: string, changes: Partial<Outcome>) {
  const [document] = await currentStates(store, [{ bucket: LOCAL_BUCKET, path: join(folder, name) }]);
  const { stamp, refusal, ...stored } = document!.outcomes['text-extraction']!;
  const times = { attempts: 1, startedAt: new Date(0), finishedAt: new Date() };
  const outcome = { ...stored, ...times, issues: refusal ? [refusal] : [], ...changes };
  await store.writeCompletion(document!, { step: 'text-extraction', outcome, replaces: stamp });
}

/** The names of the files that a backfill of the text would read, each with the steps that would run. */
async function planned({ runner }: Pipeline, options = {}) {
  const steps: Record<string, string[]> = {};
  for await (const jobs of backfillJobs('text-extraction', options, runner, { due: 0, upToDate: 0, unfit: 0 }))
    for (const { document, order } of jobs) steps[document.path.split('/').at(-1)!] = Object.keys(order);
  return steps;
}

test('it runs where a result is missing, reads no file for a class, and then has nothing to do', async () => {
  const pipeline = await pipelineOn({ ...FILES, 'empty.txt': '' });
  await pipeline.sync({}, pipeline.with({ DOCAI_ENABLED_STEPS: 'text-extraction' }));
  const read = vi.spyOn(pipeline.source, 'read');
  expect(await backfill(pipeline, 'classification', { dryRun: true })).toEqual({ due: 2, upToDate: 0, unfit: 1 });
  expect(await backfill(pipeline, 'classification', { bucket: 'other' })).toEqual({ due: 0, upToDate: 0, unfit: 0 });
  expect(await backfill(pipeline, 'classification')).toMatchObject({ classification: { processed: 2, changed: 2 } });
  expect(read).not.toHaveBeenCalled();
  expect((await pipeline.column('classes'))['a.txt']).toBe('["invoice"]');
  expect(await backfill(pipeline, 'classification')).toEqual({ due: 0, upToDate: 2, unfit: 1 });
  expect(await backfill(pipeline, 'classification', { force: true })).toMatchObject({
    classification: { processed: 2, changed: 0 },
  });
});

test('a new version runs the step and those after it, and a document that fails keeps its result', async () => {
  const pipeline = await pipelineOn(FILES);
  await pipeline.sync();
  for (const name of Object.keys(FILES)) await asIfReadBy(pipeline, name, { version: 'old' });
  const read = pipeline.source.read.bind(pipeline.source);
  vi.spyOn(pipeline.source, 'read').mockImplementation((key) =>
    key.path.endsWith('a.txt') ? Promise.reject(new Failure('parser-crashed', 'Broken.')) : read(key),
  );

  const result = await backfill(pipeline, 'text-extraction');
  expect(result).toMatchObject({
    'text-extraction': {
      status: 'failed',
      processed: 1,
      changed: 0,
      failed: 1,
      failed_documents: [{ reason: 'parser-crashed: Broken.' }],
    },
    classification: { processed: 1, skipped: 1 },
  });
  expect(result).not.toHaveProperty('signature-recognition');
  expect(await pipeline.column('(content, status)')).toEqual({
    'a.txt': [FILES['a.txt'], 'complete'],
    'b.txt': [FILES['b.txt'], 'complete'],
  });
  expect((await pipeline.column(ofStep('text-extraction', 'version')))['a.txt']).toBe('"old"');
});

test('a row that waits only for a step that is then switched off is released by the sweep', async () => {
  const pipeline = await pipelineOn(FILES, { DOCAI_ENABLED_STEPS: 'classification' });
  await pipeline.sync();
  // A listing that has the hash, as a bucket's does, would not make the sweep look at the files.
  const rows = await currentStates(pipeline.store, (await pipeline.source.list([pipeline.folder])).files);
  const files = rows.map(({ bucket, path, hash }) => ({ bucket, path, listed: { hash } }));
  vi.spyOn(pipeline.source, 'pages').mockImplementation(async function* () {
    yield { files, skipped: [], unreadable: [] };
  });
  expect(await pipeline.column('status')).toEqual({ 'a.txt': 'pending', 'b.txt': 'pending' });
  await pipeline.sync({}, pipeline.with({ DOCAI_ENABLED_STEPS: 'none' }));
  expect(await pipeline.column('status')).toEqual({ 'a.txt': 'complete', 'b.txt': 'complete' });
});

test('a class that is older than its text is outdated', async () => {
  const pipeline = await pipelineOn(FILES);
  await pipeline.sync();
  const jobs = backfillJobs('text-extraction', { force: true }, pipeline.runner, { due: 0, upToDate: 0, unfit: 0 });
  // As if the process had died between the two steps.
  async function* textOnly() {
    for await (const group of jobs)
      yield group.map(({ document, order }) => ({ document, order: { 'text-extraction': order['text-extraction']! } }));
  }
  await pipeline.work(textOnly());
  expect(await backfill(pipeline, 'classification', { dryRun: true })).toMatchObject({ due: 2 });
});

test.each([
  ['DOCAI_MAX_FILE_SIZE', '100', 'too-large'],
  ['DOCAI_MAX_PAGES', '1', 'too-many-pages'],
])('a refusal for %s is outdated once that is raised', async (variable, limit, code) => {
  const page = (sheet: { lines(lines: string[], x: number, y: number): unknown }) => sheet.lines(PROSE, 70, 100);
  const pipeline = await pipelineOn({ 'a.pdf': await makePdf(page, page) });
  const strict = pipeline.with({ [variable]: limit });
  await pipeline.sync({}, strict);
  expect(await pipeline.column(CAUSE)).toEqual({ 'a.pdf': code });
  expect(await backfill(pipeline, 'text-extraction', {}, strict)).toMatchObject({ due: 0 });
  expect((await pipeline.sync()).leftAlone.refused).toBe(1);

  await backfill(pipeline, 'text-extraction');
  expect(await pipeline.column("(status, JSONExtractString(signature_metadata, 'verdict'))")).toEqual({
    'a.pdf': ['complete', 'unsigned'],
  });
});

test('a new reader, a new OCR and a new format each outdate only their own files', async () => {
  const files = {
    'a.txt': FILES['a.txt'],
    'b.csv': 'item,price\nink,4\npen,2',
    'broken.pdf': '%PDF-1.7 and no more',
    'scan.png': readFileSync(example('receipt.png')),
    'unknown.bin': Buffer.from([0, 1, 2, 255, 0, 3]),
  };
  const steps = ['text-extraction', 'classification', 'signature-recognition'];
  const pipeline = await pipelineOn(files, { DOCAI_ENABLED_STEPS: steps.join() });
  await pipeline.sync();
  const versions = await pipeline.column("JSONExtractString(metadata, 'steps', 'text-extraction', 'version')");
  expect(await planned(pipeline)).toEqual({});

  const csv = formatOf('CSV')!;
  csv.version++;
  onTestFinished(() => void csv.version--);
  expect(await planned(pipeline)).toEqual({ 'b.csv': steps.slice(0, 2) });

  await asIfReadBy(pipeline, 'scan.png', { version: String(versions['scan.png']).replace(/ocr-\d+/, 'ocr-0') });
  await asIfReadBy(pipeline, 'unknown.bin', { version: 'formats-00000000' });
  // A file that can now be read must also be searched for signatures again.
  expect(await planned(pipeline)).toEqual({
    'b.csv': steps.slice(0, 2),
    'scan.png': steps.slice(0, 2),
    'unknown.bin': steps,
  });

  // Release 0.1.0 stored this version for every file.
  for (const name of Object.keys(files)) await asIfReadBy(pipeline, name, { version: '2' });
  const namesFor = async (options: object) => Object.keys(await planned(pipeline, options));
  expect(await namesFor({})).toEqual(Object.keys(files));
  expect(await namesFor({ types: ['TXT', 'PDF'] })).toEqual(['a.txt', 'broken.pdf']);
  expect(await namesFor({ codes: ['unknown-type'] })).toEqual(['unknown.bin']);
  expect(await namesFor({ types: ['TXT'], codes: ['corrupt'] })).toEqual([]);

  await backfill(pipeline, 'text-extraction', { codes: ['unknown-type', 'corrupt'] });
  expect(await namesFor({})).toEqual(['a.txt', 'b.csv', 'scan.png']);
});
