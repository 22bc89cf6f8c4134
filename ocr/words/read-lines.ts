import { splitWhere, sum } from '../../core/collections.ts';
import { boundsOf, overlapX, type Rect, type Span } from '../../core/geometry.ts';
import type { Scan } from '../ink/scan.ts';
import { recogniserOf, type Language } from '../languages/installed.ts';
import type { InkLine } from '../lines/find-lines.ts';
import { PLAIN_VIEW, stripOf, type View } from '../lines/strips.ts';
import { isKnown, likeliest } from './spelling.ts';
import type { OcrWord } from './word.ts';

/** A line, or a part of one. */
export interface Passage {
  ink: InkLine;
  span?: Span;
}

/** `first` and `last` are where on the scan the network saw its first and its last character. */
type Unplaced = Omit<OcrWord, keyof Rect> & { first: number; last: number };

/** So many strips are held in memory at once. */
const STRIPS_AT_ONCE = 200;
/** In heights of the line: how far from the place of a character its ink may begin or end. */
const SLACK = 0.3;

/** Gives the words of each passage. */
export async function readPassages(
  scan: Scan,
  passages: readonly Passage[],
  language: Language,
  view: View = PLAIN_VIEW,
  progress?: () => void,
): Promise<OcrWord[][]> {
  if (passages.length === 0) return [];
  const recogniser = await recogniserOf(language);
  const { hasWord } = await recogniserOf(language.wornPrintOf ?? language);
  const readings: OcrWord[][] = [];
  for (let first = 0; first < passages.length; first += STRIPS_AT_ONCE) {
    const some = passages.slice(first, first + STRIPS_AT_ONCE);
    const strips = some.map(({ ink, span }) => stripOf(scan, ink, recogniser.height, view, span));
    (await recogniser.read(strips)).forEach((line, at) => {
      const words = line.flatMap((spellings) => {
        const { characters, probability } = likeliest(spellings, hasWord);
        const placed = characters.map(({ text, step, confidence }) => ({
          text,
          confidence,
          x: strips[at]!.xOf((step + 0.5) * recogniser.stepWidth),
        }));
        return splitWhere(placed, (a, b) => a.text === ' ' || b.text === ' ')
          .filter(([character]) => character!.text !== ' ')
          .map((own): Unplaced => {
            const text = own.map((character) => character.text).join('');
            return {
              text,
              first: own[0]!.x,
              last: own.at(-1)!.x,
              confidence: probability,
              legibility: Math.max(probability, sum(own, ({ confidence }) => confidence) / own.length),
              isKnown: isKnown(text, hasWord),
            };
          });
      });
      readings.push(placeOnInk(words, some[at]!));
    });
    progress?.();
  }
  return readings;
}

/** The network places a character only roughly, so words part at the widest gap in the ink near where it puts a space. */
function placeOnInk(words: readonly Unplaced[], { ink, span }: Passage): OcrWord[] {
  const { x0: start, x1: end } = span ?? boundsOf([ink, ...ink.shared]);
  const slack = SLACK * (ink.rise + ink.drop);
  const marks = [...ink.marks, ...ink.shared].sort((a, b) => a.x0 - b.x0);
  const gaps: Span[] = [];
  let reach = start;
  for (const mark of marks) {
    if (mark.x0 > reach) gaps.push({ x0: reach, x1: mark.x0 });
    reach = Math.max(reach, mark.x1);
  }
  const cuts = [start];
  words.slice(1).forEach((word, at) => {
    const between = { x0: Math.max(cuts[at]! + 1, words[at]!.last - slack), x1: word.first + slack / 2 };
    const gap = gaps
      .filter(({ x0 }) => x0 > cuts[at]!)
      .reduce((best, gap) => (overlapX(gap, between) > overlapX(best, between) ? gap : best), {
        x0: between.x1,
        x1: between.x1,
      });
    cuts.push(Math.max(cuts[at]!, (gap.x0 + gap.x1) / 2));
  });
  cuts.push(end);
  return words.map(({ text, confidence, legibility, isKnown }, at) => {
    const room = { x0: cuts[at]!, x1: Math.max(cuts[at]! + 1, cuts[at + 1]!) };
    const own = marks.filter((mark) => overlapX(mark, room) > 0);
    const baseline = ink.baselineAt((room.x0 + room.x1) / 2);
    const band = { ...room, y0: baseline - ink.rise, y1: baseline + ink.drop };
    const { x0, y0, x1, y1 } = own.length > 0 ? boundsOf(own) : band;
    return {
      text,
      confidence,
      legibility,
      isKnown,
      x0: Math.max(x0, band.x0),
      x1: Math.min(x1, band.x1),
      y0: Math.max(y0, band.y0),
      y1: Math.min(y1, band.y1),
    };
  });
}
