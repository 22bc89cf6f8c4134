import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { documentKey } from '../../core/document.ts';
import type { Extraction, Table } from '../../core/extraction.ts';
import { UNCHECKED } from '../../core/signature-report.ts';
import type { AttemptState } from '../../core/step-state.ts';
import { packExtraction } from '../../store/packed-pages.ts';
import { findVersion } from '../../store/reports.ts';
import { signatureResult } from '../../store/results/signature-result.ts';
import { textResult } from '../../store/results/text-result.ts';
import type { Store } from '../../store/store.ts';
import { currentStates } from '../../store/states.ts';
import { outcome, second, useStores } from '../support/store.ts';

const newStore = useStores();

const extraction = (text: string, changes: Partial<Extraction> = {}) =>
  packExtraction({
    fileType: 'PDF',
    pages: [{ number: 1, text, method: 'text', blocks: [], words: [] }],
    tables: [],
    properties: {},
    issues: [],
    ...changes,
  });

/** The writes that the pipeline and the controller can make about one path. Times are in seconds. */
function writesOn(store: Store, path = 'a.pdf') {
  const location = { bucket: 'inbox', path };
  const key = (hash = 'h1') => documentKey(location, hash);
  return {
    id: key().id,
    row: async (hash?: string) => (await findVersion(store, key(hash).id))!,
    see(at: number, hash: string | null = 'h1', wanted: Record<string, boolean> = { 'text-extraction': true }) {
      const found = hash === null ? undefined : { hash, size: 10, modifiedAt: second(at) };
      return store.register([{ ...location, at: second(at).getTime() * 1000, found, wanted }]);
    },
    extract: (at: number, result = extraction(`text at ${at}`), hash?: string) =>
      store.writeCompletion(key(hash), {
        step: 'text-extraction',
        storage: textResult,
        outcome: outcome(at, { issues: result.issues }),
        result,
      }),
    refuse: (at: number, hash?: string) =>
      store.writeCompletion(key(hash), {
        step: 'text-extraction',
        storage: textResult,
        outcome: outcome(at, { state: 'Refused', issues: [{ code: 'corrupt', message: 'Cut short.' }] }),
      }),
    checkSignatures: (at: number, hash?: string) =>
      store.writeCompletion(key(hash), {
        step: 'signature-recognition',
        storage: signatureResult,
        outcome: outcome(at),
        result: UNCHECKED,
      }),
    attempt(at: number, state: AttemptState, hash?: string) {
      const error = state === 'Failed' ? { code: 'out-of-memory' as const, message: 'Killed.' } : undefined;
      return store.writeAttempt(key(hash), 'text-extraction', { state, attempts: 1, startedAt: second(at), error });
    },
  };
}

const currentHashes = async (store: Store) =>
  (await store.connection.select<{ file_hash: string }>(`SELECT file_hash FROM ${store.names.of('documents')}`)).map(
    ({ file_hash }) => file_hash,
  );

test('the columns of documents are the public ones, in their order', async () => {
  const { store } = await newStore();
  const columns = await store.connection.select<Record<string, string>>(`DESCRIBE ${store.names.of('documents')}`);
  expect(columns.map(({ name, type }) => `${name} ${type}`)).toEqual([
    'id UUID',
    ...['bucket', 'file_path', 'file_hash', 'content', 'file_type', 'classes', 'metadata', 'tables'].map(
      (name) => `${name} String`,
    ),
    'signature UInt8',
    'signature_metadata String',
    'score Float64',
    'status String',
    "uploaded_at DateTime64(3, 'UTC')",
    ...['class', 'verdict', 'language'].map((name) => `${name} String`),
    "finished_at Nullable(DateTime64(3, 'UTC'))",
    'parent_id Nullable(UUID)',
  ]);
});

test('any order and any repetition of the same writes gives the same rows', async () => {
  const { store } = await newStore();
  const write = fc.record({
    kind: fc.constantFrom('see', 'see', 'absent', 'extract', 'refuse', 'signatures', 'Running', 'Failed'),
    hash: fc.constantFrom('h1', 'h2'),
    flag: fc.boolean(),
  });
  // A write's place in the first list is its time.
  const histories = fc.array(write, { minLength: 3, maxLength: 8 }).chain((list) => {
    const timed = list.map((entry, at) => ({ ...entry, at }));
    const all = [...timed, ...timed.slice(0, 3)];
    return fc.tuple(fc.constant(timed), fc.shuffledSubarray(all, { minLength: all.length }));
  });
  let paths = 0;
  let rowsCompared = 0;

  async function rowsAfter(writes: { kind: string; hash: string; flag: boolean; at: number }[]) {
    const path = `${++paths}.pdf`;
    const on = writesOn(store, path);
    for (const { kind, hash, flag, at } of writes) {
      if (kind === 'see') await on.see(at, hash, { 'text-extraction': true, 'signature-recognition': flag });
      else if (kind === 'absent') await on.see(at, null);
      else if (kind === 'extract') await on.extract(at, undefined, hash);
      else if (kind === 'refuse') await on.refuse(at, hash);
      else if (kind === 'signatures') await on.checkSignatures(at, hash);
      else await on.attempt(at, kind as AttemptState, hash);
    }
    return store.connection.select(
      `SELECT * EXCEPT (id, file_path) FROM ${store.names.of('versions')} WHERE file_path = {path:String} ORDER BY file_hash`,
      { path },
    );
  }

  await fc.assert(
    fc.asyncProperty(histories, async ([inOrder, shuffled]) => {
      const expected = await rowsAfter(inOrder);
      rowsCompared += expected.length;
      expect(await rowsAfter(shuffled)).toEqual(expected);
    }),
    { seed: 3, numRuns: 20 },
  );
  expect(rowsCompared).toBeGreaterThan(10);

  const everything = `SELECT * FROM ${store.names.of('versions')} ORDER BY id`;
  const beforeMerging = await store.connection.select(everything);
  await store.connection.command(`OPTIMIZE TABLE ${store.names.of('store')} FINAL`);
  expect(await store.connection.select(everything)).toEqual(beforeMerging);
});

describe('the latest observation decides what documents shows', () => {
  test('an overwritten file has one row, and the old version stays in documents_versions', async () => {
    const { store } = await newStore();
    const on = writesOn(store);
    await on.see(2, 'h2');
    await on.see(1, 'h1');
    expect(await currentHashes(store)).toEqual(['h2']);
    expect(await on.row('h1')).toMatchObject({ version_state: 'overwritten', gone_at: '2026-01-01 00:00:02.000000' });
  });

  test('a late result revives nothing, and a file that returns finds it', async () => {
    const { store } = await newStore();
    const on = writesOn(store);
    await on.see(1);
    await on.see(2, null);
    await on.extract(3);
    expect(await currentHashes(store)).toEqual([]);
    await on.see(4);
    expect(await on.row()).toMatchObject({ version_state: 'current', status: 'complete', content: 'text at 3' });
  });
});

describe('status and steps', () => {
  test('a row is pending, then failed with its cause, then complete', async () => {
    const on = writesOn((await newStore()).store);
    await on.see(1);
    expect(await on.row()).toMatchObject({ status: 'pending', classes: [], tables: [], signature_metadata: UNCHECKED });
    await on.attempt(2, 'Failed');
    await on.attempt(2, 'Running');
    expect(await on.row()).toMatchObject({ status: 'failed', metadata: { reason: { code: 'out-of-memory' } } });
    await on.extract(3);
    expect((await on.row()).metadata).toMatchObject({ status: 'complete', issues: [] });
    expect((await on.row()).metadata.steps['text-extraction']?.lastError).toBeUndefined();
  });

  test('a later failure keeps the result and adds lastError', async () => {
    const on = writesOn((await newStore()).store);
    await on.see(1);
    await on.extract(2);
    await on.attempt(5, 'Failed');
    expect(await on.row()).toMatchObject({
      status: 'complete',
      content: 'text at 2',
      metadata: { steps: { 'text-extraction': { state: 'Succeeded', lastError: { code: 'out-of-memory' } } } },
    });
  });

  test('the reason is the worst issue', async () => {
    const on = writesOn((await newStore()).store);
    const issues: Extraction['issues'] = [
      { code: 'low-ocr-confidence', message: 'Faint.', page: 1 },
      { code: 'unread-page', message: 'Broken.', page: 2 },
    ];
    await on.see(1);
    await on.extract(2, extraction('Some text', { issues }));
    expect((await on.row()).metadata).toMatchObject({ status: 'degraded', issues, reason: issues[1] });
  });

  test('a disabled step is absent, and does not hold the row back', async () => {
    const on = writesOn((await newStore()).store);
    await on.see(1, 'h1', { 'text-extraction': true, classification: true });
    await on.extract(2);
    expect((await on.row()).status).toBe('pending');
    await on.see(3, 'h1', { classification: false });
    const { status, metadata } = await on.row();
    expect([status, Object.keys(metadata.steps)]).toEqual(['complete', ['text-extraction']]);
  });
});

describe('pages and cells', () => {
  const cell = (row: number, col: number, text: string, value?: number | string) => ({
    ...{ row, col, rowSpan: 1, colSpan: 1, text },
    ...(value === undefined ? {} : { value }),
  });
  const tables: Table[] = [
    {
      page: 1,
      headerRows: 1,
      caption: 'Rent',
      cells: [
        ...[cell(0, 0, 'Year'), cell(0, 1, 'From'), cell(0, 2, 'Amount')],
        ...[cell(1, 0, 'One'), cell(1, 1, '1 May 2026', '2026-05-01'), cell(1, 2, '$2,500.00', 2500)],
      ],
    },
    { page: 2, headerRows: 0, continues: 0, cells: [cell(0, 0, 'Two "b" \\ a/b'), cell(0, 2, 'open')] },
  ];

  test('tables come back as they were written', async () => {
    const on = writesOn((await newStore()).store);
    await on.see(1);
    await on.extract(2, extraction('Lease', { tables }));
    expect((await on.row()).tables).toEqual(tables);
  });

  test('so do spans, gaps, empty cells, line breaks and thousands of rows', async () => {
    const long = Array.from({ length: 5000 }, (_, row) => [cell(row, 0, `№ ${row}`), cell(row, 1, '', 'À')]).flat();
    const odd: Table[] = [
      { page: null, headerRows: 0, cells: [] },
      { page: null, headerRows: 0, cells: [{ ...cell(0, 0, 'a\tb\nc'), rowSpan: 2, colSpan: 3 }, cell(4, 7, 'Á')] },
      { page: 3, headerRows: 1, sheet: 'À "b"', cells: long },
    ];
    const on = writesOn((await newStore()).store);
    await on.see(1);
    await on.extract(2, extraction('Lease', { tables: odd }));
    expect((await on.row()).tables).toEqual(odd);
  });

  test('a continued table inherits its headers and caption, and values are typed', async () => {
    const { store } = await newStore();
    await writesOn(store).see(1);
    await writesOn(store).extract(2, extraction('Lease', { tables }));
    const rows = await store.connection.select<object>(
      `SELECT page, caption, column_header, row_label, text, number, date FROM ${store.names.of('cells')}
       WHERE col > 0 AND NOT is_header ORDER BY table_index, row, col`,
    );
    expect(rows.map(Object.values)).toEqual([
      [1, 'Rent', 'From', 'One', '1 May 2026', null, '2026-05-01'],
      [1, 'Rent', 'Amount', 'One', '$2,500.00', 2500, null],
      [2, 'Rent', 'Amount', 'Two "b" \\ a/b', 'open', null, null],
    ]);
  });

  test('each page says how it was read', async () => {
    const { store } = await newStore();
    const pages: Extraction['pages'] = [
      { number: 1, text: 'Typed', method: 'text', blocks: [], words: [] },
      { number: 2, text: 'Scanned', method: 'ocr', reason: 'no-text-layer', confidence: 0.91, blocks: [], words: [] },
    ];
    await writesOn(store).see(1);
    await writesOn(store).extract(2, extraction('', { pages }));
    expect(
      await store.connection.select(`SELECT page, text, method, reason, confidence FROM ${store.names.of('pages')}`),
    ).toEqual([
      { page: 1, text: 'Typed', method: 'text', reason: '', confidence: null },
      { page: 2, text: 'Scanned', method: 'ocr', reason: 'no-text-layer', confidence: 0.91 },
    ]);
  });
});

test('a file name is data', async () => {
  const { store } = await newStore();
  const path = "a'); DROP TABLE x; --\\ \t\n{x:String} é.pdf";
  await writesOn(store, path).see(1);
  expect(await currentStates(store, [{ bucket: 'inbox', path }])).toMatchObject([{ path }]);
});
