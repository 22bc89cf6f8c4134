import { groupBy } from '../../core/collections.ts';
import { lengthOf, TOUCH } from './rulings.ts';
import type { Region, Sheet } from './sheet.ts';

const FEWEST_RULES = 3;
const SHORTEST_RULE = 24;

/** Vertical rules of one height side by side, which no horizontal rule has made a grid of. */
export function* columnRuleRegions(sheet: Sheet): Generator<Region> {
  const long = sheet.rulings.vertical.filter((ruling) => lengthOf(ruling) >= SHORTEST_RULE);
  for (const rules of groupBy(long, ({ from, to }) => [from, to].map((y) => Math.round(y / TOUCH)).join()).values()) {
    const [first, last] = [rules[0]!, rules.at(-1)!];
    const rect = { x0: first.at, y0: first.from, x1: last.at, y1: first.to };
    if (rules.length < FEWEST_RULES || sheet.overlapsTable(rect)) continue;
    // With text on their outer sides, they are inner rules, and the table is found by its words.
    const isFrame = sheet.wordsIn({ ...rect, x0: -Infinity, x1: Infinity }).length === sheet.wordsIn(rect).length;
    if (isFrame) yield { ...rect, evidence: 'alignment' };
  }
}
