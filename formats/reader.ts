import type { DocumentProperties, ExtractionSettings } from '../core/extraction.ts';
import type { Page } from '../core/page-model.ts';
import type { Degradation } from '../core/issues.ts';
import type { FoundBlock } from '../layout/found-blocks.ts';
import type { FoundHidden } from './hidden.ts';
import type { PageSchedule } from './page-schedule.ts';

export type ReadPage = Omit<Page, 'text' | 'blocks' | 'words'> & { blocks: FoundBlock[]; hidden?: FoundHidden[] };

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
