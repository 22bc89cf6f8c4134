import type { Cell } from '../../core/extraction.ts';
import type { Degradation } from '../../core/issues.ts';
import type { ReadContext, ReadDocument } from '../reader.ts';
import type { FoundBlock, FoundTable } from '../../layout/found-blocks.ts';
import { readRecords } from './csv-records.ts';
import { findSeparator } from './csv-separator.ts';
import { tableStarts } from './csv-tables.ts';
import { decodeText } from './decode.ts';
import { textDocument, withoutCodeFence } from './document.ts';
import { findHeader } from './header.ts';

/** Separated values, as one table or several, each below the lines that precede its header. */
export function readCsv(bytes: Buffer, context: ReadContext): ReadDocument {
  const source = decodeText(bytes);
  const { separator, body } = findSeparator(withoutCodeFence(source.text));
  const { rows, widths, rest, issues } = readRecords(body, separator, () => context.progress());
  const starts = tableStarts(rows);
  const overlong: number[] = [];
  let lastCells: Cell[] = [];

  const blocks = starts.flatMap((from, place): FoundBlock[] => {
    const own = rows.slice(from, starts[place + 1]);
    const { start, headerRows } = findHeader(own);
    const preamble = own
      .splice(0, start)
      .map((row) => row.filter(Boolean).join(separator === ',' ? ', ' : ' '))
      .map((line) => line.replace(':, ', ': '))
      .filter(Boolean);
    const top = from + start;
    const width = headerRows > 0 ? Math.max(widths[top]!, widths[top + headerRows - 1]!) : Infinity;
    own.forEach((row, index) => row.length > width && overlong.push(top + index + 1));

    const table: FoundTable = { ...gridOf(own, width), headerRows };
    if (preamble.length === 1) table.caption = preamble[0];
    lastCells = table.cells;
    return [...preamble.map((text): FoundBlock => ({ kind: 'paragraph', text })), { kind: 'table', table }];
  });
  if (overlong.length > 0) issues.push(tooManyFields(overlong));
  if (/\S/.test(rest)) issues.push(tooManyCells(lastCells));
  return textDocument(source, [...blocks, { kind: 'verbatim', text: rest }], { issues });
}

/** Empty rows are not counted. `width` is that of the header. */
function gridOf(rows: readonly string[][], width: number): Pick<FoundTable, 'cells' | 'overlongRows'> {
  const cells: Cell[] = [];
  const overlongRows: number[] = [];
  let row = 0;
  for (const fields of rows) {
    fields.forEach((text, col) => {
      // A value takes a fifth of the memory if its place is there from the start.
      if (text) cells.push({ row, col, rowSpan: 1, colSpan: 1, text, value: undefined });
    });
    if (fields.length > width) overlongRows.push(row);
    if (fields.length > 0) row++;
  }
  return overlongRows.length > 0 ? { cells, overlongRows } : { cells };
}

function tooManyFields([first, ...more]: readonly number[]): Degradation {
  const which = more.length > 0 ? `Row ${first} and ${more.length} more have` : `Row ${first} has`;
  return {
    code: 'malformed-content',
    message: `${which} more fields than the header, so the cells there may be in the wrong column and have no values. Put fields that hold the separator in quotes.`,
  };
}

function tooManyCells(cells: readonly Cell[]): Degradation {
  const rows = ((cells.at(-1)?.row ?? 0) + 1).toLocaleString('en');
  return {
    code: 'unread-part',
    message: `All the text was read, but only the first ${rows} rows are in the table. Split the file to query all its cells.`,
  };
}
