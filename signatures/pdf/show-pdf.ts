import { setImmediate } from 'node:timers/promises';
import type { BlankLine } from '../../core/signature-report.ts';
import { sum } from '../../core/collections.ts';
import { areaOf, fromBox, intersects, scaled } from '../../core/geometry.ts';
import type { GreyImage } from '../../core/grey-image.ts';
import { checkPageCount, corrupt, withDocument, type PdfDocument } from '../../formats/pdf/document.ts';
import { checkPictureSizes, render } from '../../formats/pdf/render.ts';
import type { SignatureContext } from '../findings.ts';
import { whyIllegible } from '../handwritten/page-look.ts';
import type { Place, Searched, ShowFile, Surface } from '../shown-file.ts';
import { mayHoldMark } from '../typed/marks.ts';
import { freehandAreasOf, type FreehandAreas } from './freehand-areas.ts';
import { textOf } from './page-text.ts';

/** A page whose pictures cover this much of it has its lines in them. */
const SCANNED_SHARE = 0.5;
const POINTS_AN_INCH = 72;

export const showPdf: ShowFile = (bytes, context, work) =>
  withDocument(bytes, (document) => {
    checkPageCount(document.pageCount, context.settings.maxPages);
    const kinds = new Map<number, 'typeset' | 'scanned'>();

    function* surfaces(): Generator<Surface> {
      for (let page = document.pageCount; page >= 1; page--) {
        const content = freehandAreasOf(document, page);
        context.progress();
        if (content?.areas.length === 0) {
          kinds.set(page, 'typeset');
          continue;
        }
        yield {
          page,
          async search() {
            if (!content) throw corrupt('the page cannot be read');
            const found = await searchPage(document, page, content, context);
            kinds.set(page, isScanned(content) ? 'scanned' : 'typeset');
            return found;
          },
        };
      }
    }

    async function blankLines(taken: Place[]): Promise<BlankLine[]> {
      const lines: BlankLine[] = [];
      for (const [page, kind] of [...kinds].reverse()) {
        lines.push(...(await (kind === 'typeset' ? typesetLines : scannedLines)(document, page, taken, context)));
        context.progress();
        await setImmediate();
      }
      return lines;
    }

    async function pagesToRead(): Promise<number[]> {
      const numbers: number[] = [];
      for (const [page, kind] of [...kinds].reverse()) {
        const needsOcr = kind === 'scanned' && context.settings.ocr.enable;
        if (mayHoldMark(textOf(document, page)) || (needsOcr && (await scanMayShowTypedMark(document, page, context))))
          numbers.push(page);
        context.progress();
        await setImmediate();
      }
      return numbers;
    }

    return work({ surfaces: surfaces(), pagesToRead, blankLines });
  });

async function searchPage(
  document: PdfDocument,
  page: number,
  content: FreehandAreas,
  context: SignatureContext,
): Promise<Searched> {
  const { detectInDrawings, detectOnScan, SEEN_PIXELS } = await import('../handwritten/detector.ts');
  const { LEAST_SCAN_DENSITY, pixelsForCloseLook, withCloseLook } = await import('../handwritten/large-pages.ts');
  checkPictureSizes(content, page, context.settings.maxUnpackedBytes);
  const draw = drawing(document, page);
  const image = draw(SEEN_PIXELS);
  const isScan = isScanned(content);
  const drawn = content.areas.map((area) => scaled(area, image.width / content.width));
  let marks = await (isScan ? detectOnScan(image, context) : detectInDrawings(image, drawn, context));

  const squareInches = (content.width * content.height) / POINTS_AN_INCH ** 2;
  const ownPixels = sum(content.pictures, ({ pixels }) => pixels);
  const pixels = pixelsForCloseLook(squareInches);
  if (pixels && (!isScan || ownPixels >= squareInches * LEAST_SCAN_DENSITY ** 2))
    marks = await withCloseLook(marks, draw(pixels), context, content);
  return {
    // What is set in a font is no handwriting, whatever it looks like.
    marks: marks
      .filter(({ box }) => content.areas.some((area) => intersects(area, fromBox(box, content))))
      .map((mark) => ({ page, ...mark })),
    // Under text of its own, a picture is a background, and may be as soft as it likes.
    illegible: isScan && textOf(document, page).trim() === '' ? whyIllegible(image, ownPixels) : undefined,
  };
}

function isScanned({ pictures, width, height }: FreehandAreas): boolean {
  return sum(pictures, areaOf) > SCANNED_SHARE * width * height;
}

async function scanMayShowTypedMark(document: PdfDocument, page: number, context: SignatureContext): Promise<boolean> {
  return (await import('../typed/scanned-marks.ts')).mayShowTypedMark(drawing(document, page), context);
}

async function typesetLines(document: PdfDocument, page: number, taken: Place[]): Promise<BlankLine[]> {
  return (await import('../lines/typeset-lines.ts')).blankLinesOfPdfPage(document, page, taken);
}

async function scannedLines(
  document: PdfDocument,
  page: number,
  taken: Place[],
  context: SignatureContext,
): Promise<BlankLine[]> {
  const { blankLinesOfScan, LINE_SEARCH_PIXELS } = await import('../lines/scanned-lines.ts');
  const finer = drawing(document, page);
  return blankLinesOfScan({ page, image: finer(LINE_SEARCH_PIXELS), finer }, taken, context);
}

function drawing(document: PdfDocument, page: number): (pixels: number) => GreyImage {
  return (pixels) => render(document, page, pixels, { withFields: true });
}
