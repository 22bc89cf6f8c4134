import { commonest } from '../../layout/lines.ts';
import { inLogicalOrder } from '../../layout/right-to-left.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';
import { centreY, intersects, widthOf, type Rect } from '../../core/geometry.ts';
import { withPage, type PdfDocument } from './document.ts';
import { glyphsIn, withText } from './glyphs.ts';
import { floatsOf, listOf, type Pdfium } from './pdfium.ts';
import { moved, movedRect, rectAround, type View } from './view.ts';
import { ASCENT, DESCENT } from './words.ts';

/** Text that is laid over a page: a form field's value, a typed-on note, a stamp. */
export interface Overlay extends Rect {
  text: string;
}

export interface Annotations {
  overlays: Overlay[];
  /** Notes that a viewer shows on demand. */
  comments: string[];
  links: (Rect & { target: string })[];
  /** The level lines of annotations that strike text out. */
  strikes: Rect[];
}

export const SUBTYPE = {
  link: 2,
  freeText: 3,
  polygon: 7,
  polyline: 8,
  underline: 10,
  strikeOut: 12,
  stamp: 13,
  ink: 15,
  popup: 16,
  widget: 20,
  watermark: 24,
};
export const FIELD = { button: 1, checkBox: 2, radioButton: 3, comboBox: 4, listBox: 5, text: 6, signature: 7 };
/** The flags Hidden and NoView. */
const HIDDEN_FLAGS = 2 | 32;
const PASSWORD_FLAG = 1 << 13;
const USUAL_SIZE = 10;
/** In ems. */
const LETTER_WIDTH = 0.45;
const BLANK_TO_FILL = /_{2,}|[.…]{4,}/g;

export function annotationsOf(document: PdfDocument, page: number, view: View): Annotations {
  const found: Annotations = { overlays: [], comments: [], links: [], strikes: [] };
  eachShownAnnotation(document.pdfium, page, (annotation) => add(found, document, annotation, view));
  return found;
}

export function eachShownAnnotation(pdfium: Pdfium, page: number, visit: (annotation: number) => void): void {
  for (let index = 0, count = pdfium.FPDFPage_GetAnnotCount(page); index < count; index++) {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    if (!annotation) continue;
    if (!(pdfium.FPDFAnnot_GetFlags(annotation) & HIDDEN_FLAGS)) visit(annotation);
    pdfium.FPDFPage_CloseAnnot(annotation);
  }
}

export function rectOfAnnotation(pdfium: Pdfium, annotation: number, view: View): Rect | undefined {
  if (!pdfium.FPDFAnnot_GetRect(annotation, pdfium.out[0])) return undefined;
  const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = floatsOf(pdfium, 4);
  return movedRect({ x0, y0, x1, y1 }, view.matrix);
}

function add(found: Annotations, document: PdfDocument, annotation: number, view: View): void {
  const { pdfium } = document;
  const subtype = pdfium.FPDFAnnot_GetSubtype(annotation);
  if (subtype === SUBTYPE.link) return addLink(found, document, annotation, view);
  if (subtype === SUBTYPE.popup) return;
  if (subtype === SUBTYPE.strikeOut)
    for (const line of linesOf(pdfium, annotation, view))
      found.strikes.push({ ...line, y0: centreY(line), y1: centreY(line) });
  const contents = entryOf(pdfium, annotation, 'Contents');
  let shown = '';
  if (subtype === SUBTYPE.widget) shown = widgetValueOf(document, annotation);
  else if (subtype === SUBTYPE.freeText) shown = contents || appearanceOf(pdfium, annotation);
  else {
    if (subtype === SUBTYPE.stamp || subtype === SUBTYPE.watermark) shown = appearanceOf(pdfium, annotation);
    const author = entryOf(pdfium, annotation, 'T');
    if (contents && contents !== shown) found.comments.push(`Comment${author && ` by ${author}`}: ${contents}`);
  }
  const rect = shown && rectOfAnnotation(pdfium, annotation, view);
  if (rect) found.overlays.push({ ...rect, text: shown });
}

function addLink(found: Annotations, { pdfium, handle }: PdfDocument, annotation: number, view: View): void {
  const action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation));
  const target =
    action && pdfium.textOf((buffer, size) => pdfium.FPDFAction_GetURIPath(handle, action, buffer, size), 'utf8');
  if (target) for (const line of linesOf(pdfium, annotation, view)) found.links.push({ ...line, target });
}

/** An annotation that marks several lines of text has four corners for each. */
function linesOf(pdfium: Pdfium, annotation: number, view: View): Rect[] {
  const lines = listOf(pdfium.FPDFAnnot_CountAttachmentPoints(annotation), (index) => {
    pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, pdfium.out[0]);
    const corners = floatsOf(pdfium, 8);
    return rectAround([0, 2, 4, 6].map((at) => moved(corners[at]!, corners[at + 1]!, view.matrix)));
  });
  const whole = rectOfAnnotation(pdfium, annotation, view);
  return lines.length === 0 && whole ? [whole] : lines;
}

function entryOf(pdfium: Pdfium, annotation: number, key: string): string {
  return pdfium.textOf((buffer, size) => pdfium.FPDFAnnot_GetStringValue(annotation, key, buffer, size)).trim();
}

/** The stored value counts, since many programs fill a form without drawing it. */
export function widgetValueOf({ pdfium, form }: PdfDocument, widget: number): string {
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, widget);
  const value = () => pdfium.textOf((buffer, size) => pdfium.FPDFAnnot_GetFormFieldValue(form, widget, buffer, size));
  if (type === FIELD.button) return '';
  if (type === FIELD.checkBox || type === FIELD.radioButton) {
    const state = entryOf(pdfium, widget, 'AS') || value();
    return state && state !== 'Off' ? '☒' : '☐';
  }
  if (type === FIELD.text) return pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD_FLAG ? '' : value();
  if (type === FIELD.comboBox || type === FIELD.listBox) {
    const labels = listOf(pdfium.FPDFAnnot_GetOptionCount(form, widget), (index) => index)
      .filter((index) => pdfium.FPDFAnnot_IsOptionSelected(form, widget, index))
      .map((index) =>
        pdfium.textOf((buffer, size) => pdfium.FPDFAnnot_GetOptionLabel(form, widget, index, buffer, size)),
      );
    return labels.join(', ') || value();
  }
  // A signature, or a field that the document's form does not list.
  return appearanceOf(pdfium, widget) || (type < 0 ? entryOf(pdfium, widget, 'V') : '');
}

/** The text that an annotation draws. */
function appearanceOf(pdfium: Pdfium, annotation: number): string {
  const handle = pdfium.EPDFAnnot_ExportAppearanceAsDocument(annotation);
  if (!handle) return '';
  const glyphs = withPage({ pdfium, handle }, 1, (page) => withText(pdfium, page, glyphsIn)) ?? [];
  pdfium.FPDF_CloseDocument(handle);
  return glyphs
    .map(({ text, spaceBefore }) => (spaceBefore ? ` ${text}` : text))
    .join('')
    .trim();
}

/** Sets each overlay in its box, in the page's own type size, so that the layout finds it next to its label. */
export function withOverlays(words: PlacedWord[], overlays: Overlay[]): PlacedWord[] {
  if (overlays.length === 0) return words;
  const usualSize =
    commonest(
      words,
      ({ fontSize }) => fontSize,
      ({ text }) => text.length,
    ) ?? USUAL_SIZE;
  const printed = words.flatMap((word) => {
    const text = word.text.replace(BLANK_TO_FILL, '');
    if (text === word.text || !overlays.some((overlay) => intersects(overlay, word))) return [word];
    return text ? [{ ...word, text, x1: word.x0 + (widthOf(word) * text.length) / word.text.length }] : [];
  });
  return printed.concat(overlays.flatMap((overlay) => typeset(overlay, usualSize)));
}

/** One line, squeezed if it must be: the layout would mix wrapped lines with whatever stands beside them. */
function typeset(overlay: Overlay, fontSize: number): PlacedWord[] {
  const texts = inLogicalOrder(overlay.text.split(/\s+/).filter(Boolean));
  const step = Math.min(LETTER_WIDTH * fontSize, widthOf(overlay) / (overlay.text.length + 1));
  const height = (ASCENT + DESCENT) * fontSize;
  const y0 = overlay.y1 - overlay.y0 > 3 * height ? overlay.y0 : centreY(overlay) - height / 2;
  let x = overlay.x0 + step / 2;
  return texts.map((text) => {
    // Only the field's box is known for certain, and not where a viewer draws each word inside it.
    const shownAs = [{ ...overlay, text }];
    const word = { text, x0: x, y0, x1: x + step * text.length, y1: y0 + height, fontSize, shownAs };
    x = word.x1 + step / 2;
    return word;
  });
}
