import { gapX, grown, heightOf, indexRects, middleOf, overlapY, widthOf } from '../../core/geometry.ts';
import type { Language } from './language-data.ts';
import { confidenceOf, textOf, wordsOf, type OcrLine } from './lines.ts';
import { isLetterLike, type Mark } from './marks.ts';
import type { Scan } from './prepare-scan.ts';
import { rowsAcross, rowsDown, SHORT_ROW, type Row } from './rows.ts';
import { readStrip } from './strips.ts';

export interface Coverage {
  /** The lines that were known, less the words that were read anew. */
  kept: OcrLine[];
  found: OcrLine[];
  /** How many letters stand in rows like text, and could still not be read. */
  unreadLetters: number;
}

const MIN_CONFIDENCE = { short: 0.75, long: 0.3, turned: 0.75 };
/** Width over height. A shorter row is a letter or two, or a piece of a drawing. */
const SHORT_ROW_ASPECT = 2.5;
/** In letter heights. */
const DIGIT_HEIGHT = { min: 0.8, max: 1.8 };
const SURELY_TURNED = 0.9;
const MIN_TURNED_LETTERS = 5;
/** Bounds the time on a page full of patterns. */
const MAX_ROWS = 600;
/** A word with less confidence that is higher than this many text heights was made of two lines. */
const TANGLED = { confidence: 0.7, height: 1.35 };

/**
 * Reads the ink that Tesseract's layout analysis passed over (page numbers, short cells, labels, text that runs
 * sideways), and the lines that it ran together.
 */
export async function readMissedText(scan: Scan, known: readonly OcrLine[], language: Language): Promise<Coverage> {
  const { image, letterHeight } = scan;
  const tangled = tangledLines(known, letterHeight);
  const marks = uncoveredMarks(
    scan,
    known.filter((line) => !tangled.has(line)),
  );
  const across = rowsAcross(marks, letterHeight);
  const found = await readTurnedText(scan, marks, across, language);
  const turnedAt = indexRects(found, 4 * letterHeight);

  let unreadLetters = 0;
  for (const [at, row] of across.filter((row) => turnedAt(row).length === 0).entries()) {
    const isShort = widthOf(row) < SHORT_ROW_ASPECT * heightOf(row);
    if (isShort && !couldBeWord(row, scan)) continue;
    const line = at < MAX_ROWS ? await readStrip(image, row, language) : undefined;
    if (line && isText(line, isShort ? MIN_CONFIDENCE.short : MIN_CONFIDENCE.long)) found.push(line);
    else if (row.letters.length > SHORT_ROW) unreadLetters += row.letters.filter(isLetterLike).length;
  }

  const foundAt = indexRects(found, 4 * letterHeight);
  const kept = known.map((line) => {
    const words = tangled.has(line) ? line.words.filter((word) => foundAt(grown(word, -2)).length === 0) : line.words;
    return { ...line, words };
  });
  return { kept, found, unreadLetters };
}

/** Lines made of two rows of print, those that hold the rest of these rows, and columns of digits read sideways. */
function tangledLines(lines: readonly OcrLine[], letterHeight: number): Set<OcrLine> {
  const level = lines.filter((line) => !line.turned);
  const linesAt = indexRects(level, 4 * letterHeight);
  const isTangled = ({ words, textHeight }: OcrLine): boolean =>
    words.some((word) => word.confidence < TANGLED.confidence && heightOf(word) > TANGLED.height * textHeight);
  const sharesRow = (a: OcrLine, b: OcrLine): boolean =>
    gapX(a, b) < 0 && overlapY(a, b) > Math.min(heightOf(a), heightOf(b)) / 2;
  const doubtfulTurned = lines.filter((line) => line.turned && confidenceOf(line.words) < SURELY_TURNED);
  const crossed = level.filter(isTangled).flatMap((line) => linesAt(line).filter((other) => sharesRow(line, other)));
  return new Set([...doubtfulTurned, ...crossed]);
}

function uncoveredMarks({ marks, letterHeight }: Scan, lines: readonly OcrLine[]): Mark[] {
  const boxes = wordsOf(lines).map((word) => grown(word, letterHeight / 3, letterHeight / 6));
  const wordsAt = indexRects(boxes, 4 * letterHeight);
  return marks.filter((mark) => wordsAt(middleOf(mark)).length === 0);
}

async function readTurnedText(
  { image, letterHeight }: Scan,
  marks: readonly Mark[],
  across: readonly Row[],
  language: Language,
): Promise<OcrLine[]> {
  const inWords = new Set(across.filter((row) => row.letters.length > SHORT_ROW).flatMap((row) => row.letters));
  const rows = rowsDown(
    marks.filter((mark) => !inWords.has(mark)),
    letterHeight,
  );
  const lines: OcrLine[] = [];
  for (const row of rows.filter(({ letters }) => letters.length >= MIN_TURNED_LETTERS).slice(0, MAX_ROWS)) {
    const readings = [
      await readStrip(image, row, language, { turn: 90 }),
      await readStrip(image, row, language, { turn: 270 }),
    ];
    const [best] = readings
      .filter((line) => line !== undefined)
      .sort((a, b) => confidenceOf(b.words) - confidenceOf(a.words));
    if (best && isText(best, MIN_CONFIDENCE.turned)) lines.push(best);
  }
  return lines;
}

/** A stroke by itself is a `1` only if it is as high as a digit, and it is not the edge of the paper. */
function couldBeWord(row: Row, { image, letterHeight }: Scan): boolean {
  const isAtEdge = row.x0 <= 1 || row.y0 <= 1 || row.x1 >= image.width - 1 || row.y1 >= image.height - 1;
  const height = heightOf(row) / letterHeight;
  return !isAtEdge && (row.letters.some(isLetterLike) || (height > DIGIT_HEIGHT.min && height < DIGIT_HEIGHT.max));
}

function isText({ words }: OcrLine, minConfidence: number): boolean {
  return confidenceOf(words) >= minConfidence && /[\p{Lu}\p{Lo}\p{N}\p{Sc}%]|\p{Ll}{2}|^x$/u.test(textOf(words));
}
