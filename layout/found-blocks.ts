// What a reader finds on a page. formats/page-model.ts cleans these blocks, and makes the page model and its Markdown of them.
import type { Table } from '../core/extraction.ts';
import type { BlockKind, Box, Word } from '../core/page-model.ts';

/** A table as a reader finds it. Its page and its place among the document's tables are added later. */
export type FoundTable = Omit<Table, 'page' | 'continues'> & {
  /** It goes on from the table before it, after a page break. */
  continuesPrevious?: boolean;
  /** Its box on the page once that is turned upright, which tells whether it reaches the page's head or foot. */
  uprightBox?: Box;
};

/** Where something stands on the page as a viewer shows it. A format without geometry has no box and no words. */
export interface Shown {
  box?: Box;
  /** In reading order. */
  words?: Word[];
  /** From 0 to 1, for what OCR has read. */
  confidence?: number;
}

/** What a block is for. It becomes the block's kind in the page model, and does not change its Markdown. */
export type Role = Extract<BlockKind, 'figure' | 'caption' | 'code' | 'footnote' | 'header' | 'footer'>;

/** The stretch of a paragraph that stands in one column. */
export type Stretch = Shown & { text: string };

/** Words that lead to an address. `after` is the text just before them, since a block may have the same words twice. */
export interface Link {
  text: string;
  target: string;
  after?: string;
}

interface Traits extends Shown {
  /** In the order of the text. Their targets go into the Markdown, and the block's own text stays plain. */
  links?: Link[];
  role?: Role;
  /** It stands near this edge of the page, so it is a running header or footer if the pages around it have it too. */
  edge?: 'top' | 'bottom';
  /** Only a block that runs on into another column has these. Each becomes a block with a box of its own. */
  stretches?: Stretch[];
}

/** Text is plain: cleaning and Markdown come later, in one place for all formats. */
export type FoundBlock = Traits &
  (
    | { kind: 'heading'; level: number; text: string }
    | { kind: 'paragraph'; text: string }
    /** `marker` is the item's own number, such as `3.` or `(a)`; a bullet has none. `depth` counts from 0. */
    | { kind: 'list-item'; depth: number; marker?: string; text: string }
    /** `nested` are the tables inside its cells. Their text is part of those cells, so they get no blocks. */
    | { kind: 'table'; table: FoundTable; nested?: FoundTable[] }
    /**
     * Text that goes into the Markdown as it is written. `blocks` are what its markup means. Without them it is plain
     * text, whose paragraphs end at blank lines.
     */
    | { kind: 'verbatim'; text: string; blocks?: FoundBlock[] }
  );
