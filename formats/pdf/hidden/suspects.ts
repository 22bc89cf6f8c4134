// Finds, from boxes and colours alone, the glyphs that a viewer may not show. Most pages have none, and are never drawn.
import { groupBy, splitWhere, sum } from '../../../core/collections.ts';
import type { HiddenKind } from '../../../core/extraction.ts';
import { areaOf, centreX, centreY, grown, indexRects, type Rect } from '../../../core/geometry.ts';
import { inkOf, type Glyph, type OpenText } from '../glyphs.ts';
import { contrastOf, differ } from '../patch.ts';
import { followedBy, movedRect, type View } from '../view.ts';
import { common, type Fill, type Paint, type PaintedText } from './paint.ts';

export interface Suspect {
  glyph: Glyph;
  /** The box around its ink, or around its place where the font has no ink for it. */
  box: Rect;
  /** `text-layer` is text that is not painted and lies on a picture or on outlines, which may show the same words. */
  kind: HiddenKind | 'text-layer';
  /** What is painted in its place, before or after it. */
  fills: Fill[];
  /** What boxes and colours say. It decides where drawing the glyph would tell nothing. */
  seemsHidden: boolean;
  canBeDrawn: boolean;
}

const PAPER = 0xffffff;
const CELLS_ACROSS = 16;
/** Shares of a glyph's box. */
const COVERED = { maybe: 0.35, surely: 0.6 };
/** In ems. */
const LETTER_HEIGHT = 0.7;
const NARROWEST_GLYPH = 0.1;
const FURTHEST_SHADOW = 0.35;
/** From this mode on, text is a clipping path, and what is painted next shows in its shape. */
const FIRST_CLIPPING_MODE = 4;
/** PDFium's own fonts, which stand in for those that are not embedded, have no other letters. */
const LATIN = /^[!-~¡-ÿ]+$/;

export function suspectsAmong(glyphs: Glyph[], text: OpenText, paint: Paint, view: View): Suspect[] {
  const { pdfium } = text;
  const sheet = { x0: 0, y0: 0, x1: view.width, y1: view.height };
  const fillsIn = indexRects(paint.fills, Math.max(view.width, view.height, 1) / CELLS_ACROSS);
  const isShadow = shadowFinder(glyphs);

  return splitWhere(glyphs, (a, b) => a.style !== b.style).flatMap((own) => {
    const { object, colour, invisible, font } = own[0]!.style;
    const painted = paint.texts.get(object);
    if (!painted) return [];
    const ink = colour === undefined ? undefined : Number.parseInt(colour, 16);
    const isPainted = !invisible && (ink !== undefined || pdfium.FPDFTextObj_GetTextRenderMode(object) !== 0);
    const near = paint.fills.length > 0 ? fillsIn(common(grown(painted, isPainted ? 0 : 2), sheet)) : [];
    if (isPainted && isPlainlyShown(painted, ink, near, sheet)) return [];
    if (pdfium.FPDFTextObj_GetTextRenderMode(object) >= FIRST_CLIPPING_MODE) return [];
    const hasOwnGlyphs = !font || pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(object)) === 1;

    return own.flatMap((glyph): Suspect[] => {
      const inked = isPainted && (hasOwnGlyphs || LATIN.test(glyph.text)) ? inkOf(text, glyph) : undefined;
      const box = inked ? movedRect(inked, view.matrix) : placeOf(glyph, view);
      const fills = near.filter((fill) => areaOf(common(fill, box)) > 0);
      const reason = !holdsMiddleOf(sheet, box)
        ? { kind: 'off-page' as const, seemsHidden: true }
        : isPainted
          ? reasonToDoubt(box, painted, ink, fills)
          : unpainted(near, isShadow(glyph));
      const canBeDrawn = inked !== undefined && reason?.kind !== 'off-page';
      return reason ? [{ glyph, box, fills, canBeDrawn, ...reason }] : [];
    });
  });
}

function isPlainlyShown(text: PaintedText, ink: number | undefined, near: Fill[], sheet: Rect): boolean {
  const { x0, y0, x1, y1 } = text.clip ? common(text.clip, sheet) : sheet;
  if (text.mayBeInLayer || text.x0 < x0 || text.y0 < y0 || text.x1 > x1 || text.y1 > y1) return false;
  return !isLike(ink, PAPER) && near.every(({ order, colour }) => order < text.order && !isLike(ink, colour));
}

type Reason = Pick<Suspect, 'kind' | 'seemsHidden'>;

function reasonToDoubt(box: Rect, text: PaintedText, ink: number | undefined, fills: Fill[]): Reason | undefined {
  const shareUnder = (some: Fill[]) =>
    sum(some, (fill) => sum(fill.pieces(), (piece) => areaOf(common(piece, box)))) / areaOf(box);
  const clippedShare = text.clip ? 1 - areaOf(common(text.clip, box)) / areaOf(box) : 0;
  if (clippedShare > COVERED.maybe) return { kind: 'clipped', seemsHidden: clippedShare > COVERED.surely };

  const above = fills.filter(({ order }) => order > text.order);
  if (shareUnder(above) > COVERED.maybe) {
    const solid = above.filter((fill) => fill.isOpaque && !fill.isIntricate);
    return { kind: 'covered', seemsHidden: shareUnder(solid) > COVERED.surely };
  }

  const below = fills.filter((fill) => fill.order < text.order && shareUnder([fill]) > COVERED.surely);
  below.sort((a, b) => b.order - a.order);
  const ground = below.findIndex((fill) => fill.isOpaque && fill.pieces().length === 1);
  const colours =
    ground < 0 ? [...below.map(({ colour }) => colour), PAPER] : below.slice(0, ground + 1).map(({ colour }) => colour);
  if (colours.some((colour) => isLike(ink, colour)))
    return { kind: 'background-colour', seemsHidden: colours.length === 1 && contrastOf(ink!, colours[0]!) === 0 };
  return text.mayBeInLayer ? { kind: 'layer-off', seemsHidden: false } : undefined;
}

/** Programs lay text that is not painted over a scan, and over letters that they draw as pictures, outlines or masks. */
function unpainted(near: Fill[], isShadow: boolean): Reason {
  const mayShowIt = (fill: Fill) => fill.kind !== 'annotation' && (fill.isIntricate || !fill.isOpaque);
  return !isShadow && near.some(mayShowIt)
    ? { kind: 'text-layer', seemsHidden: false }
    : { kind: 'not-painted', seemsHidden: true };
}

/** Browsers draw a shadow as a picture, and lay a transparent copy of the text over it. */
function shadowFinder(glyphs: Glyph[]): (glyph: Glyph) => boolean {
  let painted: Map<string, Glyph[]> | undefined;
  return ({ text, start, baseline, style }) => {
    painted ??= groupBy(
      glyphs.filter(({ style }) => !style.invisible && style.colour !== undefined),
      (glyph) => glyph.text,
    );
    const reach = FURTHEST_SHADOW * style.fontSize;
    return (
      painted
        .get(text)
        ?.some((other) => Math.abs(other.start - start) < reach && Math.abs(other.baseline - baseline) < reach) ?? false
    );
  };
}

function isLike(ink: number | undefined, colour: number | undefined): boolean {
  return ink !== undefined && colour !== undefined && !differ(ink, colour);
}

function holdsMiddleOf({ x0, y0, x1, y1 }: Rect, box: Rect): boolean {
  return centreX(box) >= x0 && centreX(box) <= x1 && centreY(box) >= y0 && centreY(box) <= y1;
}

function placeOf({ start, end, baseline, style: { angle, fontSize } }: Glyph, view: View): Rect {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return movedRect(
    {
      x0: start,
      y0: baseline,
      x1: Math.max(end, start + NARROWEST_GLYPH * fontSize),
      y1: baseline + LETTER_HEIGHT * fontSize,
    },
    followedBy([cos, sin, -sin, cos, 0, 0], view.matrix),
  );
}
