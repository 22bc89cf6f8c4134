import { centreX, centreY, gapX, heightOf, indexRects, overlapY, type Rect } from '../../core/geometry.ts';

/** The heights of neighbouring letters differ by less than this factor. */
const MAX_HEIGHT_RATIO = 2.1;
// In heights of the larger of two letters.
const WIDEST_GAP = 1.2;
const LEVEL = 0.22;

/**
 * Links each letter to the next one of its line, and gives the chains from left to right. A letter has only one link on
 * each side, so a mark that touches two lines cannot join them. No size is assumed, so a headline is found like a footnote.
 */
export function chainsOf<Letter extends Rect>(letters: readonly Letter[], cellSize: number): Letter[][] {
  const within = indexRects(letters, cellSize);
  const previous = new Map<Letter, Letter>();
  for (const letter of letters) {
    const ahead = {
      x0: letter.x1 - 1,
      x1: letter.x1 + 1.5 * WIDEST_GAP * heightOf(letter),
      y0: letter.y0,
      y1: letter.y1,
    };
    let next: Letter | undefined;
    for (const other of within(ahead)) {
      if (centreX(other) > centreX(letter) && follows(letter, other) && (!next || other.x0 < next.x0)) next = other;
    }
    const rival = next && previous.get(next);
    if (next && (!rival || rival.x1 < letter.x1)) previous.set(next, letter);
  }
  const following = new Map([...previous].map(([letter, before]) => [before, letter]));
  return letters
    .filter((letter) => !previous.has(letter))
    .map((first) => {
      const chain = [first];
      for (let next = following.get(first); next; next = following.get(next)) chain.push(next);
      return chain;
    });
}

function follows(a: Rect, b: Rect): boolean {
  const [low, high] = [Math.min(heightOf(a), heightOf(b)), Math.max(heightOf(a), heightOf(b))];
  const offset = Math.min(Math.abs(a.y0 - b.y0), Math.abs(a.y1 - b.y1), Math.abs(centreY(a) - centreY(b)));
  return (
    high < MAX_HEIGHT_RATIO * low &&
    offset <= LEVEL * high &&
    overlapY(a, b) > 0.6 * low &&
    gapX(a, b) < WIDEST_GAP * high
  );
}
