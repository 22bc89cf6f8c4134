import { crop, type GreyImage } from '../image/grey-image.ts';
import { boundsOf, centreX, clipped, gapX, heightOf, type Rect } from '../../core/geometry.ts';
import type { OcrLine, OcrWord } from './lines.ts';
import { characterMarks, type Mark } from './marks.ts';
import type { Scan } from './prepare-scan.ts';

const BARE_NUMBER = /^([$€£(]?)(\d{2,})\)?$/;
// In heights of a digit.
const WIDEST_SPACE = 0.9;
/** From the middle of a digit to that of the next, with a point between them. */
const MIN_STEP = 0.95;
const POINT = { top: -0.22, bottom: 0.03 };
const COMMA_TAIL = { top: 0.12, bottom: 0.25 };

/** The step over a point, as a multiple of the number's shortest. */
const MIN_STEP_GAIN = 1.3;
/** A point is so small that it comes out lighter than the digits. */
const FAINT_INK = 205;

/** Tesseract overlooks small decimal points, and is sure of `325` where the page says `32.5`. */
export function restoreDecimalPoints({ image, marksAt }: Scan, lines: readonly OcrLine[]): OcrLine[] {
  const mended = (word: OcrWord): OcrWord => ({ ...word, text: withPoint(word, marksAt(word), image) });
  return lines.map((line) => {
    const words: OcrWord[] = [];
    for (const word of line.words) {
      const before = words.at(-1);
      // The point may have been read as a space.
      const isNear = before && gapX(before, word) < WIDEST_SPACE * heightOf(word);
      const joined = isNear && mended({ ...word, ...boundsOf([before, word]), text: before.text + word.text });
      if (joined && ['.', ','].some((point) => joined.text === before.text + point + word.text))
        words[words.length - 1] = joined;
      else words.push(mended(word));
    }
    return { ...line, words };
  });
}

/** Only where each character has a mark of its own. Before three digits it could be a comma that has lost its tail. */
function withPoint(word: OcrWord, marks: readonly Mark[], image: GreyImage): string {
  const [, sign = '', number] = BARE_NUMBER.exec(word.text) ?? [];
  const characters = characterMarks(word, marks, 0.5);
  if (!number || characters.length !== word.text.length) return word.text;

  const digits = characters.slice(sign.length, sign.length + number.length);
  const steps = digits.slice(1).map((digit, at) => centreX(digit) - centreX(digits[at]!));
  const place = steps.indexOf(Math.max(...steps)) + 1;
  const [left, right] = [digits[place - 1]!, digits[place]!];
  const least = steps.length > 1 ? MIN_STEP_GAIN * Math.min(...steps) : MIN_STEP * heightOf(right);
  const hasInk = ({ top, bottom }: typeof POINT): boolean =>
    isInked(image, {
      x0: left.x1 + 2,
      x1: right.x0 - 2,
      y0: right.y1 + top * heightOf(right),
      y1: right.y1 + bottom * heightOf(right),
    });
  const isClearAbove = !hasInk({ top: -1, bottom: -0.4 });
  if (digits.length - place > 2 || steps[place - 1]! < least || !hasInk(POINT) || !isClearAbove) return word.text;
  return (
    word.text.slice(0, sign.length + place) + (hasInk(COMMA_TAIL) ? ',' : '.') + word.text.slice(sign.length + place)
  );
}

function isInked(image: GreyImage, area: Rect): boolean {
  const inside = clipped(area, image);
  return inside.x1 > inside.x0 && inside.y1 > inside.y0 && crop(image, inside).pixels.some((grey) => grey < FAINT_INK);
}
