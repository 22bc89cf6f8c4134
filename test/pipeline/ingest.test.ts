import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { Failure, FileChanged } from '../../core/errors.ts';
import { createLog } from '../../core/log.ts';
import { readSettings } from '../../core/settings.ts';
import { ingest } from '../../pipeline/ingest.ts';
import { withSteps } from '../../pipeline/load-steps.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';
import { Sources } from '../../sources/sources.ts';
import { example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { useEmbeddedStores } from '../support/store.ts';

const newStore = useEmbeddedStores();
const pool = new ParserPool(readSettings({ DOCAI_JOBS: '1' }));
afterAll(() => pool.close());

async function pipelineOn(files: Record<string, string | Buffer>) {
  const folder = temporaryFolder(files);
  const { store, settings } = await newStore();
  const source = new Sources(settings);
  return {
    folder,
    source,
    /** Gives the steps that ran for each file, in the order in which the files finished. */
    async run(env: Record<string, string> = {}, force = false) {
      const ran: Record<string, string[]> = {};
      const given = withSteps(readSettings({ DOCAI_JOBS: '1', ...env }));
      await ingest(
        (await source.list([folder])).files,
        { settings: given, store, source, pool, log: createLog(settings), signal: new AbortController().signal },
        { force, onFinished: ({ path }, reports) => (ran[basename(path)] = reports.map(({ step }) => step)) },
      );
      return ran;
    },
    rows: (columns: string) =>
      store.connection.select(`SELECT ${columns} FROM ${store.names.of('documents')} ORDER BY file_path`),
  };
}

const ALL = ['text-extraction', 'classification', 'signature-recognition', 'indexing', 'field-extraction'];
const CODE = "JSONExtractString(metadata, 'reason', 'code') AS code";
const ATTEMPTS = "JSONExtractUInt(metadata, 'steps', 'text-extraction', 'attempts') AS attempts";

test('a step with an outcome runs again only when forced', async () => {
  const { run } = await pipelineOn({ 'a.txt': 'Some words.' });
  expect(await run({ DOCAI_STEPS: 'text-extraction' })).toEqual({ 'a.txt': ['text-extraction'] });
  expect(await run()).toEqual({ 'a.txt': ALL.slice(1) });
  expect(await run()).toEqual({ 'a.txt': [] });
  expect(await run({}, true)).toEqual({ 'a.txt': ALL });
});

test('classification waits for a text', async () => {
  const { run, rows } = await pipelineOn({ 'a.txt': 'Some words.' });
  expect(await run({ DOCAI_STEPS: 'classification' })).toEqual({ 'a.txt': [] });
  expect(await rows('status')).toEqual([{ status: 'pending' }]);
});

test('every file gets a row, and a file over the limit is never read', async () => {
  const files = { 'a.pdf': '', 'b.txt': 'x'.repeat(101), 'c.bin': Buffer.from([0, 1, 2, 255, 0, 3]), 'd.txt': 'Fine.' };
  const { run, rows, source } = await pipelineOn(files);
  const read = vi.spyOn(source, 'read');
  await run({ DOCAI_MAX_FILE_SIZE: '100' });
  expect((await rows(`status, ${CODE}`)).map((row) => Object.values(row as object))).toEqual([
    ['refused', 'empty'],
    ['refused', 'too-large'],
    ['refused', 'unknown-type'],
    ['complete', ''],
  ]);
  expect(read.mock.calls.map(([{ path }]) => basename(path))).not.toContain('b.txt');
});

test('a fault that passes is retried', async () => {
  const { run, rows, source } = await pipelineOn({ 'a.txt': 'Some words.' });
  vi.spyOn(source, 'read').mockRejectedValueOnce(new Failure('source-unavailable', 'Down.'));
  await run();
  expect(await rows(`status, ${ATTEMPTS}`)).toEqual([{ status: 'complete', attempts: 2 }]);
});

test('a fault that lasts leaves a failed row, which the next run finishes', async () => {
  const { run, rows, source } = await pipelineOn({ 'a.txt': 'Some words.' });
  const read = vi.spyOn(source, 'read').mockRejectedValue(new Failure('source-unavailable', 'Down.'));
  await run({ DOCAI_STEPS: 'text-extraction' });
  expect(await rows(`status, ${CODE}, ${ATTEMPTS}`)).toEqual([
    { status: 'failed', code: 'source-unavailable', attempts: 3 },
  ]);
  read.mockRestore();
  await run();
  expect(await rows('status')).toEqual([{ status: 'complete' }]);
});

test('a file that changes before it is read ends as one row, with the new text', async () => {
  const { run, rows, source, folder } = await pipelineOn({ 'a.txt': 'Old words.' });
  const read = source.read.bind(source);
  vi.spyOn(source, 'read').mockImplementationOnce((key) => {
    writeFileSync(join(folder, 'a.txt'), 'New words.');
    return read(key);
  });
  await run();
  expect(await rows('content, status')).toEqual([{ content: 'New words.', status: 'complete' }]);
});

test('a file that changes back is read after all, and one that never settles fails alone', async () => {
  const { run, rows, source } = await pipelineOn({ 'a.txt': 'Some words.', 'b.txt': 'Other words.' });
  const read = source.read.bind(source);
  const changesLeft: Record<string, number> = { 'a.txt': 1, 'b.txt': Infinity };
  vi.spyOn(source, 'read').mockImplementation((key) =>
    changesLeft[basename(key.path)]!-- > 0 ? Promise.reject(new FileChanged()) : read(key),
  );
  await run({ DOCAI_STEPS: 'text-extraction' });
  expect(await rows("status, JSONExtractString(metadata, 'reason', 'message') AS message")).toEqual([
    { status: 'complete', message: '' },
    { status: 'failed', message: 'The file keeps changing while it is read.' },
  ]);
});

test('files that need no OCR finish first', async () => {
  const texts = Object.fromEntries(['b', 'c', 'd', 'e'].map((name) => [`${name}.txt`, 'Some words.']));
  const { run } = await pipelineOn({ 'a.png': readFileSync(example('receipt.png')), ...texts });
  expect(Object.entries(await run()).at(-1)).toEqual(['a.png', ALL]);
});
