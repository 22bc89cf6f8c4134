import type { Cell, Extraction, Table } from '../core/extraction.ts';

/**
 * Tables are stored as compact JSON, a third the size of the `tables` column that the view makes of it:
 *
 *     [description without its closing brace,
 *      [first part's index, caption, sheet, page, header rows, header of each column],
 *      [[row, row label, [[col, rowSpan, colSpan, text, value as JSON], ...]], ...]]
 */
export type PackedExtraction = Omit<Extraction, 'tables'> & { packedTables: string[] };

/** What a table takes over from the part before a page break. */
interface Inherited {
  firstPart: number;
  caption: string;
  headers: string[];
}

export function packExtraction({ tables, ...rest }: Extraction): PackedExtraction {
  const parts: Inherited[] = [];
  const packedTables = tables.map((table, index) => {
    const previous = table.continues === undefined ? undefined : parts[table.continues];
    const part = {
      firstPart: previous?.firstPart ?? index,
      caption: table.caption ?? previous?.caption ?? '',
      headers: previous && table.headerRows === 0 ? previous.headers : columnHeaders(table),
    };
    parts.push(part);
    return pack(table, part);
  });
  return { ...rest, packedTables };
}

function pack({ cells, ...description }: Table, { firstPart, caption, headers }: Inherited): string {
  const opening = JSON.stringify(JSON.stringify(description).slice(0, -1));
  const about = [firstPart, caption, description.sheet ?? '', description.page, description.headerRows, headers];
  return `[${opening},${JSON.stringify(about)},[${packedRows(cells, description.headerRows).join(',')}]]`;
}

/** Stacked headers are joined from the top: "2024 / Q1". */
function columnHeaders({ cells, headerRows }: Table): string[] {
  const headers: string[] = [];
  for (const { row, col, colSpan, text } of cells) {
    if (row >= headerRows) break;
    if (!text) continue;
    for (let covered = col; covered < col + colSpan; covered++) {
      headers[covered] = headers[covered] ? `${headers[covered]} / ${text}` : text;
    }
  }
  return Array.from(headers, (header) => header ?? '');
}

/** A row's label is the text in the table's first column, also when that cell starts in a row above. */
function packedRows(cells: Cell[], headerRows: number): string[] {
  const firstColumn = cells.reduce((least, { col }) => Math.min(least, col), Infinity);
  const packed: string[] = [];
  let labelCell: Cell | undefined;
  for (const rowCells of rowsOf(cells)) {
    const [{ row, col }] = rowCells;
    if (col === firstColumn) labelCell = rowCells[0];
    const label = labelCell && row >= headerRows && row < labelCell.row + labelCell.rowSpan ? labelCell.text : '';
    const fields = rowCells.map((cell) => [
      cell.col,
      cell.rowSpan,
      cell.colSpan,
      cell.text,
      JSON.stringify(cell.value) ?? '',
    ]);
    packed.push(JSON.stringify([row, label, fields]));
  }
  return packed;
}

function* rowsOf(cells: Cell[]): Generator<[Cell, ...Cell[]]> {
  let current: [Cell, ...Cell[]] | undefined;
  for (const cell of cells) {
    if (current?.[0].row === cell.row) {
      current.push(cell);
      continue;
    }
    if (current) yield current;
    current = [cell];
  }
  if (current) yield current;
}
