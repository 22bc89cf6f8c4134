import { between, countWhile } from '../../core/collections.ts';
import type { PlacedPage, PlacedWord } from '../placed-words.ts';
import { centreX, centreY, intersects, overlapX, widthOf, type Rect, type Span } from '../../core/geometry.ts';
import { framesOf, type Frame } from './frames.ts';
import { rulingsOf, type Rulings } from './rulings.ts';
import { keepPhrases, linesOf, type GappedLine } from './text-lines.ts';

/** What suggests a table: crossing rules, rules of one width above each other, or only the alignment of words. */
export type Evidence = 'grid' | 'rules' | 'alignment';

/** A part of the page that may be a table. */
export interface Region extends Rect {
  evidence: Evidence;
  /** Its wording or its sums show it to be the items of an invoice. */
  isItemList?: boolean;
}

/** The page as the search for tables stands. */
export class Sheet {
  readonly rulings: Rulings;
  readonly figures: Rect[];
  /** The outlines of rules that cross each other. */
  readonly frames: Frame[];
  /** The outlines of the tables found so far. */
  readonly tables: Rect[] = [];
  readonly #words: PlacedWord[];
  readonly #lines: GappedLine[];
  readonly #taken = new Set<PlacedWord>();
  /** One stage after another asks for the lines of the same region. */
  #lastRead?: { key: string; lines: GappedLine[] };

  constructor(page: PlacedPage) {
    this.rulings = rulingsOf(page);
    this.frames = framesOf(this.rulings);
    this.figures = page.figures ?? [];
    this.#words = page.words.filter((word) => !isWatermark(word)).sort((a, b) => centreY(a) - centreY(b));
    this.#lines = linesOf(
      this.#words.filter((word) => !word.turned),
      this.rulings.vertical,
    );
  }

  /** The words that no table has taken and whose centre lies in the rectangle. */
  wordsIn({ x0, y0, x1, y1 }: Rect): PlacedWord[] {
    return between(this.#words, centreY, y0, y1).filter(
      (word) => centreX(word) >= x0 && centreX(word) < x1 && !this.#taken.has(word),
    );
  }

  linesIn(rect: Rect): GappedLine[] {
    const key = [rect.x0, rect.y0, rect.x1, rect.y1, this.tables.length].join();
    if (this.#lastRead?.key !== key)
      this.#lastRead = { key, lines: linesOf(this.wordsIn(rect), this.rulings.vertical) };
    return this.#lastRead.lines;
  }

  freeLines(): GappedLine[] {
    return keepPhrases(this.#lines, (phrase) => !this.#taken.has(phrase.words[0]!));
  }

  /** The phrases above (-1) or below (1) a rectangle, line by line away from it, up to the next table. */
  *linesBeyond(rect: Rect, direction: 1 | -1): Generator<GappedLine> {
    const edge = direction > 0 ? rect.y1 : rect.y0;
    const isLevel = (span: Span) => overlapX(span, rect) > 0;
    const start = countWhile(this.#lines, (line) => line.middle < edge) - Number(direction < 0);
    for (let index = start; this.#lines[index]; index += direction) {
      const [line] = keepPhrases(
        [this.#lines[index]!],
        (phrase) => isLevel(phrase) && (centreY(phrase) - edge) * direction > 0,
      );
      if (line?.phrases.some((phrase) => this.#taken.has(phrase.words[0]!))) return;
      if (line) yield line;
    }
  }

  overlapsTable(rect: Rect): boolean {
    return this.tables.some((table) => intersects(table, rect));
  }

  take(rect: Rect, words: readonly PlacedWord[]): void {
    this.tables.push(rect);
    for (const word of words) this.#taken.add(word);
  }
}

/** Slanted text lies over a table, not in it. */
function isWatermark(word: PlacedWord): boolean {
  return !!word.turned && Math.min(widthOf(word), word.y1 - word.y0) > 1.6 * word.fontSize;
}
