import type { DocumentProperties, ExtractionSettings, Table } from '../core/extraction.ts';
import type { Page } from '../core/page-model.ts';
import type { Degradation } from '../core/issues.ts';
import type { PageSchedule } from './page-schedule.ts';

/** A table as a reader finds it. Its page and its place among the document's tables are added later. */
export type FoundTable = Omit<Table, 'page' | 'continues'> & {
  /** It goes on from the table before it, after a page break. */
  continuesPrevious?: boolean;
};

/** Text is plain: cleaning and Markdown come later, in one place for all formats. */
export type Block =
  | { kind: 'heading'; level: number; text: string }
  | { kind: 'paragraph'; text: string }
  /** `marker` is the item's own number, such as `3.` or `(a)`; a bullet has none. `depth` counts from 0. */
  | { kind: 'list-item'; depth: number; marker?: string; text: string }
  | { kind: 'table'; table: FoundTable }
  /** Text that keeps its own lines and markup. `tables` are the ones already written in it. */
  | { kind: 'verbatim'; text: string; tables?: FoundTable[] };

export type ReadPage = Omit<Page, 'text' | 'blocks' | 'words'> & { blocks: Block[] };

export interface ReadDocument {
  pages: ReadPage[];
  properties: Omit<DocumentProperties, 'titleSource' | 'language'>;
  issues: Degradation[];
}

export interface ReadContext {
  settings: ExtractionSettings;
  /** Call once per page, or per few thousand rows: a reader that stays silent past the time limit is killed. */
  progress(): void;
}

export interface ReaderContext extends ReadContext {
  pages: PageSchedule;
}

/** Throws a `Refusal` for a file that cannot be read. */
export type Reader = (bytes: Buffer, context: ReaderContext) => ReadDocument | Promise<ReadDocument>;

/** Reads through `context.pages`, and gives no document while that lacks some of the pages. */
export type PagedReader = (bytes: Buffer, context: ReaderContext) => Promise<ReadDocument | undefined>;
