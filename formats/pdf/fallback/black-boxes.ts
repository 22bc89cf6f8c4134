// Draws a page with the second parser, and leaves out the letters in whose place it is black.
import { splitWhere, sum } from '../../../core/collections.ts';
import type { Rect } from '../../../core/geometry.ts';
import { REDACTED } from '../../marks.ts';
import { isBlack } from '../patch.ts';
import { lettersOf, type Letter } from './letters.ts';
import type { PdfjsDocument, PdfjsPage, Viewport } from './pdfjs.ts';

/** In pixels a point. */
const SCALE = 3;
const MOST_PIXELS = 6e6;
const WITHOUT_ANNOTATIONS = 0;
const LEAST_BLACK_SHARE = 0.97;
/** In ems. A bold `i` and its neighbours may fill what is narrower. */
const NARROWEST_BOX = 0.4;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const RIGHT_TO_LEFT =
  /(?:(?=\p{L})[\p{Script=Arabic}\p{Script=Hebrew}](?: (?=[\p{Script=Arabic}\p{Script=Hebrew}]))?)+/gu;

/** The page's lines with a mark for each black box, and the text under the boxes. Nothing if no box covers any. */
export async function redactedText(
  document: PdfjsDocument,
  number: number,
): Promise<{ shown: string; covered: string } | undefined> {
  const page = await document.getPage(number);
  try {
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: Math.min(SCALE, Math.sqrt(MOST_PIXELS / (width * height))) });
    const isBlackAt = await draw(document, page, viewport);
    const operations = await page.getOperatorList({ annotationMode: WITHOUT_ANNOTATIONS });
    const letters = lettersOf(operations, page, viewport.transform).filter(
      ({ core }) => core.x1 >= 0 && core.y1 >= 0 && core.x0 <= viewport.width && core.y0 <= viewport.height,
    );
    const onBlack = onBlackAmong(letters, isBlackAt);
    const stretches = splitWhere(letters, (a, b) => onBlack.has(a) !== onBlack.has(b) || b.gap === '\n');
    const covered = new Set(stretches.filter((stretch) => onBlack.has(stretch[0]!) && isBoxed(stretch)));
    if (covered.size === 0) return undefined;
    const shown = stretches.flatMap((stretch) => (covered.has(stretch) ? { ...stretch[0]!, text: REDACTED } : stretch));
    return { shown: textOf(shown), covered: [...covered].map(textOf).join(' ') };
  } finally {
    page.cleanup();
  }
}

/** Gives the function that tells whether an area of the page is black. */
async function draw(
  { canvasFactory }: PdfjsDocument,
  page: PdfjsPage,
  viewport: Viewport,
): Promise<(area: Rect) => boolean> {
  const [width, height] = [Math.ceil(viewport.width), Math.ceil(viewport.height)];
  const surface = canvasFactory.create(width, height);
  await page.render({ canvas: surface.canvas, viewport }).promise;
  const { data } = surface.context.getImageData(0, 0, width, height);
  canvasFactory.destroy(surface);

  return ({ x0, y0, x1, y1 }) => {
    const [[left, right], [top, bottom]] = [pixelsBetween(x0, x1, width), pixelsBetween(y0, y1, height)];
    let black = 0;
    for (let y = top; y < bottom; y++) {
      for (let at = 4 * (y * width + left); at < 4 * (y * width + right); at += 4)
        if (isBlack((data[at]! << 16) | (data[at + 1]! << 8) | data[at + 2]!)) black++;
    }
    return black >= LEAST_BLACK_SHARE * (right - left) * (bottom - top);
  };
}

/** At least one. Those that an edge cuts are left out, since the edge of a box is grey there. */
function pixelsBetween(from: number, to: number, count: number): [number, number] {
  const first = Math.min(Math.max(Math.ceil(from), 0), count - 1);
  return [first, Math.max(Math.min(Math.floor(to), count), first + 1)];
}

/** Light letters on a dark band leave it black if there is no font to draw them, which shows in that none of them is seen. */
function onBlackAmong(letters: Letter[], isBlackAt: (area: Rect) => boolean): Set<Letter> {
  const onBlack = new Set(letters.filter(({ core }) => isBlackAt(core)));
  const doubtful = letters.filter(({ font, colour }) => font.missingFile && colour !== undefined && isLight(colour));
  const drawn = new Set(doubtful.filter((letter) => !onBlack.has(letter)).map(({ font }) => font));
  for (const letter of doubtful) if (!drawn.has(letter.font)) onBlack.delete(letter);
  return onBlack;
}

function isLight(colour: number): boolean {
  return 0.3 * (colour >> 16) + 0.6 * ((colour >> 8) & 0xff) + 0.1 * (colour & 0xff) > 140;
}

/** A white full stop leaves its core black, and one letter of a scan's text layer may fall between two that are printed. */
function isBoxed(stretch: Letter[]): boolean {
  const count = stretch.filter(({ text }) => WORD_CHARACTER.test(text)).length;
  return count >= (stretch[0]!.colour === undefined ? 2 : 1) && sum(stretch, ({ width }) => width) >= NARROWEST_BOX;
}

/** Arabic and Hebrew are drawn from the left, as all text is. */
function textOf(letters: Letter[]): string {
  return letters
    .map(({ gap, text }) => gap + text)
    .join('')
    .replace(RIGHT_TO_LEFT, (run) => [...run].reverse().join(''))
    .trim();
}
