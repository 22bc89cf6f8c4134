import { splitWhere } from '../../core/collections.ts';
import type { Cell } from '../../core/extraction.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { Shown } from '../office/number-format.ts';
import { cellsIn, without, type Range } from '../office/sheet/grid.ts';
import { layOutSheet } from '../office/sheet/layout.ts';
import type { FlowReading } from './reading.ts';

/** The filled cells of a sheet, in any order, with what its format says about them. */
export class SheetGrid {
  readonly merges: Range[] = [];
  readonly hiddenRows = new Set<number>();
  readonly hiddenColumns = new Set<number>();
  readonly #cells: Cell[] = [];
  readonly #plainRows = new Set<number>();

  add(row: number, col: number, { text, value }: Shown, isBold: boolean): void {
    if (value === undefined && !/\S/.test(text)) return;
    this.#cells.push({ row, col, rowSpan: 1, colSpan: 1, text, ...(value !== undefined && { value }) });
    if (!isBold) this.#plainRows.add(row);
  }

  /** Hidden sheets, rows and columns are data. Their cells stay, and are marked and counted. */
  blocks(name: string, isHidden: boolean, reading: FlowReading): FoundBlock[] {
    const cells = this.#cells.sort((a, b) => a.row - b.row || a.col - b.col);
    const [hiddenRows, hiddenColumns] = [new Set<number>(), new Set<number>()];
    for (const cell of cells) {
      if (this.hiddenRows.has(cell.row)) hiddenRows.add(cell.row);
      if (this.hiddenColumns.has(cell.col)) hiddenColumns.add(cell.col);
      if (isHidden || hiddenRows.has(cell.row) || hiddenColumns.has(cell.col)) cell.hidden = true;
    }
    reading.countHidden([
      { kind: 'sheet', count: Number(isHidden) },
      { kind: 'row', count: hiddenRows.size },
      { kind: 'column', count: hiddenColumns.size },
    ]);

    const all = splitWhere(cells, (a, b) => a.row !== b.row);
    const covered = new Set<Cell>();
    for (const range of this.merges) {
      const inside = cellsIn(all, range).flat();
      const first = inside[0]?.row === range.top && inside[0].col === range.left ? inside.shift() : undefined;
      if (first) [first.rowSpan, first.colSpan] = [range.bottom - range.top + 1, range.right - range.left + 1];
      for (const cell of inside) {
        if (cell.text !== first?.text && !covered.has(cell)) reading.hideText(`${cell.text} `, 'covered');
        covered.add(cell);
      }
    }
    const rows = without(all, (cell) => covered.has(cell));
    const boldRows = new Set(rows.map(([cell]) => cell!.row).filter((row) => !this.#plainRows.has(row)));
    return layOutSheet({ name, rows, boldRows, declared: [] });
  }
}
