import { describe, expect, test } from 'vitest';
import { documentKey } from '../../core/document.ts';
import type { Extraction, Table } from '../../core/extraction.ts';
import type { Page } from '../../core/page-model.ts';
import type { EntrySet } from '../../core/search-index.ts';
import { saveDrafts, storedDrafts } from '../../store/drafts.ts';
import { packExtraction, unpackPages } from '../../store/packed-pages.ts';
import { purge } from '../../store/purge.ts';
import { collectReplacedSets } from '../../store/replaced-sets.ts';
import { indexResult } from '../../store/results/index-result.ts';
import { jsonResult } from '../../store/results/json-result.ts';
import { textResult } from '../../store/results/text-result.ts';
import { writeSlices } from '../../store/slices.ts';
import type { Store } from '../../store/store.ts';
import { docai, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { outcome, second, useEmbeddedStores } from '../support/store.ts';

const newStore = useEmbeddedStores();
const stampAt = (at: number) => second(at).getTime() * 1000;

const pageSaying = (text: string): Page => ({
  ...{ number: 1, text, method: 'text' },
  blocks: [{ kind: 'paragraph', text, box: [0.1, 0.2, 0.3, 0.4] }],
  words: [],
});

const entriesSaying = (id: number, text: string): EntrySet => ({
  ...{ id: String(id), model: '', policy: 1 },
  entries: [
    {
      ...{ kind: 'chunk', text, headings: [], firstPage: 1, lastPage: 1, words: text, termCount: 1 },
      vector: new Float32Array(),
      boxes: [{ page: 1, box: [0.1, 0.2, 0.3, 0.4] }],
    },
  ],
  postings: [{ level: 'passage', term: text, places: [0], counts: [1], lengths: [1] }],
  profile: { title: '', aliases: [], summary: '', topics: [], dateSource: 'text' as const, date: '' },
});

async function documentIn(store: Store, path = 'a.pdf') {
  const location = { bucket: 'inbox', path };
  const key = documentKey(location, 'h1');
  const found = { hash: 'h1', size: 1, modifiedAt: second(0) };
  await store.register([{ ...location, at: stampAt(0), found, wanted: { 'text-extraction': true } }]);
  return {
    key,
    remove: () => store.register([{ ...location, at: stampAt(50), found: undefined, wanted: {} }]),
    extract(at: number, pages: Page[], tables: Table[] = []) {
      const extraction: Extraction = { fileType: 'PDF', pages, tables, properties: {}, issues: [] };
      const result = packExtraction(extraction);
      const completion = { step: 'text-extraction', storage: textResult, outcome: outcome(at), result };
      return store.writeCompletion(key, { ...completion, replaces: at > 1 ? stampAt(1) : undefined });
    },
    index: (at: number, result: EntrySet) =>
      store.writeCompletion(key, { step: 'indexing', storage: indexResult, outcome: outcome(at), result }),
  };
}

const valuesOf = async ({ connection, names }: Store, query: string) =>
  (await connection.select<object>(query.replace(/\$(\w+)/g, (_, name) => names.of(name)))).map(Object.values);

describe('a page model', () => {
  const pages: Page[] = [
    {
      ...{ number: 1, text: '# Rent\n\n7. Pay "on time"', method: 'text' },
      blocks: [
        { kind: 'heading', level: 1, text: 'Rent', box: [0.1, 0.05, 0.3, 0.08], words: [0, 1] },
        { kind: 'list-item', level: 1, marker: '7.', text: '7. Pay "on time"', box: [0.1, 0.1, 0.5, 0.12] },
      ],
      words: [{ text: 'Rent', box: [0.1, 0.05, 0.3, 0.08] }],
    },
    { number: 2, text: '', method: 'unread', blocks: [], words: [] },
    {
      ...{ number: 3, text: '# of units: 12', method: 'ocr', confidence: 0.9 },
      blocks: [{ kind: 'paragraph', text: '# of units: 12', box: [0.2, 0.2, 0.4, 0.25], confidence: 0.81 }],
      words: [{ text: '12', box: [0.35, 0.2, 0.4, 0.25], confidence: 0.81 }],
    },
  ];

  test('comes back as it was written, and shows in documents_blocks', async () => {
    const { store } = await newStore();
    const { key, extract, remove } = await documentIn(store);
    await extract(1, pages);
    expect(unpackPages((await store.pageModel(key))!)).toEqual(pages);
    const blocks = 'SELECT * EXCEPT (id, bucket, file_path) FROM $blocks ORDER BY place';
    expect(await valuesOf(store, blocks)).toEqual([
      [1, 0, 'heading', 1, 'Rent', [0.1, 0.05, 0.3, 0.08], null],
      [1, 1, 'list-item', 1, '7. Pay "on time"', [0.1, 0.1, 0.5, 0.12], null],
      [3, 2, 'paragraph', null, '# of units: 12', [0.2, 0.2, 0.4, 0.25], 0.81],
    ]);
    await remove();
    expect(await valuesOf(store, blocks)).toEqual([]);
  });

  test('with a very long block comes back whole, and shows it in several rows', async () => {
    const { store } = await newStore();
    const { key, extract } = await documentIn(store);
    const text = Array.from({ length: 30_000 }, (_, row) => `${row}\t😀\t${row % 7 ? 'open' : ''}`).join('\n');
    const sheet: Page = { ...pageSaying(''), blocks: [{ kind: 'table', table: 0, headerRows: 1, text }] };
    await extract(1, [sheet]);
    expect(unpackPages((await store.pageModel(key))!)).toEqual([sheet]);
    const rows = await valuesOf(store, 'SELECT text FROM $blocks ORDER BY place');
    expect([rows.length, rows.join('\n') === text]).toEqual([2, true]);
  });

  test('of many slices is whole, and is not given while one of them is missing', async () => {
    const { store } = await newStore();
    const { key, extract } = await documentIn(store);
    const many = Array.from({ length: 300 }, (_, at) => ({ ...pageSaying(`${at} `.repeat(900)), number: at + 1 }));
    await extract(1, many);
    expect(await valuesOf(store, 'SELECT count() > 2 FROM $slices')).toEqual([[1]]);
    expect(unpackPages((await store.pageModel(key))!)).toEqual(many);
    await store.connection.command(`DELETE FROM ${store.names.of('slices')} WHERE place = 1`);
    expect(await store.pageModel(key)).toBeUndefined();
  });
});

test('cells and chunks carry their boxes', async () => {
  const { store } = await newStore();
  const { extract, index } = await documentIn(store);
  const plain = { row: 0, col: 0, rowSpan: 1, colSpan: 1, text: 'Fee' };
  const amount = { ...plain, col: 1, text: '€5', value: 5, currency: 'EUR', confidence: 0.5 };
  const tables: Table[] = [{ page: 1, headerRows: 0, cells: [plain, { ...amount, box: [0.5, 0.1, 0.6, 0.12] }] }];
  await extract(1, [pageSaying('Fee')], tables);
  await index(2, entriesSaying(1, 'fee'));
  expect(await valuesOf(store, 'SELECT text, box, confidence, currency FROM $cells ORDER BY col')).toEqual([
    ['Fee', [], null, ''],
    ['€5', [0.5, 0.1, 0.6, 0.12], 0.5, 'EUR'],
  ]);
  const [[json]] = (await valuesOf(store, 'SELECT tables FROM $documents')) as [[string]];
  expect(JSON.parse(json)).toEqual(tables);
  expect(await valuesOf(store, 'SELECT boxes FROM $chunks')).toEqual([[[{ page: 1, box: [0.1, 0.2, 0.3, 0.4] }]]]);
});

test('tables too large for one insert are whole, and leave nothing behind when they are replaced', async () => {
  const { store } = await newStore();
  const { extract } = await documentIn(store);
  const large = (word: string): Table[] =>
    [0, 1].map((page) => ({
      ...{ page, headerRows: 0 },
      cells: Array.from({ length: 2000 }, (_, row) => ({
        ...{ row, col: 0, rowSpan: 1, colSpan: 1 },
        text: `${word} é ${row} `.padEnd(1500, '.'),
      })),
    }));
  const counts = "SELECT table_index, count(), countIf(text = rightPadUTF8(format('second é {} ', row), 1500, '.'))";
  await extract(1, [pageSaying('x')], large('first'));
  await extract(2, [pageSaying('x')], large('second'));
  expect(await valuesOf(store, `${counts} FROM $cells GROUP BY 1 ORDER BY 1`)).toEqual([
    [0, 2000, 2000],
    [1, 2000, 2000],
  ]);
  const slices = "SELECT arrayCount(slice -> slice.2 != '', mapValues(table_slices)), table_set.3 FROM $store FINAL";
  expect(await valuesOf(store, slices)).toEqual([[4, 4]]);
  await extract(3, [pageSaying('x')]);
  expect(await valuesOf(store, slices)).toEqual([[0, 0]]);
  expect(await valuesOf(store, 'SELECT tables FROM $documents')).toEqual([['[]']]);
});

test('a result under a new name needs no migration, and the latest one shows', async () => {
  const { store } = await newStore();
  const { key } = await documentIn(store);
  const write = (step: string, at: number, result?: unknown) =>
    store.writeCompletion(key, { step, storage: jsonResult, outcome: outcome(at), result });
  await write('page-count', 3, { pages: 3 });
  await write('page-count', 2, { pages: 2 });
  await write('tone', 1, 'a "b" / c');
  await write('refused-later', 1, 1);
  await write('refused-later', 2);
  const [[metadata]] = (await valuesOf(store, 'SELECT metadata FROM $documents')) as [[string]];
  expect(JSON.parse(metadata).results).toEqual({ 'page-count': { pages: 3 }, tone: 'a "b" / c' });
});

describe('replaced sets', () => {
  const AT_ONCE = { settledSeconds: 0, abandonedSeconds: 3600 };
  const stored = async (store: Store) => ({
    slices: await valuesOf(store, 'SELECT extract(data, \'text":"(\\\\w+)\') AS text FROM $slices ORDER BY text'),
    entries: await valuesOf(store, 'SELECT text FROM $entries ORDER BY text'),
    postings: await valuesOf(store, 'SELECT term FROM $postings ORDER BY term'),
  });
  const only = (...texts: string[]) => {
    const rows = texts.map((text) => [text]);
    return { slices: rows, entries: rows, postings: rows };
  };

  test('are collected once they have settled, and the named ones stay, also of a deleted file', async () => {
    const { store } = await newStore();
    const [a, b] = [await documentIn(store), await documentIn(store, 'b.pdf')];
    for (const [document, at, text] of [
      [a, 1, 'old'],
      [a, 3, 'new'],
      [a, 2, 'late'],
      [b, 1, 'deleted'],
    ] as const) {
      await document.extract(at, [pageSaying(text)]);
      await document.index(at, entriesSaying(at + 10 * text.length, text));
    }
    await b.remove();
    expect(await collectReplacedSets(store)).toBe(0);
    expect(await stored(store)).toEqual(only('deleted', 'late', 'new', 'old'));
    expect(await collectReplacedSets(store, AT_ONCE)).toBe(4);
    expect(await stored(store)).toEqual(only('deleted', 'new'));
    await purge(store, {});
    expect(await stored(store)).toEqual(only('new'));
  });

  test('go without being asked, at the end of a sync', async () => {
    const cwd = temporaryFolder({ 'files/a.txt': 'The walrus swims.' });
    const options = { cwd, env: { DOCAI_ENABLED_STEPS: 'text-extraction', DOCAI_JOBS: '1' } };
    await docai(['sync', 'files'], options);
    await docai(['ingest', 'files', '--force'], options);
    const age = 'ALTER TABLE documents_slices UPDATE written_at = now() - 700 WHERE 1 SETTINGS mutations_sync = 1';
    await sql(age, options);
    const counts =
      'SELECT uniqExact(set_id) AS sets, (SELECT count() FROM documents_blocks) AS blocks FROM documents_slices';
    expect(await sql(counts, options)).toEqual([{ sets: 2, blocks: 1 }]);
    await docai(['sync', 'files'], options);
    expect(await sql(counts, options)).toEqual([{ sets: 1, blocks: 1 }]);
  });

  test('do not include a set that waits for its row, or the pages of a reading that is under way', async () => {
    const { store } = await newStore();
    const { key, extract } = await documentIn(store);
    await extract(1, [pageSaying('first')]);
    await writeSlices(store, { key, id: 7, stamp: stampAt(2) }, [{ kind: 'blocks', data: '[]' }]);
    await saveDrafts(store, key, { version: 'v', stamp: stampAt(2) }, [{ number: 1, data: {} }]);
    expect(await collectReplacedSets(store, AT_ONCE)).toBe(0);
    expect(await storedDrafts(store, [{ key, version: 'v' }])).toEqual([[{ number: 1, data: {} }]]);

    await extract(3, [pageSaying('third')]);
    expect(await collectReplacedSets(store, AT_ONCE)).toBe(3);
    expect((await stored(store)).slices).toEqual([['third']]);
  });

  test('include what a killed process has left, after a while', async () => {
    const { store } = await newStore();
    const key = documentKey({ bucket: 'inbox', path: 'never-registered.pdf' }, 'h1');
    await writeSlices(store, { key, id: 7, stamp: stampAt(2) }, [{ kind: 'blocks', data: '[]' }]);
    expect(await collectReplacedSets(store, AT_ONCE)).toBe(0);
    await store.connection.command(
      `ALTER TABLE ${store.names.of('slices')} UPDATE written_at = now() - INTERVAL 8 DAY WHERE 1 SETTINGS mutations_sync = 1`,
    );
    expect(await collectReplacedSets(store)).toBe(1);
  });
});
