import { groupBy } from '../../core/collections.ts';
import { detectLanguage } from '../language.ts';
import { boundsOf } from '../../core/geometry.ts';
import type { Language, Languages } from './language-data.ts';
import { confidenceOf, textOf, wordsOf, type OcrLine } from './lines.ts';
import type { Scan } from './prepare-scan.ts';
import { readStrip } from './strips.ts';

/** A shorter line is taken to be in the language of its paragraph or page. */
const MIN_LETTERS = 25;
/** The confidences of two languages' models differ by this much on the same clean line. */
const TOLERANCE = 0.03;

/** Undefined for text that is too short to tell, or in none of the languages. */
export async function languageOf(text: string, languages: Languages): Promise<Language | undefined> {
  if (text.replace(/\P{L}/gu, '').length < MIN_LETTERS) return undefined;
  const detected = await detectLanguage([{ text }]);
  return detected && languages.find(({ isoCode }) => isoCode === detected.code);
}

/**
 * Reads again each line that is in another language than it was read with: a model knows only the accents of its own.
 * Giving Tesseract all the languages at once takes several times as long.
 */
export async function readInOwnLanguage(
  scan: Scan,
  lines: readonly OcrLine[],
  languages: Languages,
): Promise<OcrLine[]> {
  if (languages.length === 1) return [...lines];
  const guess = (some: readonly OcrLine[]): Promise<Language | undefined> =>
    languageOf(textOf(wordsOf(some)), languages);
  const ofPage = await guess(lines);
  const reread = new Map<OcrLine, OcrLine>();
  for (const paragraph of groupBy(lines, (line) => line.paragraph).values()) {
    const ofParagraph = (await guess(paragraph)) ?? ofPage;
    for (const line of paragraph) {
      const language = (await guess([line])) ?? ofParagraph;
      if (!language || language === line.language || line.turned) continue;
      const words = (await readStrip(scan.image, boundsOf(line.words), language))?.words ?? [];
      if (confidenceOf(words) > confidenceOf(line.words) - TOLERANCE) reread.set(line, { ...line, language, words });
    }
  }
  return lines.map((line) => reread.get(line) ?? line);
}
