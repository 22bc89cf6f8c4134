import { areaOf, overlapX, overlapY, type Rect } from '../../core/geometry.ts';

export interface Detection extends Rect {
  score: number;
}

const SAME_BOX = 0.5;
/** A page full of signatures has a few hundred, and the work grows with the square. */
const MAX_CANDIDATES = 3000;

const shared = (a: Rect, b: Rect): number => Math.max(0, overlapX(a, b)) * Math.max(0, overlapY(a, b));

/** One box for each signature: the average of those that agree with the best. Parts of it are dropped. */
export function mergeBoxes(candidates: Detection[], lowestScore: number): Detection[] {
  const merged: Detection[] = [];
  let rest = candidates.toSorted((a, b) => b.score - a.score).slice(0, MAX_CANDIDATES);
  while (rest[0] && rest[0].score >= lowestScore) {
    const best = rest[0];
    const agreeing = rest.filter(
      (each) => shared(each, best) > SAME_BOX * (areaOf(each) + areaOf(best) - shared(each, best)),
    );
    const total = agreeing.reduce((sum, { score }) => sum + score, 0);
    const mean = (edge: keyof Rect) => agreeing.reduce((sum, each) => sum + each[edge] * each.score, 0) / total;
    merged.push({ x0: mean('x0'), y0: mean('y0'), x1: mean('x1'), y1: mean('y1'), score: best.score });
    rest = rest.slice(1).filter((each) => shared(each, best) <= SAME_BOX * Math.min(areaOf(each), areaOf(best)));
  }
  return merged;
}
