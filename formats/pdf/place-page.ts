import { grown, heightOf, indexRects, middleOf, toBox, turnedBox, widthOf, type Rect } from '../../core/geometry.ts';
import { commonest } from '../../layout/lines.ts';
import type { PlacedPage } from '../../layout/placed-words.ts';
import { annotationsOf, withOverlays } from './annotations.ts';
import { withPage, type PdfDocument } from './document.ts';
import { drawingOf, type Drawing } from './drawing.ts';
import { withDrawnBullets } from './drawn-bullets.ts';
import { withDrawnCheckBoxes } from './drawn-check-boxes.ts';
import { garbledGlyphs } from './garbled.ts';
import type { Glyph } from './glyphs.ts';
import { shownGlyphsOf, type ShownGlyphs } from './hidden/shown-glyphs.ts';
import type { PageLink } from './page-links.ts';
import { markStruck } from './strikes.ts';
import { tagsOf } from './structure.ts';
import { spellSymbols } from './symbols.ts';
import { viewOfPage } from './view.ts';
import { wordsOf } from './words.ts';

/** The turned heads of a small table may have more letters than the rest of the page, and must not turn it. */
const SHOWN_UPRIGHT_WEIGHT = 3;
const CELL_SIZE = 100;

/** A page, turned so that most of its text is upright. */
export interface PdfPage extends PlacedPage, Pick<Drawing, 'pictures' | 'outlines'> {
  /** Its own text, without that of fields and stamps. */
  glyphs: Glyph[];
  /** How many of them are in fonts whose text is not what they draw. */
  garbledCount: number;
  comments: string[];
  links: PageLink[];
  hidden: ShownGlyphs['hidden'];
  /** How far clockwise from upright a viewer shows it, in degrees. */
  shownAt: number;
}

/** Gives nothing for a page that is missing or damaged. */
export async function placePage(document: PdfDocument, number: number): Promise<PdfPage | undefined> {
  const contents = contentsOf(document, number);
  if (!contents) return undefined;
  const { view, upright, overlays, links, strikes, lines, smallShapes, ...page } = contents;
  await document.unknownGlyphs.name(page.glyphs, number);
  const garbledCount = garbledGlyphs(page.glyphs).length;
  spellSymbols(page.glyphs);
  const striking = markStruck(page.glyphs, lines.concat(strikes), view, upright);
  const { words, boxes } = withDrawnCheckBoxes(wordsOf(page.glyphs, view, upright), { smallShapes, lines }, overlays);
  // What has become part of the text is no longer a rule of a table or a piece of a figure.
  const isStillDrawing = isOutside([...striking, ...boxes]);
  const [rules, figures] = [page.rules.filter(isStillDrawing), page.figures.filter(isStillDrawing)];
  const printed = withDrawnBullets(words, figures);
  const toShown = (rect: Rect) => turnedBox(toBox(rect, view), page.shownAt);
  return {
    ...page,
    rules,
    figures,
    links: links.map((link) => ({ box: toShown(link), target: link.target })),
    width: view.width,
    height: view.height,
    words: withOverlays(printed, overlays),
    garbledCount,
    toShown,
  };
}

function isOutside(areas: Rect[]): (rect: Rect) => boolean {
  if (areas.length === 0) return () => true;
  const areasIn = indexRects(
    areas.map((area) => grown(area, 1)),
    CELL_SIZE,
  );
  return (rect) =>
    !areasIn(middleOf(rect)).some((area) => widthOf(rect) <= widthOf(area) && heightOf(rect) <= heightOf(area));
}

function contentsOf(document: PdfDocument, number: number) {
  const { pdfium } = document;
  return withPage(document, number, (page) => {
    const { glyphs, hidden } = shownGlyphsOf(document, page);
    const rotation = pdfium.FPDFPage_GetRotation(page) * 90;
    const weightOf = ({ style: { angle } }: Glyph) => (angle === rotation ? SHOWN_UPRIGHT_WEIGHT : 1);
    const square = glyphs.filter(({ style }) => style.angle % 90 === 0);
    const upright = commonest(square, ({ style }) => style.angle, weightOf) ?? rotation;

    const view = viewOfPage(pdfium, page, upright);
    const shownAt = (rotation - upright + 360) % 360;
    return {
      glyphs,
      hidden,
      view,
      upright,
      shownAt,
      tags: glyphs.some(({ style }) => style.mark >= 0) ? tagsOf(pdfium, page) : [],
      ...drawingOf(pdfium, page, view),
      ...annotationsOf(document, page, view),
    };
  });
}
