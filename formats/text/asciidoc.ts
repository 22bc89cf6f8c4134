import { load, MemoryLogger } from '@asciidoctor/core';
import type { Degradation } from '../../core/issues.ts';
import type { ReadDocument } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { decodeText } from './decode.ts';
import { plainDocument, textDocument } from './document.ts';
import { namesValues } from './header.ts';
import { codeBlock, htmlBlocks } from './html-blocks.ts';
import { LONGEST_MARKUP, MARKUP_TOO_LONG } from './markup-limit.ts';

/** Keeps out what Asciidoctor would add to the author's words. */
const ATTRIBUTES =
  'nofooter toc! icons! stylesheet! source-highlighter! table-caption! figure-caption! example-caption!';
/** Asciidoctor's typography, undone so that text is found as it was typed. */
const AS_TYPED: [string, string][] = [
  ['&#8217;', "'"],
  ['&#8230;&#8203;', '...'],
];
const LOSES_CELLS = /^dropping cell|setting cell to empty/;
const TABLE_DELIMITER = /^[|,:]={3,}\s*$/;

/** In secure mode, `include::` reads no file or URL and becomes a link. */
export async function readAsciiDoc(bytes: Buffer): Promise<ReadDocument> {
  const source = decodeText(bytes);
  if (source.text.length > LONGEST_MARKUP) return plainDocument(source, MARKUP_TOO_LONG);

  const logger = new MemoryLogger();
  const document = await load(source.text, { safe: 'secure', standalone: true, attributes: ATTRIBUTES, logger });
  const html = AS_TYPED.reduce((text, [set, typed]) => text.replaceAll(set, typed), await document.convert());
  const faultyLines = logger
    .getMessages()
    .filter((message) => LOSES_CELLS.test(message.getText()))
    .map((message) => message.getSourceLocation()?.lineno ?? 1);

  const attribute = (name: string): string | undefined => {
    const [block] = htmlBlocks(String(document.getAttribute(name) ?? ''));
    return block?.kind === 'paragraph' ? block.text : undefined;
  };
  return textDocument(source, htmlBlocks(html).map(withHeader).concat(tablesAsWritten(source.text, faultyLines)), {
    properties: { title: attribute('doctitle'), author: attribute('authors'), modifiedAt: attribute('revdate') },
    issues: faultyLines.slice(0, 1).map(unevenTable),
  });
}

/** Authors often leave out the blank line that marks a header. */
function withHeader(block: FoundBlock): FoundBlock {
  if (block.kind !== 'table' || block.table.headerRows > 0) return block;
  const rows: [string[], string[]] = [[], []];
  for (const { row, col, text } of block.table.cells) if (row === 0 || row === 1) rows[row][col] = text.trim();
  return namesValues(...rows) ? { ...block, table: { ...block.table, headerRows: 1 } } : block;
}

/** Asciidoctor drops the cells of a row that does not fit its table. The table's source keeps their words. */
function tablesAsWritten(text: string, faultyLines: readonly number[]): FoundBlock[] {
  if (faultyLines.length === 0) return [];
  const faulty = new Set(faultyLines);
  const blocks: FoundBlock[] = [];
  let stretch: string[] = [];
  let isFaulty = false;
  for (const [index, line] of `${text}\n|===`.split('\n').entries()) {
    if (TABLE_DELIMITER.test(line)) {
      if (isFaulty) blocks.push(codeBlock(stretch.join('\n')));
      stretch = [];
      isFaulty = false;
    } else {
      stretch.push(line);
    }
    isFaulty ||= faulty.has(index + 1);
  }
  return blocks;
}

function unevenTable(line: number): Degradation {
  return {
    code: 'malformed-content',
    message:
      `A row of the table at line ${line} does not fit its columns, so the table lacks some cells. ` +
      'Its source is at the end of the text. Give every row the same number of cells.',
  };
}
