import { sum } from '../../core/collections.ts';
import { centreX, gapY, heightOf, overlapX, widthOf } from '../../core/geometry.ts';
import type { Mark } from '../ink/marks.ts';
import type { Scan } from '../ink/scan.ts';
import { readPassages } from '../words/read-lines.ts';
import { confidenceOf, textOf, type OcrWord, type ReadLine } from '../words/word.ts';
import type { Languages } from './installed.ts';

type Suspect = ReadLine & { span: OcrWord };

/** Another language's reading needs this confidence. */
const MIN_CONFIDENCE = 0.8;
/** How far it may fall short of the first reading's, with and without a sign of an accent. */
const TOLERANCE = { withSign: 0.15, withoutSign: 0.02 };
/** Reading stops at the first language that is this sure. */
const SURE = 0.97;
/** In heights of the line's capitals. */
const LOWEST_LETTER = 0.55;
/** Circumflex, tilde and diaeresis. */
const WIDE_ACCENTS = ['\u0302', '\u0303', '\u0308'];
/** Cedilla and ogonek, which hang on their letter. */
const HOOKS = ['\u0327', '\u0328'];
const MAX_SUSPECTS = 30;
/** After so many suspects that were none, the marks are dust. */
const FIRST_SUSPECTS = 4;
const FOREIGN_LETTER = /(?![a-zA-Z])\p{L}/gu;
/** What ü, ß and ç become in a language that lacks them. */
const MISREAD_LETTER = /\p{L}ii|ii\p{Ll}|\p{Ll}[B¢]|¢\p{Ll}/u;
const NAME = /\p{Lu}\p{Ll}{3}/u;

/** Restores the accents of names such as Müller or Peña, with the other languages of the Latin script. */
export async function readForeignWords(
  scan: Scan,
  lines: readonly ReadLine[],
  languages: Languages,
): Promise<ReadLine[]> {
  const words = lines
    .filter(({ language }) => language.script === 'Latn')
    .flatMap((line) => line.words.map((span): Suspect => ({ ...line, span })));
  const signed = words.filter(showsSign).slice(0, MAX_SUSPECTS);
  const better = await readSuspects(scan, signed.slice(0, FIRST_SUSPECTS), languages, TOLERANCE.withSign);
  if (better.size === 0) return [...lines];
  const more = await readSuspects(scan, signed.slice(FIRST_SUSPECTS), languages, TOLERANCE.withSign);
  // A cedilla, or an accent in place of a dot, leaves no sign. But foreign names seldom come alone.
  const names = words
    .filter((word) => !signed.includes(word) && NAME.test(word.span.text))
    .sort((a, b) => a.span.confidence - b.span.confidence);
  const others = await readSuspects(scan, names.slice(0, MAX_SUSPECTS), languages, TOLERANCE.withoutSign);
  return lines.map((line) => ({
    ...line,
    words: line.words.flatMap((word) => better.get(word) ?? more.get(word) ?? others.get(word) ?? word),
  }));
}

function showsSign({ span: word, ink }: Suspect): boolean {
  // The mark over a word in lower case that the word list has is dust.
  if (
    !/\p{Ll}{2}|\p{Lu}{3}/u.test(word.text) ||
    (word.isKnown && word.confidence > MIN_CONFIDENCE && !/\p{Lu}/u.test(word.text))
  )
    return false;
  if (!word.isKnown && MISREAD_LETTER.test(word.text)) return true;
  return (
    dotsOver(
      ink.marks.filter((mark) => centreX(mark) > word.x0 && centreX(mark) < word.x1),
      ink.rise,
    ) > dotsIn(word.text)
  );
}

/** Gives the words that another language reads better, with their new readings. */
async function readSuspects(
  scan: Scan,
  suspects: readonly Suspect[],
  languages: Languages,
  tolerance: number,
): Promise<Map<OcrWord, OcrWord[]>> {
  const better = new Map<OcrWord, OcrWord[]>();
  // A word of the language's own list counts for more than one that merely fits the ink.
  const worthOf = (words: readonly OcrWord[]): number =>
    confidenceOf(words) - (words.every(({ isKnown }) => isKnown) ? 0 : 1 - SURE);
  for (const language of languages.filter(({ script }) => script === 'Latn')) {
    const open = suspects.filter(
      (suspect) => suspect.language !== language && worthOf(better.get(suspect.span) ?? []) < SURE,
    );
    (await readPassages(scan, open, language)).forEach((words, at) => {
      const { span: word } = open[at]!;
      const toBeat = better.has(word)
        ? worthOf(better.get(word)!)
        : Math.max(MIN_CONFIDENCE, word.confidence - tolerance);
      const keepsAccents =
        foreignLetters(words) >= Math.max(1, foreignLetters([word])) && dotsIn(textOf(words)) >= dotsIn(word.text) - 1;
      if (words.length === 1 && worthOf(words) > toBeat && keepsAccents && textOf(words) !== word.text)
        better.set(word, words);
    });
  }
  return better;
}

function dotsIn(text: string): number {
  const parts = [...text.normalize('NFD')].filter((part) => !HOOKS.includes(part));
  return sum(parts, (part) => (WIDE_ACCENTS.includes(part) ? 2 : Number(/[ij]|\p{M}/u.test(part))));
}

function foreignLetters(words: readonly OcrWord[]): number {
  return textOf(words).match(FOREIGN_LETTER)?.length ?? 0;
}

/** Counts the small marks straight above a word's letters. A wide one, such as a tilde, counts as two dots. */
function dotsOver(marks: readonly Mark[], capitalHeight: number): number {
  const letters = marks.filter((mark) => heightOf(mark) > LOWEST_LETTER * capitalHeight);
  const isOver = (accent: Mark, letter: Mark): boolean =>
    accent.y1 < letter.y0 &&
    gapY(accent, letter) < heightOf(letter) / 2 &&
    heightOf(accent) > heightOf(letter) / 8 &&
    accent.area < letter.area / 2 &&
    overlapX(accent, letter) > widthOf(accent) / 3;
  const accents = marks.filter((accent) => letters.some((letter) => isOver(accent, letter)));
  return sum(accents, (accent) => (widthOf(accent) > 2 * heightOf(accent) ? 2 : 1));
}
