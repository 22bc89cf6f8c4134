import { Refusal } from '../../core/errors.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { append } from '../office/blocks.ts';
import { gridLines, tableOf, type PlacedCell } from './table.ts';

/** How a row is divided, as Word's binary format and RTF both state it. */
export interface RowShape {
  /** In twentieths of a point. */
  cells: { right: number; joinsLeft?: boolean; joinsAbove?: boolean }[];
  isHeader: boolean;
}

interface OpenTable {
  rows: { shape: RowShape; cells: FoundBlock[][] }[];
  row: FoundBlock[][];
  cell: FoundBlock[];
}

const DEEPEST_TABLE = 64;
/** Three points. The rows of one table often differ by a hair. */
const SAME_EDGE = 60;
const USUAL_CELL_WIDTH = 1440;

/** Builds blocks from a stream of paragraphs, each of which says in how many tables it stands. */
export class Story {
  readonly #blocks: FoundBlock[] = [];
  readonly #open: OpenTable[] = [];

  add(blocks: readonly FoundBlock[], depth: number): void {
    this.#moveTo(depth);
    append(this.#open.at(-1)?.cell ?? this.#blocks, blocks);
  }

  endCell(depth: number): void {
    this.#moveTo(Math.max(depth, 1));
    const table = this.#open.at(-1)!;
    table.row.push(table.cell);
    table.cell = [];
  }

  endRow(depth: number, shape: RowShape): void {
    this.#moveTo(Math.max(depth, 1));
    endRow(this.#open.at(-1)!, shape);
  }

  finish(): FoundBlock[] {
    this.#moveTo(0);
    return this.#blocks;
  }

  #moveTo(depth: number): void {
    if (depth > DEEPEST_TABLE) {
      throw new Refusal(
        'nested-too-deep',
        `The file has tables within tables more than ${DEEPEST_TABLE} levels deep. Flatten them and save it again.`,
      );
    }
    while (this.#open.length < depth) this.#open.push({ rows: [], row: [], cell: [] });
    while (this.#open.length > Math.max(depth, 0)) {
      const table = this.#open.pop()!;
      // Text after the last cell was marked as part of a table that had already ended.
      const loose = table.cell;
      table.cell = [];
      endRow(table, table.rows.at(-1)?.shape ?? { cells: [], isHeader: false });
      append(this.#open.at(-1)?.cell ?? this.#blocks, table.rows.length > 0 ? [blockOf(table), ...loose] : loose);
    }
  }
}

function endRow(table: OpenTable, shape: RowShape): void {
  if (table.cell.length > 0) table.row.push(table.cell);
  if (table.row.length > 0) table.rows.push({ shape, cells: table.row });
  table.row = [];
  table.cell = [];
}

function blockOf({ rows }: OpenTable): FoundBlock {
  const rights = rows.map(({ shape, cells }) => {
    let last = 0;
    return cells.map((_, index) => {
      const stated = shape.cells[index]?.right ?? last + USUAL_CELL_WIDTH;
      return (last = index === 0 ? stated : Math.max(stated, last + SAME_EDGE + 1));
    });
  });
  // Rows with equally many cells are a plain grid, even where a border was dragged in one of them.
  const isPlain = rows.every(({ cells }) => cells.length === rows[0]!.cells.length);
  const lineOf = gridLines(rights.flat(), SAME_EDGE);
  const placed: PlacedCell[] = [];
  const lastInColumn = new Map<number, PlacedCell>();
  rows.forEach(({ shape, cells }, row) => {
    let col = 0;
    let left: PlacedCell | undefined;
    cells.forEach((blocks, index) => {
      const end = Math.max(col, isPlain ? index : lineOf(rights[row]![index]!)) + 1;
      const { joinsLeft, joinsAbove } = shape.cells[index] ?? {};
      const above = lastInColumn.get(col);
      const joined = (joinsLeft && left) || (joinsAbove && above && above.row + above.rowSpan === row && above);
      if (joined) {
        joined.rowSpan = row - joined.row + 1;
        joined.colSpan = Math.max(joined.colSpan, end - joined.col);
        append(joined.blocks, blocks);
      }
      left = joined || { row, col, rowSpan: 1, colSpan: end - col, blocks };
      if (!joined) lastInColumn.set(col, placed[placed.push(left) - 1]!);
      col = end;
    });
  });
  const firstBodyRow = rows.findIndex(({ shape }) => !shape.isHeader);
  return tableOf(placed, Math.max(firstBodyRow, 0));
}
