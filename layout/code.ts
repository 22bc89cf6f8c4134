import { shareOf, splitWhere } from '../core/collections.ts';
import { gapY, widthOf } from '../core/geometry.ts';
import { wordsIn, type Line, type Style } from './lines.ts';
import { paragraphOf, type Paragraph } from './paragraphs.ts';

const CODE_FONT = /courier|consol|menlo|monaco|mono(?!type)|nimbusmon|sourcecode|^cmtt|^sftt/i;
/** An address that is typed into a printed form is in such a font too. */
const CODE_SIGN = /[{}[\]=<>$]|\w\(|\w_\w|;$| --?[a-z]/;
const WIDEST_GAP_EMS = 3;
const MOST_SPACES = 80;

export function isInCodeFont({ font }: { font?: string }, body: Style): boolean {
  return CODE_FONT.test(font ?? '') && !CODE_FONT.test(body.font);
}

/** Joins the lines of each listing, which are too short and ragged to have been taken for one paragraph. */
export function withCodeJoined(paragraphs: Paragraph[], body: Style): Paragraph[] {
  const isTyped = (paragraph: Paragraph) =>
    !paragraph.table &&
    !paragraph.inMargin &&
    !paragraph.columnStarts &&
    isInCodeFont(paragraph, body) &&
    shareOf(wordsIn(paragraph.lines), (word) => isInCodeFont(word, body)) > 0.9;
  const areApart = (a: Paragraph, b: Paragraph) =>
    !isTyped(a) || !isTyped(b) || a.column !== b.column || gapY(a, b) > WIDEST_GAP_EMS * a.size;
  return splitWhere(paragraphs, areApart).flatMap((run) => {
    const lines = run.flatMap((paragraph) => paragraph.lines);
    const isCode = lines.length > 1 && isTyped(run[0]!) && lines.some(({ text }) => CODE_SIGN.test(text));
    return isCode ? { ...paragraphOf(lines, run[0]!.column), isCode } : run;
  });
}

/** With its line breaks, blank lines and indents. */
export function codeOf({ lines, x0: left, size }: Paragraph): string {
  const typed = ({ words }: Line) =>
    words.map((word, index) => {
      const spaces = Math.round(((word.x0 - (words[index - 1]?.x1 ?? left)) * word.text.length) / widthOf(word));
      return ' '.repeat(Math.min(Math.max(spaces || 0, Math.sign(index)), MOST_SPACES)) + word.text;
    });
  return lines
    .map((line, index) => (index > 0 && gapY(line, lines[index - 1]!) > size ? '\n' : '') + typed(line).join(''))
    .join('\n');
}
