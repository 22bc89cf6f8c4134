import { sum } from '../../core/collections.ts';
import {
  areaOf,
  fromBox,
  heightOf,
  indexRects,
  intersects,
  middleOf,
  overlapX,
  overlapY,
  toBox,
  turnedBox,
  widthOf,
  grown,
  type Rect,
} from '../../core/geometry.ts';
import type { Degradation } from '../../core/issues.ts';
import type { Box } from '../../core/page-model.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { withInserted } from '../../layout/insert-blocks.ts';
import { placeBlocks } from '../../layout/lay-out-page.ts';
import { phrasesOf } from '../../layout/lines.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';
import { movedInto } from '../../layout/shown.ts';
import type { OcrPage } from '../../ocr/read-picture.ts';
import { findWordShapes, PROBE_PIXELS } from '../../ocr/word-shapes.ts';
import { EmbeddedPicture, layOutPicture } from '../ocr/embedded-picture.ts';
import type { RecognisedPage } from '../ocr/recognise-page.ts';
import type { ReaderContext } from '../reader.ts';
import { barePictureDecoder, type DecodeBarePicture } from './bare-pictures.ts';
import type { OpenPage, PageReading } from './page-reading.ts';
import type { PictureArea } from './picture-areas.ts';
import { areaRendererOf, type RenderArea } from './render.ts';
import { isOfLayer, isWorseThan, lettersOf } from './text-layer.ts';

interface ReadArea extends RecognisedPage {
  area: PictureArea;
  /** The words of the page that its blocks replace or hold. */
  taken: PlacedWord[];
  replacesLayer: boolean;
}

/** Fewer hidden words over a picture are no text layer. */
const WORDS_OF_LAYER = 5;
const SAMPLE_LINES = 5;
/** A value that is typed on a scanned form is within this factor of the size of the form's own letters. */
const LIKE_SIZE = 1.7;

const NEEDS_OCR: Degradation = {
  code: 'needs-ocr',
  message: 'A picture on the page seems to show text, and OCR is turned off. Set ocr.enable to read it.',
};

/** Reads a page that has text of its own, and adds the text of its pictures in their places. */
export async function readWithPictures(
  open: OpenPage,
  areas: readonly PictureArea[],
  context: ReaderContext,
): Promise<PageReading> {
  const { page } = open;
  const read: ReadArea[] = [];
  const hasInvisibleText = page.glyphs.some(({ style }) => style.invisible);
  const render = areaRendererOf(open);
  const decodeBare = barePictureDecoder(open.document, open.handle);
  let isUnread = false;
  for (const area of areas) {
    const inside = page.words.filter((word) => intersects(middleOf(word), area));
    const mayHaveLayer = hasInvisibleText && inside.length > 0;
    // With no OCR to check it, the text that another program has put behind a scan is trusted.
    if (mayHaveLayer && !context.settings.ocr.enable) continue;
    const quick = mayHaveLayer ? 'unknown' : await lookQuickly(open, area, decodeBare);
    context.progress();
    if (quick === 'no-text') continue;
    const isBarred = quick === 'text' && !(context.settings.ocr.enable && context.pages.askForOcr());
    const result = isBarred ? 'unread' : await readArea(open, area, inside, render, context);
    if (result === 'unread') {
      isUnread = true;
      break;
    }
    if (result) read.push(result);
  }

  const taken = new Set(read.flatMap((picture) => picture.taken));
  let blocks: FoundBlock[] = placeBlocks({ ...page, words: page.words.filter((word) => !taken.has(word)) });
  if (read.length === 0)
    return { blocks, method: 'text', issues: isUnread ? [NEEDS_OCR] : [], ...(isUnread && { reason: 'needs-ocr' }) };
  for (const picture of read) blocks = withPicture(blocks, picture, open);
  return {
    blocks,
    method: 'ocr',
    reason: read.some(({ replacesLayer }) => replacesLayer) ? 'poor-text-layer' : 'pasted-scan',
    confidence: Math.min(...read.map(({ confidence }) => confidence)),
    issues: read
      .flatMap(({ issues }) => issues)
      .filter((issue, at, all) => all.findIndex(({ code }) => code === issue.code) === at),
  };
}

/** Whether a picture seems to show text, where that can be told without drawing the page. */
async function lookQuickly(
  { page }: OpenPage,
  area: PictureArea,
  decodeBare: DecodeBarePicture,
): Promise<'text' | 'no-text' | 'unknown'> {
  // Letters may be drawn over it with a pen.
  if (page.figures?.some((figure) => intersects(figure, area))) return 'unknown';
  const bare = await decodeBare(turnedBox(toBox(area, page), page.shownAt), Math.min(area.pixels, PROBE_PIXELS));
  if (!bare) return 'unknown';
  if (await findWordShapes(bare.image)) return 'text';
  return bare.mayHaveMask ? 'unknown' : 'no-text';
}

async function readArea(
  open: OpenPage,
  area: PictureArea,
  inside: PlacedWord[],
  render: RenderArea,
  context: ReaderContext,
): Promise<ReadArea | 'unread' | undefined> {
  const { page } = open;
  const frame = turnedBox(toBox(area, page), page.shownAt);
  const boxInPicture = (word: Rect): Box => {
    const rect = { x0: word.x0 - area.x0, y0: word.y0 - area.y0, x1: word.x1 - area.x0, y1: word.y1 - area.y0 };
    return turnedBox(toBox(rect, { width: widthOf(area), height: heightOf(area) }), page.shownAt);
  };
  const probePixels = Math.min(area.pixels, PROBE_PIXELS);
  const image = render(frame, probePixels, false);
  const picture = await EmbeddedPicture.withText(image, context, () =>
    probePixels < area.pixels ? render(frame, area.pixels, false) : image,
  );
  if (!picture) return undefined;

  const mayHaveLayer = inside.length >= WORDS_OF_LAYER && page.glyphs.some(({ style }) => style.invisible);
  const withText = mayHaveLayer ? render(frame, probePixels, true) : undefined;
  const hidden = withText ? inside.filter((word) => isOfLayer(boxInPicture(word), withText, image)) : [];
  const hasLayer = hidden.length >= WORDS_OF_LAYER;
  if (!context.settings.ocr.enable) return hasLayer ? undefined : 'unread';
  if (!context.pages.askForOcr()) return 'unread';
  if (hasLayer && !isWorseThan(hidden, await picture.sample(SAMPLE_LINES))) return undefined;

  const text = await picture.read();
  const layer = new Set(hasLayer ? hidden : []);
  const shown = inside.filter((word) => !layer.has(word));
  const { own, filledIn } = text.page
    ? sortOut(text.page, shown, boxInPicture)
    : { own: undefined, filledIn: new Map<PlacedWord, PlacedWord>() };
  const laidOut = layOutPicture({ ...text, page: own }, [...filledIn.values()]);
  if (!laidOut) return undefined;

  const isWholePage = areaOf(area) === page.width * page.height;
  const blocks = isWholePage ? laidOut.blocks : movedInto(laidOut.blocks, frame);
  for (const block of isWholePage ? [] : blocks) if (block.kind === 'table') block.table.uprightBox = toBox(area, page);
  return { ...laidOut, blocks, area, taken: [...layer, ...filledIn.keys()], replacesLayer: hasLayer };
}

/**
 * Sorts out the words that are typed over a picture. `own` is the picture without the words that these repeat.
 * `filledIn` leads from the values that are typed into a scanned form to their places in it, so that each stays by its label.
 */
function sortOut(
  scan: OcrPage,
  typed: readonly PlacedWord[],
  boxInPicture: (word: Rect) => Box,
): { own: OcrPage; filledIn: Map<PlacedWord, PlacedWord> } {
  const scannedAt = indexRects(scan.words, scan.height / 32);
  const moved = new Map(
    typed.map((word) => {
      const rect = scan.fromShown(boxInPicture(word));
      return [
        word,
        { ...word, ...rect, fontSize: (word.fontSize * heightOf(rect)) / heightOf(word), drawnAt: undefined },
      ];
    }),
  );
  const repeats = (a: PlacedWord, b: PlacedWord): boolean =>
    lettersOf(a.text) === lettersOf(b.text) || overlapX(a, b) * overlapY(a, b) > 0.7 * Math.max(areaOf(a), areaOf(b));
  const repeated = new Set(
    [...moved.values()].flatMap((word) => scannedAt(word).filter((other) => repeats(word, other))),
  );
  const own = { ...scan, words: scan.words.filter((word) => !repeated.has(word)) };

  const fits = (word: PlacedWord): boolean =>
    scannedAt(grown(word, 0, -heightOf(word) / 4)).every((other) => repeated.has(other)) &&
    scannedAt(grown(middleOf(word), scan.width, 0)).some(
      (label) =>
        !repeated.has(label) &&
        word.fontSize < LIKE_SIZE * label.fontSize &&
        label.fontSize < LIKE_SIZE * word.fontSize,
    );
  const phrases = own.words.length > typed.length ? phrasesOf(typed.filter(({ turned }) => !turned)) : [];
  const values = phrases
    .filter(({ words }) => words.every((word) => fits(moved.get(word)!)))
    .flatMap(({ words }) => words);
  return { own, filledIn: new Map(values.map((word) => [word, moved.get(word)!])) };
}

/** A picture with typed text on it, such as a stamped scan or a sheet with a letterhead, has no one place in that text. */
function withPicture(blocks: FoundBlock[], picture: ReadArea, { page }: OpenPage): FoundBlock[] {
  const frame = fromBox(turnedBox(toBox(picture.area, page), page.shownAt), { width: 1, height: 1 });
  const liesOnIt = ({ box }: FoundBlock): boolean =>
    box !== undefined && intersects(middleOf(fromBox(box, { width: 1, height: 1 })), frame);
  if (!blocks.some(liesOnIt)) return withInserted(blocks, picture.blocks, page.shownAt);
  const wordsIn = (some: FoundBlock[]): number => sum(some, ({ words = [] }) => words.length);
  const [many, few] =
    blocks.every(liesOnIt) && wordsIn(picture.blocks) > wordsIn(blocks)
      ? [picture.blocks, blocks]
      : [blocks, picture.blocks];
  return few.reduce((all, block) => withInserted(all, [block], page.shownAt), many);
}
