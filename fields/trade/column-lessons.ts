// A correction of one line item teaches which column holds that field in the issuer's layout.
import { TAUGHT_CONFIDENCE, type Field, type FieldType, type Lesson } from '../../core/fields.ts';
import { overlapX } from '../../core/geometry.ts';
import { legibilityOf, placeOf, whole, type Row } from '../page/sheet.ts';
import { isWording, rectOf } from '../page/surroundings.ts';
import { sameValueKey } from '../ranker.ts';
import { lineItemsOf } from './line-items.ts';
import type { Mention, Printed } from './printed.ts';

const cellsIn = (row: Row, { numbers }: Printed, type: FieldType): Mention[] =>
  type === 'number'
    ? numbers.filter(({ run }) => run.row === row)
    : row.phrases.filter(({ text }) => isWording(text)).map((run) => ({ ...whole(run), value: run.text }));

const keyOf = (value: string, type: FieldType): string =>
  type === 'number' ? `${Number(value)}` : sameValueKey(value);

/** The one cell of the item's row that has the value. Where two have it, neither is known to be meant. */
export function cellWith(printed: Printed, item: number, type: FieldType, value: string): Mention | undefined {
  const row = lineItemsOf(printed)[item]?.row;
  const cells = row ? cellsIn(row, printed, type).filter((cell) => keyOf(cell.value, type) === keyOf(value, type)) : [];
  return cells.length === 1 ? cells[0] : undefined;
}

/** The fields of those items that have a cell in the lesson's column. */
export function taughtByColumn({ name, type, column }: Lesson, printed: Printed): Field[] | undefined {
  const fields = lineItemsOf(printed).flatMap(({ row }, item): Field[] => {
    const overlap = (cell: Mention): number => overlapX(rectOf(cell), column!);
    const [cell] = cellsIn(row, printed, type).sort((a, b) => overlap(b) - overlap(a));
    if (!cell || overlap(cell) <= 0) return [];
    const confidence = TAUGHT_CONFIDENCE * (legibilityOf([cell]) ?? 1);
    return [{ name, item, value: cell.value, ...placeOf([cell]), confidence, source: 'page' }];
  });
  return fields.length > 0 ? fields : undefined;
}
