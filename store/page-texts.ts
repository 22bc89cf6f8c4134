import type { DocumentKey } from '../core/document.ts';
import { OF_DOCUMENT, parametersOf } from './derived.ts';
import type { Store } from './store.ts';

/** A place in a document's text. A format without pages has the one page 1. The offset counts code points. */
export interface TextPlace {
  page: number;
  offset: number;
}

export interface PagePiece extends TextPlace {
  /** Of a sheet. */
  name: string;
  method: string;
  text: string;
}

const MOST_PAGES = 50;

/** The text from a place on, up to so many characters. A page is cut only if it is too long on its own. */
export async function textFrom(
  { connection, names }: Store,
  key: DocumentKey,
  from: TextPlace,
  { lastPage = 2 ** 32 - 1, characters }: { lastPage?: number; characters: number },
): Promise<{ pages: PagePiece[]; next: TextPlace | null }> {
  const rows = await connection.select<PagePiece & { left: number }>(
    `SELECT number AS page, if(number = {page:UInt32}, {offset:UInt32}, 0) AS offset, name, method,
       substringUTF8(whole, offset + 1, ${characters}) AS text, lengthUTF8(whole) - offset AS left
     FROM (SELECT ifNull(page, 1) AS number, name, method, text AS whole FROM ${names.of('pages')} WHERE ${OF_DOCUMENT})
     WHERE number BETWEEN {page:UInt32} AND {lastPage:UInt32} ORDER BY number LIMIT ${MOST_PAGES + 1}`,
    { ...parametersOf(key), ...from, lastPage },
  );
  const pages: PagePiece[] = [];
  let room = characters;
  for (const { left, ...piece } of rows) {
    if (pages.length === MOST_PAGES || (pages.length > 0 && left > room))
      return { pages, next: { page: piece.page, offset: 0 } };
    pages.push(piece);
    if (left > room) return { pages, next: { page: piece.page, offset: piece.offset + characters } };
    room -= Math.max(left, 0);
  }
  return { pages, next: null };
}
