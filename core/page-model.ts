// What every reader gives, and every later step works on. Markdown is one rendering of it, and nothing parses that back.

/** In fractions of the page as a viewer shows it, from its top left. */
export type Box = [x0: number, y0: number, x1: number, y1: number];

export interface Word {
  text: string;
  box: Box;
  /** From 0 to 1. Only a word that OCR has read has one. */
  confidence?: number;
}

/** `header` and `footer` are running ones: page numbers, and what the pages repeat at their edges. */
export type BlockKind =
  'heading' | 'paragraph' | 'list-item' | 'table' | 'figure' | 'caption' | 'code' | 'footnote' | 'header' | 'footer';

export interface Block {
  kind: BlockKind;
  /** Plain text, as the page shows it, with a list item's own number. A table has a line for each row, and tabs between its cells. */
  text: string;
  /** A heading's level, or how deep a list item is nested. Both count from 1. */
  level?: number;
  /** The number that a list item's text starts with, such as `3.` or `(a)`. A bullet has none. */
  marker?: string;
  /** It is the rest of the block before it, which has reached the foot of its column. */
  continues?: true;
  /** A table's index among the document's tables. */
  table?: number;
  /** How many of a table's first lines are column headers. */
  headerRows?: number;
  /** Absent where the format has no geometry. */
  box?: Box;
  /** From 0 to 1. Only a block that OCR has read has one. */
  confidence?: number;
  /** Which of the page's words are its own: from the first index up to, but without, the second. */
  words?: [from: number, to: number];
}

export type ReadMethod = 'text' | 'ocr' | 'unread';

/** A page, slide or sheet. A format that has none gives one, numbered null. */
export interface Page {
  number: number | null;
  /** A sheet's name. */
  name?: string;
  /** The page as GitHub-flavoured Markdown. */
  text: string;
  method: ReadMethod;
  /** Why the file's own text was not used, such as `no-text-layer`. */
  reason?: string;
  /** Of OCR, from 0 to 1. */
  confidence?: number;
  /** In reading order. */
  blocks: Block[];
  /** In the order of their blocks. Empty where the format has no geometry. */
  words: Word[];
}

export const isRunning = ({ kind }: Block): boolean => kind === 'header' || kind === 'footer';
