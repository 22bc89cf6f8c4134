import { splitWhere } from '../../core/collections.ts';
import type { Cell } from '../../core/extraction.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { Shown } from '../office/number-format.ts';
import { cellsIn, without, type Range } from '../office/sheet/grid.ts';
import { markHiddenCells, type ColumnRange } from '../office/sheet/hidden-cells.ts';
import { layOutSheet } from '../office/sheet/layout.ts';
import type { FlowReading } from './reading.ts';

/** The filled cells of a sheet, in any order, with what its format says about them. */
export class SheetGrid {
  readonly merges: Range[] = [];
  readonly hiddenRows = new Set<number>();
  readonly hiddenColumns: ColumnRange[] = [];
  readonly #cells: Cell[] = [];
  readonly #plainRows = new Set<number>();

  add(row: number, col: number, { text, value }: Shown, isBold: boolean): void {
    if (value === undefined && !/\S/.test(text)) return;
    this.#cells.push({ row, col, rowSpan: 1, colSpan: 1, text, ...(value !== undefined && { value }) });
    if (!isBold) this.#plainRows.add(row);
  }

  blocks(name: string, isHidden: boolean, reading: FlowReading): FoundBlock[] {
    const cells = this.#cells.sort((a, b) => a.row - b.row || a.col - b.col);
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
    const notes = markHiddenCells(
      rows,
      { isHidden, hiddenRows: this.hiddenRows, hiddenColumns: this.hiddenColumns },
      reading,
    );
    const blocks = layOutSheet({ name, rows, boldRows, declared: [], targets: new Map() });
    return isHidden ? [...notes, ...blocks] : [...blocks, ...notes];
  }
}
