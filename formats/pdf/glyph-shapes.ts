import { groupBy } from '../../core/collections.ts';
import { grown, heightOf, widthOf, type Rect } from '../../core/geometry.ts';
import { inkOf, type Glyph, type OpenText } from './glyphs.ts';
import { contrastOf, Patch } from './patch.ts';
import { movedRect, type View } from './view.ts';

const NO_CHARACTER = /^[\p{Cc}\ufffd\ufffe\uffff]$/u;
/** In ems. */
const BAR = { thickest: 0.13, lowest: 0.15, highest: 0.45, longestHyphen: 0.38, longestMinus: 0.85 };
const SIGN = { narrowest: 0.25, widest: 0.9, pixels: 100 };
/** A font with more unknown glyphs is garbled, and its page goes to OCR. */
const MOST_KINDS = 12;
const INK_CONTRAST = 96;
const GRID = 5;

/** The box around a sign's ink, cut into five rows of five: `#` has ink, `.` has none, and `?` may have either. A times sign cannot be told from the letter x. */
const SHAPES: Record<string, string> = {
  '+': '..#.. ..#.. ##### ..#.. ..#..',
  '=': '##### ????? ..... ????? #####',
  '±': '..#.. ??#?? ??#?? ..?.. #####',
  '<': '..??# ??#?? #??.. ??#?? ..??#',
  '>': '#??.. ??#?? ..??# ??#?? #??..',
};
const PATTERNS = Object.entries(SHAPES).map(
  ([sign, shape]) => [sign, new RegExp(shape.replaceAll(' ', '').replaceAll('.', '0').replaceAll('?', '.'))] as const,
);

/** Fonts of mathematical signs often name no characters. The signs that change a number's meaning are told by their shape. */
export function readShapes(glyphs: Glyph[], text: OpenText, page: number, view: View): void {
  const unknown = glyphs.filter((glyph) => (glyph.text < ' ' || glyph.text > '~') && NO_CHARACTER.test(glyph.text));
  const { pdfium } = text;
  for (const ofFont of groupBy(unknown, ({ style }) => pdfium.FPDFTextObj_GetFont(style.object)).values()) {
    // Several glyphs may be given the same stand-in for a character, so their sizes have to agree as well.
    const kinds = groupBy(ofFont, (glyph) => `${glyph.text} ${shapeKeyOf(glyph, inkOf(text, glyph))}`);
    if (new Set(ofFont.map((glyph) => glyph.text)).size > MOST_KINDS || kinds.size > 2 * MOST_KINDS) continue;
    for (const alike of kinds.values()) {
      const glyph = alike.find(({ style }) => style.angle === 0);
      const ink = glyph && inkOf(text, glyph);
      const sign = ink && (barOf(glyph, ink) ?? signOf(glyph, ink, text, page, view));
      if (sign) for (const each of alike) Object.assign(each, { text: sign, unmapped: false });
    }
  }
}

function shapeKeyOf({ style: { fontSize } }: Glyph, ink: Rect | undefined): string {
  return ink ? [widthOf(ink), heightOf(ink)].map((length) => (length / fontSize).toFixed(2)).join() : '';
}

/** `ink` is in the page's own coordinates, which rise upwards. */
function barOf({ baseline, style: { fontSize } }: Glyph, ink: Rect): string | undefined {
  const [length, thickness] = [widthOf(ink) / fontSize, heightOf(ink) / fontSize];
  const level = ((ink.y0 + ink.y1) / 2 - baseline) / fontSize;
  if (thickness > BAR.thickest || length < 2 * thickness || level < BAR.lowest || level > BAR.highest) return undefined;
  return length < BAR.longestHyphen ? '-' : length < BAR.longestMinus ? '−' : '—';
}

function signOf({ style }: Glyph, ink: Rect, { pdfium }: OpenText, page: number, view: View): string | undefined {
  const width = widthOf(ink) / style.fontSize;
  const isTurned = view.matrix[0] !== 1;
  if (isTurned || width < SIGN.narrowest || width > SIGN.widest || heightOf(ink) > 1.4 * widthOf(ink)) return undefined;
  const box = movedRect(ink, view.matrix);
  const patch = new Patch(pdfium, page, view, box, SIGN.pixels / style.fontSize);
  const [background = 0] = patch.coloursIn(grown(box, style.fontSize / 30));
  const [across, down] = [widthOf(box) / GRID, heightOf(box) / GRID];
  let cells = '';
  for (let index = 0; index < GRID * GRID; index++) {
    const [x0, y0] = [box.x0 + (index % GRID) * across, box.y0 + Math.floor(index / GRID) * down];
    const middle = grown({ x0, y0, x1: x0 + across, y1: y0 + down }, -across / 4, -down / 4);
    cells += patch.coloursIn(middle).some((colour) => contrastOf(colour, background) > INK_CONTRAST) ? '#' : '0';
  }
  return PATTERNS.find(([, pattern]) => pattern.test(cells))?.[0];
}
