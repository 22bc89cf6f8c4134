import { count, median, sum } from '../core/collections.ts';
import { boundsOf, clipped, grown, heightOf, mirrored, widthOf, type Rect } from '../core/geometry.ts';
import { chainsOf } from './ink/chains.ts';
import { findMarks, isLetterLike, type Mark } from './ink/marks.ts';
import { projectImage, projectRect, turning } from './ink/projection.ts';
import { withIndex, type Scan } from './ink/scan.ts';
import type { Language } from './languages/installed.ts';
import { findLines } from './lines/find-lines.ts';
import { qualityOf } from './words/quality.ts';
import { readPassages } from './words/read-lines.ts';
import { inOwnScript } from './words/scripts.ts';
import type { OcrWord, ReadLine } from './words/word.ts';

/** Words that run up or down the page, in the order in which they are read. */
export interface TurnedLine extends Rect {
  words: OcrWord[];
}

const FEWEST_LETTERS = 4;
/** The letters of a word stand closer than the lines of a column. In heights of the letters. */
const WIDEST_USUAL_GAP = 0.35;
const MIN_QUALITY = 0.55;
const MOST_LINES = 40;

/** Reads labels of axes, stamps in the margin and the like, from the ink that is in no line of some length. */
export async function readTurnedLines(
  scan: Scan,
  lines: readonly ReadLine[],
  language: Language,
): Promise<TurnedLine[]> {
  const taken = new Set(
    lines
      .filter(({ ink, words }) => ink.letters.length > 2 && qualityOf(words) > MIN_QUALITY / 2)
      .flatMap(({ ink }) => ink.marks),
  );
  const free = scan.marks.filter(
    (mark) => !taken.has(mark) && widthOf(mark) > scan.letterHeight / 2 && widthOf(mark) < 6 * scan.letterHeight,
  );
  const areas = chainsOf(
    free.map((mark) => ({ ...mirrored(mark), mark })),
    2 * scan.letterHeight,
  )
    .filter((chain) =>
      isPhrase(
        chain.map(({ mark }) => mark),
        scan,
      ),
    )
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_LINES)
    .map((chain) => mirrored(boundsOf(chain)));

  const found: TurnedLine[] = [];
  for (const area of areas) {
    if (found.some((line) => line.x0 < area.x1 && line.x1 > area.x0 && line.y0 < area.y1 && line.y1 > area.y0))
      continue;
    let best: OcrWord[] = [];
    for (const turn of [90, 270]) {
      if (qualityOf(best) > 1.5 * MIN_QUALITY) break;
      const words = await readTurned(scan, grown(area, widthOf(area) / 3, 1.5 * widthOf(area)), turn, language);
      if (
        qualityOf(words) > Math.max(MIN_QUALITY, qualityOf(best)) &&
        sum(words, ({ text }) => text.length) >= FEWEST_LETTERS
      )
        best = words;
    }
    if (best.length > 0) found.push({ ...boundsOf(best), words: best });
  }
  return found;
}

/** `marks` are from the top. */
function isPhrase(marks: readonly Mark[], { marksAt }: Scan): boolean {
  const gaps = marks.slice(1).map((mark, at) => mark.y0 - marks[at]!.y1);
  const bounds = boundsOf(marks);
  return (
    count(marks, isLetterLike) >= FEWEST_LETTERS - 1 &&
    heightOf(bounds) > 2 * widthOf(bounds) &&
    median(gaps, Number) < WIDEST_USUAL_GAP * median(marks, widthOf) &&
    marksAt(bounds).length < 2 * marks.length
  );
}

async function readTurned(scan: Scan, area: Rect, turn: number, language: Language): Promise<OcrWord[]> {
  const { image, back } = projectImage(scan.image, turning(turn), clipped(area, scan.image));
  const part = withIndex({ ...scan, image, marks: findMarks(image) });
  const [ink] = findLines(part).sort((a, b) => b.letters.length - a.letters.length);
  if (!ink) return [];
  const [words] = await readPassages(part, [{ ink }], language);
  return inOwnScript({ ink, language, words: words! }).words.map((word) => ({ ...word, ...projectRect(back, word) }));
}
