import { setImmediate } from 'node:timers/promises';
import type { BlankLine, HandwrittenSignature } from '../../core/signature-report.ts';
import { areaOf, boundsOf, fromBox, grown, intersects, scaled } from '../../core/geometry.ts';
import { checkPageCount, corrupt, withDocument, type PdfDocument } from '../../formats/pdf/document.ts';
import { checkPictureSizes, render } from '../../formats/pdf/render.ts';
import type { SignatureContext } from '../findings.ts';
import type { Place, ShowFile, Surface } from '../shown-file.ts';
import { freehandAreasOf, type FreehandAreas } from './freehand-areas.ts';

/** In the detector's pixels: how much of the page around the pictures and curves it gets to see. */
const SURROUNDINGS = 80;
/** A page whose pictures cover this much of it has its lines in them. */
const SCANNED_SHARE = 0.5;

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
            const pictured = content.pictures.reduce((sum, picture) => sum + areaOf(picture), 0);
            kinds.set(page, pictured > SCANNED_SHARE * content.width * content.height ? 'scanned' : 'typeset');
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

    return work({ surfaces: surfaces(), blankLines });
  });

async function searchPage(
  document: PdfDocument,
  page: number,
  content: FreehandAreas,
  context: SignatureContext,
): Promise<HandwrittenSignature[]> {
  const { detectOnPage, SEEN_PIXELS } = await import('../handwritten/detector.ts');
  checkPictureSizes(content, page, context.settings.maxUnpackedBytes);
  const image = render(document, page, SEEN_PIXELS, { withFields: true });
  const window = grown(scaled(boundsOf(content.areas), image.width / content.width), SURROUNDINGS);
  // What is set in a font is no handwriting, whatever it looks like.
  return (await detectOnPage(image, context, window))
    .filter(({ box }) => content.areas.some((area) => intersects(area, fromBox(box, content))))
    .map((mark) => ({ page, ...mark }));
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
  const finer = (pixels: number) => render(document, page, pixels, { withFields: true });
  return blankLinesOfScan({ page, image: finer(LINE_SEARCH_PIXELS), finer }, taken, context);
}
