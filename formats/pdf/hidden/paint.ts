// What a page paints, in the order in which it does. All boxes are in the page as a viewer shows it.
import { heightOf, widthOf, type Rect } from '../../../core/geometry.ts';
import { eachShownAnnotation, rectOfAnnotation, SUBTYPE } from '../annotations.ts';
import { strokesOf } from '../drawing.ts';
import { colourOf, floatsOf, type Pdfium } from '../pdfium.ts';
import { followedBy, moved, movedRect, rectAround, type Matrix, type Point, type View } from '../view.ts';

export interface PaintedText extends Rect {
  order: number;
  /** The box around what its clipping paths let through. */
  clip: Rect | undefined;
  /** It may belong to a layer. PDFium does not say which layers are on, so only drawing the page tells. */
  mayBeInLayer: boolean;
}

/** Something that paints an area, and so may cover text or be its background. */
export interface Fill extends Rect {
  order: number;
  kind: 'path' | 'picture' | 'shading' | 'annotation';
  object: number;
  /** Only a path has one, as 0xrrggbb. */
  colour?: number;
  /** Only a picture has one, and only if it is neither blended nor in a layer. It leads from the picture's unit square to the page. */
  plainMatrix?: Matrix;
  /** Nothing shines through it. */
  isOpaque: boolean;
  /** It is a path of more than four sides, as the outline of a letter is. */
  isIntricate: boolean;
  /** The boxes of a path's separate pieces. Reading them takes time, and is rarely needed. */
  pieces(): Rect[];
}

export interface Paint {
  texts: Map<number, PaintedText>;
  fills: Fill[];
}

const OBJECT = { text: 1, path: 2, image: 3, shading: 4, form: 5 };
/** In points. What is thinner is a rule. */
const THINNEST_FILL = 3;
const SEGMENTS_OF_BOX = 5;
const OPAQUE = 255;
/** Through paint of less opacity, text can still be read. */
const LEAST_OPACITY = 180;
const NEVER_COVERING = new Set([SUBTYPE.link, SUBTYPE.popup, SUBTYPE.widget, SUBTYPE.underline, SUBTYPE.strikeOut]);

type Surroundings = Pick<PaintedText, 'clip' | 'mayBeInLayer'> & { matrix: Matrix; isBlended: boolean };

/** `hasLayeredForms` says whether the file puts any form in a layer, which PDFium does not tell of a single form. */
export function paintOf(pdfium: Pdfium, page: number, view: View, hasLayeredForms: () => boolean): Paint {
  const paint: Paint = { texts: new Map(), fills: [] };
  const sheet = { x0: 0, y0: 0, x1: view.width, y1: view.height };
  const isInLayer = layerReader(pdfium);
  let order = 0;

  const visit = (object: number, outer: Surroundings): void => {
    const type = pdfium.FPDFPageObj_GetType(object);
    const { matrix } = outer;
    const bounds = boundsOfObject(pdfium, object, matrix);
    order++;
    if (type !== OBJECT.text && type !== OBJECT.form && !isThick(bounds)) return;
    const look = type === OBJECT.path ? lookOf(pdfium, object, matrix) : undefined;
    if (type === OBJECT.path && !look) return;
    const clip = clipOf(pdfium, object, matrix, outer.clip);

    if (type === OBJECT.text) {
      const { x0, y0, x1, y1 } = bounds;
      const mayBeInLayer = outer.mayBeInLayer || isInLayer(object);
      paint.texts.set(object, { x0, y0, x1, y1, order, clip, mayBeInLayer });
    } else if (type === OBJECT.form) {
      const mayBeInLayer = outer.mayBeInLayer || isInLayer(object) || hasLayeredForms();
      const isBlended = outer.isBlended || Boolean(pdfium.FPDFPageObj_HasTransparency(object));
      const inner = { matrix: matrixOf(pdfium, object, matrix), clip, mayBeInLayer, isBlended };
      for (let index = 0, count = pdfium.FPDFFormObj_CountObjects(object); index < count; index++)
        visit(pdfium.FPDFFormObj_GetObject(object, index), inner);
    } else {
      const rect = common(common(bounds, sheet), clip ?? sheet);
      if (!isThick(rect)) return;
      const kind = look ? 'path' : type === OBJECT.image ? 'picture' : 'shading';
      const isIntricate = look?.isFilled === true && pdfium.FPDFPath_CountSegments(object) > SEGMENTS_OF_BOX;
      let pieces = isIntricate ? undefined : [rect];
      const isPlainPicture =
        kind === 'picture' &&
        !outer.isBlended &&
        !outer.mayBeInLayer &&
        !isInLayer(object) &&
        !pdfium.FPDFPageObj_HasTransparency(object) &&
        !hasLayeredForms();
      paint.fills.push({
        x0: rect.x0,
        y0: rect.y0,
        x1: rect.x1,
        y1: rect.y1,
        order,
        kind,
        object,
        colour: look?.colour,
        plainMatrix: isPlainPicture ? matrixOf(pdfium, object, matrix) : undefined,
        isOpaque: look?.isOpaque === true && !outer.isBlended && !outer.mayBeInLayer && !isInLayer(object),
        isIntricate,
        pieces: () => (pieces ??= piecesOf(pdfium, object, matrix, rect)),
      });
    }
  };
  for (let index = 0, count = pdfium.FPDFPage_CountObjects(page); index < count; index++)
    visit(pdfium.FPDFPage_GetObject(page, index), {
      matrix: view.matrix,
      clip: undefined,
      mayBeInLayer: false,
      isBlended: false,
    });

  eachShownAnnotation(pdfium, page, (annotation) => {
    if (NEVER_COVERING.has(pdfium.FPDFAnnot_GetSubtype(annotation))) return;
    const rect = common(rectOfAnnotation(pdfium, annotation, view) ?? sheet, sheet);
    if (!isThick(rect)) return;
    paint.fills.push({
      ...rect,
      order: ++order,
      kind: 'annotation',
      object: 0,
      isOpaque: false,
      isIntricate: false,
      pieces: () => [rect],
    });
  });
  return paint;
}

/** What two boxes share. It has no width or no height if they are apart. */
export function common(a: Rect, b: Rect): Rect {
  const [x0, y0] = [Math.max(a.x0, b.x0), Math.max(a.y0, b.y0)];
  return { x0, y0, x1: Math.max(x0, Math.min(a.x1, b.x1)), y1: Math.max(y0, Math.min(a.y1, b.y1)) };
}

function isThick(rect: Rect): boolean {
  return Math.min(widthOf(rect), heightOf(rect)) >= THINNEST_FILL;
}

function boundsOfObject(pdfium: Pdfium, object: number, matrix: Matrix): Rect {
  const [left, bottom, right, top] = pdfium.out;
  pdfium.FPDFPageObj_GetBounds(object, left, bottom, right, top);
  return movedRect(
    { x0: pdfium.floatAt(left), y0: pdfium.floatAt(bottom), x1: pdfium.floatAt(right), y1: pdfium.floatAt(top) },
    matrix,
  );
}

function matrixOf(pdfium: Pdfium, object: number, outer: Matrix): Matrix {
  pdfium.FPDFPageObj_GetMatrix(object, pdfium.out[0]);
  return followedBy(floatsOf(pdfium, 6) as Matrix, outer);
}

/** Nothing for a path that paints no area: an outline, or a faint tint. A broad stroke, as of a marker pen, paints one. */
function lookOf(pdfium: Pdfium, path: number, outer: Matrix) {
  const [first, second, , opacity] = pdfium.out;
  pdfium.FPDFPath_GetDrawMode(path, first, second);
  const isFilled = pdfium.integerAt(first) !== 0;
  if (!isFilled) {
    const [a, b] = matrixOf(pdfium, path, outer);
    pdfium.FPDFPageObj_GetStrokeWidth(path, first);
    if (pdfium.floatAt(first) * Math.hypot(a, b) < THINNEST_FILL) return undefined;
  }
  const hasColour = pdfium[isFilled ? 'FPDFPageObj_GetFillColor' : 'FPDFPageObj_GetStrokeColor'](path, ...pdfium.out);
  if (!hasColour) return { isFilled, colour: undefined, isOpaque: false };
  const [colour, alpha] = [colourOf(pdfium), pdfium.integerAt(opacity)];
  if (colour === undefined || alpha < LEAST_OPACITY) return undefined;
  const isOpaque = isFilled && alpha === OPAQUE && !pdfium.FPDFPageObj_HasTransparency(path);
  return { isFilled, colour: Number.parseInt(colour, 16), isOpaque };
}

function piecesOf(pdfium: Pdfium, path: number, outer: Matrix, whole: Rect): Rect[] {
  return strokesOf(pdfium, path, matrixOf(pdfium, path, outer))
    .map((stroke) => common(rectAround(stroke), whole))
    .filter(isThick);
}

function clipOf(pdfium: Pdfium, object: number, matrix: Matrix, outer: Rect | undefined): Rect | undefined {
  const paths = pdfium.FPDFPageObj_GetClipPath(object);
  const [x, y] = pdfium.out;
  let clip = outer;
  for (let path = 0, count = pdfium.FPDFClipPath_CountPaths(paths); path < count; path++) {
    const points: Point[] = [];
    for (let index = 0, segments = pdfium.FPDFClipPath_CountPathSegments(paths, path); index < segments; index++) {
      pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(paths, path, index), x, y);
      points.push(moved(pdfium.floatAt(x), pdfium.floatAt(y), matrix));
    }
    if (points.length > 0) clip = clip ? common(clip, rectAround(points)) : rectAround(points);
  }
  return clip;
}

/** Content of a layer is marked `OC`. Objects share their marks, so each mark's name is read once. */
function layerReader(pdfium: Pdfium): (object: number) => boolean {
  const known = new Map<number, boolean>();
  const [name, length] = pdfium.out;
  const isLayer = (mark: number): boolean => {
    pdfium.FPDFPageObjMark_GetName(mark, name, 8, length);
    return pdfium.integerAt(length) === 6 && Buffer.from(pdfium.heap().buffer, name, 4).toString('utf16le') === 'OC';
  };
  return (object) => {
    for (let index = 0, count = pdfium.FPDFPageObj_CountMarks(object); index < count; index++) {
      const mark = pdfium.FPDFPageObj_GetMark(object, index);
      if (!known.has(mark)) known.set(mark, isLayer(mark));
      if (known.get(mark)) return true;
    }
    return false;
  };
}
