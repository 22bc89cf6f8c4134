import { sum } from '../../core/collections.ts';
import { centreY, gapY, heightOf, isWithinHeightOf, overlapX, widthOf, type Rect } from '../../core/geometry.ts';
import type { Languages } from './language-data.ts';
import { confidenceOf, textOf, type OcrLine, type OcrWord } from './lines.ts';
import type { Mark } from './marks.ts';
import type { Scan } from './prepare-scan.ts';
import { readStrip } from './strips.ts';

interface Suspect {
  word: OcrWord;
  line: OcrLine;
}

/** Another language's reading needs this confidence. */
const MIN_CONFIDENCE = 0.8;
/** How far it may fall short of the first reading's, with and without a sign of an accent. */
const TOLERANCE = { withSign: 0.1, withoutSign: 0.01 };
/** A word in lower case that is read this surely is in the dictionary, and the mark over it is dust. */
const KNOWN_WORD = 0.93;
/** In text heights. */
const LOWEST_LETTER = 0.42;
/** Circumflex, tilde and diaeresis. */
const WIDE_ACCENTS = ['\u0302', '\u0303', '\u0308'];
const MAX_SUSPECTS = 100;
const FOREIGN_LETTER = /(?![a-zA-Z])\p{L}/gu;
/** What ü, ß and ç become in a language that lacks them. */
const MISREAD_LETTER = /\p{L}ii|ii\p{Ll}|\p{Ll}[B¢]|¢\p{Ll}/u;
const NAME = /\p{Lu}\p{Ll}{3}/u;

/** Restores the accents of names such as Müller or Peña, and words in a second script, with the other languages. */
export async function readForeignWords(
  scan: Scan,
  lines: readonly OcrLine[],
  languages: Languages,
): Promise<OcrLine[]> {
  const hasOtherScripts = languages.some(({ shipped }) => !shipped);
  const showsSign = (word: OcrWord, line: OcrLine): boolean => {
    if (hasOtherScripts && word.confidence < MIN_CONFIDENCE) return true;
    if (!/\p{L}{2}/u.test(word.text) || (word.confidence >= KNOWN_WORD && !/\p{Lu}/u.test(word.text))) return false;
    return MISREAD_LETTER.test(word.text) || dotsOver(word, scan.marksAt(word), line.textHeight) > dotsIn(word.text);
  };
  const replacements = await readSuspects(scan, suspectsIn(lines, showsSign), languages, TOLERANCE.withSign);
  // A cedilla, or an accent in place of a dot, leaves no sign. But foreign names seldom come alone.
  const isName = (word: OcrWord): boolean => replacements.size > 0 && !replacements.has(word) && NAME.test(word.text);
  const names = await readSuspects(scan, suspectsIn(lines, isName), languages, TOLERANCE.withoutSign);
  return lines.map((line) => ({
    ...line,
    words: line.words.flatMap((word) => replacements.get(word) ?? names.get(word) ?? word),
  }));
}

function suspectsIn(lines: readonly OcrLine[], isSuspect: (word: OcrWord, line: OcrLine) => boolean): Suspect[] {
  return lines
    .filter((line) => !line.turned)
    .flatMap((line) => line.words.filter((word) => isSuspect(word, line)).map((word) => ({ word, line })))
    .slice(0, MAX_SUSPECTS);
}

/** Gives the words that another language reads better, with their new readings. */
async function readSuspects(
  { image }: Scan,
  suspects: readonly Suspect[],
  languages: Languages,
  tolerance: number,
): Promise<Map<OcrWord, OcrWord[]>> {
  const better = new Map<OcrWord, OcrWord[]>();
  for (const { word, line } of suspects) {
    let toBeat = Math.max(MIN_CONFIDENCE, word.confidence - tolerance);
    for (const language of languages.filter((other) => other !== line.language)) {
      const words = (await readStrip(image, word, language))?.words ?? [];
      const changesScript = language.shipped && !line.language.shipped && confidenceOf(words) > word.confidence;
      const keepsAccents = foreignLetters(words) >= Math.max(1, foreignLetters([word]));
      if (confidenceOf(words) <= toBeat || !(changesScript || keepsAccents) || textOf(words) === word.text) continue;
      better.set(word, words);
      toBeat = confidenceOf(words);
    }
  }
  return better;
}

function dotsIn(text: string): number {
  const parts = [...text.normalize('NFD')];
  return sum(parts, (part) => (WIDE_ACCENTS.includes(part) ? 2 : Number(/[ij]|\p{M}/u.test(part))));
}

function foreignLetters(words: readonly OcrWord[]): number {
  return textOf(words).match(FOREIGN_LETTER)?.length ?? 0;
}

/** Counts the small marks straight above the word's letters. A wide one, such as a tilde, counts as two dots. */
function dotsOver(word: Rect, marks: readonly Mark[], textHeight: number): number {
  const letters = marks.filter((mark) => heightOf(mark) > LOWEST_LETTER * textHeight && isWithinHeightOf(word, mark));
  const isOver = (accent: Mark, letter: Mark): boolean =>
    centreY(accent) > word.y0 &&
    accent.y1 <= letter.y0 &&
    gapY(accent, letter) < heightOf(letter) / 2 &&
    heightOf(accent) > heightOf(letter) / 8 &&
    accent.area < letter.area / 2 &&
    overlapX(accent, letter) > widthOf(accent) / 3;
  const accents = marks.filter((accent) => letters.some((letter) => isOver(accent, letter)));
  return sum(accents, (accent) => (widthOf(accent) > 2 * heightOf(accent) ? 2 : 1));
}
