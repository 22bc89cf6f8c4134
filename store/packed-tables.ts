import type { Cell, Table } from '../core/extraction.ts';

/**
 * A table is stored as lines of delimited text, an eighth of the `tables` column that the view makes of it.
 * Its size decides the memory that a large sheet takes, since a row is copied many times on its way in.
 *
 *     the table as JSON, without its cells and its closing brace
 *     [first part's index, caption, sheet, page, header rows, header of each column]
 *     a line for each row: its index, its label, its cells
 *
 * A cell's fields are its text, its value as JSON, col, rowSpan, colSpan, currency, box, confidence and hidden. Empty fields at
 * the end are left out, and so are col and the spans of a single cell whose column is its place in the line. Clean text
 * has no control characters, and JSON does not escape these four, so they are the separators.
 */
export const SEPARATOR = { cell: '\x7f', field: '\x80', line: '\x81', table: '\x82' };
/** The same in UTF-8, as ClickHouse's literals. */
export const SQL_SEPARATOR = { cell: `'\\x7f'`, field: `'\\xc2\\x80'`, line: `'\\xc2\\x81'`, table: `'\\xc2\\x82'` };

const { cell: CELL, field: FIELD, line: LINE } = SEPARATOR;
const SEPARATORS = /[\x7f-\x82]/g;
const LINES_PER_CHUNK = 2000;

/** What a table takes over from the part before a page break. */
interface Inherited {
  firstPart: number;
  caption: string;
  headers: string[];
}

export function packTables(tables: readonly Table[]): string[] {
  const parts: Inherited[] = [];
  return tables.map((table, index) => {
    const previous = table.continues === undefined ? undefined : parts[table.continues];
    const part = {
      firstPart: previous?.firstPart ?? index,
      caption: table.caption ?? previous?.caption ?? '',
      headers: previous && table.headerRows === 0 ? previous.headers : columnHeaders(table),
    };
    parts.push(part);
    return pack(table, part);
  });
}

function pack({ cells, ...description }: Table, { firstPart, caption, headers }: Inherited): string {
  const about = [firstPart, caption, description.sheet ?? '', description.page, description.headerRows, headers];
  const chunks: string[] = [];
  let lines = [safe(JSON.stringify(description).slice(0, -1)), safe(JSON.stringify(about))];
  for (const line of packedRows(cells, description.headerRows)) {
    // Joined now and then: many small strings take several times the memory of their text.
    if (lines.push(line) < LINES_PER_CHUNK) continue;
    chunks.push(lines.join(LINE));
    lines = [];
  }
  // Unlike join, adding makes no copy until the text is read, and by then the cells can have been freed.
  return chunks.concat(lines).reduce((text, chunk) => text + LINE + chunk);
}

function safe(text: string): string {
  return text.replace(SEPARATORS, '');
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
function* packedRows(cells: Cell[], headerRows: number): Generator<string> {
  const firstColumn = cells.reduce((least, { col }) => Math.min(least, col), Infinity);
  let labelCell: Cell | undefined;
  for (const rowCells of rowsOf(cells)) {
    const [{ row, col }] = rowCells;
    if (col === firstColumn) labelCell = rowCells[0];
    const label = labelCell && row >= headerRows && row < labelCell.row + labelCell.rowSpan ? labelCell.text : '';
    yield [row, safe(label), ...rowCells.map(packedCell)].join(CELL);
  }
}

function packedCell(cell: Cell, place: number): string {
  const { col, rowSpan, colSpan, text, value, currency, box, confidence, hidden } = cell;
  const isPlain = col === place && rowSpan === 1 && colSpan === 1;
  const fields = [
    safe(text),
    value === undefined ? '' : safe(JSON.stringify(value)),
    ...(isPlain ? ['', '', ''] : [col, rowSpan, colSpan]),
    safe(currency ?? ''),
    box ? JSON.stringify(box) : '',
    confidence ?? '',
    hidden ?? '',
  ];
  while (fields.length > 1 && fields.at(-1) === '') fields.pop();
  return fields.join(FIELD);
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
