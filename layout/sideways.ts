// A table or a passage that is printed on its side, or written downwards, is laid out as a page of its own.
import { groupBy, shareOf } from '../core/collections.ts';
import {
  boundsOf,
  groupRects,
  grown,
  heightOf,
  widthOf,
  intersects,
  middleOf,
  toBox,
  type Rect,
  type Size,
} from '../core/geometry.ts';
import type { PlacedPage, PlacedTable, PlacedWord } from './placed-words.ts';

/** Fewer runs are a label or a stamp. */
const FEWEST_RUNS = 3;
const WIDEST_GAP_EMS = 3;
const LARGEST_TYPE = 100;
const INDEX_CELL = 64;

export interface SidewaysPart {
  /** On the page around it. */
  rect: Rect;
  runs: PlacedWord[];
  page: PlacedPage;
}

/** Its rows and columns were read the wrong way round. */
export function liesSideways({ words }: PlacedTable): boolean {
  return shareOf(words, ({ turn }) => !!turn && turn % 90 === 0) > 0.8;
}

/** `free` are the page's words that no table has taken. */
export function sidewaysPartsOf(free: PlacedWord[], page: PlacedPage): SidewaysPart[] {
  // A damaged file may state any size, and the index of neighbours would grow with it.
  const fits = (run: PlacedWord) =>
    run.fontSize < LARGEST_TYPE && widthOf(run) < page.width && heightOf(run) < page.height;
  const square = free.filter((run) => run.turn && run.turn % 90 === 0 && fits(run));
  if (square.length < FEWEST_RUNS) return [];
  const upright = page.words.filter(({ turned }) => !turned);
  const isClear = (runs: PlacedWord[]) => {
    const rect = boundsOf(runs);
    return runs.length >= FEWEST_RUNS && !upright.some((word) => intersects(middleOf(word), rect));
  };
  const near = (runs: PlacedWord[]) => groupRects(runs, INDEX_CELL, (run) => grown(run, WIDEST_GAP_EMS * run.fontSize));
  return [...groupBy(square, ({ turn }) => turn!)].flatMap(([turn, all]) =>
    (isClear(all) ? [all] : near(all).filter(isClear))
      // The labels along a chart's axis all start or end at one line, and are short.
      .filter((runs) => isPassage(runs) || hasSeveralColumns(runs, turn))
      .map((runs) => ({ rect: boundsOf(runs), runs, page: turnedUpright(runs, turn, page) })),
  );
}

function isPassage(runs: PlacedWord[]): boolean {
  return runs.some(({ text }) => text.length > 40 || /\p{Lo}{4}/u.test(text));
}

function hasSeveralColumns(runs: PlacedWord[], turn: number): boolean {
  const [starts, ends] = turn === 180 ? (['x0', 'x1'] as const) : (['y0', 'y1'] as const);
  const firstEnd = runs.reduce((least, run) => Math.min(least, run[ends]), Infinity);
  return shareOf(runs, (run) => run[starts] > firstEnd) > 0.3;
}

function turnedUpright(runs: PlacedWord[], turn: number, page: PlacedPage): PlacedPage {
  const size = turn === 180 ? page : { width: page.height, height: page.width };
  const upright = <Item extends Rect>(item: Item): Item => ({ ...item, ...turnedBy(360 - turn, item, page) });
  const words = runs.flatMap((run) =>
    (run.shownAs ?? [run]).map((part) =>
      upright({ ...run, ...boundsOf([part]), text: part.text, turned: false, turn: 0, shownAs: undefined }),
    ),
  );
  return {
    ...page,
    width: size.width,
    height: size.height,
    words,
    rules: page.rules.map(upright),
    figures: page.figures?.map(upright),
    toShown(rect) {
      const onPage = turnedBy(turn, rect, size);
      return page.toShown ? page.toShown(onPage) : toBox(onPage, page);
    },
  };
}

/** Where a rectangle is once its page, of this size, has been turned clockwise. */
function turnedBy(degrees: number, { x0, y0, x1, y1 }: Rect, { width, height }: Size): Rect {
  if (degrees === 90) return { x0: height - y1, y0: x0, x1: height - y0, y1: x1 };
  if (degrees === 270) return { x0: y0, y0: width - x1, x1: y1, y1: width - x0 };
  return { x0: width - x1, y0: height - y1, x1: width - x0, y1: height - y0 };
}
