import { grown, intersects, widthOf, type Rect, type Size } from '../../core/geometry.ts';
import { eachShownAnnotation, FIELD, rectOfAnnotation, SUBTYPE } from '../../formats/pdf/annotations.ts';
import { withPage, type PdfDocument } from '../../formats/pdf/document.ts';
import { eachShape, isThinAsRule, strokesOf, type Picture, type Stroke } from '../../formats/pdf/drawing.ts';
import { rectAround, shownViewOf } from '../../formats/pdf/view.ts';

/** Where a page, as a viewer shows it, has anything but type and straight rules. In points. */
export interface FreehandAreas extends Size {
  areas: Rect[];
  pictures: Picture[];
}

const DRAWN_ANNOTATIONS = new Set([SUBTYPE.ink, SUBTYPE.stamp, SUBTYPE.polygon, SUBTYPE.polyline, SUBTYPE.watermark]);
const TYPED_FIELDS = new Set([FIELD.checkBox, FIELD.radioButton, FIELD.comboBox, FIELD.listBox]);
/** Of a segment's length. */
const MOST_SLANT = 0.05;

/** Gives nothing for a page that is missing or damaged. */
export function freehandAreasOf(document: PdfDocument, number: number): FreehandAreas | undefined {
  const { pdfium } = document;
  return withPage(document, number, (page) => {
    const view = shownViewOf(pdfium, page);
    const areas: Rect[] = [];
    const pictures: Picture[] = [];
    eachShape(pdfium, page, view, {
      picture(picture) {
        if (!isRule(picture)) pictures.push(picture);
      },
      path(path, matrix) {
        for (const stroke of strokesOf(pdfium, path, matrix))
          if (isFreehand(stroke)) areas.push(grown(rectAround(stroke), 1));
      },
    });
    eachShownAnnotation(pdfium, page, (annotation) => {
      const rect = mayBeDrawn(document, annotation) && rectOfAnnotation(pdfium, annotation, view);
      if (rect && widthOf(rect) > 0) areas.push(rect);
    });
    const { width, height } = view;
    const shown = areas.concat(pictures).filter((area) => intersects(area, { x0: 0, y0: 0, x1: width, y1: height }));
    return { width, height, pictures, areas: shown };
  });
}

/** TeX draws fraction bars and rules as one stretched pixel. A thicker one may have a drawing for its mask. */
function isRule(picture: Picture): boolean {
  return picture.pixels === 1 && isThinAsRule(picture);
}

/** Signature pads give many short straight lines, not curves. */
function isFreehand(stroke: Stroke): boolean {
  return stroke.some((point, index) => {
    const previous = stroke[index - 1] ?? point;
    const [across, down] = [Math.abs(point.x - previous.x), Math.abs(point.y - previous.y)];
    return point.curved || Math.min(across, down) > MOST_SLANT * Math.max(across, down);
  });
}

/** Programs put a signature's picture into any field or box that is at hand. */
function mayBeDrawn({ pdfium, form }: PdfDocument, annotation: number): boolean {
  const subtype = pdfium.FPDFAnnot_GetSubtype(annotation);
  if (DRAWN_ANNOTATIONS.has(subtype)) return true;
  if (subtype === SUBTYPE.link || subtype === SUBTYPE.popup) return false;
  if (subtype === SUBTYPE.widget && TYPED_FIELDS.has(pdfium.FPDFAnnot_GetFormFieldType(form, annotation))) return false;

  const handle = pdfium.EPDFAnnot_ExportAppearanceAsDocument(annotation);
  if (!handle) return false;
  let isDrawn = false;
  withPage({ pdfium, handle }, 1, (page) =>
    eachShape(pdfium, page, shownViewOf(pdfium, page), {
      picture: () => (isDrawn = true),
      path: (path, matrix) => (isDrawn ||= strokesOf(pdfium, path, matrix).some(isFreehand)),
    }),
  );
  pdfium.FPDF_CloseDocument(handle);
  return isDrawn;
}
