// Reads back what text-extraction has stored, for the steps that work on it.
import type { DocumentKey } from '../core/document.ts';
import type { DocumentProperties, FileType } from '../core/extraction.ts';
import { BLOCKS_OF_MARKDOWN, FILE_TYPE, HAS_PAGE_MODEL, HAS_TEXT } from './derived.ts';
import type { PackedPages, PageText } from './packed-pages.ts';
import { rowsByKey } from './rows-by-key.ts';
import { readSlices, type Slice } from './slices.ts';
import type { Store } from './store.ts';

export interface StoredText {
  /** Of the outcome that it belongs to. */
  stamp: number;
  fileType: FileType;
  properties: DocumentProperties;
  pages: PageText[];
}

export type StoredPageModel = StoredText & PackedPages;

interface TextRow {
  stamp: number;
  fileType: FileType;
  about: string;
  texts: string[];
  facts: string[];
}

/** The text and its outcome come in one read, so that a replica that lags gives undefined and never an empty text. */
function rowsOf<More>(
  store: Store,
  keys: readonly DocumentKey[],
  moreColumns = '',
): Promise<((TextRow & More) | undefined)[]> {
  const columns = `properties.1 AS stamp, ${FILE_TYPE} AS fileType, properties.3 AS about, page_texts.2 AS texts, page_facts.2 AS facts`;
  return rowsByKey(store, keys, columns + moreColumns, HAS_TEXT);
}

function textOf({ stamp, fileType, about, texts, facts }: TextRow): StoredText {
  const pages = texts.map((text, at) => ({ ...(JSON.parse(facts[at]!) as Omit<PageText, 'text'>), text }));
  return { stamp, fileType, properties: JSON.parse(about) as DocumentProperties, pages };
}

export async function textsOf(store: Store, keys: readonly DocumentKey[]): Promise<(StoredText | undefined)[]> {
  return (await rowsOf(store, keys)).map((row) => row && textOf(row));
}

/** Gives undefined for a document whose text, or any of its slices, has not reached this replica. */
export async function pageModelsOf(
  store: Store,
  keys: readonly DocumentKey[],
): Promise<(StoredPageModel | undefined)[]> {
  const rows = await rowsOf<{ set: number; count: number; earlierBlocks: string }>(
    store,
    keys,
    `, page_set.2 AS set, page_set.3 AS count, if(${HAS_PAGE_MODEL}, '', ${BLOCKS_OF_MARKDOWN}) AS earlierBlocks`,
  );
  const sets = keys.map((key, at) => ({ key, id: rows[at]?.set ?? 0 }));
  const stored = await readSlices(store, ['blocks', 'words'], sets);
  return rows.map((row, at) => {
    if (!row) return undefined;
    const slices: Slice[] = row.earlierBlocks ? [{ kind: 'blocks', data: row.earlierBlocks }] : stored[at]!;
    return row.earlierBlocks || slices.length === row.count ? { ...textOf(row), slices } : undefined;
  });
}
