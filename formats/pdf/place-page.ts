import { toBox, turnedBox } from '../../core/geometry.ts';
import { commonest } from '../../layout/lines.ts';
import type { PlacedPage } from '../../layout/placed-words.ts';
import { annotationsOf, withOverlays } from './annotations.ts';
import { withPage, type PdfDocument } from './document.ts';
import { drawingOf, type Drawing } from './drawing.ts';
import { withDrawnBullets } from './drawn-bullets.ts';
import { garbledGlyphs } from './garbled.ts';
import { glyphsOf, type Glyph } from './glyphs.ts';
import { viewOfPage } from './view.ts';
import { wordsOf } from './words.ts';

/** The turned heads of a small table may have more letters than the rest of the page, and must not turn it. */
const SHOWN_UPRIGHT_WEIGHT = 3;

/** A page, turned so that most of its text is upright. */
export interface PdfPage extends PlacedPage, Pick<Drawing, 'pictures' | 'outlines'> {
  /** Its own text, without that of fields and stamps. */
  glyphs: Glyph[];
  /** How many of them are in fonts whose text is not what they draw. */
  garbledCount: number;
  comments: string[];
  /** How far clockwise from upright a viewer shows it, in degrees. */
  shownAt: number;
}

/** Gives nothing for a page that is missing or damaged. */
export async function placePage(document: PdfDocument, number: number): Promise<PdfPage | undefined> {
  const contents = contentsOf(document, number);
  if (!contents) return undefined;
  const { view, upright, overlays, ...page } = contents;
  await document.unknownGlyphs.name(page.glyphs, number);
  const garbledCount = garbledGlyphs(page.glyphs).length;
  const printed = withDrawnBullets(wordsOf(page.glyphs, view, upright), page.figures);
  return {
    ...page,
    width: view.width,
    height: view.height,
    words: withOverlays(printed, overlays),
    garbledCount,
    toShown: (rect) => turnedBox(toBox(rect, view), page.shownAt),
  };
}

function contentsOf(document: PdfDocument, number: number) {
  const { pdfium } = document;
  return withPage(document, number, (page) => {
    const glyphs = glyphsOf(pdfium, page);
    const rotation = pdfium.FPDFPage_GetRotation(page) * 90;
    const weightOf = ({ style: { angle } }: Glyph) => (angle === rotation ? SHOWN_UPRIGHT_WEIGHT : 1);
    const square = glyphs.filter(({ style }) => style.angle % 90 === 0);
    const upright = commonest(square, ({ style }) => style.angle, weightOf) ?? rotation;

    const view = viewOfPage(pdfium, page, upright);
    const shownAt = (rotation - upright + 360) % 360;
    return { glyphs, view, upright, shownAt, ...drawingOf(pdfium, page, view), ...annotationsOf(document, page, view) };
  });
}
