import { groupBy } from '../tables/geometry.ts';
import { styleOf, type Line, type Style } from './lines.ts';

const RUNNING_TEXT_CHARACTERS = 30;
const SMALLEST_SHARE = 0.2;

/** The style of a page's running text: the largest in common use, since notes and charts may outweigh it. */
export function bodyStyleOf(lines: Line[]): Style {
  const long = lines.filter(({ text }) => text.length >= RUNNING_TEXT_CHARACTERS);
  const sample = long.length >= 4 ? long : lines;
  const lengthOf = (some: Line[]) => some.reduce((sum, { text }) => sum + text.length, 0);
  const enough = SMALLEST_SHARE * lengthOf(sample);
  const common = [...groupBy(sample, ({ size }) => Math.round(size * 2))]
    .filter(([, group]) => group.length >= 4 && lengthOf(group) >= enough)
    .sort(([a], [b]) => b - a);
  return styleOf((common[0]?.[1] ?? sample).flatMap(({ words }) => words));
}
