import type { Cell } from '../core/extraction.ts';
import { oneLine } from './clean-text.ts';

// A grid may have this many places for each of its cells, plus an allowance that any small table fits in.
const PLACES_PER_CELL = 20;
const FREE_PLACES = 10_000;

interface Grid {
  width: number;
  /** Giving every cell its place would take room that grows with the square of their number. */
  isScattered: boolean;
  rows(): Generator<Cell[]>;
  /** A text for each column. A spanning cell's text is in its first place only. */
  textsOf(row: Cell[], write: (text: string) => string): string[];
}

/** `cells` are sorted by row. */
export function gridOf(cells: readonly Cell[]): Grid {
  const places = placesOfColumns(cells);
  const width = places.size;
  const budget = FREE_PLACES + PLACES_PER_CELL * cells.length;

  let rowCount = 0;
  let placesWithoutPadding = 0;
  for (const row of rowsOf(cells)) {
    rowCount += 1;
    placesWithoutPadding += row.reduce((last, cell) => Math.max(last, places.get(cell.col) ?? 0), 0) + 1;
  }
  const isPadded = rowCount * width <= budget;
  return {
    width,
    isScattered: placesWithoutPadding > budget,
    rows: () => rowsOf(cells),
    textsOf(row, write) {
      const texts = new Array<string>(isPadded ? width : 0);
      for (const cell of row) {
        const place = places.get(cell.col) ?? 0;
        texts[place] = texts[place] ? `${texts[place]} ${write(cell.text)}` : write(cell.text);
      }
      return texts;
    },
  };
}

/** A GitHub pipe table of cells that are sorted by row. */
export function pipeTable(cells: readonly Cell[], headerRows: number): string {
  const grid = gridOf(cells);
  if (grid.isScattered) return cellList(cells);
  // GitHub's syntax demands a header of the full width, so a table without one gets a blank one.
  const lines = (cells[0]?.row ?? 0) < headerRows ? [] : [line(new Array<string>(grid.width))];
  for (const row of grid.rows()) {
    const texts = grid.textsOf(row, escaped);
    if (lines.length === 0) texts.length = grid.width;
    lines.push(line(texts));
  }
  lines.splice(1, 0, line(new Array<string>(grid.width).fill('---')));
  return lines.join('\n');
}

/** Columns in which no cell starts take no room. */
function placesOfColumns(cells: readonly Cell[]): Map<number, number> {
  const used = new Set<number>();
  for (const cell of cells) used.add(cell.col);
  return new Map([...used].sort((a, b) => a - b).map((col, place) => [col, place]));
}

function* rowsOf(cells: readonly Cell[]): Generator<Cell[]> {
  let start = 0;
  for (let end = 1; end <= cells.length; end++) {
    if (cells[end]?.row === cells[start]?.row) continue;
    yield cells.slice(start, end);
    start = end;
  }
}

/** For scattered cells, whose grid would grow with the square of their number. */
function cellList(cells: readonly Cell[]): string {
  const rows = cells.map((cell) => line([String(cell.row + 1), String(cell.col + 1), escaped(cell.text)]));
  return [line(['Row', 'Column', 'Text']), line(['---', '---', '---']), rows.join('\n')].join('\n');
}

function line(texts: string[]): string {
  return `| ${texts.join(' | ')} |`;
}

function escaped(text: string): string {
  const flat = oneLine(text);
  return flat.includes('|') ? flat.replaceAll('|', '\\|') : flat;
}
