// What the page of one document reads of it. Nothing here fetches a large document whole.
import { INSIDE, type DocumentKey } from '../core/document.ts';
import type { Cell, Table } from '../core/extraction.ts';
import type { Block, Page, Word } from '../core/page-model.ts';
import type { Entry } from '../core/search-index.ts';
import { HAS_PAGE_MODEL, OF_DOCUMENT, parametersOf } from './derived.ts';
import { currentRows } from './document-filter.ts';
import { chunksOfDocument } from './entry-sets.ts';
import { blockOf, unpackWords, type StoredBlock, type StoredWords } from './packed-pages.ts';
import type { Store } from './store.ts';
import { blockSlices } from './views/pages.ts';
import { TABLE_HEADS } from './views/tables.ts';

type Key = Omit<DocumentKey, 'hash'>;

export interface Outline {
  pages: Omit<Page, 'text' | 'blocks' | 'words'>[];
  tables: Omit<Table, 'cells'>[];
}

/** What a document's pages and tables are, without their text. */
export async function outlineOf({ connection, names }: Store, key: Key): Promise<Outline> {
  const [row] = await connection.select<{ facts: string[]; heads: string[] }>(
    `SELECT page_facts.2 AS facts, ${TABLE_HEADS} AS heads FROM ${names.of('store')} FINAL WHERE ${OF_DOCUMENT}`,
    parametersOf(key),
  );
  return {
    pages: row?.facts.map((facts) => JSON.parse(facts) as Page) ?? [],
    tables: row?.heads.map((head) => JSON.parse(head) as Outline['tables'][number]) ?? [],
  };
}

/** A long page is shown in portions of whole blocks, each of about so many bytes. */
const PORTION_BYTES = 100_000;
/** Only a single line can be longer, since a long block is stored in pieces. */
export const LONGEST_BLOCK = 1_000_000;

export interface Portion {
  /** The places of its first and its last block. */
  first: number;
  last: number;
  /** How many of the sought texts it holds. */
  holds: number;
}

const blocksOnPage = ({ names }: Store): string =>
  `SELECT block, JSONExtractUInt(block, 'place') AS place, JSONExtractString(block, 'text') AS text
   FROM (${blockSlices(names, OF_DOCUMENT)}) ARRAY JOIN JSONExtractArrayRaw(data) AS block
   WHERE ${OF_DOCUMENT} AND JSONExtractUInt(block, 'at') + 1 = {page:UInt32}`;

/** `page` counts from 1. */
export function portionsOf(store: Store, key: Key, page: number, sought: string[] = []): Promise<Portion[]> {
  return store.connection.select(
    `SELECT min(place) AS first, max(place) AS last, arraySum(maxForEach(found)) AS holds FROM (
       SELECT place, found, sum(size) OVER (ORDER BY place) - size AS before FROM (
         SELECT place, length(text) AS size,
           arrayMap(at -> at > 0, multiSearchAllPositions(text, {sought:Array(String)})) AS found
         FROM (${blocksOnPage(store)})))
     GROUP BY intDiv(before, ${PORTION_BYTES}) ORDER BY first`,
    { ...parametersOf(key), page, sought },
  );
}

/** `isRest` marks the later pieces of a block that was too long to be stored whole. */
export type ShownBlock = Block & { isRest?: true };

export async function blocksOf(store: Store, key: Key, page: number, { first, last }: Portion): Promise<ShownBlock[]> {
  const rows = await store.connection.select<{ facts: string; shown: string }>(
    `SELECT JSONMergePatch(block, '{"text":""}') AS facts, leftUTF8(text, ${LONGEST_BLOCK}) AS shown
     FROM (${blocksOnPage(store)}) WHERE place BETWEEN {first:UInt32} AND {last:UInt32} ORDER BY place`,
    { ...parametersOf(key), page, first, last },
  );
  return rows.map(({ facts, shown }) => {
    const stored = JSON.parse(facts) as StoredBlock;
    return { ...blockOf(stored), text: shown, ...(stored.isRest && { isRest: true, headerRows: 0 }) };
  });
}

/** In reading order. `page` counts from 1. */
export async function wordsOf({ connection, names }: Store, key: Key, page: number): Promise<Word[]> {
  const [row] = await connection.select<{ words: string }>(
    `SELECT words FROM ${names.of('slices')} ARRAY JOIN JSONExtractArrayRaw(data) AS words
     WHERE kind = 'words' AND ${OF_DOCUMENT} AND JSONExtractUInt(words, 'at') + 1 = {page:UInt32}
       AND set_id IN (SELECT page_set.2 FROM ${names.of('store')} FINAL WHERE ${OF_DOCUMENT} AND ${HAS_PAGE_MODEL})
     LIMIT 1`,
    { ...parametersOf(key), page },
  );
  return row ? unpackWords(JSON.parse(row.words) as StoredWords) : [];
}

export interface ShownCell extends Pick<Cell, 'row' | 'col' | 'rowSpan' | 'colSpan' | 'text'> {
  table: number;
  isHeader: boolean;
  number: number | null;
  /** Empty if it has none. */
  currency: string;
}

/** Of a current document, by table and row. */
export function cellsOf({ connection, names }: Store, key: Key, tables: number[]): Promise<ShownCell[]> {
  return connection.select(
    `SELECT table_index AS table, row, col, row_span AS rowSpan, col_span AS colSpan, text,
       toBool(is_header) AS isHeader, number, currency
     FROM ${names.of('cells')} WHERE ${OF_DOCUMENT} AND table_index IN {tables:Array(UInt32)} ORDER BY table_index, row, col`,
    { ...parametersOf(key), tables },
  );
}

export type FoundPassage = Pick<Entry, 'text' | 'firstPage' | 'lastPage'> & { boxes: NonNullable<Entry['boxes']> };

/** The chunk that a search has given as a hit with this `place`. */
export async function passageAt(
  { connection, names }: Store,
  key: Key,
  place: number,
): Promise<FoundPassage | undefined> {
  const [passage] = await connection.select<FoundPassage>(
    `SELECT text, first_page AS firstPage, last_page AS lastPage, boxes
     FROM ${chunksOfDocument(names)} AND place = {place:UInt32} LIMIT 1`,
    { ...parametersOf(key), place },
  );
  return passage;
}

/** Where a file stands among those that lie in the same file. */
export interface Siblings {
  /** From 1. */
  place: number;
  count: number;
  previous: string | null;
  next: string | null;
}

export async function siblingsOf({ connection, names }: Store, { path }: Key, parent: Key): Promise<Siblings> {
  const filter = { bucket: parent.bucket, prefix: parent.path + INSIDE, parent: parent.id };
  const columns = `countIf(file_path < {path:String}) + 1 AS place, count() AS count,
    nullIf(argMaxIf(toString(id), file_path, file_path < {path:String}), '') AS previous,
    nullIf(argMinIf(toString(id), file_path, file_path > {path:String}), '') AS next`;
  return (await connection.select<Siblings>(currentRows(names, columns, filter), { ...filter, path }))[0]!;
}
