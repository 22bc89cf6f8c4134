import { groupBy } from '../core/collections.ts';
import { widthOf } from '../core/geometry.ts';
import { styleOf, wordsIn, type Line, type Style } from './lines.ts';

const RUNNING_TEXT_EMS = 13;
const SMALLEST_SHARE = 0.2;

/** The style of a page's running text: the largest in common use, since notes and charts may outweigh it. */
export function bodyStyleOf(lines: Line[]): Style {
  const long = lines.filter((line) => widthOf(line) >= RUNNING_TEXT_EMS * line.size);
  const sample = long.length >= 4 ? long : lines;
  const lengthOf = (some: Line[]) => some.reduce((sum, { text }) => sum + text.length, 0);
  const enough = SMALLEST_SHARE * lengthOf(sample);
  const common = [...groupBy(sample, ({ size }) => Math.round(size * 2))]
    .filter(([, group]) => group.length >= (lengthOf(group) >= enough ? 4 : 10))
    .sort(([a], [b]) => b - a);
  return styleOf(wordsIn(common[0]?.[1] ?? sample));
}
