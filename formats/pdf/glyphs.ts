import { groupBy } from '../../core/collections.ts';
import { heightOf, widthOf, type Rect } from '../../core/geometry.ts';
import { colourOf, floatsOf, type Pdfium } from './pdfium.ts';
import { hasBoldStems } from './stems.ts';

export interface GlyphStyle {
  /** The handle of its text object, which holds while the page is open. */
  object: number;
  fontSize: number;
  font: string;
  /** The tag of an embedded part of the font, such as `ABCDEF+`. Each part numbers its glyphs anew. */
  subset: string;
  bold: boolean;
  italic: boolean;
  /** The number by which the page's structure tree refers to it, or -1. */
  mark: number;
  colour: string | undefined;
  /** Not painted, like the text that another program's OCR has laid over a scan. */
  invisible: boolean;
  /** The direction of writing, in degrees anticlockwise. */
  angle: number;
}

/** One drawn sign. Its lengths are in the page's own coordinates, turned so that writing runs to the right. */
export interface Glyph {
  /** Several letters for a ligature. */
  text: string;
  start: number;
  end: number;
  baseline: number;
  style: GlyphStyle;
  /** Whether the file has a space before it, or PDFium sees one in the gap. */
  spaceBefore: 'typed' | 'guessed' | undefined;
  /** The font does not say which character it is, so `text` is its bare code. */
  unmapped: boolean;
  /** Among the characters of the text that it was read from. */
  index: number;
  isStruck: boolean;
}

/** A page's characters, as PDFium has listed them. */
export interface OpenText {
  pdfium: Pdfium;
  handle: number;
}

type Face = Pick<GlyphStyle, 'font' | 'subset' | 'bold' | 'italic'>;

const BOLD_FONT = /bold|black|heavy|demi|-medi(?!um)|^cmbx|^sfbx|[-,]bd/i;
const ITALIC_FONT = /ital|obli|kursiv|^cmti|^sfti|[-,](?:bold|bd|semibold|light)?it(?![a-z])/i;
const RENDER_MODE = { fillAndStroke: 2, invisible: 3 };
/** PDFium puts it in the place of a hyphen at the end of a line. */
const BREAKING_HYPHEN = 2;
const LAST_CODE_POINT = 0x10ffff;
/** In degrees. The text layer of a scan follows its skew. */
const MOST_SKEW = 10;
/** In ems. */
const GLYPH_WIDTH = { least: 0.15, usual: 0.5, most: 2 };
const THINNEST_INK = 0.01;

export function withText<Result>(pdfium: Pdfium, page: number, work: (text: OpenText) => Result): Result {
  const handle = pdfium.FPDFText_LoadPage(page);
  const result = work({ pdfium, handle });
  pdfium.FPDFText_ClosePage(handle);
  return result;
}

/** The box around a glyph's ink in the page's own coordinates, if its font has ink for it. */
export function inkOf({ pdfium, handle }: OpenText, { index, style }: Glyph): Rect | undefined {
  const [left, right, bottom, top] = pdfium.out;
  if (!pdfium.FPDFText_GetCharBox(handle, index, left, right, bottom, top)) return undefined;
  const ink = {
    x0: pdfium.doubleAt(left),
    y0: pdfium.doubleAt(bottom),
    x1: pdfium.doubleAt(right),
    y1: pdfium.doubleAt(top),
  };
  return Math.min(widthOf(ink), heightOf(ink)) > THINNEST_INK * style.fontSize ? ink : undefined;
}

/** All the page's text, shown or not, in the order in which it is drawn. */
export function glyphsIn({ pdfium, handle: text }: OpenText): Glyph[] {
  const styleAt = styleReader(pdfium, text);
  const [first, second] = pdfium.out;
  const glyphs: Glyph[] = [];
  let spaceBefore: Glyph['spaceBefore'];
  let lastOrigin = NaN;

  for (let index = 0, count = pdfium.FPDFText_CountChars(text); index < count; index++) {
    const code = pdfium.FPDFText_GetUnicode(text, index);
    const unmapped = pdfium.FPDFText_HasUnicodeMapError(text, index) === 1;
    if (code === 32 || (!unmapped && (code === 0xa0 || code === 13 || code === 10 || code === 9))) {
      spaceBefore = pdfium.FPDFText_IsGenerated(text, index) === 1 ? (spaceBefore ?? 'guessed') : 'typed';
      continue;
    }
    const isHyphen = code === BREAKING_HYPHEN && pdfium.FPDFText_IsHyphen(text, index) === 1;
    const letter = isHyphen ? '-' : String.fromCodePoint(code >= 0 && code <= LAST_CODE_POINT ? code : 0);
    const { style, cos, sin } = styleAt(index);
    pdfium.FPDFText_GetCharOrigin(text, index, first, second);
    const x = pdfium.doubleAt(first);
    const y = pdfium.doubleAt(second);
    pdfium.FPDFText_GetLooseCharBox(text, index, first);
    // The box is left, top, right, bottom. Its corner that lies furthest ahead ends the glyph.
    const end = pdfium.floatAt(first + (cos < 0 ? 0 : 8)) * cos + pdfium.floatAt(first + (sin < 0 ? 12 : 4)) * sin;
    const origin = x * cos + y * sin;
    const baseline = y * cos - x * sin;

    // The letters of a ligature share one origin, and so do those of a text that the file gives in place of some glyphs.
    const last = glyphs.at(-1);
    const sharesOrigin = origin === lastOrigin && last?.style === style && last.baseline === baseline;
    if (sharesOrigin && last.end === end && !spaceBefore) last.text += letter;
    else if (Number.isFinite(origin + end + baseline)) {
      const start = sharesOrigin ? Math.min(last.end, end) : origin;
      glyphs.push({
        text: letter,
        start,
        end: Math.max(start, end),
        baseline,
        style,
        spaceBefore,
        unmapped,
        index,
        isStruck: false,
      });
    }
    lastOrigin = origin;
    spaceBefore = undefined;
  }
  correctSizes(glyphs);
  return glyphs;
}

/** Characters share the style of their text object, so it is read once for each. */
function styleReader(pdfium: Pdfium, text: number): (index: number) => { style: GlyphStyle; cos: number; sin: number } {
  const faces = new Map<number, Face>();
  const read = (object: number, index: number) => {
    const font = pdfium.FPDFTextObj_GetFont(object);
    const face = faces.get(font) ?? faceOf(pdfium, font);
    faces.set(font, face);
    const size = pdfium.FPDFText_GetFontSize(text, index) || 1;
    pdfium.FPDFText_GetMatrix(text, index, pdfium.out[0]);
    const [a = 1, b = 0, c = 0, d = 1] = floatsOf(pdfium, 4);
    const exact = (Math.atan2(b * size, a * size) * 180) / Math.PI;
    const quarter = Math.round(exact / 90) * 90;
    const angle = ((Math.abs(exact - quarter) <= MOST_SKEW ? quarter : Math.round(exact)) + 360) % 360;
    const mode = pdfium.FPDFTextObj_GetTextRenderMode(object);
    const style: GlyphStyle = {
      object,
      fontSize: Math.abs((size * (a * d - b * c)) / Math.hypot(a, b)) || 1,
      font: face.font,
      subset: face.subset,
      // Word processors embolden a font that has no bold face by stroking its outline.
      bold: face.bold || mode === RENDER_MODE.fillAndStroke,
      italic: face.italic,
      mark: pdfium.FPDFPageObj_GetMarkedContentID(object),
      colour: pdfium.FPDFPageObj_GetFillColor(object, ...pdfium.out) ? colourOf(pdfium) : undefined,
      invisible: mode === RENDER_MODE.invisible,
      angle,
    };
    return { object, style, cos: Math.cos((angle * Math.PI) / 180), sin: Math.sin((angle * Math.PI) / 180) };
  };
  let current: ReturnType<typeof read> | undefined;
  return (index) => {
    const object = pdfium.FPDFText_GetTextObject(text, index);
    return current?.object === object ? current : (current = read(object, index));
  };
}

function faceOf(pdfium: Pdfium, handle: number): Face {
  const name = pdfium.textOf((buffer, size) => pdfium.FPDFFont_GetBaseFontName(handle, buffer, size), 'utf8');
  const font = name.replace(/^[A-Z]{6}\+/, '');
  return {
    font,
    subset: name.slice(0, name.length - font.length),
    bold: BOLD_FONT.test(font) || hasBoldStems(pdfium, handle),
    italic: ITALIC_FONT.test(font),
  };
}

/** Type 3 fonts have no name and a scale of their own, so their stated size may say nothing. */
function correctSizes(glyphs: Glyph[]): void {
  const nameless = glyphs.filter(({ style }) => !style.font);
  for (const [stated, alike] of groupBy(nameless, ({ style }) => style.fontSize)) {
    const width = alike.reduce((sum, { start, end }) => sum + end - start, 0) / alike.length;
    if (width === 0 || (width > GLYPH_WIDTH.least * stated && width < GLYPH_WIDTH.most * stated)) continue;
    for (const { style } of alike) style.fontSize = width / GLYPH_WIDTH.usual;
  }
}
