// What a hit shows of its entry and of its document.
import type { EntryKind } from '../../core/search-index.ts';
import type { Hit } from '../../core/search-results.ts';
import { CLASSES, DOCUMENT_DATE, FILE_TYPE, PARENT_ID, STATUS } from '../derived.ts';
import { currentRows } from '../document-filter.ts';
import type { Store } from '../store.ts';
import {
  inBucket,
  isAmongKeys,
  numberOf,
  parametersOf,
  parametersOfKeys,
  TUNING,
  type EntryKey,
  type Scope,
} from './scope.ts';

export type FoundDocument = Pick<
  Hit,
  'id' | 'bucket' | 'file_path' | 'parent_id' | 'file_type' | 'title' | 'classes' | 'status' | 'date'
>;

export type FoundEntry = Pick<Hit, 'page' | 'last_page' | 'headings' | 'place' | 'text' | 'boxes'> & {
  kind: EntryKind;
};

const DOCUMENT = `id, bucket, file_path, ${PARENT_ID} AS parent_id, ${FILE_TYPE} AS file_type,
  JSONExtractString(profile.2, 'title') AS title, ${CLASSES} AS classes, ${STATUS} AS status, ${DOCUMENT_DATE} AS date`;

/** In the order of the keys. One whose document has gone or changed meanwhile has nothing. */
export async function entriesAt(
  { connection, names }: Store,
  scope: Scope,
  keys: EntryKey[],
): Promise<((FoundDocument & FoundEntry) | undefined)[]> {
  if (keys.length === 0) return [];
  const entries = await connection.select<FoundEntry & { id: string; set: string }>(
    `SELECT toString(set_id) AS set, id, kind, first_page AS page, last_page, headings, place, text, boxes
     FROM ${names.of('entries')} PREWHERE ${isAmongKeys(scope)} ${TUNING}`,
    parametersOfKeys(scope, keys),
  );
  const { bucket } = scope.filter;
  const documents = await connection.select<FoundDocument & { set: string }>(
    currentRows(names, `entry_set.2 AS set, ${DOCUMENT}`, { bucket }, 'id IN {ids:Array(UUID)}'),
    { bucket, ids: entries.map(({ id }) => id) },
  );
  const bySet = new Map(documents.map(({ set, ...document }) => [set, document]));
  const byNumber = new Map(entries.map(({ set, ...entry }) => [numberOf({ set, place: entry.place }), entry]));
  return keys.map((key) => {
    const [document, entry] = [bySet.get(key.set), byNumber.get(numberOf(key))];
    return document && entry && { ...document, ...entry };
  });
}

const NAME = "substringIndex(file_path, '/', -1)";
const IS_ASCII = '(length(file_path) = lengthUTF8(file_path))';
const PLAIN_NAME = `if(${IS_ASCII}, lower(${NAME}),
  replaceRegexpAll(lowerUTF8(normalizeUTF8NFKD(toValidUTF8(${NAME}))), '\\\\pM', ''))`;
const plain = (word: string): string => word.normalize('NFKD').toLowerCase().replace(/\p{M}/gu, '');

/** Documents that have no entry to be found by, and all of these words somewhere in their name. The shortest names first. */
export async function unindexedNamed(
  { connection, names }: Store,
  scope: Scope,
  words: string[],
  limit: number,
): Promise<FoundDocument[]> {
  const hasWords = `(NOT ${IS_ASCII} OR positionCaseInsensitive(file_path, {longest:String}) > 0)
    AND NOT has(multiSearchAllPositions(${PLAIN_NAME}, {words:Array(String)}), 0)`;
  const parameters = {
    ...parametersOf(scope),
    words: words.map(plain),
    longest: plain(words.toSorted((a, b) => b.length - a.length)[0]!),
  };
  // Most questions are no file's name, which a plainer query tells sooner.
  const some = `SELECT 1 FROM ${names.of('store')} WHERE ${inBucket(scope.filter)} AND ${hasWords} LIMIT 1`;
  if ((await connection.select(some, parameters)).length === 0) return [];
  return connection.select(
    `${currentRows(names, DOCUMENT, scope.filter, hasWords)} AND ${scope.level === 'passage' ? 'entry_set.3 = 0' : "entry_set.2 = ''"}
     ORDER BY length(${NAME}), bucket, file_path LIMIT ${limit}`,
    parameters,
  );
}
