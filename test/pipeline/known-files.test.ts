// A sweep passes over most files without reading their rows. These are the ones that it must not pass over.
import { expect, test, vi } from 'vitest';
import { documentKey } from '../../core/document.ts';
import { KnownFiles } from '../../pipeline/known-files.ts';
import { Sweep } from '../../pipeline/sweep.ts';
import { emptyListing } from '../../sources/source.ts';
import { childMarks, childRow, rootsOutOfStep } from '../../store/children.ts';
import { keyColumns } from '../../store/partial-rows.ts';
import { allLocations } from '../../store/sweep-rows.ts';
import { usePipelines } from '../support/pipeline.ts';

const newPipeline = usePipelines();
const scope = { bucket: 'inbox', prefix: '' };
const keyOf = (path: string, hash = 'v1') => documentKey({ bucket: 'inbox', path }, hash);
const listed = (path: string, hash = 'v1') => ({ bucket: 'inbox', path, listed: { hash } });

const DONE = { 'text-extraction': 'Succeeded', classification: 'Succeeded' };
const rowOf = (path: string, states: Record<string, string>, { hash = 'v1', size = 1 } = {}) => ({
  ...keyColumns(keyOf(path, hash)),
  seen: [1, size, 0],
  wanted: { 'text-extraction': [1, 1], classification: [1, 1] },
  outcomes: Object.fromEntries(Object.entries(states).map(([step, state]) => [step, [2, state, 0]])),
});

function childOf(rootPath: string, states: Record<string, string>) {
  const [root, key] = [keyOf(rootPath), keyOf(`${rootPath}!/a.txt`)];
  const { id, ...lineage } = childRow({ ...key, origin: { root, parent: root } } as never, 1);
  return {
    ...rowOf(key.path, states),
    ...lineage,
    ...childMarks({ ...key, parent: root.id, size: 1 }, { seen: [1, 1, 0] }),
    id,
  };
}

test('only a file that is unchanged and has no work left is passed over', async () => {
  const { store, runner, with: changed } = await newPipeline({}, { DOCAI_MAX_FILE_SIZE: '100' });
  const rows = [
    rowOf('done', DONE),
    rowOf('refused', { 'text-extraction': 'Refused' }),
    rowOf('half-done', { 'text-extraction': 'Succeeded' }),
    rowOf('too-large', DONE, { size: 101 }),
    ...['v1', 'v2'].map((hash) => rowOf('twice', DONE, { hash })),
    ...[rowOf('done.zip', DONE), childOf('done.zip', DONE)],
    ...[rowOf('half-done.zip', DONE), childOf('half-done.zip', {})],
  ];
  await store.connection.insert(
    store.names.of('store'),
    rows.map((row) => JSON.stringify(row)),
  );

  const known = await KnownFiles.under(scope, runner);
  const paths = [
    'done',
    'refused',
    'half-done',
    'too-large',
    'twice',
    'done.zip',
    'half-done.zip',
    'done.zip!/a.txt',
    'new',
  ];
  expect(Object.fromEntries(paths.map((path) => [path, known.stateOf(listed(path))]))).toEqual({
    done: 'finished',
    refused: 'refused',
    'done.zip': 'finished',
  });
  expect(known.stateOf(listed('done', 'v2'))).toBeUndefined();
  // Its row still asks for a step that has been switched off.
  const fewerSteps = await KnownFiles.under(scope, changed({ DOCAI_ENABLED_STEPS: 'text-extraction' }));
  expect(fewerSteps.stateOf(listed('refused'))).toBeUndefined();
});

test('a child that has outlived its root is found', async () => {
  const { store } = await newPipeline();
  const rows = [
    ...['here.zip', 'gone.zip'].flatMap((path) => [
      rowOf(path, DONE),
      { ...keyColumns(keyOf(path)), holds_files: 1 },
      childOf(path, DONE),
    ]),
    { ...keyColumns(keyOf('gone.zip')), gone: [2, ''] },
  ];
  await store.connection.insert(
    store.names.of('store'),
    rows.map((row) => JSON.stringify(row)),
  );
  expect(await rootsOutOfStep(store, scope)).toEqual([{ bucket: 'inbox', path: 'gone.zip' }]);
});

test('over more than one page of rows, a sweep finds the one file that is gone and the one that has changed', async () => {
  const { store, runner, source } = await newPipeline();
  const count = 26_000;
  await store.connection.command(`SYSTEM STOP MERGES ${store.names.of('store')}`);
  for (const [column, value] of Object.entries({
    seen: '(1, 1, 0)',
    outcomes: "map('text-extraction', (2, 'Succeeded', 0))",
  }))
    await store.connection.command(
      `INSERT INTO ${store.names.of('store')} (id, bucket, file_path, file_hash, ${column})
       SELECT reinterpretAsUUID(sipHash128(number)), 'inbox', toString(number), 'v1', ${value}
       FROM numbers(${count}) ARRAY JOIN [1, 2] AS twice SETTINGS optimize_on_insert = 0`,
    );
  const pages: string[][] = [];
  for await (const page of allLocations(store, scope)) pages.push(page.map(({ path }) => path));
  const paths = new Set(pages.flat());
  expect([pages.length, pages.flat().length, paths.size]).toEqual([2, count, count]);

  const files = [...paths]
    .reverse()
    .flatMap((path) => (path === '9999' ? [] : listed(path, path === '1' ? 'v2' : 'v1')));
  vi.spyOn(source, 'pages').mockImplementation(async function* () {
    yield { ...emptyListing(), files };
  });
  const look = vi.spyOn(source, 'look').mockResolvedValue({ hash: 'v2', size: 1, modifiedAt: new Date() });
  const sweep = new Sweep('s3://inbox', runner, { dryRun: true });
  for await (const jobs of sweep.jobs()) expect(jobs).toEqual([]);
  expect(sweep.result).toMatchObject({
    drift: { missing: 0, changed: 1, unfinished: 0, gone: 1 },
    examples: { changed: ['s3://inbox/1'], gone: ['s3://inbox/9999'] },
  });
  expect(look).toHaveBeenCalledTimes(1);
});
