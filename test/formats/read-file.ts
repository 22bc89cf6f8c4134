import { contentOf, type Table } from '../../core/extraction.ts';
import { extract } from '../../formats/extract.ts';
import { readContext } from '../support/read-context.ts';

export async function readFile(name: string, data: string | Buffer) {
  const result = await extract(Buffer.from(data), name, readContext());
  return {
    ...result,
    content: contentOf(result.pages),
    grid: gridOf(result.tables[0]),
    codes: result.issues.map(({ code }) => code),
  };
}

function gridOf(table: Table | undefined) {
  const rows: string[][] = [];
  for (const { row, col, text } of table?.cells ?? []) (rows[row] ??= [])[col] = text;
  return Array.from(rows, (row = []) => Array.from(row, (text = '') => text));
}
