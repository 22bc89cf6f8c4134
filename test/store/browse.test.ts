import fc from 'fast-check';
import { expect, test } from 'vitest';
import { documentKey } from '../../core/document.ts';
import { countDocuments, listDocuments } from '../../store/browse.ts';
import { PENDING_NOTED } from '../../store/census.ts';
import { currentRows, type DocumentFilter } from '../../store/document-filter.ts';
import { keyColumns } from '../../store/partial-rows.ts';
import { listPending, survey } from '../../store/pending.ts';
import { useStores } from '../support/store.ts';

const newStore = useStores();

const stamp = fc.integer({ min: 1, max: 1_000_000 });
const stamped = (...values: unknown[][]) =>
  fc.tuple(stamp, fc.constantFrom(...values)).map(([at, value]) => [at, ...value]);
const bySteps = (...values: unknown[][]) =>
  fc.dictionary(fc.constantFrom('text-extraction', 'classification', 'indexing', 'own'), stamped(...values));

/** Any of the columns, as a merge of some of a document's writes leaves them. */
const part = fc.record(
  {
    seen: stamped([1, Date.UTC(2020, 0)], [1, Date.UTC(2026, 0)]),
    wanted: bySteps([1], [0], [0]),
    outcomes: bySteps(['Succeeded', 0], ['Succeeded', 0], ['Succeeded', 0], ['Succeeded', 1], ['Refused', 1]),
    attempts: bySteps([2, 'Running'], [3, 'Error'], [4, 'Failed']),
    properties: stamped(['PDF', '{"language":{"code":"en"}}'], ['DOCX', '{"language":{"code":"fr"}}']),
    classification: stamped(['["lease"]', 1, ''], ['["invoice"]', 1, ''], ['[]', 0, '']),
    correction: stamped(['["lease"]', ''], ['["memo"]', ''], ['', '']),
    signatures: stamped([1, '{"verdict":"signed"}'], [0, '{"verdict":"review"}'], [0, '{"verdict":"unsigned"}']),
    signature_correction: stamped(['signed'], ['unsigned'], ['']),
    acceptance: stamped([1], [0]),
    entry_set: stamped(['1', 1, '2010-01-01'], ['1', 1, '2030-01-01'], ['1', 1, '']),
  },
  { requiredKeys: [], noNullPrototype: true },
);

test('a list has the documents that its filter holds for, however their rows lie in unmerged parts', async () => {
  const { store } = await newStore();
  const { connection, names } = store;
  await connection.command(`SYSTEM STOP MERGES ${names.of('store')}`);
  const documents = fc.sample(fc.array(part, { minLength: 1, maxLength: 3 }), { seed: 4, numRuns: 400 });
  const surveys = [];
  for (const place of [0, 1, 2]) {
    const rows = documents.flatMap((parts, at) => {
      const key = documentKey({ bucket: at % 2 ? 'inbox' : 'archive', path: `${at}.pdf` }, '1');
      return parts[place] ? [JSON.stringify({ ...keyColumns(key), ...parts[place] })] : [];
    });
    await connection.insert(names.of('store'), rows);
    surveys.push(await survey(store));
  }

  const filters: DocumentFilter[] = [
    ...(['pending', 'failed', 'refused', 'degraded', 'complete'] as const).map((status) => ({ status })),
    ...[{ class: 'Lease' }, { signed: true }, { signed: false }, { review: true }, { review: false }],
    ...[{ language: 'fr' }, { from: '2025-01-01' }, { to: '2021-01-01' }],
    { type: 'PDF', class: 'lease', signed: true },
    { bucket: 'inbox', prefix: '1*', review: true },
  ];
  for (const filter of filters) {
    const matching = await connection.select<{ id: string }>(
      `${currentRows(names, 'id', filter)} ORDER BY bucket, file_path`,
      { ...filter },
    );
    const expected = matching.map(({ id }) => id);
    expect(expected.length, JSON.stringify(filter)).toBeGreaterThan(3);
    const all = await listDocuments(store, filter, { limit: 500 });
    const after = { bucket: all[0]!.bucket, path: all[0]!.file_path };
    const page = await listDocuments(store, filter, { after, limit: 3 });
    const before = { bucket: all.at(-1)!.bucket, path: all.at(-1)!.file_path };
    const back = await listDocuments(store, filter, { before, limit: 3 });
    expect(
      [all, page, back].map((list) => list.map(({ id }) => id)),
      JSON.stringify(filter),
    ).toEqual([expected, expected.slice(1, 4), expected.slice(-4, -1).reverse()]);
    expect(await countDocuments(store, filter, before)).toEqual({ total: all.length, earlier: all.length - 1 });
  }

  const pending = [{ status: 'pending' }, { limit: 500 }] as const;
  for (const earlier of surveys)
    expect(await listPending(store, ...pending, earlier)).toEqual(await listDocuments(store, ...pending));
});

test('the list of pending documents goes on past those that a survey has noted', async () => {
  const { store } = await newStore();
  const placeOf = (at: number) => ({ bucket: 'inbox', path: String(at).padStart(5, '0') });
  const rows = Array.from({ length: PENDING_NOTED + 10 }, (_, at) =>
    JSON.stringify({ ...keyColumns(documentKey(placeOf(at), '1')), seen: [1, 1, 1] }),
  );
  const earlier = [await survey(store)];
  await store.connection.insert(store.names.of('store'), rows);
  for (const each of [...earlier, await survey(store)]) {
    const listed = async (start: object) =>
      (await listPending(store, { status: 'pending' }, { ...start, limit: 4 }, each)).map(
        ({ file_path }) => Number(file_path) - PENDING_NOTED,
      );
    expect(await listed({ after: placeOf(PENDING_NOTED - 3) })).toEqual([-2, -1, 0, 1]);
    expect(await listed({ before: placeOf(PENDING_NOTED + 2) })).toEqual([1, 0, -1, -2]);
    expect(await listed({ before: placeOf(PENDING_NOTED - 1) })).toEqual([-2, -3, -4, -5]);
  }
});
