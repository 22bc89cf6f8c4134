import type { Cell } from '../../../core/extraction.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append, paragraph } from '../blocks.ts';
import { takeDeclaredTables, type DeclaredTable } from './declared-tables.ts';
import { leftOf, topOf, type Piece, type Row } from './grid.ts';
import { splitNeighbouringTables } from './neighbouring-tables.ts';
import { splitAtEmptyRows, splitStackedTables } from './stacked-tables.ts';
import { countRowsAbove, toTable } from './table.ts';

export interface Sheet {
  name: string;
  rows: Row[];
  boldRows: ReadonlySet<number>;
  declared: DeclaredTable[];
  /** Of the cells that are links. */
  targets: ReadonlyMap<Cell, string>;
}

/** Tables beside tables above tables, but not without end. */
const DEEPEST_SPLIT = 3;
const LONGEST_LIST_TITLE = 2;

/** A sheet's cells as tables, with their titles and notes as paragraphs. The cells are renumbered in place. */
export function layOutSheet(sheet: Sheet): FoundBlock[] {
  const isOneColumn = sheet.declared.length === 0 && sheet.rows.every((row) => row.length === 1);
  const pieces = isOneColumn ? [oneColumn(sheet.rows)] : piecesOf(sheet);
  const { targets } = sheet;
  const linksOf = (cells: Cell[], after: string) =>
    targets.size > 0
      ? cells
          .filter((cell) => targets.has(cell))
          .map((cell) => ({ text: cell.text, target: targets.get(cell)!, after }))
      : undefined;
  return pieces.flatMap(({ above, body, headerRows }): FoundBlock[] => {
    const lines = above.map((row) => ({ ...paragraph(row[0]!.text), links: linksOf(row, '') }));
    if (body.length === 0) return lines;
    const title = splitAtEmptyRows(above).at(-1)?.[0]?.[0];
    const table = {
      ...toTable(body, sheet.boldRows, headerRows),
      sheet: sheet.name,
      ...(title && { caption: title.text }),
    };
    return [...lines, { kind: 'table', table, links: linksOf(table.cells, '| ') }];
  });
}

function piecesOf({ rows, boldRows, declared }: Sheet): Piece[] {
  const { tables, rest } = takeDeclaredTables(rows, declared);
  if (tables.length === 0) return split(rows, boldRows, 0);
  // Tables were taken from between the other rows, so each band of those is laid out alone.
  const others = splitAtEmptyRows(rest).flatMap((band) => split(band, boldRows, 0));
  const start = ({ above, body }: Piece): Row => above[0] ?? body[0]!;
  return [...others, ...tables].sort(
    (a, b) => topOf(start(a)) - topOf(start(b)) || leftOf(start(a)) - leftOf(start(b)),
  );
}

function split(rows: Row[], boldRows: ReadonlySet<number>, depth: number): Piece[] {
  return splitStackedTables(rows, boldRows).flatMap((stacked): Piece[] => {
    if (stacked.every((row) => row.length === 1)) return loneCells(stacked, 1);
    const neighbours = depth < DEEPEST_SPLIT ? splitNeighbouringTables(stacked) : [stacked];
    if (neighbours.length > 1) return neighbours.flatMap((each) => split(each, boldRows, depth + 1));
    const count = countRowsAbove(stacked);
    const [above, body] = [stacked.slice(0, count), stacked.slice(count)];
    // Lines of several cells keep their values as a small table. Lines of one cell are titles.
    const titlesFrom = above.findLastIndex((row) => row.length > 1) + 1;
    const preamble = titlesFrom > 0 ? split(above.slice(0, titlesFrom), boldRows, depth + 1) : [];
    const lone = loneCells(above.slice(titlesFrom), 2);
    const titles = lone.at(-1)?.body.length === 0 ? lone.pop()!.above : [];
    return [...preamble, ...lone, { above: titles, body }];
  });
}

/** Rows of one cell are lines of text, unless they have this many values to keep. A title may have one, its date. */
function loneCells(rows: readonly Row[], fewestValues: number): Piece[] {
  const pieces: Piece[] = [];
  for (const band of splitAtEmptyRows(rows)) {
    const last = pieces.at(-1);
    if (band.filter(([cell]) => cell!.value !== undefined).length >= fewestValues)
      pieces.push({ above: [], body: band });
    else if (last?.body.length === 0) append(last.above, band);
    else pieces.push({ above: band, body: [] });
  }
  return pieces;
}

/** A list. Text that an empty row sets off from the list's header is its title. */
function oneColumn(rows: Row[]): Piece {
  const [first = [], second = []] = splitAtEmptyRows(rows);
  const isText = ([cell]: Row): boolean => cell!.value === undefined;
  const hasTitle = first.length <= LONGEST_LIST_TITLE && first.every(isText) && second.length > 1 && isText(second[0]!);
  return hasTitle ? { above: first, body: rows.slice(first.length) } : { above: [], body: rows };
}
