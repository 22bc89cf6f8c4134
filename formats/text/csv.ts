import type { Cell } from '../../core/extraction.ts';
import type { Degradation } from '../../core/issues.ts';
import type { ReadContext, ReadDocument } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { readRecords } from './csv-records.ts';
import { findSeparator } from './csv-separator.ts';
import { decodeText } from './decode.ts';
import { textDocument, withoutCodeFence } from './document.ts';
import { findHeader } from './header.ts';

/** Separated values, as one table below the lines that precede its header. */
export function readCsv(bytes: Buffer, context: ReadContext): ReadDocument {
  const source = decodeText(bytes);
  const { separator, body } = findSeparator(withoutCodeFence(source.text));
  const { rows, rest, issues } = readRecords(body, separator, () => context.progress());
  const { start, headerRows } = findHeader(rows);

  const preamble = rows
    .splice(0, start)
    .map((row) => row.filter(Boolean).join(separator === ',' ? ', ' : ' '))
    .map((line) => line.replace(':, ', ': '))
    .filter(Boolean);
  const cells = cellsOf(rows);
  const caption = preamble.length === 1 ? { caption: preamble[0] } : {};
  const blocks: FoundBlock[] = [
    ...preamble.map((text): FoundBlock => ({ kind: 'paragraph', text })),
    { kind: 'table', table: { cells, headerRows, ...caption } },
    { kind: 'verbatim', text: rest },
  ];
  if (/\S/.test(rest)) issues.push(tooManyCells(cells));
  return textDocument(source, blocks, { issues });
}

/** Empty rows are not counted. */
function cellsOf(rows: readonly string[][]): Cell[] {
  const cells: Cell[] = [];
  let row = 0;
  for (const fields of rows) {
    fields.forEach((text, col) => {
      // A value takes a fifth of the memory if its place is there from the start.
      if (text) cells.push({ row, col, rowSpan: 1, colSpan: 1, text, value: undefined });
    });
    if (fields.length > 0) row++;
  }
  return cells;
}

function tooManyCells(cells: readonly Cell[]): Degradation {
  const rows = ((cells.at(-1)?.row ?? 0) + 1).toLocaleString('en');
  return {
    code: 'unread-part',
    message: `All the text was read, but only the first ${rows} rows are in the table. Split the file to query all its cells.`,
  };
}
