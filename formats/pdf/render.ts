import { Refusal } from '../../core/errors.ts';
import type { GreyImage } from '../../core/grey-image.ts';
import { eachShownAnnotation, SUBTYPE } from './annotations.ts';
import { withPage, type PdfDocument } from './document.ts';
import { areaOf, fromBox, heightOf, widthOf } from '../../core/geometry.ts';
import type { Box } from '../../core/page-model.ts';
import { without } from './hidden/verdicts.ts';
import type { OpenPage } from './page-reading.ts';
import type { Pdfium } from './pdfium.ts';
import type { PdfPage } from './place-page.ts';

const BITMAP = { grey: 1, colour: 2 };
const NORMAL_APPEARANCE = 0;
const WHITE = 0xffffffff;
const WITH_ANNOTATIONS = 1;
const PREVIEW_PIXELS = 250_000;
/** In pixels, of the whole page when a part of it is drawn. PDFium counts them in 32 bits. */
const LONGEST_SIDE = 2 ** 20;
const OBJECT = { text: 1, form: 5 };

/** Draws a box of the page as a viewer shows it, in about so many pixels, with or without the page's own text. */
export type RenderArea = (box: Box, pixelCount: number, withText: boolean) => GreyImage;

/** PDFium decodes each picture of an open page only once. */
export function areaRendererOf({ document: { pdfium }, handle: page }: OpenPage): RenderArea {
  const size = { width: pdfium.FPDF_GetPageWidthF(page), height: pdfium.FPDF_GetPageHeightF(page) };
  let texts: number[] | undefined;
  return (box, pixelCount, withText) => {
    const area = fromBox(box, size);
    const scale = Math.min(
      Math.sqrt(pixelCount / areaOf(area)),
      pixelCount / Math.max(widthOf(area), heightOf(area)),
      LONGEST_SIDE / Math.max(size.width, size.height),
    );
    const whole = (length: number): number => Math.max(1, Math.round(length * scale));
    const [left, top] = [-Math.round(area.x0 * scale), -Math.round(area.y0 * scale)];
    const [width, height] = [whole(size.width), whole(size.height)];
    return without(pdfium, withText ? [] : (texts ??= textObjectsOf(pdfium, page)), () =>
      draw(pdfium, whole(widthOf(area)), whole(heightOf(area)), false, (bitmap) =>
        pdfium.FPDF_RenderPageBitmap(bitmap, page, left, top, width, height, 0, WITH_ANNOTATIONS),
      ),
    );
  };
}

function textObjectsOf(pdfium: Pdfium, page: number): number[] {
  const objects = Array.from({ length: pdfium.FPDFPage_CountObjects(page) }, (_, index) =>
    pdfium.FPDFPage_GetObject(page, index),
  );
  for (const object of objects) {
    if (pdfium.FPDFPageObj_GetType(object) !== OBJECT.form) continue;
    for (let index = 0, count = pdfium.FPDFFormObj_CountObjects(object); index < count; index++)
      objects.push(pdfium.FPDFFormObj_GetObject(object, index));
  }
  return objects.filter((object) => pdfium.FPDFPageObj_GetType(object) === OBJECT.text);
}

export function isBlank(document: PdfDocument, number: number): boolean {
  const { pixels } = render(document, number, PREVIEW_PIXELS);
  return pixels.every((grey) => grey === pixels[0]);
}

/** PDFium decodes a picture whole, however small it is drawn. */
export function checkPictureSizes({ pictures }: Pick<PdfPage, 'pictures'>, number: number, limit: number): void {
  if (pictures.every(({ pixels }) => pixels <= limit)) return;
  throw new Refusal(
    'unpacks-too-large',
    `A picture on page ${number} would unpack past the limit of ${Math.floor(limit / 1024 ** 2)} MiB. Scan it at a lower resolution, or raise the limit.`,
  );
}

/** Form fields are drawn only on request: their text is read from their values. In colour, a pixel has three bytes. */
export function render(
  document: PdfDocument,
  number: number,
  pixelCount: number,
  { withFields = false, inColour = false } = {},
): GreyImage {
  const { pdfium } = document;
  const image = withPage(document, number, (page) => {
    const shape = pdfium.FPDF_GetPageWidthF(page) / pdfium.FPDF_GetPageHeightF(page);
    const width = Math.min(Math.max(Math.round(Math.sqrt(pixelCount * shape)), 1), Math.round(pixelCount));
    const height = Math.max(Math.round(pixelCount / width), 1);
    return draw(pdfium, width, height, inColour, (bitmap) => {
      pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS);
      if (withFields) drawFields(pdfium, page, bitmap, width);
    });
  });
  if (!image) throw new Error(`page ${number} cannot be drawn`);
  return image;
}

function draw(
  pdfium: Pdfium,
  width: number,
  height: number,
  inColour: boolean,
  paint: (bitmap: number) => void,
): GreyImage {
  const stride = inColour ? 3 * width : width;
  const buffer = pdfium.allocate(stride * height);
  const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, inColour ? BITMAP.colour : BITMAP.grey, buffer, stride);
  pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  paint(bitmap);
  const pixels = pdfium.heap().slice(buffer, buffer + stride * height);
  pdfium.FPDFBitmap_Destroy(bitmap);
  pdfium.free(buffer);
  return { pixels, width, height };
}

function drawFields(pdfium: Pdfium, page: number, bitmap: number, width: number): void {
  // It applies the page's own rotation and crop before this matrix.
  const scale = width / pdfium.FPDF_GetPageWidthF(page);
  const toPixels = Float32Array.of(scale, 0, 0, scale, 0, 0);
  eachShownAnnotation(pdfium, page, (annotation) => {
    if (pdfium.FPDFAnnot_GetSubtype(annotation) !== SUBTYPE.widget) return;
    pdfium.heap().set(new Uint8Array(toPixels.buffer), pdfium.out[0]);
    pdfium.EPDF_RenderAnnotBitmap(bitmap, page, annotation, NORMAL_APPEARANCE, pdfium.out[0], 0);
  });
}
