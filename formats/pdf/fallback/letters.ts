// Follows a page's drawing operations to find where each letter stands.
import type { Rect } from '../../../core/geometry.ts';
import { followedBy, movedRect, type Matrix } from '../view.ts';
import type { Operations, PdfjsFont, PdfjsPage } from './pdfjs.ts';

export interface Letter {
  text: string;
  /** What stands between it and the letter before it. */
  gap: '' | ' ' | '\n';
  /** The band of its place that small letters and capitals both cross. */
  core: Rect;
  /** In ems. */
  width: number;
  font: PdfjsFont;
  /** As 0xrrggbb. A letter that is not painted has none. */
  colour: number | undefined;
}

/** A number moves the pen back, in thousandths of an em. */
type Shown = number | { unicode: string; width: number; isSpace: boolean; vmetric?: number[] };

/** PDF.js's numbers for the operations. It rewrites the other ways to show a text or set a colour as these. */
const OPERATION = {
  setGState: 9,
  save: 10,
  restore: 11,
  transform: 12,
  beginText: 31,
  setCharSpacing: 33,
  setWordSpacing: 34,
  setHScale: 35,
  setLeading: 36,
  setFont: 37,
  setTextRenderingMode: 38,
  setTextRise: 39,
  moveText: 40,
  setLeadingMoveText: 41,
  setTextMatrix: 42,
  nextLine: 43,
  showText: 44,
  setFillRGBColor: 59,
  beginForm: 74,
  endForm: 75,
};
const UNMOVED: Matrix = [1, 0, 0, 1, 0, 0];
const NOT_PAINTED = 3;
/** In ems. */
const CORE = { bottom: 0.05, top: 0.55, sideOfVertical: 0.3 };
const NARROWEST_SPACE = 0.15;
const SAME_LINE = 0.5;
/** A Type 3 font has units of its own, so its em is judged by the width of a letter. */
const WIDTHS_IN_EM = 1.6;

const START = {
  matrix: UNMOVED,
  line: UNMOVED,
  pen: UNMOVED,
  font: {} as PdfjsFont,
  size: 0,
  charSpacing: 0,
  wordSpacing: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
  mode: 0,
  colour: 0,
};
type State = typeof START;

/** In the order in which they are drawn. `view` leads from the page to the units of `core`. */
export function lettersOf({ fnArray, argsArray }: Operations, page: PdfjsPage, view: Matrix): Letter[] {
  const typesetter = new Typesetter();
  const saved: State[] = [];
  let state = { ...START, matrix: view };
  const transform = (by: unknown) => (state.matrix = followedBy(matrixOf(by), state.matrix));
  const startLine = (at: Matrix) => (state.pen = state.line = at);
  const moveLine = (x: number, y: number) => startLine(shifted(state.line, x, y));
  const setFont = ([name, size]: unknown[]) => Object.assign(state, { font: page.commonObjs.get(String(name)), size });

  fnArray.forEach((operation, index) => {
    const given = argsArray[index] ?? [];
    const [first, second] = given as [number, number];
    switch (operation) {
      case OPERATION.save:
        return saved.push({ ...state });
      case OPERATION.beginForm:
        saved.push({ ...state });
        return transform(given[0] ?? UNMOVED);
      case OPERATION.restore:
      case OPERATION.endForm:
        return (state = saved.pop() ?? state);
      case OPERATION.transform:
        return transform(given);
      case OPERATION.setGState:
        return (given[0] as [string, unknown[]][]).forEach(([key, value]) => key === 'Font' && setFont(value));
      case OPERATION.setFont:
        return setFont(given);
      case OPERATION.beginText:
        return startLine(UNMOVED);
      case OPERATION.setTextMatrix:
        return startLine(matrixOf(given[0]));
      case OPERATION.setLeadingMoveText:
        state.leading = -second;
        return moveLine(first, second);
      case OPERATION.moveText:
        return moveLine(first, second);
      case OPERATION.nextLine:
        return moveLine(0, -state.leading);
      case OPERATION.setCharSpacing:
        return (state.charSpacing = first);
      case OPERATION.setWordSpacing:
        return (state.wordSpacing = first);
      case OPERATION.setHScale:
        return (state.stretch = first / 100);
      case OPERATION.setLeading:
        return (state.leading = first);
      case OPERATION.setTextRise:
        return (state.rise = first);
      case OPERATION.setTextRenderingMode:
        return (state.mode = first);
      case OPERATION.setFillRGBColor:
        return (state.colour = Number.parseInt(String(given[0]).slice(1), 16));
      case OPERATION.showText:
        return typesetter.show(given[0] as Shown[], state);
      default:
        return undefined;
    }
  });
  return typesetter.letters;
}

class Typesetter {
  readonly letters: Letter[] = [];
  /** Where the pen stood after the last letter. */
  #end = { x: Infinity, y: Infinity };

  show(items: Shown[], state: State): void {
    const { font, size, stretch, rise } = state;
    const unit = size * (font.fontMatrix?.[0] ?? 0.001);
    const advance = (by: number) =>
      (state.pen = font.vertical ? shifted(state.pen, 0, by) : shifted(state.pen, by * stretch, 0));
    for (const item of items) {
      if (typeof item === 'number') {
        advance((-item * size) / 1000);
        continue;
      }
      const width = unit * (font.vertical ? (item.vmetric?.[0] ?? -item.width) : item.width);
      const em = font.isType3Font ? WIDTHS_IN_EM * width : size;
      const place = followedBy(state.pen, state.matrix);
      advance(width + state.charSpacing + (item.isSpace ? state.wordSpacing : 0));
      if (!item.unicode.trim()) continue;

      const core = font.vertical
        ? { x0: -CORE.sideOfVertical * em, y0: width, x1: CORE.sideOfVertical * em, y1: 0 }
        : { x0: 0, y0: rise + CORE.bottom * em, x1: width * stretch, y1: rise + CORE.top * em };
      this.letters.push({
        text: item.unicode,
        gap: this.#gapBefore(place, em, font),
        core: movedRect(core, place),
        width: Math.abs(width / em),
        font,
        colour: state.mode % 4 === NOT_PAINTED ? undefined : state.colour,
      });
      const [, , , , x, y] = followedBy(state.pen, state.matrix);
      this.#end = { x, y };
    }
  }

  #gapBefore([a, b, c, d, x, y]: Matrix, em: number, { vertical }: PdfjsFont): Letter['gap'] {
    const [right, down] = [x - this.#end.x, y - this.#end.y];
    const inEms = (dx: number, dy: number) => Math.abs((right * dx + down * dy) / (dx * dx + dy * dy) / em);
    const [along, across] = vertical ? [inEms(c, d), inEms(a, b)] : [inEms(a, b), inEms(c, d)];
    return across < SAME_LINE ? (along < NARROWEST_SPACE ? '' : ' ') : '\n';
  }
}

function matrixOf(numbers: unknown): Matrix {
  return Array.from(numbers as ArrayLike<number>) as Matrix;
}

function shifted(matrix: Matrix, x: number, y: number): Matrix {
  return followedBy([1, 0, 0, 1, x, y], matrix);
}
