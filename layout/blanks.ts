import { between } from '../core/collections.ts';
import { centreY, heightOf } from '../core/geometry.ts';
import type { PlacedPage, PlacedWord } from './placed-words.ts';

const THICKEST_LINE = 2;
const NARROWEST_BLANK_EMS = 1.5;
const GOES_ON = /^[\p{Ll},.;()]/u;

/**
 * A blank to fill in leaves a gap in its sentence, which would pass for the gap between two columns. This stretches the
 * word before each such blank over it.
 */
export function withBlanksBridged({ words, rules }: PlacedPage): PlacedWord[] {
  const lines = rules.filter((rule) => heightOf(rule) <= THICKEST_LINE).sort((a, b) => centreY(a) - centreY(b));
  const bridged: PlacedWord[] = [];
  words.forEach((word, index) => {
    const [left, right] = [bridged.at(-1), words[index + 1]];
    const em = word.fontSize;
    const isLevel = (other: PlacedWord) => !word.turned && !other.turned && Math.abs(other.y1 - word.y1) < em / 3;
    const touches = (a: { x1: number }, b: { x0: number }) => Math.abs(b.x0 - a.x1) < em;
    const goesOn = right && isLevel(right) && GOES_ON.test(right.text);

    if (goesOn && /^_{5,}$/.test(word.text) && left && isLevel(left) && touches(left, word)) {
      const shownAs = [...(left.shownAs ?? [left]), word];
      bridged[bridged.length - 1] = { ...left, text: `${left.text} ${word.text}`, x1: word.x1, shownAs };
      return;
    }
    const blank =
      goesOn &&
      right.x0 - word.x1 > NARROWEST_BLANK_EMS * em &&
      between(lines, centreY, word.y1 - em / 2, word.y1 + em / 4).some(
        (line) => touches(word, line) && touches(line, right),
      );
    bridged.push(blank ? { ...word, x1: right.x0 - em / 4, shownAs: word.shownAs ?? [word] } : word);
  });
  return bridged;
}
