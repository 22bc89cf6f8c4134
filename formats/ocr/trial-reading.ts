import { heightOf, widthOf } from '../../core/geometry.ts';
import type { Language, Languages } from './language-data.ts';
import { languageOf } from './languages.ts';
import { confidenceOf, textOf, type OcrWord } from './lines.ts';
import type { Scan } from './prepare-scan.ts';
import { rowsAcross, rowsDown, type Row } from './rows.ts';
import { readStrip, type Turn } from './strips.ts';

export interface Trial {
  /** What the scan still needs to be upright. */
  turn: Turn;
  language: Language;
}

type ScoredTrial = Trial & { words: OcrWord[]; score: number };

const SAMPLE_ROWS = 3;
/** In heights of the row: about 45 letters. */
const SAMPLE_LENGTH = 22;
/** Text that is upside down or in another script does not reach this confidence. */
const CONVINCING = 0.8;
/** How much better another turn must read than the one that the shapes of the letters suggest. */
const MIN_TURN_GAIN = 1.25;

/** Reads a few rows to learn the page's way up and its language, so that the whole page is read only once. */
export async function readOnTrial(scan: Scan, languages: Languages): Promise<Trial> {
  const across = longest(rowsAcross(scan.marks, scan.letterHeight));
  // The shipped languages share a script, and each reads the others' text well enough to name its language.
  const scripts = languages.filter(
    (language) => !language.shipped || language === languages.find(({ shipped }) => shipped),
  );
  const readings: ScoredTrial[] = [];
  for (const language of scripts) readings.push(await readRows(scan, across, { turn: 0, language }));

  if (confidenceOf(best(readings).words) < CONVINCING) {
    const down = longest(rowsDown(scan.marks, scan.letterHeight));
    for (const language of scripts) {
      for (const turn of [180, 90, 270] as const)
        readings.push(await readRows(scan, turn === 180 ? across : down, { turn, language }));
    }
  }
  const { turn, language, words } = best(readings);
  return { turn, language: (await languageOf(textOf(words), languages)) ?? language };
}

function longest(rows: Row[]): Row[] {
  return rows.sort((a, b) => b.letters.length - a.letters.length).slice(0, SAMPLE_ROWS);
}

function best(readings: readonly ScoredTrial[]): ScoredTrial {
  const weightOf = ({ score, turn }: ScoredTrial): number => (turn === 0 ? score * MIN_TURN_GAIN : score);
  return readings.reduce((most, reading) => (weightOf(reading) > weightOf(most) ? reading : most));
}

async function readRows({ image }: Scan, rows: readonly Row[], { turn, language }: Trial): Promise<ScoredTrial> {
  const reading: ScoredTrial = { turn, language, words: [], score: 0 };
  for (const row of rows) {
    const length = SAMPLE_LENGTH * Math.min(widthOf(row), heightOf(row));
    const sample = { ...row, x1: Math.min(row.x1, row.x0 + length), y1: Math.min(row.y1, row.y0 + length) };
    const words = (await readStrip(image, sample, language, { turn }))?.words ?? [];
    reading.words.push(...words);
    // Squared, so that a few sure words outweigh many doubtful ones.
    for (const { text, confidence } of words)
      reading.score += text.replace(/[^\p{L}\p{N}]/gu, '').length * confidence ** 2;
  }
  return reading;
}
