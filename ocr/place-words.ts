import { median, splitWhere } from '../core/collections.ts';
import { fromBox, gapX, scaled, toBox, widthOf, type Rect, type Size } from '../core/geometry.ts';
import type { Box } from '../core/page-model.ts';
import type { PlacedPage, PlacedWord } from '../layout/placed-words.ts';
import { chained, projectRect, scaling, undone, type Projection } from './ink/projection.ts';
import type { Scan } from './ink/scan.ts';
import type { TurnedLine } from './turned-lines.ts';
import { measureStyle, type TypeStyle } from './words/type-style.ts';
import { charactersIn, confidenceOf, textOf, type ReadLine } from './words/word.ts';

/** An upright page whose boxes lead to the picture as it came, and back. */
export type OcrPage = PlacedPage & { toShown: (rect: Rect) => Box; fromShown: (box: Box) => Rect };

type Phrase = ReadLine & TypeStyle;

/** Resolution tags cannot be trusted, so a page gets the scale at which its usual text has this size in points. */
const BODY_SIZE = 10;
/** In ems: the box of a word in a PDF's text layer. */
const BOX = { above: 0.88, below: 0.22 };
/** Sizes that differ by a smaller factor are one size, measured twice. A few letters tell it less well. */
const SAME_SIZE = { long: 1.13, short: 1.25 };
const SHORT_PHRASE = 8;
/** How much heavier than the page's usual strokes those of bold type are. */
const BOLD = 1.25;
/** In heights of a capital. Words that are further apart may be in different type. */
const PHRASE_GAP = 2;

/** The page in the form that the layout also takes from a PDF's text layer. `original` is the size of the picture as it came. */
export function placeWords(
  scan: Scan,
  lines: readonly ReadLine[],
  turned: readonly TurnedLine[],
  original: Size,
): OcrPage {
  const phrases = lines.flatMap((line) =>
    splitWhere(line.words, (a, b) => gapX(a, b) > PHRASE_GAP * line.ink.rise).map((words): Phrase => ({
      ...line,
      words,
      ...measureStyle({ ...line, words }),
    })),
  );
  const body = { em: usual(phrases, 'em') || scan.letterHeight, weight: usual(phrases, 'weight') };
  const scale = BODY_SIZE / body.em;
  const sizes = [body.em];
  const ems = new Map<Phrase, number>();
  for (const phrase of phrases.toSorted((a, b) => charactersIn(b.words) - charactersIn(a.words))) {
    const tolerance =
      charactersIn(phrase.words) < SHORT_PHRASE || phrase.weight === 0 ? SAME_SIZE.short : SAME_SIZE.long;
    const known = sizes.find((size) => Math.max(size, phrase.em) < tolerance * Math.min(size, phrase.em));
    if (!known) sizes.push(phrase.em);
    ems.set(phrase, known ?? phrase.em);
  }

  const level = phrases.flatMap((phrase): PlacedWord[] => {
    const em = ems.get(phrase)!;
    const [y0, y1] = [phrase.baseline - BOX.above * em, phrase.baseline + BOX.below * em];
    const style = { fontSize: em * scale, bold: phrase.weight * phrase.em > BOLD * body.weight * em };
    return phrase.words.map(({ x0, x1, text, confidence }) => ({
      ...scaled({ x0, y0, x1, y1 }, scale),
      ...style,
      text,
      confidence,
    }));
  });
  const runs = turned.map((line): PlacedWord => ({
    ...scaled(line, scale),
    text: textOf(line.words),
    fontSize: widthOf(line) * scale,
    confidence: confidenceOf(line.words),
    turned: true,
    shownAs: line.words.map((word) => ({ ...scaled(word, scale), text: word.text })),
  }));
  // A page may be kept for long, so its functions must not hold on to the pixels.
  return {
    ...waysOf(chained(scaling(1 / scale), scan.toOriginal), { width: original.width, height: original.height }),
    width: scan.image.width * scale,
    height: scan.image.height * scale,
    words: [...level, ...runs],
    rules: scan.rules.map((rule) => scaled(rule, scale)),
  };
}

function waysOf(toOriginal: Projection, original: Size): Pick<OcrPage, 'toShown' | 'fromShown'> {
  return {
    toShown: (rect) => toBox(projectRect(toOriginal, rect), original),
    fromShown: (box) => projectRect(undone(toOriginal), fromBox(box, original)),
  };
}

function usual(phrases: readonly Phrase[], key: 'em' | 'weight'): number {
  return median(
    phrases,
    (phrase) => phrase[key],
    (phrase) => charactersIn(phrase.words),
  );
}
