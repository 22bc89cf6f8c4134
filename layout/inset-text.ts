import { count, groupBy } from '../core/collections.ts';
import { gapY, grown, intersects } from '../core/geometry.ts';
import type { Line } from './lines.ts';

/** So many lines of prose must start at an edge for it to be that of a column. */
const LINES_OF_COLUMN = 8;
const PROSE_WORDS = 3;
const MOST_EDGES_TRIED = 6;

/**
 * Takes out a caption or a pull quote that is set between two columns, which both flow around it. Left in, it would
 * block the gutter, and cut both columns in two.
 */
export function splitOffInsets(phrases: Line[], em: number): { flowing: Line[]; insets: Line[] } {
  const prose = phrases.filter(({ words, table }) => !table && words.length >= PROSE_WORDS);
  const edges = [...groupBy(prose, ({ x0 }) => Math.round(x0 / em)).values()]
    .filter((lines) => lines.length >= LINES_OF_COLUMN)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_EDGES_TRIED);
  const insets = new Set<Line>();
  for (const column of edges) {
    const edge = Math.min(...column.map(({ x0 }) => x0));
    const crossing = phrases.filter(({ x0, x1, table }) => !table && x0 < edge - em && x1 > edge);
    if (crossing.length === 0 || crossing.length > column.length) continue;
    const reachGutter = prose.filter(({ x1 }) => x1 < edge && x1 > edge - 4 * em);
    const isFlanked = (phrase: Line): boolean => {
      const beside = prose.filter((other) => gapY(other, phrase) < em / 2);
      const isOfLeftColumn = (left: Line): boolean =>
        left.x1 < phrase.x0 && count(reachGutter, ({ x0 }) => Math.abs(x0 - left.x0) < em) >= LINES_OF_COLUMN;
      const isOfRightColumn = (right: Line): boolean =>
        right.x0 > phrase.x1 && column.some(({ x1 }) => x1 > right.x0 + em);
      return beside.some(isOfLeftColumn) && beside.some(isOfRightColumn);
    };
    const inGutter = crossing.filter(isFlanked);
    const isNear = (phrase: Line): boolean => inGutter.some((other) => intersects(phrase, grown(other, em, 2 * em)));
    for (const phrase of phrases) if (!phrase.table && isNear(phrase) && isFlanked(phrase)) insets.add(phrase);
  }
  return { flowing: phrases.filter((phrase) => !insets.has(phrase)), insets: [...insets] };
}
