import type { Table } from '../core/extraction.ts';

/** A table as a reader finds it. Its page and its place among the document's tables are added later. */
export type FoundTable = Omit<Table, 'page' | 'continues'> & {
  /** It goes on from the table before it, after a page break. */
  continuesPrevious?: boolean;
};

/** Text is plain: cleaning and Markdown come later, in one place for all formats. */
export type FoundBlock =
  | { kind: 'heading'; level: number; text: string }
  | { kind: 'paragraph'; text: string }
  /** `marker` is the item's own number, such as `3.` or `(a)`; a bullet has none. `depth` counts from 0. */
  | { kind: 'list-item'; depth: number; marker?: string; text: string }
  | { kind: 'table'; table: FoundTable }
  /** Text that keeps its own lines and markup. `tables` are the ones already written in it. */
  | { kind: 'verbatim'; text: string; tables?: FoundTable[] };
