import { isDetailsOnly, startsTable, type Row } from './header.ts';

/** A table may have this many lines of title between the empty row and its header. */
const LONGEST_TITLE = 3;

/**
 * The index of the row at which each table starts, with the lines above its header. People also leave rows empty inside
 * a table, so an empty row ends one only where a header follows.
 */
export function tableStarts(rows: readonly Row[]): number[] {
  const starts = [0];
  for (let index = 1; index < rows.length; index++) {
    if (rows[index - 1]!.length > 0 || rows[index]!.length === 0) continue;
    const opening = rows.slice(index, index + LONGEST_TITLE + 2);
    const header = opening.findIndex((row) => row.length > 1);
    if (header < 0 || !startsTable(opening[header]!, opening[header + 1] ?? [], lastWideRow(rows, index))) continue;
    starts.push(index);
    index += header;
  }
  return starts.filter((start, place) => place === 0 || !isDetailsOnly(rows.slice(starts[place - 1], start)));
}

function lastWideRow(rows: readonly Row[], before: number): Row {
  return rows.slice(Math.max(0, before - 2 * LONGEST_TITLE), before).findLast((row) => row.length > 1) ?? [];
}
