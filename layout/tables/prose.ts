import { shareOf, splitWhere } from '../../core/collections.ts';
import { boundsOf, centreY, overlapX, widthOf, type Rect } from '../../core/geometry.ts';
import type { Phrase } from '../line-builder.ts';
import type { GappedLine } from './text-lines.ts';
import { isValue, startsInLowerCase } from './wording.ts';

const NARROWEST_PROSE_EMS = 12;
const FEWEST_PROSE_LINES = 3;
const WIDEST_LEADING_EMS = 2.1;

export function isLong(phrase: Phrase): boolean {
  return (
    widthOf(phrase) >= NARROWEST_PROSE_EMS * phrase.words[0]!.fontSize &&
    shareOf(phrase.words, (word) => isValue(word.text)) < 0.5
  );
}

/** The outlines of running text: long lines of about one width under each other, which read on from one to the next. */
export function paragraphsOf(lines: GappedLine[]): Rect[] {
  const long = lines.flatMap((line) => line.phrases.filter(isLong)).sort((a, b) => a.x0 - b.x0);
  const emOf = (phrase: Phrase) => phrase.words[0]!.fontSize;
  return splitWhere(long, (a, b) => b.x0 - a.x0 > 2 * emOf(a))
    .flatMap((flush) =>
      splitWhere(
        flush.sort((a, b) => centreY(a) - centreY(b)),
        (a, b) =>
          centreY(b) - centreY(a) > WIDEST_LEADING_EMS * emOf(a) ||
          overlapX(a, b) < 0.75 * Math.max(widthOf(a), widthOf(b)),
      ),
    )
    .filter(
      (run) => run.length >= FEWEST_PROSE_LINES && shareOf(run.slice(1), ({ text }) => startsInLowerCase(text)) >= 0.5,
    )
    .map(boundsOf);
}
