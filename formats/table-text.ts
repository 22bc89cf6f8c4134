import type { Table } from '../core/extraction.ts';
import { oneLine } from './clean-text.ts';
import { gridOf } from './pipe-table.ts';

/** A table's block has a line for each row that has cells, with tabs between the columns. */
export function tableText({ cells, headerRows }: Pick<Table, 'cells' | 'headerRows'>): {
  text: string;
  headerRows: number;
} {
  const lines: string[] = [];
  let headerLines = 0;
  const grid = gridOf(cells);
  for (const row of grid.rows()) {
    const texts = grid.isScattered ? row.map(({ text }) => oneLine(text)) : grid.textsOf(row, oneLine);
    lines.push(texts.join('\t'));
    if (row[0]!.row < headerRows) headerLines++;
  }
  return { text: lines.join('\n'), headerRows: headerLines };
}
