import { Refusal } from '../core/errors.ts';
import type { Extraction, FileType, Page, Table } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import { fillCellValues } from './cell-value.ts';
import { cleanBlocks } from './clean-blocks.ts';
import { cleanText, oneLine } from './clean-text.ts';
import { detectFileType } from './file-type.ts';
import { toMarkdown } from './markdown.ts';
import { completeProperties } from './properties.ts';
import { blame } from './reader-errors.ts';
import type { Block, ReadContext, ReadDocument, Reader, ReadPage } from './reader.ts';

const imageReader = async (): Promise<Reader> => (await import('./image/read-image.ts')).readImage;

const READERS: Record<FileType, () => Promise<Reader>> = {
  PDF: async () => (await import('./pdf/read-pdf.ts')).readPdf,
  DOCX: async () => (await import('./office/docx.ts')).readDocx,
  XLSX: async () => (await import('./office/xlsx.ts')).readXlsx,
  PPTX: async () => (await import('./office/pptx.ts')).readPptx,
  JPEG: imageReader,
  PNG: imageReader,
  TIFF: imageReader,
  BMP: imageReader,
  MD: async () => (await import('./text/markdown.ts')).readMarkdown,
  TXT: async () => (await import('./text/plain.ts')).readPlainText,
  CSV: async () => (await import('./text/csv.ts')).readCsv,
  ADOC: async () => (await import('./text/asciidoc.ts')).readAsciiDoc,
  XML: async () => (await import('./text/xml.ts')).readXml,
  JSON: async () => (await import('./text/json.ts')).readJson,
};

const NO_TEXT: Degradation = {
  code: 'no-text',
  message: 'The file is valid, but no text was found in it. Check that it is the one you meant to upload.',
};

/** Reads a file of any supported type. Throws a `Refusal` when the file is at fault. */
export async function extract(bytes: Buffer, fileName: string, context: ReadContext): Promise<Extraction> {
  const fileType = await detectFileType(bytes, fileName);
  const read = await READERS[fileType]();
  let document: ReadDocument;
  try {
    document = await read(bytes, context);
  } catch (error) {
    const blamed = blame(error, fileType);
    if (blamed instanceof Refusal) blamed.fileType ??= fileType;
    throw blamed;
  }

  for (const page of document.pages) page.blocks = cleanBlocks(page.blocks);
  const tables = collectTables(document.pages);
  fillCellValues(tables);
  context.progress();
  const pages = document.pages.map(renderPage);
  context.progress();

  const issues = document.issues.map((issue) => ({ ...issue, message: issue.message.toWellFormed() }));
  if (issues.length === 0 && pages.every((page) => page.text === '')) issues.push({ ...NO_TEXT });
  return { fileType, pages, tables, properties: await completeProperties(document, pages, fileType), issues };
}

function collectTables(pages: readonly ReadPage[]): Table[] {
  const tables: Table[] = [];
  for (const page of pages) {
    for (const block of page.blocks) {
      const found = block.kind === 'table' ? [block.table] : block.kind === 'verbatim' ? (block.tables ?? []) : [];
      for (const { continuesPrevious, ...table } of found) {
        const continues = continuesPrevious && tables.length > 0 ? { continues: tables.length - 1 } : {};
        tables.push({ page: page.number, ...table, ...continues });
      }
    }
  }
  return tables;
}

function renderPage({ blocks, ...page }: ReadPage): Page {
  if (!page.name) return { ...page, text: toMarkdown(blocks) };
  const name = oneLine(cleanText(page.name));
  const [first] = blocks;
  const needsHeading = first && !(first.kind === 'heading' && oneLine(first.text) === name);
  const heading: Block[] = needsHeading ? [{ kind: 'heading', level: 2, text: name }] : [];
  return { ...page, name, text: toMarkdown(heading.concat(blocks)) };
}
