import { count, shareOf, splitWhere } from '../../core/collections.ts';
import type { Rect } from '../../core/geometry.ts';
import { bordersOf, columnsOf } from './columns.ts';
import { isLong } from './prose.ts';
import type { Region, Sheet } from './sheet.ts';
import { lengthOf, type Ruling } from './rulings.ts';
import { hasGaps, textOf, type GappedLine } from './text-lines.ts';
import { titlesAmong } from './titles.ts';
import { isCaptionOrNote, startsInLowerCase } from './wording.ts';

const SHORTEST_RULE = 60;
const SAME_END = 8;
const TALLEST_EMPTY_BAND = 30;
const WIDEST_GAP_EMS = 4;

/** What lies between two rules: rows with columns, something that a table may hold between such rows, or other text. */
interface Band extends Rect {
  holds: 'columns' | 'little' | 'other';
}

/** Runs of horizontal rules of one width with text in columns between them, widest first. */
export function* stackRegions(sheet: Sheet): Generator<Region> {
  for (const stack of stacksOf(sheet.rulings.horizontal)) {
    const bands = stack.slice(1).map((below, index) => bandBetween(stack[index]!, below, sheet));
    for (const run of splitWhere(bands, (a, b) => a.holds === 'other' || b.holds === 'other')) {
      const first = run.findIndex((band) => band.holds === 'columns');
      const last = run.findLastIndex((band) => band.holds === 'columns');
      if (first >= 0) yield { ...run[first]!, y1: run[last]!.y1, evidence: 'rules' };
    }
  }
}

function stacksOf(horizontal: Ruling[]): Ruling[][] {
  const long = horizontal.filter((ruling) => lengthOf(ruling) >= SHORTEST_RULE).sort((a, b) => a.from - b.from);
  return splitWhere(long, (a, b) => b.from - a.from > SAME_END)
    .flatMap((flush) =>
      splitWhere(
        flush.sort((a, b) => a.to - b.to),
        (a, b) => b.to - a.to > SAME_END,
      ),
    )
    .map((stack) => stack.sort((a, b) => a.at - b.at))
    .sort((a, b) => lengthOf(b[0]!) - lengthOf(a[0]!));
}

function bandBetween(above: Ruling, below: Ruling, sheet: Sheet): Band {
  const rect = { x0: Math.min(above.from, below.from), y0: above.at, x1: Math.max(above.to, below.to), y1: below.at };
  if (sheet.overlapsTable(rect)) return { ...rect, holds: 'other' };
  return { ...rect, holds: contentOf(rect, sheet.linesIn(rect)) };
}

function contentOf(band: Rect, lines: GappedLine[]): Band['holds'] {
  if (!lines.length) return band.y1 - band.y0 > TALLEST_EMPTY_BAND ? 'other' : 'little';
  const isLoose = (line: GappedLine, index: number) =>
    Math.max(line.y0 - (lines[index - 1]?.y1 ?? band.y0), (lines[index + 1]?.y0 ?? band.y1) - line.y1) >
    WIDEST_GAP_EMS * line.em;
  if (lines.some((line, index) => isLoose(line, index) || isCaptionOrNote(textOf(line)))) return 'other';
  const [first, last] = [lines.findIndex(hasGaps), lines.findLastIndex(hasGaps)];
  if (titlesAmong(lines.slice(first, last + 1)).size > 0 && first >= 0) return 'other';
  const borders = bordersOf(lines, []);
  if (!borders.length) return lines.length <= 2 && band.y1 - band.y0 < 3 * lines[0]!.em ? 'little' : 'other';
  const runsAcross = ({ phrases: [phrase] }: GappedLine) => {
    const [first, last] = columnsOf(borders, phrase!);
    return first === 0 && last > 0 && isLong(phrase!);
  };
  const phrases = lines.flatMap((line) => line.phrases);
  const isProse =
    lines.length > 3 && shareOf(phrases, isLong) > 0.7 && shareOf(phrases, ({ text }) => startsInLowerCase(text)) > 0.4;
  return isProse || count(lines, runsAcross) > count(lines, hasGaps) / 3 ? 'other' : 'columns';
}
