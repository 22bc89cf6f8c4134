import { between, splitWhere } from '../../core/collections.ts';
import { centreY, heightOf, widthOf, type Rect } from '../../core/geometry.ts';
import type { Glyph } from './glyphs.ts';
import { followedBy, moved, type View } from './view.ts';

/** In ems. A line below these heights underlines. */
const HEIGHT = { least: 0.15, most: 0.52 };
const THICKEST = 0.2;
/** A word processor also strikes the space beside a word, and a hand-drawn line ends a little early or late. */
const OVERHANG = { least: -0.3, most: 0.7 };
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

/**
 * Marks the glyphs that a level line strikes out, and gives those lines. Such a line starts and ends with the text,
 * which a table's rule or a chart's grid line does not. `upright` is the angle of the glyphs that are level in `view`.
 */
export function markStruck<Line extends Rect>(glyphs: Glyph[], lines: Line[], view: View, upright: number): Line[] {
  if (lines.length === 0) return [];
  const [cos, sin] = [Math.cos((upright * Math.PI) / 180), Math.sin((upright * Math.PI) / 180)];
  const matrix = followedBy([cos, sin, -sin, cos, 0, 0], view.matrix);
  const left = moved(0, 0, matrix).x;
  const runs = splitWhere(
    glyphs,
    (a, b) => a.baseline !== b.baseline || a.style.fontSize !== b.style.fontSize || a.style.angle !== b.style.angle,
  )
    .filter(([first]) => first!.style.angle === upright && !first!.style.invisible)
    .map((own) => ({ own, y: moved(0, own[0]!.baseline, matrix).y, em: own[0]!.style.fontSize }))
    .sort((a, b) => a.y - b.y);
  const largest = runs.reduce((most, { em }) => Math.max(most, em), 0);

  return lines.filter((line) => {
    const [level, from, to] = [centreY(line), line.x0 - left, line.x1 - left];
    const crossed = between(runs, ({ y }) => y, level, level + HEIGHT.most * largest)
      .filter(
        ({ y, em }) => y - level > HEIGHT.least * em && y - level < HEIGHT.most * em && heightOf(line) < THICKEST * em,
      )
      .flatMap(({ own }) => own.filter(({ start, end }) => start + end > 2 * from && start + end < 2 * to))
      .sort((a, b) => a.start - b.start);
    const [first, last] = [crossed[0], crossed.at(-1)];
    if (!first || !last || !crossed.some(({ text }) => LETTER_OR_DIGIT.test(text))) return false;
    const em = first.style.fontSize;
    const endsWithText = [first.start - from, to - last.end].every(
      (gap) => gap > OVERHANG.least * em && gap < OVERHANG.most * em,
    );
    // A line that is much longer than its one letter is a tick or an error bar of a chart.
    if (!endsWithText || widthOf(line) > 2 * (last.end - first.start)) return false;
    for (const glyph of crossed) glyph.isStruck = true;
    return true;
  });
}
