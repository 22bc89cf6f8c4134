// Statements and invoices list records of several lines, of which only one has the amounts.
import { groupBy, shareOf } from '../../core/collections.ts';
import { boundsOf, gapY } from '../../core/geometry.ts';
import { isUnder, isWide, type Piece, type Row } from './pieces.ts';
import { isMoney, isValue } from './wording.ts';

const LONGEST_KEY = 14;
/** A note stands this many ems nearer to its item than to the next, unless its type tells them apart. */
const NEARER_BY_EMS = 0.3;
const SMALLER_TYPE = 0.93;

const piecesOf = (row: Row): Piece[] => row.lines.flatMap((line) => line.pieces);

/** Joins the rows of a table's body that are one record. `isItemList` says that its header names an invoice's columns. */
export function joinRecords(rows: Row[], isItemList: boolean): Row[] {
  const columns = groupBy(rows.flatMap(piecesOf), (piece) => piece.firstColumn);
  const holdsMoney = ([column, pieces]: [number, Piece[]]) =>
    column > 0 && shareOf(pieces, ({ text }) => isMoney(text)) > 0.6;
  const firstAmounts = Math.min(...[...columns].filter(holdsMoney).map(([column]) => column));
  if (firstAmounts === Infinity) return rows;

  const hasAmount = (row: Row) => piecesOf(row).some((piece) => piece.firstColumn >= firstAmounts);
  const hasKey = (row: Row) => piecesOf(row).some((piece) => piece.firstColumn === 0);
  const isKey = ({ text }: Piece) => text.length <= LONGEST_KEY && /\d/.test(text);
  const isKeyed = firstAmounts > 1 && shareOf(columns.get(0) ?? [], isKey) > 0.6;
  const opens = (row: Row) => piecesOf(row).some((piece) => piece.firstColumn === 0 && isKey(piece)) && !hasAmount(row);
  const lines = rows.flatMap((row) => row.lines.map((line): Row => ({ lines: [line], rulings: [] })));
  const endsInAmount =
    isKeyed && lines.some((line, index) => opens(line) && lines[index + 1] && !hasKey(lines[index + 1]!));
  // The text after a record's amounts has passed for more of its cell, though it begins the next booking of that day.
  const cutAfterAmounts = (row: Row, index: number): Row[] => {
    const next = rows[index + 1];
    const end = row.lines.findLastIndex((line) => hasAmount({ ...row, lines: [line] })) + 1;
    if (!endsInAmount || !next || hasKey(next) || next.rulings.length || end === 0 || end === row.lines.length)
      return [row];
    return [
      { ...row, lines: row.lines.slice(0, end) },
      { lines: row.lines.slice(end), rulings: [] },
    ];
  };

  const goesOn = (record: Row, row: Row, next: Row | undefined): boolean => {
    if (row.rulings.length || !row.lines.length || !record.lines.length) return false;
    if (!isKeyed) return isItemList && hasAmount(record) && !hasAmount(row) && isNoteTo(record, row, next);
    if (hasKey(row) || (isBold(row) && !isBold(record))) return false;
    // A second booking of one day has no date of its own.
    return endsInAmount ? !hasAmount(record) : hasAmount(record) && !hasAmount(row);
  };
  const records: Row[] = [];
  rows.flatMap(cutAfterAmounts).forEach((row, index, all) => {
    const record = records.at(-1);
    if (record && goesOn(record, row, all[index + 1])) record.lines = record.lines.concat(row.lines);
    else records.push({ ...row });
  });
  return records;
}

function isBold(row: Row): boolean {
  return piecesOf(row).every(({ words }) => words[0]!.bold);
}

/** Unlike the heading of the next group of items. */
function isNoteTo(record: Row, row: Row, next: Row | undefined): boolean {
  const [item, note] = [piecesOf(record)[0]!.words[0]!, piecesOf(row)[0]!.words[0]!];
  if (note.bold) return false;
  if (item.bold || note.fontSize < SMALLER_TYPE * item.fontSize || !next?.lines.length) return true;
  const [above, own, below] = [record, row, next].map(({ lines }) => boundsOf(lines));
  return next.rulings.length > 0 || gapY(above!, own!) + NEARER_BY_EMS * note.fontSize < gapY(own!, below!);
}

/** A long note may run on under the item's numbers. It belongs to the column in which it starts. */
export function withNotesNarrowed(row: Row): Row {
  const pieces = piecesOf(row);
  if (!pieces.some(isWide)) return row;
  const values = pieces.filter((piece) => !isWide(piece) && isValue(piece.text));
  const narrowed = (piece: Piece): Piece =>
    values.some((value) => value.firstColumn > piece.firstColumn && isUnder(value, piece))
      ? { ...piece, lastColumn: piece.firstColumn }
      : piece;
  return { ...row, lines: row.lines.map((line) => ({ ...line, pieces: line.pieces.map(narrowed) })) };
}
