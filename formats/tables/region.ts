import type { Rect } from '../placed-words.ts';
import type { Rulings } from './rulings.ts';
import type { FreeWords } from './text-lines.ts';

/** What suggests a table: crossing rules, rules of one width above each other, or only the alignment of words. */
export type Evidence = 'grid' | 'rules' | 'alignment';

/** A part of the page that may be a table. */
export interface Region extends Rect {
  evidence: Evidence;
}

/** The page as the search for tables stands. */
export interface Sheet {
  words: FreeWords;
  rulings: Rulings;
  figures: Rect[];
  /** The tables found so far. */
  taken: Rect[];
}

export const EVERYWHERE: Rect = { x0: -Infinity, y0: -Infinity, x1: Infinity, y1: Infinity };
