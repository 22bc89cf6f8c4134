// A table that runs over pages is stored as a part for each. To a person it is one table.
import type { Table } from '../core/extraction.ts';

export interface WholeTable {
  /** From 1. */
  number: number;
  /** The indexes of its parts among the document's tables. */
  parts: number[];
}

/** For each of a document's tables, the whole that it is a part of. */
export function wholeTables(tables: readonly Omit<Table, 'cells'>[]): WholeTable[] {
  const wholes: WholeTable[] = [];
  let count = 0;
  for (const [index, { continues }] of tables.entries()) {
    const earlier = continues === undefined ? undefined : wholes[continues];
    const whole = earlier ?? { number: ++count, parts: [] };
    whole.parts.push(index);
    wholes.push(whole);
  }
  return wholes;
}
