import { Refusal } from '../../core/errors.ts';
import type { GreyImage } from '../image/grey-image.ts';
import { eachShownAnnotation, SUBTYPE } from './annotations.ts';
import { withPage, type PdfDocument } from './document.ts';
import { areaOf } from '../../core/geometry.ts';
import type { Pdfium } from './pdfium.ts';
import type { PdfPage } from './place-page.ts';

const BITMAP = { grey: 1, colour: 2 };
const NORMAL_APPEARANCE = 0;
const WHITE = 0xffffffff;
const WITH_ANNOTATIONS = 1;
/** In pixels a point. */
const PRINT_SCALE = 300 / 72;
const PREVIEW_PIXELS = 250_000;
const PIXELS = { least: 3e6, most: 20e6 };

/** The page as a viewer shows it, at the resolution of its scan if it has one, or else at 300 dpi. */
export function renderForOcr(document: PdfDocument, number: number, page: PdfPage): GreyImage {
  const area = page.width * page.height;
  // Copiers store a page as a coarse background and a fine layer of text.
  const scans = page.pictures.filter((picture) => areaOf(picture) > area / 2);
  const density = scans.reduce((most, scan) => Math.max(most, scan.pixels / areaOf(scan)), 0);
  const isAlone = page.pictures.length === 1 && page.outlines === 0;
  const pixels = area * (density && isAlone ? density : Math.max(density, PRINT_SCALE ** 2));
  return render(document, number, Math.min(Math.max(pixels, PIXELS.least), PIXELS.most));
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
    const stride = inColour ? 3 * width : width;
    const buffer = pdfium.allocate(stride * height);
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, inColour ? BITMAP.colour : BITMAP.grey, buffer, stride);
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS);
    if (withFields) drawFields(pdfium, page, bitmap, width);
    const pixels = pdfium.heap().slice(buffer, buffer + stride * height);
    pdfium.FPDFBitmap_Destroy(bitmap);
    pdfium.free(buffer);
    return { pixels, width, height };
  });
  if (!image) throw new Error(`page ${number} cannot be drawn`);
  return image;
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
