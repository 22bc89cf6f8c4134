import { quantile } from '../../core/collections.ts';
import type { Pdfium } from './pdfium.ts';
import type { Point } from './view.ts';

/** Each begins with an upright stem, which a level line at `height` crosses first. Lengths are in ems. */
const PROBES = [
  { letters: 'nrilhmuпнит', height: 0.22, thinnestBold: 0.112 },
  { letters: 'ITELPRHFDНПТ', height: 0.2, thinnestBold: 0.128 },
];
const LETTERS_MEASURED = 3;
/** What is wider is no stem, but a symbol or the box that stands for a missing glyph. */
const WIDEST_STEM = 0.3;
const SEGMENT_MOVE = 2;

/** Browsers and printer drivers give fonts names such as `CIDFont+F2`, so that only their letters tell the weight. */
export function hasBoldStems(pdfium: Pdfium, font: number): boolean {
  if (pdfium.FPDFFont_GetIsEmbedded(font) !== 1) return false;
  for (const { letters, height, thinnestBold } of PROBES) {
    const stems: number[] = [];
    for (const letter of letters) {
      const stem = firstStemOf(pdfium, pdfium.FPDFFont_GetGlyphPath(font, letter.codePointAt(0)!, 1), height);
      if (stem > 0 && stem < WIDEST_STEM && stems.push(stem) === LETTERS_MEASURED) break;
    }
    if (stems.length > 1) return quantile(stems, 0.5) >= thinnestBold;
  }
  return false;
}

/** The control points of curves are taken for corners, which is exact enough beside a straight stem. */
function firstStemOf(pdfium: Pdfium, outline: number, height: number): number {
  const [x, y] = pdfium.out;
  const crossings: number[] = [];
  let last: Point | undefined;
  for (let index = 0, count = outline && pdfium.FPDFGlyphPath_CountGlyphSegments(outline); index < count; index++) {
    const segment = pdfium.FPDFGlyphPath_GetGlyphPathSegment(outline, index);
    pdfium.FPDFPathSegment_GetPoint(segment, x, y);
    const point = { x: pdfium.floatAt(x), y: pdfium.floatAt(y) };
    if (last && last.y < height !== point.y < height && pdfium.FPDFPathSegment_GetType(segment) !== SEGMENT_MOVE)
      crossings.push(last.x + ((point.x - last.x) * (height - last.y)) / (point.y - last.y));
    last = point;
  }
  const [left = 0, right = 0] = crossings.sort((a, b) => a - b);
  return right - left;
}
