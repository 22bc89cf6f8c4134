import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { PlacedPage } from '../../../layout/placed-words.ts';
import { findTables } from '../../../layout/tables/find-tables.ts';

const TEXTS = [
  '12',
  '3.50',
  '(4)',
  '$',
  '-',
  'Rent',
  'and',
  'Total',
  '•',
  '2031',
  'Table 1',
  'a rather long line of running text',
  'שלום',
];
const slot = fc.integer({ min: 0, max: 7 });
const nudge = fc.constantFrom(0, 0, 0, 0, 3, 6, -5);

const word = fc
  .tuple(fc.constantFrom(...TEXTS), slot, slot, nudge, nudge, fc.constantFrom(10, 10, 10, 6, 18), fc.boolean())
  .map(([text, col, row, dx, dy, fontSize, bold]) => {
    const [x0, y0] = [5 + 60 * col + dx, 3 + 16 * row + dy];
    return { text, x0, y0, x1: x0 + (text.length * fontSize) / 2, y1: y0 + fontSize, fontSize, bold };
  });
const rule = fc
  .tuple(fc.constantFrom('across', 'down', 'shade'), slot, slot, slot, fc.boolean())
  .map(([kind, col, row, length, isWhole]) => {
    const [x0, y0] = [isWhole && kind !== 'down' ? 0 : 60 * col, isWhole && kind === 'down' ? 0 : 16 * row];
    const reach = isWhole ? 8 : length;
    return { x0, y0, x1: x0 + (kind === 'down' ? 0.5 : 60 * reach), y1: y0 + (kind === 'across' ? 0.5 : 16 * reach) };
  });

const lettersOf = (texts: { text: string }[]) =>
  [
    ...texts
      .map(({ text }) => text)
      .join('')
      .replaceAll(' ', ''),
  ].sort();

it('puts each word that it takes in one cell, and no two cells in one slot', () => {
  let found = 0;
  const pages = fc.record({
    words: fc.array(word, { maxLength: 60, size: 'max' }),
    rules: fc.array(rule, { maxLength: 14, size: 'max' }),
  });
  fc.assert(
    fc.property(pages, (content) => {
      const page: PlacedPage = { width: 600, height: 800, ...content };
      const tables = findTables(page);
      found += tables.length;
      const taken = tables.flatMap(({ words }) => words);
      expect(new Set(taken).size).toBe(taken.length);
      for (const { table, words } of tables) {
        expect(lettersOf(table.cells)).toEqual(lettersOf(words));
        const slots = table.cells.flatMap(({ row, col, rowSpan, colSpan }) =>
          Array.from(
            { length: rowSpan * colSpan },
            (_, at) => `${row + Math.floor(at / colSpan)} ${col + (at % colSpan)}`,
          ),
        );
        expect(new Set(slots).size).toBe(slots.length);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(found).toBeGreaterThan(50);
});
