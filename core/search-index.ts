import type { Box } from './page-model.ts';

/** Chunks are passages. Above them stand the summaries of sections and tables, and the document's profile. */
export type EntryKind = 'chunk' | 'section' | 'table' | 'profile';
export type Level = 'passage' | 'document';

export const levelOf = (kind: EntryKind): Level => (kind === 'chunk' ? 'passage' : 'document');

export interface PageBox {
  page: number;
  box: Box;
}

/** Something that a search can find. */
export interface Entry {
  kind: EntryKind;
  text: string;
  /** Those that it stands under, outermost first. */
  headings: string[];
  firstPage: number | null;
  lastPage: number | null;
  /** Where a chunk stands on its pages. Summaries have no boxes, and neither has a format without geometry. */
  boxes?: PageBox[];
  /** Its words without case, accents or punctuation, for finding phrases. */
  words: string;
  termCount: number;
  /** Of length 1, or empty when there was no model. */
  vector: Float32Array;
}

/** The entries that hold a term: their places in the set, how often they hold it, and how many terms they have. */
export interface Posting {
  level: Level;
  term: string;
  places: number[];
  counts: number[];
  lengths: number[];
}

export interface Profile {
  title: string;
  aliases: string[];
  summary: string;
  topics: string[];
  /** YYYY-MM-DD, or empty. */
  date: string;
  /** Whether the date is written in the document, is its creation date, or is left to the file's time. */
  dateSource: 'text' | 'properties' | 'file';
}

/** All that indexing makes of one document. It is replaced as a whole. */
export interface EntrySet {
  /** A random UInt64, as digits. */
  id: string;
  /** The name of the model that made the vectors; empty when there are none. */
  model: string;
  policy: number;
  entries: Entry[];
  postings: Posting[];
  profile: Profile;
}

export const EMBEDDING_MODEL_NAMES = ['english', 'multilingual'] as const;
export type EmbeddingModelName = (typeof EMBEDDING_MODEL_NAMES)[number];
export const DIMENSIONS = 384;

/** A document's date is looked for in so much of its first page. */
export const OPENING_CHARACTERS = 2000;
