import type { Rect } from '../placed-words.ts';
import { boundsOf, centreX, centreY, count, intersects, overlapX, overlapY, splitWhere } from './geometry.ts';
import { isLong, paragraphsOf } from './prose.ts';
import { EVERYWHERE, type Region, type Sheet } from './region.ts';
import { hasGaps, linesOf, textOf, wordsOf, type Line } from './text-lines.ts';
import { isCaptionOrNote } from './wording.ts';

const WIDEST_PITCH_EMS = 3.2;
const MOST_LINES_BETWEEN_ROWS = 4;
/** A page has few columns of prose. */
const MOST_DIVISIONS = 3;

/** Runs of lines whose gaps lie under each other. */
export function alignedRegions(sheet: Sheet): Region[] {
  const lines = linesOf(sheet.words.within(EVERYWHERE), sheet.rulings.vertical);
  const obstacles = [...sheet.taken, ...paragraphsOf(lines)];

  // Prose beside a run shows that the page has columns: each side is then searched by itself.
  const search = (candidates: Line[], divisions: number): Region[] =>
    runsOf(candidates).flatMap((run) => {
      const bounds = boundsOf(run);
      const obstacle = obstacles.find((rect) => intersects(rect, bounds) && overlapY(rect, bounds) > run[0]!.em / 2);
      if (!obstacle) return [{ ...bounds, evidence: 'alignment' as const }];
      if (divisions === MOST_DIVISIONS) return [];
      return sidesOf(obstacle, run).flatMap((side) => search(linesOf(side.flatMap(wordsOf), sheet.rulings.vertical), divisions + 1));
    });
  return search(lines, 0);
}

function sidesOf(obstacle: Rect, run: Line[]): Line[][] {
  const phrasesWhere = (test: (rect: Rect) => boolean) => run.map((line) => ({ ...line, phrases: line.phrases.filter(test) }));
  const isLevel = (rect: Rect) => centreX(rect) >= obstacle.x0 && centreX(rect) <= obstacle.x1;
  return [
    phrasesWhere((rect) => centreX(rect) < obstacle.x0),
    phrasesWhere((rect) => centreX(rect) > obstacle.x1),
    phrasesWhere((rect) => isLevel(rect) && centreY(rect) < obstacle.y0),
    phrasesWhere((rect) => isLevel(rect) && centreY(rect) > obstacle.y1),
  ];
}

function runsOf(lines: Line[]): Line[][] {
  const isCaption = (line: Line) => line.phrases.length <= 2 && isCaptionOrNote(textOf(line));
  const blocks = splitWhere(
    lines,
    (a, b) => b.middle - a.middle > WIDEST_PITCH_EMS * Math.min(a.em, b.em) || isCaption(a) || isCaption(b),
  );
  return blocks.flatMap((block) => {
    const spread = [...block.keys()].filter((index) => hasGaps(block[index]!));
    const belongTogether = (upper: number, lower: number) =>
      lower - upper - 1 <= MOST_LINES_BETWEEN_ROWS &&
      shareGaps(block[upper]!, block[lower]!) &&
      block.slice(upper + 1, lower).every((line) => !bridges(line, block[upper]!) && !bridges(line, block[lower]!));
    return splitWhere(spread, (upper, lower) => !belongTogether(upper, lower))
      .filter((run) => run.length > 1)
      .map((run) => block.slice(run[0], run.at(-1)! + 1));
  });
}

/** Whether at least half of the gaps in the line that has fewer go on in the other. */
function shareGaps(a: Line, b: Line): boolean {
  const [fewer, more] = a.phrases.length <= b.phrases.length ? [a, b] : [b, a];
  let next = 0;
  const shared = count(fewer.phrases.slice(1), (phrase, index) => {
    const gap = { x0: fewer.phrases[index]!.x1, x1: phrase.x0 };
    while (more.phrases[next] && more.phrases[next]!.x1 < gap.x1) next++;
    return next > 0 && next < more.phrases.length + 1 && Math.min(more.phrases[next]?.x0 ?? Infinity, gap.x1) > Math.max(more.phrases[next - 1]!.x1, gap.x0);
  });
  return shared >= (fewer.phrases.length - 1) / 2;
}

/** Whether a line is a sentence that runs over several cells of a row. */
function bridges({ phrases: [phrase] }: Line, row: Line): boolean {
  return isLong(phrase!) && count(row.phrases, (cell) => overlapX(cell, phrase!) > 0) > 1;
}
