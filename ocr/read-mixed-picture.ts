import { sum } from '../core/collections.ts';
import {
  boundsOf,
  clipped,
  fromBox,
  groupRects,
  grown,
  heightOf,
  indexRects,
  middleOf,
  overlapX,
  widthOf,
  type Rect,
} from '../core/geometry.ts';
import { crop, greyAtShare, WHITE, type GreyImage } from '../core/grey-image.ts';
import type { PlacedWord } from '../layout/placed-words.ts';
import { readPicture, type OcrContext, type OcrPage, type PictureText } from './read-picture.ts';
import type { WordShapes } from './word-shapes.ts';

/** A word with less confidence may be the remains of one that stood on a dark or restless ground. */
const SURE_WORD = 0.6;
/** A picture with more letters than this is a page with a photograph, and not a photograph with some words. */
const MOST_LETTERS_IN_PHOTO = 150;
/** A patch reaches this far beyond its letters, in their heights: along the line, and across it. */
const PATCH = { along: 1.6, across: 0.35 };
/** What is this near to the ground of a patch, as a share of its contrast, becomes white. */
const NEAR_GROUND = 0.15;

/**
 * Reads a chart, a screenshot or a photograph, whose words may stand on grounds of any grey. Those that a plain reading
 * misses are copied onto white paper, each against its own ground, and read there.
 */
export async function readMixedPicture(
  picture: GreyImage,
  shapes: WordShapes,
  context: OcrContext,
): Promise<PictureText> {
  const isPhoto = shapes.isMostlyTexture && shapes.letters < MOST_LETTERS_IN_PHOTO;
  const plain = isPhoto ? undefined : await readPicture(picture, context, { seemsLevel: shapes.isLevel });
  if (plain?.missingLanguage) return plain;
  const sureAt = indexRects(
    sureWordsOf(plain?.page).map((word) => fromBox(plain!.page!.toShown(word), picture)),
    Math.max(picture.width, picture.height) / 16,
  );
  const missed = shapes.words
    .map((box) => fromBox(box, picture))
    .filter((shape) => sum(sureAt(shape), (word) => overlapX(word, shape)) < widthOf(shape) - heightOf(shape) / 2);
  if (plain && missed.length === 0) return plain;

  const more = await readPicture(onPaper(picture, missed), context, { mayBeTexture: true, seemsLevel: shapes.isLevel });
  const words = sureWordsOf(more.page).filter(({ text }) => /[\p{L}\p{N}]{2}/u.test(text));
  if (!more.page || words.length === 0) return plain ?? { unreadLetters: 0, isBlank: false };
  const found = { ...more.page, words };
  if (!plain?.page) return { page: found, unreadLetters: 0, isBlank: false };
  const gain = sum(words, ({ text }) => text.length);
  const page =
    gain > sum(sureWordsOf(plain.page), ({ text }) => text.length)
      ? merged(found, plain.page)
      : merged(plain.page, found);
  return { ...plain, page, unreadLetters: Math.max(0, plain.unreadLetters - gain) };
}

function sureWordsOf(page: OcrPage | undefined): PlacedWord[] {
  return page?.words.filter(({ confidence = 0 }) => confidence >= SURE_WORD) ?? [];
}

/** In the frame of the first. Of two words at one place, that with more sure letters stays. */
function merged(page: OcrPage, other: OcrPage): OcrPage {
  const move = <Item extends Rect>(item: Item): Item => ({ ...item, ...page.fromShown(other.toShown(item)) });
  const moved = other.words.map((word): PlacedWord => {
    const there = move(word);
    return { ...there, fontSize: (word.fontSize * heightOf(there)) / heightOf(word), shownAs: word.shownAs?.map(move) };
  });
  const worthOf = ({ text, confidence = 0 }: PlacedWord): number => confidence * text.length;
  const all = [...page.words, ...moved];
  const [ownAt, movedAt] = [page.words, moved].map((words) => indexRects(words, page.height / 16));
  const isBeaten = (word: PlacedWord, at: number): boolean =>
    (at < page.words.length ? movedAt! : ownAt!)(middleOf(word)).some(
      (rival) => worthOf(rival) > worthOf(word) || (worthOf(rival) === worthOf(word) && at >= page.words.length),
    );
  return { ...page, words: all.filter((word, at) => !isBeaten(word, at)) };
}

/** A white sheet of the picture's size, with only these words on it, in black. */
function onPaper(picture: GreyImage, shapes: readonly Rect[]): GreyImage {
  const paper = new Uint8Array(picture.pixels.length).fill(WHITE);
  const patchOf = (shape: Rect): Rect => {
    const size = Math.min(widthOf(shape), heightOf(shape));
    return widthOf(shape) >= heightOf(shape)
      ? grown(shape, PATCH.along * size, PATCH.across * size)
      : grown(shape, PATCH.across * size, PATCH.along * size);
  };
  const isLevel = (a: Rect, b: Rect): boolean =>
    Math.abs(a.y0 + a.y1 - b.y0 - b.y1) < Math.min(heightOf(a), heightOf(b));
  for (const group of groupRects(shapes, Math.max(picture.width, picture.height) / 16, patchOf, isLevel)) {
    const area = clipped(boundsOf(group.map(patchOf)), picture);
    const { pixels, width, height } = crop(picture, area);
    const inside = crop(picture, clipped(boundsOf(group), picture)).pixels;
    const ground = greyAtShare(pixels, 0.5);
    const [dark, light] = [greyAtShare(inside, 0.03) - ground, greyAtShare(inside, 0.97) - ground];
    const contrast = (light > -dark ? light : dark) || WHITE;
    const onWhite = new Uint8ClampedArray(WHITE + 1);
    for (let grey = 0; grey <= WHITE; grey++)
      onWhite[grey] = WHITE * (1 - ((grey - ground) / contrast - NEAR_GROUND) / (1 - NEAR_GROUND));
    for (let y = 0; y < height; y++) {
      const row = (area.y0 + y) * picture.width + area.x0;
      for (let x = 0; x < width; x++) paper[row + x] = onWhite[pixels[y * width + x]!]!;
    }
  }
  return { ...picture, pixels: paper };
}
