import { expect, test } from 'vitest';
import { documentKey } from '../../core/document.ts';
import { currentRows } from '../../store/document-filter.ts';
import { keyColumns } from '../../store/partial-rows.ts';
import { useStores } from '../support/store.ts';

const newStore = useStores();

test('the filter `signed` goes by the verdict, so a tampered file passes neither way', async () => {
  const { connection, names } = (await newStore()).store;
  const found = { signed: 1, 'partly-signed': 1, invalid: 1, review: 1, unsigned: 0, unchecked: 0 };
  const rows = Object.entries(found).map(([verdict, signature]) =>
    JSON.stringify({
      ...keyColumns(documentKey({ bucket: 'inbox', path: verdict }, '1')),
      seen: [1, 1, Date.UTC(2026, 0)],
      signatures: [1, signature, JSON.stringify({ verdict })],
    }),
  );
  await connection.insert(names.of('store'), rows);
  async function passing(signed: boolean) {
    const query = `${currentRows(names, 'file_path', { signed })} ORDER BY file_path`;
    return (await connection.select<{ file_path: string }>(query, { signed })).map((row) => row.file_path);
  }
  expect(await passing(true)).toEqual(['partly-signed', 'signed']);
  expect(await passing(false)).toEqual(['unchecked', 'unsigned']);
});
