import { count, groupBy, sum } from '../../core/collections.ts';
import { widthOf } from '../../core/geometry.ts';
import { isLetterLike } from '../ink/marks.ts';
import type { Scan } from '../ink/scan.ts';
import { sampleOf } from '../trial-reading.ts';
import { qualityOf } from '../words/quality.ts';
import { readPassages } from '../words/read-lines.ts';
import { textOf, wordsOf, type OcrWord, type ReadLine } from '../words/word.ts';
import { languageOf, oneOfEachScript } from './detect.ts';
import type { Language, Languages } from './installed.ts';

/** A line of a lower quality may be in another script, and is if that gives it the higher one. */
const QUALITY = { poor: 0.45, good: 0.62 };
const FEWEST_LETTERS = 6;
const SAMPLE_LINES = 2;
/** The qualities that two languages give the same clean line differ by this much. */
const TOLERANCE = 0.03;

/** Reads again each line that is in another script or language than it was read in: a network knows only its own letters. */
export async function readInOwnLanguage(
  scan: Scan,
  read: readonly ReadLine[],
  languages: Languages,
): Promise<ReadLine[]> {
  let lines = [...read];
  const reread = async (
    some: readonly ReadLine[],
    language: Language,
    isBetter: (quality: number, before: number) => boolean,
  ): Promise<void> => {
    const readings = await readPassages(scan, some, language);
    const better = new Map<ReadLine, ReadLine>();
    some.forEach((line, at) => {
      const words = readings[at]!;
      if (isBetter(qualityOfLine({ ...line, words }), qualityOfLine(line)))
        better.set(line, { ...line, language, words });
    });
    lines = lines.map((line) => better.get(line) ?? line);
  };

  for (const language of oneOfEachScript(languages)) {
    const poor = lines.filter((line) => line.language.script !== language.script && qualityOfLine(line) < QUALITY.poor);
    const long = poor.filter(({ ink }) => count(ink.letters, isLetterLike) >= FEWEST_LETTERS);
    const sample = await readPassages(
      scan,
      sampleOf(
        long.map(({ ink }) => ink),
        SAMPLE_LINES,
      ),
      language,
    );
    if (sample.some((words) => qualityOf(words) > QUALITY.good && textOf(words).length >= FEWEST_LETTERS))
      await reread(poor, language, (quality, before) => quality > Math.max(QUALITY.poor, before));
  }

  const due = new Map<ReadLine, Language>();
  for (const ofScript of groupBy(lines, ({ language }) => language.script).values()) {
    const guess = (some: readonly ReadLine[]): Promise<Language | undefined> =>
      languageOf(textOf(wordsOf(some)), languages);
    const ofPage = await guess(ofScript);
    for (const [at, line] of ofScript.entries()) {
      // A word that lacks its accent may well be in the word list, so a line in the page's language is always read in it.
      const isForeign = line.words.some(isUnknown) || (ofPage && ofPage !== line.language);
      if (!isForeign) continue;
      const language = (await guess([line])) ?? (await guess(ofScript.slice(Math.max(0, at - 1), at + 2))) ?? ofPage;
      if (language && language !== line.language && language.script === line.language.script) due.set(line, language);
    }
  }
  for (const [language, some] of groupBy(due.keys(), (line) => due.get(line)!))
    await reread(some, language, (quality, before) => quality > before - TOLERANCE);
  return lines;
}

function qualityOfLine({ ink, words }: ReadLine): number {
  return qualityOf(words, Math.max(sum(words, widthOf), widthOf(ink) / 2));
}

function isUnknown({ text, isKnown, confidence }: OcrWord): boolean {
  return /\p{L}{2}/u.test(text) && (!isKnown || confidence < 0.9);
}
