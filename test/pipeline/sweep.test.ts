import { mkdirSync, renameSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { Failure } from '../../core/errors.ts';
import { ingest } from '../../pipeline/ingest.ts';
import { backfillJobs, deadLetterJobs } from '../../pipeline/redo.ts';
import { Sweep } from '../../pipeline/sweep.ts';
import { Tally } from '../../pipeline/tally.ts';
import { emptyListing } from '../../sources/source.ts';
import { Sources } from '../../sources/sources.ts';
import { createOrFindRows } from '../../steps/create-or-find-row.ts';
import { HEARTBEAT_LIMIT_SECONDS, runReports, writeRunRecords } from '../../store/run-records.ts';
import { temporaryFolder } from '../support/folders.ts';
import { CAUSE, ofStep, usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
const NO_DRIFT = { missing: 0, changed: 0, unfinished: 0, gone: 0 };
const texts = (...names: string[]) => Object.fromEntries(names.map((name) => [name, `This is ${name}.`]));
const TEXT_ONLY = { DOCAI_ENABLED_STEPS: 'text-extraction' };
const OUTAGE = new Failure('source-unavailable', 'Down.');

test('new, changed and deleted files are reported by a dry run, and put right by a sweep', async () => {
  const { sync, put, remove, column, folder } = await pipelineOn(texts('a.txt', 'b.txt', 'c.txt'));
  await sync();
  put('a.txt', 'Rewritten.');
  put('deep/d.txt', 'New.');
  remove('b.txt');
  const before = await column('metadata', 'versions');

  const drift = { missing: 1, changed: 1, unfinished: 0, gone: 1 };
  expect(await sync({ dryRun: true })).toMatchObject({ listed: 3, drift, examples: { gone: [join(folder, 'b.txt')] } });
  expect(await column('metadata', 'versions')).toEqual(before);
  expect((await sync()).drift).toEqual(drift);
  expect(await column('content')).toEqual({ 'a.txt': 'Rewritten.', 'c.txt': 'This is c.txt.', 'deep/d.txt': 'New.' });
  expect((await column('version_state', 'versions'))['b.txt']).toBe('deleted');
  expect((await sync()).drift).toEqual(NO_DRIFT);
});

test('a change that keeps the size and the time of modification is noticed, also when a folder is swapped in', async () => {
  const { sync, put, column, folder, store, source } = await pipelineOn({ 'in/a.txt': 'Before' }, TEXT_ONLY);
  const other = temporaryFolder({ 'a.txt': 'Beside' });
  const backdate = (path: string) => utimesSync(path, 1000, 1000);
  for (const path of [join(folder, 'in/a.txt'), join(other, 'a.txt')]) backdate(path);
  // A file that was written a moment ago is always hashed again.
  const clock = store.clock.bind(store);
  vi.spyOn(store, 'clock').mockImplementation(async () => (await clock()) + 60e6);
  await sync();
  const look = vi.spyOn(source, 'look');
  await sync();
  expect(look).not.toHaveBeenCalled();

  renameSync(join(folder, 'in'), join(temporaryFolder(), 'old'));
  renameSync(other, join(folder, 'in'));
  expect((await sync()).drift.changed).toBe(1);
  expect(await column('content')).toEqual({ 'in/a.txt': 'Beside' });
  put('in/a.txt', 'Behind');
  backdate(join(folder, 'in/a.txt'));
  await sync();
  expect(await column('content')).toEqual({ 'in/a.txt': 'Behind' });
});

test('rows beside the folder are kept, and that of a hidden file in it follows its file', async () => {
  const { runner, sync, put, remove, folder, column } = await pipelineOn(texts('.hidden.txt', 'a.txt'), TEXT_ONLY);
  put(`../${folder.split('/').at(-1)}-2.txt`, 'Beside it.');
  onTestFinished(() => rmSync(`${folder}-2.txt`));
  await ingest((await runner.source.list([join(folder, '.hidden.txt'), `${folder}-2.txt`])).files, runner);
  expect(await sync()).toMatchObject({ drift: { ...NO_DRIFT, missing: 1 }, skipped: 1 });
  put('.hidden.txt', 'Rewritten.');
  await sync();
  expect(Object.values(await column('content')).sort()).toEqual(['Beside it.', 'Rewritten.', 'This is a.txt.']);
  remove('.hidden.txt');
  expect((await sync()).drift.gone).toBe(1);
});

test('a link to itself and a name that is not UTF-8 cost only themselves', async () => {
  const { sync, remove, column, folder } = await pipelineOn(
    texts('a.txt', 'b.txt', 'self.txt', 'x.txt', 'y.txt'),
    TEXT_ONLY,
  );
  await sync();
  remove('b.txt', 'self.txt');
  symlinkSync('self.txt', join(folder, 'self.txt'));
  writeFileSync(Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.from('é.txt', 'latin1')]), 'Latin.');
  const { unreadable, stopped } = await sync();
  expect([unreadable, stopped]).toEqual([
    [{ address: `${folder}/caf\uFFFD.txt`, message: 'The name is not UTF-8. Rename it.' }],
    undefined,
  ]);
  expect(Object.keys(await column('status')).sort()).toEqual(['a.txt', 'x.txt', 'y.txt']);
});

test('a file far over the limit is refused unread, and one that was read under a higher limit keeps its row', async () => {
  const pipeline = await pipelineOn({ 'film.mp4': '', 'log.bin': '' }, TEXT_ONLY);
  const { sync, column, folder } = pipeline;
  // Hashing a terabyte would outlast the test.
  truncateSync(join(folder, 'film.mp4'), 2 ** 40);
  truncateSync(join(folder, 'log.bin'), 65 * 2 ** 20);
  await createOrFindRows([{ bucket: LOCAL_BUCKET, path: join(folder, 'log.bin') }], pipeline);
  const before = await column('file_hash');
  const lower = pipeline.with({ DOCAI_MAX_FILE_SIZE: '1MiB' });
  expect((await sync({}, { ...lower, source: new Sources(lower.settings) })).drift).toEqual({
    ...NO_DRIFT,
    missing: 1,
  });
  expect(await column(CAUSE)).toEqual({ 'film.mp4': 'too-large', 'log.bin': 'too-large' });
  expect(await column('file_hash')).toEqual({
    'film.mp4': `unread-${2 ** 40}-${statSync(join(folder, 'film.mp4')).mtime.getTime()}`,
    'log.bin': before['log.bin'],
  });
  expect(before['log.bin']).toMatch(/^[\da-f]{32}$/);
});

test('the rows of files that a new pattern leaves out stay until they are asked to go, and come back with their results', async () => {
  const drafts = ['drafts/a.txt', 'drafts/b.txt', 'drafts/c.txt'];
  const pipeline = await pipelineOn(texts('kept.txt', ...drafts), TEXT_ONLY);
  const { sync, put, remove, column } = pipeline;
  await sync();
  const withResult = () => column(`(content, ${ofStep('text-extraction', 'finishedAt')})`);
  const before = await withResult();
  expect(before['drafts/c.txt']).toEqual(['This is drafts/c.txt.', expect.stringMatching(/^"20/)]);
  const narrow = pipeline.with({ DOCAI_EXCLUDE: 'drafts/' });
  const filtered = { ...narrow, source: new Sources(narrow.settings) };
  put('drafts/a.txt', 'Rewritten.');
  put('drafts/new.txt', 'New.');
  remove('drafts/b.txt');
  for (const options of [{}, { allowMassDelete: true }, { removeLeftOut: true, dryRun: true }])
    expect(await sync(options, filtered)).toMatchObject({ listed: 1, drift: NO_DRIFT, held: 0, leftOutRows: 3 });
  expect(await withResult()).toEqual(before);

  await sync({ removeLeftOut: true }, filtered);
  expect(await column('status')).toEqual({ 'kept.txt': 'complete' });
  await sync();
  expect(await withResult()).toMatchObject({ 'drafts/c.txt': before['drafts/c.txt'] });
});

describe('the guard against mass deletes', () => {
  const six = (letter: string, folder = '') => [1, 2, 3, 4, 5, 6].map((count) => `${folder}${letter}${count}.txt`);
  async function synced(...names: string[]) {
    const pipeline = await pipelineOn(texts(...names), TEXT_ONLY);
    await pipeline.sync();
    return { ...pipeline, names: async () => Object.keys(await pipeline.column('status')).sort() };
  }

  test('holds until the flag is given, and lets other deletions through meanwhile', async () => {
    const { sync, put, remove, names } = await synced(...six('a'));
    remove(...six('a'));
    for (const name of six('b')) put(name, `Another ${name}.`);
    expect((await sync({ dryRun: true })).stopped).toMatch(/^6 of 6 files .* --allow-mass-delete/);
    expect((await sync()).stopped).toMatch(/^6 of 6 files .* --allow-mass-delete/);
    expect(await sync()).toMatchObject({ held: 6, stopped: expect.stringMatching(/^6 files .* --allow-mass-delete/) });
    remove('b6.txt');
    expect(await sync()).toMatchObject({ drift: { gone: 7 }, held: 6 });
    expect(await names()).toEqual([...six('a'), ...six('b').slice(0, 5)]);
    expect(await sync({ allowMassDelete: true })).toMatchObject({ drift: { gone: 6 }, held: 0 });
    expect(await names()).toEqual(six('b').slice(0, 5));
  });

  test('holds after a sweep of the wrong files was interrupted', async () => {
    const { sync, put, remove, names, runner, folder } = await synced(...six('a'));
    remove(...six('a'));
    for (const name of six('b')) put(name, `Another ${name}.`);
    for await (const jobs of new Sweep(folder, runner).jobs()) if (jobs.length > 0) break;
    expect((await sync()).held).toBe(6);
    expect(await names()).toEqual([...six('a'), ...six('b')]);
  });

  test('holds for a subfolder that is empty or a broken link, and lets go when the files are back', async () => {
    const share = ['share/a.txt', 'share/deep/b.txt', 'share/deep/c.txt'];
    const { sync, remove, names, folder } = await synced(...six('a'), ...six('b', 'old/'), ...six('c'), ...share);
    const [mountPoint, away] = [join(folder, 'share'), join(temporaryFolder(), 'share')];
    renameSync(mountPoint, away);
    mkdirSync(mountPoint);
    remove('old');
    expect(await sync()).toMatchObject({
      drift: { gone: 9 },
      held: 3,
      stopped: expect.stringContaining(`${mountPoint} is empty`),
    });
    expect(await names()).toEqual([...six('a'), ...six('c'), ...share]);

    remove('share');
    symlinkSync(away, mountPoint);
    expect(await sync()).toMatchObject({ drift: NO_DRIFT, held: 0 });
    rmSync(join(away, 'a.txt'));
    writeFileSync(join(away, 'd.txt'), 'New.');
    expect(await sync()).toMatchObject({ drift: { gone: 1, missing: 1 }, held: 0 });
    rmSync(away, { recursive: true });
    expect(await sync()).toMatchObject({ drift: { gone: 3 }, held: 3 });
  });

  test('also stands before the rows of a folder that was renamed, and a backfill does not get round it', async () => {
    const { sync, names, folder, work, runner } = await synced(...six('a'));
    renameSync(folder, join(temporaryFolder(), 'renamed'));
    const counts = { due: 0, upToDate: 0, unfit: 0 };
    expect(await work(backfillJobs('text-extraction', { force: true }, runner, counts))).toMatchObject([{ failed: 6 }]);
    await expect(sync({ awaitsFolder: true, allowMassDelete: true })).rejects.toThrow(Failure);
    expect((await sync()).held).toBe(6);
    expect(await names()).toEqual(six('a'));
    await sync({ allowMassDelete: true });
    expect(await names()).toEqual([]);
    await expect(sync()).rejects.toThrow(`There is no file or folder ${folder}.`);
  });

  test('does not count files that got their rows after the listing began', async () => {
    const pipeline = await synced('a.txt');
    const { sync, source, put, remove, folder } = pipeline;
    const { files } = await source.list([folder]);
    vi.spyOn(source, 'pages').mockImplementation(async function* () {
      yield { ...emptyListing(), files };
      for (const name of six('b')) put(name, name);
      await createOrFindRows(
        six('b').map((name) => ({ bucket: LOCAL_BUCKET, path: join(folder, name) })),
        pipeline,
      );
      remove(...six('b'));
    });
    expect(await sync()).toMatchObject({ drift: NO_DRIFT, held: 0 });
  });
});

describe('nothing is removed', () => {
  test('when the listing fails', async () => {
    const { sync, source, remove, column } = await pipelineOn(texts('a.txt', 'b.txt'));
    await sync();
    remove('b.txt');
    vi.spyOn(source, 'pages').mockImplementation(async function* () {
      yield emptyListing();
      throw OUTAGE;
    });
    expect(await sync()).toMatchObject({
      drift: NO_DRIFT,
      unreadable: [{}],
      stopped: expect.stringContaining('not whole'),
    });
    expect(Object.keys(await column('status'))).toHaveLength(2);
  });

  test('when a listing only leaves a file out', async () => {
    const { sync, source, column } = await pipelineOn(texts('a.txt'));
    await sync();
    vi.spyOn(source, 'pages').mockImplementation(async function* () {});
    expect((await sync()).drift).toEqual(NO_DRIFT);
    expect(await column('status')).toEqual({ 'a.txt': 'complete' });
  });
});

test('it takes up what an outage failed, and leaves refusals and dead letters to a person', async () => {
  const { sync, source, column, work, runner } = await pipelineOn({
    ...texts('outage.txt', 'dead.txt'),
    'empty.txt': '',
  });
  const read = source.read.bind(source);
  const faults: Record<string, Failure> = { 'outage.txt': OUTAGE, 'dead.txt': new Failure('timed-out', 'Slow.') };
  const spy = vi.spyOn(source, 'read').mockImplementation((key) => {
    const fault = faults[key.path.split('/').at(-1)!];
    return fault ? Promise.reject(fault) : read(key);
  });
  await sync();
  expect(await column(CAUSE)).toEqual({
    'outage.txt': 'source-unavailable',
    'dead.txt': 'timed-out',
    'empty.txt': 'empty',
  });

  spy.mockRestore();
  expect(await sync()).toMatchObject({ drift: { unfinished: 1 }, leftAlone: { deadLetters: 1, refused: 1 } });
  expect(await column('status')).toEqual({ 'outage.txt': 'complete', 'dead.txt': 'failed', 'empty.txt': 'refused' });
  expect(await work(deadLetterJobs({}, runner))).toMatchObject(Array(5).fill({ total: 1 }));
  expect((await column('status'))['dead.txt']).toBe('complete');
});

describe('work that someone has taken', () => {
  async function pendingRow() {
    const pipeline = await pipelineOn(texts('a.txt'));
    const { documents } = await createOrFindRows(
      [{ bucket: LOCAL_BUCKET, path: join(pipeline.folder, 'a.txt') }],
      pipeline,
    );
    return { ...pipeline, document: documents[0]! };
  }

  test('is left alone while its heart beats, and then taken over', async () => {
    const { store, document, sync, column } = await pendingRow();
    const record = new Tally({ run: 'other', batch: '', step: 'text-extraction', workflow: '' }).record();
    await writeRunRecords(store, [record]);
    await store.claim([document], 'other', await store.clock());
    expect(await sync()).toMatchObject({ drift: NO_DRIFT, leftAlone: { inProgress: 1 } });

    await store.connection.command(`TRUNCATE TABLE ${store.names.of('runRecords')}`);
    const updated_at = Math.floor(Date.now() / 1000) - HEARTBEAT_LIMIT_SECONDS - 1;
    await store.connection.insert(store.names.of('runRecords'), [
      JSON.stringify({ ...record, updated_at: String(updated_at) }),
    ]);
    expect((await sync()).drift.unfinished).toBe(1);
    expect(await column('status')).toEqual({ 'a.txt': 'complete' });
    expect(await runReports(store, 'other')).toMatchObject([{ status: 'interrupted' }]);
  });

  test('is left alone while it has a Workflow', async () => {
    const { document, sync } = await pendingRow();
    expect((await sync({ listWorkflows: async () => new Set([document.path]) })).leftAlone.inProgress).toBe(1);
    expect((await sync({ listWorkflows: async () => new Set() })).drift.unfinished).toBe(1);
  });
});
