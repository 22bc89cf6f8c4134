import { describe, expect, it } from 'vitest';
import { findTables } from '../../../layout/tables/find-tables.ts';
import { rowsOf } from './read-tables.ts';
import { KINDS, samplePage } from './samples.ts';
import { RULES } from './typeset.ts';

const lettersOf = (texts: { text: string }[]) =>
  [
    ...texts
      .map(({ text }) => text)
      .join('')
      .replaceAll(' ', ''),
  ].sort();
/** Whether the heading of a section spans its row depends on the rules, not on the sample. */
const plain = (rows: string[][]) =>
  rows.map((row, index) => row.map((text) => (index > 1 && text === '<' ? '' : text.trim())));

describe.each(Object.keys(KINDS) as (keyof typeof KINDS)[])('a generated %s', (kind) => {
  it.each(RULES.map((rules, index) => ({ rules, seed: 2 * RULES.length + index })))(
    'is read with rules: $rules',
    async ({ seed }) => {
      const { paper, sample, copies } = await samplePage(kind, seed);
      const tables = findTables(await paper.placed());

      expect(tables).toHaveLength(copies);
      for (const { table, words } of tables) {
        expect(plain(rowsOf(table.cells))).toEqual(plain(sample.rows));
        expect(table.headerRows).toBe(sample.headerRows);
        expect(lettersOf(table.cells)).toEqual(lettersOf(words));
      }
    },
  );
});
