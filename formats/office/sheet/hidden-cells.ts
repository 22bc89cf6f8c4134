import { countWhile, splitWhere } from '../../../core/collections.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { paragraph } from '../blocks.ts';
import type { Reading } from '../reading.ts';
import { attribute, child, children, isTrue, numberAttribute, type XmlElement } from '../xml.ts';
import { referenceOf, topOf, type Row } from './grid.ts';

const MOST_RANGES_NAMED = 10;

/** From 0, both ends included. */
export interface ColumnRange {
  first: number;
  last: number;
}

export interface HiddenOfSheet {
  hiddenColumns: ColumnRange[];
  isHidden: boolean;
  hiddenRows: ReadonlySet<number>;
}

export function hiddenColumnsOf(root: XmlElement): ColumnRange[] {
  return children(child(root, 'x:cols'), 'x:col')
    .filter((range) => isTrue(attribute(range, 'hidden')))
    .map((range) => ({
      first: (numberAttribute(range, 'min') ?? 0) - 1,
      last: (numberAttribute(range, 'max') ?? 0) - 1,
    }));
}

/** Hidden sheets, rows and columns are data, and stay. This marks and counts their cells, and gives the notes that name them. */
export function markHiddenCells(
  rows: readonly Row[],
  { hiddenColumns, isHidden, hiddenRows }: HiddenOfSheet,
  reading: Reading,
): FoundBlock[] {
  const ranges = hiddenColumns.toSorted((a, b) => a.first - b.first);
  if (!isHidden && hiddenRows.size === 0 && ranges.length === 0) return [];

  const columns = new Set<number>();
  for (const row of rows) {
    for (const cell of row) {
      const range = ranges[countWhile(ranges, ({ first }) => first <= cell.col) - 1];
      if (range && cell.col + cell.colSpan - 1 <= range.last) columns.add(cell.col);
      else if (!isHidden && !hiddenRows.has(cell.row)) continue;
      cell.hidden = true;
    }
  }
  const filledRows = rows.map(topOf).filter((row) => hiddenRows.has(row));
  const sheets = isHidden && rows.length > 0 ? 1 : 0;
  reading.noteHidden([
    { kind: 'sheet', count: sheets },
    { kind: 'row', count: filledRows.length },
    { kind: 'column', count: columns.size },
  ]);
  return [
    ...(sheets ? [paragraph('[Hidden sheet]')] : []),
    ...noteOn('rows', filledRows, (row) => String(row + 1)),
    ...noteOn(
      'columns',
      [...columns].sort((a, b) => a - b),
      (col) => referenceOf({ row: 0, col }).slice(0, -1),
    ),
  ];
}

function noteOn(what: string, places: number[], nameOf: (place: number) => string): FoundBlock[] {
  const ranges = splitWhere(places, (a, b) => b > a + 1);
  const named = ranges
    .slice(0, MOST_RANGES_NAMED)
    .map((range) => (range.length > 1 ? `${nameOf(range[0]!)}-${nameOf(range.at(-1)!)}` : nameOf(range[0]!)));
  if (ranges.length > MOST_RANGES_NAMED) named.push('…');
  return places.length > 0 ? [paragraph(`[Hidden ${what}: ${named.join(', ')}]`)] : [];
}
