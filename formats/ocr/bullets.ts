import { centreX, centreY, heightOf, widthOf } from '../../core/geometry.ts';
import type { OcrLine, OcrWord } from './lines.ts';
import type { Mark } from './marks.ts';
import type { Scan } from './prepare-scan.ts';

// In heights of the text beside it.
const SIZE = { min: 0.2, max: 0.7 };
const MAX_DISTANCE = 2.5;
/** Of its box. A disc fills 0.79. */
const MIN_FILL = 0.68;
const MAX_ASPECT = 1.35;

/** Tesseract has no bullet among its characters: it skips one, or reads `e`, `¢` or `®`. So they are found in the ink. */
export function restoreBullets({ marksAt }: Scan, lines: readonly OcrLine[]): OcrLine[] {
  return lines.map((line) => {
    const [first, second] = line.words;
    const text = first && first.text.length > 1 ? first : (second ?? first);
    if (!first || !text || line.turned) return line;
    const size = line.textHeight;
    const before = marksAt({ ...text, x0: Math.min(first.x0, text.x0 - MAX_DISTANCE * size), x1: text.x0 + 1 });
    const bullet = before.find((mark) => isBullet(mark, text, size));
    if (!bullet || before.some((mark) => mark !== bullet && mark.x1 <= text.x0 && mark.area > bullet.area / 2))
      return line;

    const { x0, x1 } = bullet;
    const rest = line.words.slice(first === text ? 0 : 1);
    // Where it was read as part of the word, it is the word's first character, unless Tesseract skipped it.
    if (centreX(bullet) > text.x0)
      rest[0] = { ...text, x0: x1 + size / 4, text: text.text.replace(/^[^\p{L}\p{N}]/u, '') };
    return { ...line, words: [{ ...text, x0, x1, text: '•', confidence: 1 }, ...rest] };
  });
}

function isBullet(mark: Mark, text: OcrWord, size: number): boolean {
  const [width, height] = [widthOf(mark), heightOf(mark)];
  const level = (centreY(mark) - text.y0) / heightOf(text);
  return (
    Math.min(width, height) > SIZE.min * size &&
    Math.max(width, height) < Math.min(SIZE.max * size, MAX_ASPECT * Math.min(width, height)) &&
    mark.area > MIN_FILL * width * height &&
    mark.runs <= height + 1 &&
    level > 0.25 &&
    level < 0.75
  );
}
