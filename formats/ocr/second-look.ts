import { splitWhere, sum } from '../../core/collections.ts';
import { boundsOf, gapX, overlapX, widthOf } from '../../core/geometry.ts';
import { confidenceOf, textOf, type OcrLine, type OcrWord } from './lines.ts';
import type { Scan } from './prepare-scan.ts';
import { readStrip, type Retouch } from './strips.ts';

/** Words below this confidence are read again. */
const DOUBTFUL = 0.8;
/** Tried in turn, until the words are no longer doubtful. */
const RETOUCHES: Retouch[] = [{ blur: 0.04, black: 90 }, { stretch: 1.4 }];
/** In letter heights. Words further apart are no context for each other. */
const PHRASE_GAP = 2;
/** The weight of a reading that finds nothing where another finds a word. */
const NOTHING_THERE = 0.25;
/** How much of its weight a reading lends to another that has the same text. */
const AGREEMENT = 0.5;
/** On a page that is all doubtful, this bounds the time. */
const MAX_PASSAGES = 400;

/** Reads the doubtful words again from retouched strips, and lets the readings vote. */
export async function takeSecondLook(scan: Scan, lines: readonly OcrLine[]): Promise<OcrLine[]> {
  const reread: OcrLine[] = [];
  let passages = 0;
  for (const line of lines) {
    const words: OcrWord[] = [];
    for (const passage of passagesOf(line, scan.letterHeight)) {
      const isDue = !line.turned && passage.some(isDoubtful) && passages++ < MAX_PASSAGES;
      words.push(...(isDue ? await readAgain(scan, line, passage) : passage));
    }
    if (words.length > 0) reread.push({ ...line, words });
  }
  return reread;
}

function isDoubtful(word: OcrWord): boolean {
  return word.confidence < DOUBTFUL;
}

/** Doubtful words with a neighbour on each side, and the runs of sure words between them. */
function passagesOf({ words }: OcrLine, letterHeight: number): OcrWord[][] {
  return splitWhere(words, (a, b) => gapX(a, b) > PHRASE_GAP * letterHeight).flatMap((phrase) => {
    const nearDoubt = new Set(phrase.filter((_, at) => phrase.slice(Math.max(0, at - 1), at + 2).some(isDoubtful)));
    return splitWhere(phrase, (a, b) => nearDoubt.has(a) !== nearDoubt.has(b));
  });
}

async function readAgain(scan: Scan, line: OcrLine, passage: OcrWord[]): Promise<OcrWord[]> {
  const area = boundsOf(passage);
  const readings = [passage];
  let best = passage;
  for (const retouch of RETOUCHES) {
    readings.push((await readStrip(scan.image, area, line.language, retouch))?.words ?? []);
    best = vote(readings);
    if (!best.some(isDoubtful)) break;
  }
  // Right-to-left lines come in the order in which they are read.
  return passage[0]!.x0 > passage.at(-1)!.x1 ? best.reverse() : best;
}

/** At each place along the strip, the text that the readings give most confidence to. */
function vote(readings: readonly OcrWord[][]): OcrWord[] {
  return placesOf(readings.flat()).flatMap((place) => {
    const choices = readings.map((words) => words.filter((word) => place.includes(word)));
    const weightOf = (words: OcrWord[]): number => (words.length > 0 ? confidenceOf(words) : NOTHING_THERE);
    const support = (choice: OcrWord[]): number =>
      weightOf(choice) +
      AGREEMENT * sum(choices, (other) => (other !== choice && textOf(other) === textOf(choice) ? weightOf(other) : 0));
    return choices.reduce((best, choice) => (support(choice) > support(best) ? choice : best));
  });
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
