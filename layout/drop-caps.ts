import { quantile } from '../core/collections.ts';
import { boundsOf } from '../core/geometry.ts';
import type { PlacedWord } from './placed-words.ts';

const INITIAL = /^["“‘«]?\p{Lu}$/u;
const ONE_LETTER_WORD = /[AIOYÀ]$/;
const MOST_DROP_CAPS = 20;

/** Gives a large initial back to the word that it begins. */
export function withDropCapsJoined(words: PlacedWord[]): PlacedWord[] {
  const bodySize = quantile(
    words.map(({ fontSize }) => fontSize),
    0.5,
  );
  const initials = words.filter(({ text, fontSize }) => fontSize > 2.2 * bodySize && INITIAL.test(text));
  return initials.slice(0, MOST_DROP_CAPS).reduce(join, words);
}

function join(words: PlacedWord[], initial: PlacedWord): PlacedWord[] {
  const isBeside = ({ x0, y0, y1, fontSize }: PlacedWord) =>
    fontSize < initial.fontSize / 2 &&
    Math.abs(x0 - initial.x1) < 1.5 * fontSize &&
    y1 > initial.y0 + initial.fontSize / 4 &&
    y0 < initial.y1;
  const [rest] = words.filter(isBeside).sort((a, b) => a.y0 - b.y0 || a.x0 - b.x0);
  if (!rest || !/^(?:\p{Ll}|\p{Lu}{2})/u.test(rest.text)) return words;
  const isWord = ONE_LETTER_WORD.test(initial.text) && words.some((word) => word !== rest && word.text === rest.text);
  const text = initial.text + (isWord ? ' ' : '') + rest.text;
  const shownAs = isWord ? [initial, rest] : [{ ...boundsOf([initial, rest]), text }];
  return words.filter((word) => word !== initial).map((word) => (word === rest ? { ...rest, text, shownAs } : word));
}
