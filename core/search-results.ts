// The library exports these types. They stand apart from the search, so that its users need none of the store's or Node's types.
import type { Status } from './document.ts';
import type { EntryKind, PageBox } from './search-index.ts';

export interface Passage {
  passage: string;
  /** Ranges of `passage`, in UTF-16 code units. */
  highlights: [start: number, end: number][];
}

export interface Hit extends Passage {
  id: string;
  bucket: string;
  file_path: string;
  /** The id of the file that it lies inside, or null. */
  parent_id: string | null;
  file_type: string;
  title: string;
  classes: string[];
  status: Status;
  /** The document's date, as YYYY-MM-DD. The filters `from` and `to` go by it. */
  date: string;
  /** `name` is a file that has nothing else to be found by, such as a refused one. */
  kind: EntryKind | 'name';
  page: number | null;
  last_page: number | null;
  headings: string[];
  /** Its index among the document's entries, as in `documents_chunks`. */
  place: number;
  /** The whole chunk or summary, of which `passage` is an excerpt. */
  text: string;
  boxes: PageBox[];
  /** Orders the hits of one search, and means nothing beyond it. */
  score: number;
}

/** These are the flags of `docai search`, which docs/search.md describes. */
export interface SearchFilter {
  mode?: 'hybrid' | 'keyword' | 'semantic';
  level?: 'passage' | 'document';
  limit?: number;
  /** How many results to pass over: `next` of the page before. */
  offset?: number;
  bucket?: string;
  /** A folder, or `s3://bucket/prefix`. */
  under?: string;
  class?: string;
  type?: string;
  language?: string;
  signed?: boolean;
  /** A day, as YYYY-MM-DD. */
  from?: string;
  to?: string;
}

export interface PageOfHits {
  hits: Hit[];
  /** On all pages together. */
  total: number;
  /** The offset of the next page, or null on the last. */
  next: number | null;
  /** No result holds a word of the question: they are only the nearest in meaning. */
  noWordMatches: boolean;
}

export interface Found extends PageOfHits {
  /** What may have kept a document from being found, such as that it is not indexed yet. */
  warnings: string[];
}
