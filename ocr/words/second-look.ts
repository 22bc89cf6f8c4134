import { groupBy, shareOf, splitWhere, sum } from '../../core/collections.ts';
import { boundsOf, overlapX, widthOf } from '../../core/geometry.ts';
import type { Scan } from '../ink/scan.ts';
import { wornPrintOf, type Language, type Languages } from '../languages/installed.ts';
import { PLAIN_VIEW, type View } from '../lines/strips.ts';
import { MISSHAPEN_AMOUNT } from './amounts.ts';
import { readPassages, type Passage } from './read-lines.ts';
import { withPlainQuotes } from './spelling.ts';
import { confidenceOf, textOf, wordsOf, type OcrWord, type ReadLine } from './word.ts';

/** The words of a passage as one network saw them, and how much its opinion counts. */
interface Reading {
  words: OcrWord[];
  weight: number;
  /** It has a say only where some reading has a digit, or the first has one word at most. */
  isOnlyForFigures?: boolean;
}

type Doubt = Passage & { line: ReadLine; readings: Reading[]; best: OcrWord[] };

/** One more reading, of the passages that `isFor` picks. */
type Look = Omit<Reading, 'words'> & { reader: Language; view: View; isFor: (doubt: Doubt) => boolean };

/** Words below this confidence are read again, and those that are in no word list below the second. */
const DOUBTFUL = { known: 0.8, unknown: 0.95 };
/** With a larger share of doubtful words the print is worn, and all of it is read again. */
const WORN_SHARE = 0.12;
const WEIGHT_OF_WORN_NETWORK = 1.6;
const LONE_CHARACTERS = 3;
const OTHER_VIEW: View = { ...PLAIN_VIEW, margin: 0.24, stretch: 1.3, weight: 1.6 };
/** The support of a reading that finds nothing where another finds a word. */
const NOTHING_THERE = 0.3;
/** The share of its support that a reading keeps for each word that is in no word list. */
const UNKNOWN_WORD = 0.6;

/** Reads doubtful words and all numbers again, with another network and in another view, and lets the readings vote. */
export async function takeSecondLook(
  scan: Scan,
  lines: readonly ReadLine[],
  languages: Languages,
): Promise<ReadLine[]> {
  const isWorn =
    shareOf(
      wordsOf(lines).filter(({ text }) => text.length > 2),
      isDoubtful,
    ) > WORN_SHARE;
  const replacements = new Map<OcrWord, OcrWord[]>();
  for (const [language, own] of groupBy(lines, (line) => line.language)) {
    const isLatin = language.script === 'Latn';
    const doubts = own.flatMap((line) => doubtsOf(line, isWorn && isLatin));
    for (const { reader, view, isFor, ...say } of looksFor(language, isWorn, languages)) {
      const open = doubts.filter(isFor);
      (await readPassages(scan, open, reader, view)).forEach((words, at) => {
        const doubt = open[at]!;
        doubt.readings.push({ words, ...say });
        doubt.best = vote(doubt.readings);
      });
    }
    for (const { readings, best, line } of doubts) {
      readings[0]!.words.forEach((word, at) => replacements.set(word, at === 0 ? best : []));
      if (line.words.length === 0) line.words.push(...best);
    }
  }
  return lines.map((line) => ({ ...line, words: line.words.flatMap((word) => replacements.get(word) ?? word) }));
}

function looksFor(language: Language, isWorn: boolean, languages: Languages): Look[] {
  const isOpen = ({ best }: Doubt): boolean => best.some(isDoubtful);
  const again = { reader: language, view: OTHER_VIEW, weight: 1, isFor: isOpen };
  if (language.script !== 'Latn') {
    // Other scripts often hold Latin words and numbers, for which their own networks have no letters.
    const latin = languages.find(({ script }) => script === 'Latn');
    return latin ? [{ reader: latin, view: PLAIN_VIEW, weight: 1, isFor: () => true }, again] : [again];
  }
  const worn = { reader: wornPrintOf(language), view: PLAIN_VIEW, weight: WEIGHT_OF_WORN_NETWORK, isFor: () => true };
  if (isWorn) return [worn, { ...worn, view: OTHER_VIEW, isFor: isOpen }];
  // On clean print the language's own network knows words and punctuation better, but not numbers and lone characters.
  const isFigures = ({ best }: Doubt): boolean =>
    textOf(best).length <= LONE_CHARACTERS || best.some(({ text }) => /\d/.test(text));
  return [{ ...worn, weight: 1, isFor: isFigures, isOnlyForFigures: true }, again];
}

function isDoubtful({ confidence, isKnown, text }: OcrWord): boolean {
  return confidence < (isKnown || !/\p{L}/u.test(text) ? DOUBTFUL.known : DOUBTFUL.unknown);
}

/** Each doubtful word or number, with a neighbour on each side for context. */
function doubtsOf(line: ReadLine, isAllDue: boolean): Doubt[] {
  const { ink, words } = line;
  const isDue = (word: OcrWord): boolean => isAllDue || isDoubtful(word) || /\d/.test(word.text);
  const near = new Set(words.filter((_, at) => words.slice(Math.max(0, at - 1), at + 2).some(isDue)));
  const passages = splitWhere(words, (a, b) => near.has(a) !== near.has(b)).filter(([first]) => near.has(first!));
  return (words.length === 0 ? [[]] : passages).map((own) => ({
    line,
    ink,
    span: own.length === words.length ? undefined : boundsOf(own),
    readings: [{ words: own, weight: 1 }],
    best: own,
  }));
}

/** At each place, the text that has most support. It is as sure as its best reading, less what speaks against it. */
function vote(readings: readonly Reading[]): OcrWord[] {
  return placesOf(wordsOf(readings)).flatMap((place) => {
    const isFigure = place.some(({ text }) => /\d/.test(text)) || readings[0]!.words.length <= 1;
    const choices = readings
      .filter(({ isOnlyForFigures }) => isFigure || !isOnlyForFigures)
      .map(({ words, weight }) => {
        const own = words.filter((word) => place.includes(word));
        const unknown = own.some(({ text, isKnown }) => !isKnown && /\p{L}/u.test(text));
        const sureness =
          own.length > 0
            ? confidenceOf(own) * (unknown || MISSHAPEN_AMOUNT.test(textOf(own)) ? UNKNOWN_WORD : 1)
            : NOTHING_THERE;
        return { own, text: textOf(own), support: weight * sureness };
      });
    // The network for worn print knows no accents, so it agrees with a reading that has only these more.
    const agree = (choice: { text: string }, other: { text: string }): boolean =>
      withPlainQuotes(choice.text) === withPlainQuotes(other.text) || withoutAccents(choice.text) === other.text;
    const supportOf = (choice: (typeof choices)[number]): number =>
      sum(choices, (other) => (agree(choice, other) ? other.support : 0));
    if (choices.every(({ own }) => own.length === 0)) return [];
    const best = choices.reduce((most, choice) => (supportOf(choice) > supportOf(most) ? choice : most));
    const alike = choices.filter((choice) => choice.text === best.text);
    const share = supportOf(best) / sum(choices, ({ support, own }) => (own.length > 0 ? support : 0));
    return best.own.map((word, at) => ({
      ...word,
      confidence: Math.min(1, share) * Math.max(...alike.map(({ own }) => own[at]!.confidence)),
    }));
  });
}

function withoutAccents(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ł', 'l');
}

/** Groups the words of several readings that cover the same ink, from left to right. */
function placesOf(words: readonly OcrWord[]): OcrWord[][] {
  const places: OcrWord[][] = [];
  for (const word of words.toSorted((a, b) => a.x0 - b.x0)) {
    const place = places.at(-1);
    const isShared = (other: OcrWord): boolean =>
      overlapX(word, other) >= 0.3 * Math.min(widthOf(word), widthOf(other));
    if (place?.some(isShared)) place.push(word);
    else places.push([word]);
  }
  return places;
}
