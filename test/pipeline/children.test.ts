import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { Failure } from '../../core/errors.ts';
import { ingest } from '../../pipeline/ingest.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';
import { backfillJobs, deadLetterJobs } from '../../pipeline/redo.ts';
import { runSteps } from '../../pipeline/runner.ts';
import { createOrFindRow } from '../../steps/create-or-find-row.ts';
import { listDocuments } from '../../store/browse.ts';
import { keyColumns } from '../../store/partial-rows.ts';
import { purge } from '../../store/purge.ts';
import { summarise } from '../../store/reports.ts';
import { stateOf } from '../../store/states.ts';
import { lanesOn, runWhole } from '../support/batched-lane.ts';
import { attached, FIVE_ROWS, fiveFiles, mailOf, zipOf } from '../support/containers.ts';
import { CAUSE, ofStep, usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
const TEXT_ONLY = { DOCAI_ENABLED_STEPS: 'text-extraction' };
const texts = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.txt`, `Text number ${at}.`]));
type Pipeline = Awaited<ReturnType<typeof pipelineOn>>;
const at = ({ folder }: Pipeline, name: string) => ({ bucket: LOCAL_BUCKET, path: join(folder, name) });
const backfill = (pipeline: Pipeline, runner = pipeline.runner, force = false) =>
  pipeline.work(backfillJobs('text-extraction', { force }, runner, { due: 0, upToDate: 0, unfit: 0 }), runner);

/** Leaves a file as a worker does that dies after the file's own steps, with its children pending. */
async function readParentOnly(pipeline: Pipeline, name: string) {
  const document = (await createOrFindRow(at(pipeline, name), pipeline.runner))!;
  await (
    await runSteps(document, ['text-extraction'], pipeline.runner)
  ).stored;
}

/** A process that has unpacked nothing yet. */
async function inNewProcess(pipeline: Pipeline, work: (runner: Pipeline['runner']) => Promise<unknown>) {
  const pool = new ParserPool(pipeline.settings);
  await work({ ...pipeline.runner, pool }).finally(() => pool.close());
}

test('a ZIP that holds a mail with three files gives five rows, and overwriting and deleting it leaves none', async () => {
  const pipeline = await pipelineOn({ 'in.zip': fiveFiles(), 'other.txt': 'It stays.' });
  const { column, store } = pipeline;
  const other = { 'other.txt': expect.anything() };
  await pipeline.sync();

  expect(await column('(file_type, status, signature)')).toEqual({ ...FIVE_ROWS, ...other });
  const [ids, parents] = [await column('id'), await column('parent_id')];
  expect(parents).toMatchObject({
    'in.zip': null,
    'in.zip!/mail.eml': ids['in.zip'],
    'in.zip!/mail.eml!/receipt.png': ids['in.zip!/mail.eml'],
  });
  expect((await column('content'))['in.zip!/mail.eml!/receipt.png']).toMatch(/total/i);
  expect(JSON.parse((await column('metadata'))['in.zip!/mail.eml'] as string)).toMatchObject({
    members: 3,
    refusedMembers: ['damaged.pdf'],
    mail: { subject: 'The signed contract' },
  });
  expect(await listDocuments(store, { parent: ids['in.zip!/mail.eml'] as string }, { limit: 9 })).toHaveLength(3);
  expect(await listDocuments(store, { prefix: at(pipeline, 'in.zip').path }, { limit: 9 })).toHaveLength(5);
  expect(await listDocuments(store, { type: 'ZIP', review: true }, { limit: 9 })).toEqual([]);
  expect(await summarise(store, [at(pipeline, 'in.zip')])).toHaveLength(5);
  expect(Object.values((await pipeline.sync()).drift)).toEqual([0, 0, 0, 0]);

  pipeline.put('in.zip', zipOf({ 'new.txt': 'New words.' }));
  await pipeline.sync();
  expect(await column('content')).toEqual({ 'in.zip': '', 'in.zip!/new.txt': 'New words.', ...other });
  expect(await purge(store, {})).toMatchObject({ versions: 0 });

  pipeline.remove('in.zip');
  expect(await pipeline.sync()).toMatchObject({ drift: { gone: 1 }, held: 0 });
  expect(await column('id')).toEqual(other);
  expect(await purge(store, { prefix: at(pipeline, 'in.zip').path })).toMatchObject({ files: 1, versions: 7 });
  expect(await column('id', 'versions')).toEqual(other);
});

test('children count on neither side of the guard against mass deletes', async () => {
  const pipeline = await pipelineOn({ 'a.zip': zipOf(texts(9)), ...texts(3) }, TEXT_ONLY);
  await pipeline.sync();
  pipeline.remove(...Object.keys(texts(3)));
  expect((await pipeline.sync()).stopped).toMatch(/^3 of 4 files/);
});

test('a real key that is spelled like a child stays apart from it, with the same bytes too', async () => {
  const pipeline = await pipelineOn({ 'a.zip': zipOf({ 'x.txt': 'Same.' }), 'a.zip!/x.txt': 'Same.' }, TEXT_ONLY);
  const { store } = pipeline;
  const namesakes = async () =>
    (await listDocuments(store, { prefix: at(pipeline, 'a.zip!/x.txt').path }, { limit: 9 }))
      .map(({ parent_id, status }) => `${parent_id ? 'child' : 'own'} ${status}`)
      .sort();
  await pipeline.sync();
  expect(await namesakes()).toEqual(['child complete', 'own complete']);
  expect(Object.values((await pipeline.sync()).drift)).toEqual([0, 0, 0, 0]);

  pipeline.remove('a.zip!');
  await pipeline.sync();
  expect(await purge(store, {})).toMatchObject({ files: 1, versions: 1 });
  expect(await namesakes()).toEqual(['child complete']);
});

test('a renamed parent is not parsed again, and one that comes back has its children again', async () => {
  const mail = mailOf('Hello.', attached('a.txt', 'Attached words.'));
  const pipeline = await pipelineOn({ 'old.eml': mail }, TEXT_ONLY);
  await pipeline.sync();
  pipeline.remove('old.eml');
  pipeline.put('new.eml', mail);
  await pipeline.sync();
  expect(await pipeline.column(ofStep('text-extraction', 'copied'))).toEqual({
    'new.eml': 'true',
    'new.eml!/a.txt': 'true',
  });

  pipeline.put('old.eml', mail);
  await createOrFindRow(at(pipeline, 'old.eml'), pipeline.runner);
  expect(await pipeline.column('content')).toMatchObject({ 'old.eml!/a.txt': 'Attached words.' });
  expect((await pipeline.column('file_hash'))['old.eml!/a.txt']).toBe(
    createHash('md5').update('Attached words.').digest('hex'),
  );
});

test('ingest goes on with the children that a kill has left, and reads their root once', async () => {
  const pipeline = await pipelineOn({ 'a.zip': zipOf(texts(5)) }, TEXT_ONLY);
  await readParentOnly(pipeline, 'a.zip');
  expect(Object.values(await pipeline.column('status')).sort()).toEqual(['complete', ...Array(5).fill('pending')]);

  const read = vi.spyOn(pipeline.source, 'read');
  await inNewProcess(pipeline, (runner) => ingest([at(pipeline, 'a.zip')], runner));
  expect(Object.values(await pipeline.column('status'))).toEqual(Array(6).fill('complete'));
  expect(read).toHaveBeenCalledTimes(1);
});

test('children fail when their root cannot be read, and a retry follows a root that has changed', async () => {
  const pipeline = await pipelineOn({ 'a.zip': zipOf(texts(2)) }, TEXT_ONLY);
  await readParentOnly(pipeline, 'a.zip');
  await inNewProcess(pipeline, async (runner) => {
    const read = vi
      .spyOn(pipeline.source, 'read')
      .mockRejectedValue(new Failure('access-denied', 'No.', { retryable: false }));
    await pipeline.sync({}, runner);
    expect(await pipeline.column(CAUSE)).toEqual({
      'a.zip': '',
      'a.zip!/0.txt': 'access-denied',
      'a.zip!/1.txt': 'access-denied',
    });

    read.mockRestore();
    pipeline.put('a.zip', zipOf({ 'b.txt': 'Other words.' }));
    await pipeline.work(deadLetterJobs({}, runner), runner);
  });
  expect(await pipeline.column('content')).toEqual({ 'a.zip': '', 'a.zip!/b.txt': 'Other words.' });
});

test('a member past a limit costs only itself, and backfill reads it once the limit is raised', async () => {
  const archive = zipOf({ 'long.txt': 'Many words. '.repeat(200), 'short.txt': 'Few words.' });
  const pipeline = await pipelineOn({ 'a.zip': archive }, { ...TEXT_ONLY, DOCAI_MAX_FILE_SIZE: '1000' });
  const rows = () => pipeline.column(`(status, ${CAUSE}, JSONExtractRaw(metadata, 'refusedMembers'))`);
  const fine = ['complete', '', ''];
  await pipeline.sync();
  expect(await rows()).toEqual({
    'a.zip': ['degraded', 'unread-member', '["long.txt"]'],
    'a.zip!/long.txt': ['refused', 'too-large', ''],
    'a.zip!/short.txt': fine,
  });
  expect(await backfill(pipeline)).toEqual([]);

  await backfill(pipeline, pipeline.with({ DOCAI_MAX_FILE_SIZE: '9000' }));
  expect(await rows()).toEqual({ 'a.zip': fine, 'a.zip!/long.txt': fine, 'a.zip!/short.txt': fine });
  expect(await listDocuments(pipeline.store, {}, { limit: 9 })).toHaveLength(3);

  await backfill(pipeline, pipeline.with({ DOCAI_MAX_FILE_SIZE: '9000', DOCAI_MAX_UNPACKED_SIZE: '100' }), true);
  expect(await pipeline.column(CAUSE)).toEqual({ 'a.zip': 'unpacks-too-large' });
});

test('a member that kills the parser while it is opened does not take its archive down', async () => {
  const pipeline = await pipelineOn(
    { 'a.zip': zipOf({ 'bad.zip': zipOf(texts(1)), 'b.zip': zipOf(texts(1)) }) },
    TEXT_ONLY,
  );
  await inNewProcess(pipeline, (runner) => {
    const run = runner.pool.run.bind(runner.pool);
    const crash = new Failure('parser-crashed', 'Died.');
    vi.spyOn(runner.pool, 'run').mockImplementation((task, request, options) =>
      run(task, request, {
        async answer(news) {
          await options!.answer!(news);
          if ((news as { opening?: string }).opening === '!/bad.zip') throw crash;
        },
      }),
    );
    return pipeline.sync({}, runner);
  });
  expect(await pipeline.column(CAUSE)).toEqual({
    'a.zip': '',
    'a.zip!/bad.zip': 'unread-member',
    'a.zip!/b.zip': '',
    'a.zip!/b.zip!/0.txt': '',
  });
});

test('a sweep removes a child that has outlived its root', async () => {
  const pipeline = await pipelineOn({ 'a.zip': zipOf(texts(1)) }, TEXT_ONLY);
  const { store } = pipeline;
  await pipeline.sync();
  // This is what an observer writes whose replica does not show the child yet.
  const root = (await stateOf(store, (await pipeline.column('id'))['a.zip'] as string))!;
  pipeline.remove('a.zip');
  await store.insertsInto('store').write([{ ...keyColumns(root), gone: [await store.clock(), ''] }]);
  expect(Object.keys(await pipeline.column('id'))).toEqual(['a.zip!/0.txt']);

  await pipeline.sync();
  expect(await pipeline.column('id')).toEqual({});
});

test('a batch queues the children for the next, whose pod unpacks their root once', async () => {
  const lane = await lanesOn(pipelineOn)({ 'a.zip': zipOf({ ...texts(3), 'b.zip': zipOf(texts(1)) }) }, TEXT_ONLY);
  await runWhole(lane, await lane.next());
  const read = vi.spyOn(lane.source, 'read');
  const second = await lane.next();
  await inNewProcess(lane, ({ pool }) => lane.pod(second, 'text-extraction', 1, { pool }));

  expect(read).toHaveBeenCalledTimes(1);
  expect(await lane.column('content')).toMatchObject({
    'a.zip!/2.txt': 'Text number 2.',
    'a.zip!/b.zip!/0.txt': 'Text number 0.',
  });
  expect(await lane.report('text-extraction')).toMatchObject({ status: 'completed', total: 6, processed: 6 });
});
