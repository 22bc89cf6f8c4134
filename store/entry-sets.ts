import { chunksOf } from '../core/collections.ts';
import type { DocumentKey } from '../core/document.ts';
import { DIMENSIONS, levelOf, type Entry, type EntrySet } from '../core/search-index.ts';
import type { EntryRow } from './catalog.ts';
import { OF_DOCUMENT, parametersOf } from './derived.ts';
import type { Names } from './names.ts';
import type { ResultTarget } from './results/storage.ts';
import type { Store } from './store.ts';

/** A long document is written in slices, which bounds the memory. */
const ROWS_AT_ONCE = { entries: 2000, postings: 50_000 };
/** Finer than the model's own rounding, and a third as long in JSON as a float's digits. */
const PRECISION = 1e5;

export const SIGN_WORDS = DIMENSIONS / 64;

/** The dimensions for which `test` holds, as the digits of 64-bit words. */
export function bitsOf(vector: Float32Array, test: (value: number) => boolean): string[] {
  const bytes = Buffer.alloc(DIMENSIONS / 8);
  vector.forEach((value, at) => (bytes[at >> 3]! |= Number(test(value)) << (at & 7)));
  return Array.from({ length: SIGN_WORDS }, (_, word) => bytes.readBigUInt64LE(8 * word).toString());
}

export const signsOf = (vector: Float32Array): string[] => bitsOf(vector, (value) => value > 0);
export const rounded = (vector: Float32Array): number[] =>
  Array.from(vector, (value) => Math.round(value * PRECISION) / PRECISION);

/** No reader sees the set before its document's row names it. */
export async function writeEntrySet(set: EntrySet, { store, key, stamp, canWait }: ResultTarget): Promise<void> {
  // The entries come first, because a set is found by them when it is to be erased.
  for (const some of chunksOf([...set.entries.entries()], ROWS_AT_ONCE.entries)) {
    const rows = some.map(([place, entry]) => ({
      ...entryRow(key, set, place),
      stamp,
      level: levelOf(entry.kind),
      boxes: entry.boxes,
      words: entry.words,
      term_count: entry.termCount,
      ...Object.fromEntries(signsOf(entry.vector).map((bits, word) => [`signs_${word}`, bits])),
    }));
    await store.insertsInto('entries').write(rows, canWait);
  }
  for (const some of chunksOf(set.postings, ROWS_AT_ONCE.postings)) {
    const rows = some.map((posting) => ({ bucket: key.bucket, set_id: set.id, ...posting }));
    await store.insertsInto('postings').write(rows, canWait);
  }
}

export function entryRow({ id, bucket }: DocumentKey, set: EntrySet, place: number): Omit<EntryRow, 'file_path'> {
  const { kind, headings, firstPage, lastPage, text, vector } = set.entries[place]!;
  return {
    ...{ id, bucket, set_id: set.id, place, kind, text, policy: set.policy },
    headings: headings.map((heading) => heading.toWellFormed()),
    first_page: firstPage,
    last_page: lastPage,
    model: vector.length > 0 ? set.model : '',
    embedding: rounded(vector),
  };
}

export const chunksOfDocument = (names: Names): string => `${names.of('entries')}
  WHERE level = 'passage' AND bucket = {bucket:String}
    AND set_id IN (SELECT toUInt64OrZero(entry_set.2) FROM ${names.of('store')} FINAL WHERE ${OF_DOCUMENT})`;

/** The document's chunks, if this model embedded them. */
export async function storedChunks(
  { connection, names }: Store,
  key: DocumentKey,
  model: string,
): Promise<Pick<Entry, 'text' | 'vector'>[]> {
  const rows = await connection.select<{ text: string; embedding: number[] }>(
    `SELECT text, embedding FROM ${chunksOfDocument(names)} AND model = {model:String} ORDER BY place LIMIT 1 BY place`,
    { ...parametersOf(key), model },
  );
  return rows.map(({ text, embedding }) => ({ text, vector: Float32Array.from(embedding) }));
}
