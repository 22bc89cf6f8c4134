import { median, splitWhere } from '../../core/collections.ts';
import type { PlacedPage, PlacedWord } from '../../layout/placed-words.ts';
import { boundsOf, scaled } from '../../core/geometry.ts';
import { charactersIn, confidenceOf, textOf, type OcrLine } from './lines.ts';
import type { Scan } from './prepare-scan.ts';
import { measureStyle, type TypeStyle } from './type-style.ts';

type StyledLine = OcrLine & TypeStyle;

/** Resolution tags cannot be trusted, so a page gets the scale at which its usual text has this size in points. */
const BODY_SIZE = 10;
/** In ems: the box of a word in a PDF's text layer. */
const BOX = { above: 0.88, below: 0.22 };
/** Sizes that differ by a smaller factor are one size, measured twice. */
const SAME_SIZE = 1.13;
/** A new paragraph starts where the size changes by this factor, or the step to the next line is this much longer than usual. */
const PARAGRAPH = { size: 1.25, step: 1.35 };
/** How much heavier than the page's usual strokes those of bold type are. */
const BOLD = 1.25;

/** The page in the form that the layout also takes from a PDF's text layer. */
export function placeWords(scan: Scan, read: readonly OcrLine[]): Omit<PlacedPage, 'source'> {
  const lines = read.map((line): StyledLine => ({ ...line, ...measureStyle(scan, line) }));
  const body = { em: usual(lines, 'em') || scan.letterHeight, weight: usual(lines, 'weight') };
  const isBold = (line: StyledLine): boolean => line.weight > BOLD * body.weight;
  const scale = BODY_SIZE / body.em;

  let lineNumber = 0;
  const words = paragraphsOf(lines, isBold).flatMap((own, paragraph) => {
    const measured = usual(own, 'em');
    const em = factorBetween(measured, body.em) < SAME_SIZE ? body.em : measured;
    return own.flatMap((line): PlacedWord[] => {
      const style = {
        fontSize: em * scale,
        bold: isBold(line),
        ocr: { block: line.block, paragraph, line: lineNumber++ },
      };
      if (line.turned)
        return [
          {
            ...scaled(boundsOf(line.words), scale),
            ...style,
            text: textOf(line.words),
            confidence: confidenceOf(line.words),
            turned: true,
          },
        ];
      const [y0, y1] = [line.baseline - BOX.above * em, line.baseline + BOX.below * em];
      return line.words.map(({ x0, x1, text, confidence }) => ({
        ...scaled({ x0, y0, x1, y1 }, scale),
        ...style,
        text,
        confidence,
      }));
    });
  });
  const rules = scan.rules.map((rule) => scaled(rule, scale));
  return {
    width: scan.image.width * scale,
    height: scan.image.height * scale,
    words,
    rules,
    toShown: (rect) => scan.toShown(scaled(rect, 1 / scale)),
  };
}

/** Tesseract's paragraphs, cut further at a change of type or a gap: it often leaves a heading in the text below. */
function paragraphsOf(lines: readonly StyledLine[], isBold: (line: StyledLine) => boolean): StyledLine[][] {
  const stepTo = (above: StyledLine, line: StyledLine): number =>
    (line.baseline - above.baseline) / Math.min(above.em, line.em);
  const steps = lines.flatMap((line, at) =>
    lines[at - 1]?.paragraph === line.paragraph ? [stepTo(lines[at - 1]!, line)] : [],
  );
  const usualStep = median(steps, Number);
  return splitWhere(lines, (above, line) => {
    if (above.paragraph !== line.paragraph || above.block !== line.block) return true;
    if (/^\p{Ll}/u.test(textOf(line.words))) return false;
    const changesWeight = isBold(above) !== isBold(line) && factorBetween(above.weight, line.weight) > BOLD;
    return (
      changesWeight ||
      factorBetween(above.em, line.em) > PARAGRAPH.size ||
      stepTo(above, line) > PARAGRAPH.step * usualStep
    );
  });
}

function usual(lines: readonly StyledLine[], key: 'em' | 'weight'): number {
  return median(
    lines,
    (line) => line[key],
    (line) => charactersIn(line.words),
  );
}

function factorBetween(a: number, b: number): number {
  return Math.max(a, b) / Math.min(a, b);
}
