import { count, splitWhere } from '../../core/collections.ts';
import { boundsOf, centreX, centreY, intersects, overlapX, overlapY, type Rect } from '../../core/geometry.ts';
import { isLong, paragraphsOf } from './prose.ts';
import type { Region, Sheet } from './sheet.ts';
import { hasGaps, keepPhrases, linesOf, textOf, wordsOf, type GappedLine } from './text-lines.ts';
import { titlesAmong } from './titles.ts';
import { isCaptionOrNote } from './wording.ts';

const WIDEST_PITCH_EMS = 3.2;
const MOST_LINES_BETWEEN_ROWS = 4;
/** A page has few columns of prose. */
const MOST_DIVISIONS = 3;

/** Runs of lines with gaps, where no sentence runs across between them. */
export function* alignedRegions(sheet: Sheet): Generator<Region> {
  const lines = sheet.freeLines();
  const paragraphs = paragraphsOf(lines);

  function* search(candidates: GappedLine[], divisions: number): Generator<Region> {
    for (const run of runsOf(candidates)) {
      const bounds = boundsOf(run);
      const isInTheWay = (rect: Rect) => intersects(rect, bounds) && overlapY(rect, bounds) > run[0]!.em / 2;
      const table = sheet.tables.find(isInTheWay);
      if (!table) yield { ...bounds, evidence: 'alignment' };
      // If the run is no table as a whole, it may hold a column of the page: each side of that is searched by itself.
      const obstacle =
        table ?? (sheet.overlapsTable(bounds) ? undefined : tallest(paragraphs.filter(isInTheWay), bounds));
      if (!obstacle || divisions === MOST_DIVISIONS) continue;
      for (const side of sidesOf(obstacle, run)) yield* search(side, divisions + 1);
    }
  }
  yield* search(lines, 0);
}

function tallest(rects: Rect[], within: Rect): Rect | undefined {
  return rects.sort((a, b) => overlapY(b, within) - overlapY(a, within))[0];
}

function sidesOf(obstacle: Rect, run: GappedLine[]): GappedLine[][] {
  const isLevel = (rect: Rect) => centreX(rect) >= obstacle.x0 && centreX(rect) <= obstacle.x1;
  const sides: ((rect: Rect) => boolean)[] = [
    (rect) => centreX(rect) < obstacle.x0,
    (rect) => centreX(rect) > obstacle.x1,
    (rect) => isLevel(rect) && centreY(rect) < obstacle.y0,
    (rect) => isLevel(rect) && centreY(rect) > obstacle.y1,
  ];
  return sides.map((isOnSide) => linesOf(keepPhrases(run, isOnSide).flatMap(wordsOf), []));
}

function runsOf(lines: GappedLine[]): GappedLine[][] {
  const titles = titlesAmong(lines);
  const standsAlone = (line: GappedLine) =>
    titles.has(line) || (line.phrases.length <= 2 && isCaptionOrNote(textOf(line)));
  const blocks = splitWhere(
    lines,
    (a, b) => b.middle - a.middle > WIDEST_PITCH_EMS * Math.min(a.em, b.em) || standsAlone(a) || standsAlone(b),
  );
  return blocks.flatMap((block) => {
    const spread = [...block.keys()].filter((index) => hasGaps(block[index]!));
    const belongTogether = (upper: number, lower: number) =>
      count(block.slice(upper + 1, lower), (line) => !hangsUnder(line, block[upper]!)) <= MOST_LINES_BETWEEN_ROWS &&
      block.slice(upper + 1, lower).every((line) => !bridges(line, block[upper]!) && !bridges(line, block[lower]!));
    return splitWhere(spread, (upper, lower) => !belongTogether(upper, lower))
      .filter((run) => run.length > 1)
      .map((run) => block.slice(run[0], run.at(-1)! + 1));
  });
}

/** Whether a line goes on with one of the row's later cells, as a long definition in a glossary does. */
function hangsUnder(line: GappedLine, row: GappedLine): boolean {
  return row.phrases.some(({ x0 }, index) => index > 0 && Math.abs(x0 - line.x0) < line.em / 4);
}

/** Whether a line is a sentence that runs over several cells of a row. */
function bridges({ phrases: [phrase] }: GappedLine, row: GappedLine): boolean {
  return isLong(phrase!) && count(row.phrases, (cell) => overlapX(cell, phrase!) > 0) > 1;
}
