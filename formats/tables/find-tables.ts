import type { PlacedPage, PlacedWord, Rect } from '../placed-words.ts';
import type { FoundTable } from '../reader.ts';
import { boundsOf, centreX, centreY, countWhile, DisjointSets, groupBy, splitWhere } from './geometry.ts';

export interface PlacedTable {
  table: FoundTable;
  rect: Rect;
  /** The very objects taken from the page. Each is in exactly one cell. */
  words: PlacedWord[];
}

const TOUCH = 3;

export function findTables(page: PlacedPage): PlacedTable[] {
  const rules = page.rules.filter((rule) => Math.min(rule.x1 - rule.x0, rule.y1 - rule.y0) <= TOUCH).slice(0, 2000);
  const sets = new DisjointSets(rules.length);
  rules.forEach((a, i) =>
    rules.forEach((b, j) => {
      if (a.x0 < b.x1 + TOUCH && b.x0 < a.x1 + TOUCH && a.y0 < b.y1 + TOUCH && b.y0 < a.y1 + TOUCH) sets.join(i, j);
    }),
  );
  const free = new Set(page.words);
  return [...groupBy(rules.keys(), (index) => sets.find(index)).values()].flatMap((members) => {
    const frame = members.map((index) => rules[index]!);
    const rect = boundsOf(frame);
    const xs = positions(frame.filter((rule) => rule.y1 - rule.y0 > TOUCH).map(centreX));
    const ys = positions(frame.filter((rule) => rule.x1 - rule.x0 > TOUCH).map(centreY));
    if (xs.length < 3 || ys.length < 3) return [];
    const words = [...free].filter(
      (word) =>
        centreX(word) > xs[0]! && centreX(word) < xs.at(-1)! && centreY(word) > ys[0]! && centreY(word) < ys.at(-1)!,
    );
    const slotOf = (word: PlacedWord) =>
      (countWhile(ys, (y) => y < centreY(word)) - 1) * xs.length + countWhile(xs, (x) => x < centreX(word)) - 1;
    const cells = [...groupBy(words, slotOf)]
      .sort(([a], [b]) => a - b)
      .map(([slot, inside]) => ({
        row: Math.floor(slot / xs.length),
        col: slot % xs.length,
        rowSpan: 1,
        colSpan: 1,
        text: inside.map((word) => word.text).join(' '),
      }));
    if (cells.length < 4) return [];
    for (const word of words) free.delete(word);
    return [{ table: { cells, headerRows: 1 }, rect, words }];
  });
}

function positions(values: number[]): number[] {
  return splitWhere(
    values.sort((a, b) => a - b),
    (a, b) => b - a > TOUCH,
  ).map((run) => run[0]!);
}
