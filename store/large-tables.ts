// Tables stay in the document's row, because the column `tables` must not need a join. An insert takes seven times
// its size in memory, though, so large ones arrive in slices, which the row gathers in a map.
import { createHash } from 'node:crypto';
import { sum } from '../core/collections.ts';
import type { DocumentKey } from '../core/document.ts';
import { SEPARATOR } from './packed-tables.ts';
import { keyColumns, type PartialRow } from './partial-rows.ts';
import type { ResultTarget } from './results/storage.ts';
import { rowsByKey } from './rows-by-key.ts';
import { CHARACTERS_AT_ONCE, upToSize } from './slices.ts';
import type { Store } from './store.ts';

export type TableSet = [stamp: number, digest: string, slices: number];

/** Keys sort as text, so the place has a fixed width. */
const sliceKey = (digest: string, place: number): string => `${digest}/${String(place).padStart(6, '0')}`;

/** Gives the columns that hold the tables, or name their slices, and that blank the slices of the result before. */
export async function writeTables(
  tables: string[],
  { store, key, stamp, isReplacement }: ResultTarget,
): Promise<PartialRow> {
  const isLarge = sum(tables, (table) => table.length) > CHARACTERS_AT_ONCE;
  // The name follows from the content, so a second try overwrites what a killed one has left.
  const digest = isLarge ? digestOf(tables) : '';
  let slices = 0;
  for (const pieces of isLarge ? upToSize(piecesOf(tables), CHARACTERS_AT_ONCE, (piece) => piece.length) : []) {
    const slice = { [sliceKey(digest, slices++)]: [stamp, pieces.join('')] };
    await store.insertsInto('store').write([{ ...keyColumns(key), table_slices: slice }]);
  }

  const [, earlierDigest = '', earlierSlices = 0] = (isReplacement && (await store.tableSetOf(key))) || [];
  const replaced = Array.from({ length: earlierDigest === digest ? 0 : earlierSlices }, (_, place) => place);
  return {
    packed_tables: [stamp, isLarge ? [] : tables],
    table_set: [stamp, digest, slices],
    table_slices: Object.fromEntries(replaced.map((place) => [sliceKey(earlierDigest, place), [stamp, '']])),
  };
}

function digestOf(tables: string[]): string {
  const hash = createHash('sha256');
  for (const piece of piecesOf(tables)) hash.update(piece);
  return hash.digest('hex').slice(0, 16);
}

/** All tables as one text, in pieces that end between two lines, and so never inside a character. */
function* piecesOf(tables: string[]): Generator<string> {
  for (const [index, table] of tables.entries()) {
    if (index > 0) yield SEPARATOR.table;
    for (let start = 0; start < table.length;) {
      const lineEnd = table.indexOf(SEPARATOR.line, start + CHARACTERS_AT_ONCE / 8);
      const end = lineEnd === -1 ? table.length : lineEnd;
      yield table.slice(start, end);
      start = end;
    }
  }
}

export async function tableSetsOf(store: Store, keys: readonly DocumentKey[]): Promise<(TableSet | undefined)[]> {
  return (await rowsByKey<{ table_set: TableSet }>(store, keys, 'table_set')).map((row) => row?.table_set);
}
