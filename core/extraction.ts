import type { Degradation } from './issues.ts';
import type { Box, Page } from './page-model.ts';

/** The name of a format, such as `PDF`. formats/index.ts declares which ones there are. */
export type FileType = string;

export interface Cell {
  row: number;
  col: number;
  rowSpan: number;
  colSpan: number;
  /** Plain text, as displayed. */
  text: string;
  /** What the cell plainly holds: a number (7.5% is 0.075), a truth value, or a date or time in ISO 8601. */
  value?: number | boolean | string;
  /** An amount's ISO 4217 code where the text plainly names one, such as `EUR` for `€`, and otherwise its sign as printed. */
  currency?: string;
  /** It is in a sheet, row or column that a viewer shows only on request. */
  hidden?: true;
  /** Absent where the format has no geometry. */
  box?: Box;
  /** From 0 to 1. Only a cell that OCR has read has one. */
  confidence?: number;
}

export interface Table {
  /** From 1; null in formats that have no pages. */
  page: number | null;
  /** Row by row, left to right. Empty cells may be left out. */
  cells: Cell[];
  /** How many rows at the top are column headers. */
  headerRows: number;
  box?: Box;
  caption?: string;
  sheet?: string;
  /** The rows of a CSV file that have more fields than its header. Their cells get no values: `1,234` may have been cut in two. */
  overlongRows?: number[];
  /** The index, in the document's tables, of the part that this one continues after a page break. */
  continues?: number;
}

/** Text of these kinds is left out. Slides, sheets, rows and columns are data, and stay. docs/hidden.md explains each kind. */
export type HiddenKind =
  | 'covered'
  | 'clipped'
  | 'background-colour'
  | 'off-page'
  | 'layer-off'
  | 'not-painted'
  | 'hidden-run'
  | 'slide'
  | 'sheet'
  | 'row'
  | 'column';

/** What a page holds of one kind that a viewer does not show. */
export interface Hidden {
  kind: HiddenKind;
  page: number | null;
  /** Of slides, sheets, rows or columns, or else of characters other than spaces. */
  count: number;
}

export interface Correspondent {
  name?: string;
  address?: string;
}

export interface MailFacts {
  from?: Correspondent;
  to: Correspondent[];
  cc: Correspondent[];
  bcc: Correspondent[];
  subject?: string;
  /** When it was sent, in ISO 8601 and UTC. */
  date?: string;
  messageId?: string;
  /** How many logos and icons its body shows. They get no rows. */
  inlinePictures?: number;
}

/** Keys of `metadata` that come from the file. */
export interface DocumentProperties {
  title?: string;
  titleSource?: 'file' | 'content';
  author?: string;
  /** ISO 8601. */
  createdAt?: string;
  modifiedAt?: string;
  pages?: number;
  language?: { code: string; confidence: number; detector: string };
  mail?: MailFacts;
  /** How many files lie directly inside it. Each has a row of its own. */
  members?: number;
  encoding?: string;
  trackedChanges?: boolean;
  /** It is a PDF with form fields. */
  form?: true;
  hidden?: Hidden[];
  /** Equal for files whose text differs only in case, spacing and markup. */
  fingerprint?: string;
}

export interface Extraction {
  fileType: FileType;
  pages: Page[];
  tables: Table[];
  properties: DocumentProperties;
  issues: Degradation[];
}

/** A page that has been read, with all that is needed to assemble its document without reading the page again. */
export interface PageDraft {
  /** From 1. A format that is not read page by page has only page 1, which is the whole file. */
  number: number;
  /** It survives JSON. Only the version of the reader that wrote it can use it. */
  data: unknown;
}

/** What the steps after text-extraction work on. */
export interface ExtractedText {
  pages: Pick<Page, 'number' | 'text'>[];
  properties: DocumentProperties;
}

export interface ExtractionSettings {
  maxPages: number;
  /** What an archive or an image may unpack to. */
  maxUnpackedBytes: number;
  /** Text that a page does not show then follows the page's own, under a label. */
  includeHidden: boolean;
  ocr: {
    enable: boolean;
    /** Tesseract's codes of the languages that a scan may be in. */
    languages: string[];
  };
  /** Holds `tessdata/<code>.traineddata` for languages that do not ship with the package. */
  modelsDir: string;
}

export const PAGE_SEPARATOR = '\n\n';

/** The `content` column. */
export function contentOf(pages: readonly Pick<Page, 'text'>[]): string {
  return pages
    .map((page) => page.text)
    .filter(Boolean)
    .join(PAGE_SEPARATOR);
}
