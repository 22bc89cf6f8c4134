// Draws the part of a page where its suspects are, with and without them. A glyph that changes nothing is not shown.
import { groupBy, shareOf, splitWhere, sum } from '../../../core/collections.ts';
import type { HiddenKind } from '../../../core/extraction.ts';
import { areaOf, boundsOf, grown, heightOf, indexRects, widthOf, type Rect } from '../../../core/geometry.ts';
import type { Glyph } from '../glyphs.ts';
import { contrastOf, isBlack, Patch } from '../patch.ts';
import type { Pdfium } from '../pdfium.ts';
import type { View } from '../view.ts';
import { common, type Paint } from './paint.ts';
import type { Suspect } from './suspects.ts';

export interface Verdict {
  kind: HiddenKind;
  /** The page shows a black box in its place. */
  isBlackedOut: boolean;
}

export interface Scene {
  pdfium: Pdfium;
  page: number;
  view: View;
  paint: Paint;
  /** The text objects of which PDFium has listed any character. */
  listed: Set<number>;
}

/** In pixels a point, and in pixels an em for the smallest type. */
const SCALE = { least: 1.5, most: 6, ofEm: 14 };
/** Of its box. The tips of letters often show above a box that was drawn by hand. A slanted glyph fills less of its own. */
const LEAST_SHOWN = { square: 0.4, slanted: 0.1 };
const MOST_DRAWINGS = 4;
/** In text objects. */
const FURTHEST_COPY = 20;
const CELLS_ACROSS = 16;
/** Shares of the page. A black area that is larger is a background. */
const SMALLEST_SCAN = 0.65;
const LARGEST_BLACK_BOX = 0.3;
/** An area is blank if this share of its pixels is this near to one colour. */
const BLANK = { share: 0.93, contrast: 32 };
const WORDS_ON_INK = 0.7;
/** PDFium decodes a picture whole, however little of it is drawn. */
const MOST_PICTURE_PIXELS = 64e6;

/** The suspects that are not shown. Text under a scan is that scan's text layer, and is marked as not painted. */
export function verdictsOn(suspects: Suspect[], scene: Scene): Map<Glyph, Verdict> {
  const onPage = suspects.filter(({ kind }) => kind !== 'off-page' && kind !== 'not-painted');
  const { ground, unseen } = onPage.length > 0 ? draw(onPage, scene) : { unseen: new Set<Suspect>() };
  // A glyph that cannot be drawn fares like the nearest one before it, or else after it, that can.
  for (const own of splitWhere(suspects, (a, b) => a.glyph.style !== b.glyph.style)) {
    let neighbour = own.find(({ canBeDrawn }) => canBeDrawn);
    for (const suspect of own) {
      if (suspect.canBeDrawn) neighbour = suspect;
      else if (suspect.seemsHidden || (neighbour?.kind === suspect.kind && unseen.has(neighbour))) unseen.add(suspect);
    }
  }
  if (ground) judgeTextLayer(suspects, unseen, ground, scene);

  const verdicts = new Map<Glyph, Verdict>();
  const largest = LARGEST_BLACK_BOX * scene.view.width * scene.view.height;
  for (const word of wordsOf(suspects.filter((suspect) => unseen.has(suspect)))) {
    const { kind, fills } = word[0]!;
    const mayBeBox =
      kind === 'text-layer' || (/covered|colour/.test(kind) && fills.some((fill) => areaOf(fill) < largest));
    const colour = ground && mayBeBox ? blankColourOf(word, ground) : undefined;
    const isBlackedOut = colour !== undefined && isBlack(colour);
    const verdict = { kind: isBlackedOut || kind === 'text-layer' ? 'covered' : kind, isBlackedOut } as const;
    for (const { glyph } of word) verdicts.set(glyph, verdict);
  }
  return verdicts;
}

/** `ground` is the page without the text objects that have suspects. */
function draw(suspects: Suspect[], scene: Scene): { ground: Patch; unseen: Set<Suspect> } {
  const { pdfium, page, view, paint } = scene;
  const drawable = suspects.filter(({ canBeDrawn }) => canBeDrawn);
  const byObject = groupBy(drawable, ({ glyph }) => glyph.style.object);
  const smallest = drawable.reduce((least, { glyph }) => Math.min(least, glyph.style.fontSize), Infinity);
  const scale = Math.min(Math.max(SCALE.ofEm / smallest, SCALE.least), SCALE.most);
  const area = common(boundsOf(suspects.map(({ box }) => box)), { x0: 0, y0: 0, x1: view.width, y1: view.height });
  const tooLarge = paint.fills.flatMap(({ kind, object }) =>
    kind === 'picture' && isHuge(pdfium, object) ? [object] : [],
  );
  const copies = copiesOf(byObject, scene);
  const drawWithout = (objects: number[]) =>
    without(
      pdfium,
      objects.flatMap((object) => [object, ...(copies.get(object) ?? [])]).concat(tooLarge),
      () => new Patch(pdfium, page, view, area, scale),
    );

  const objects = [...byObject.keys()];
  const ground = drawWithout(objects);
  const unseen = new Set<Suspect>();
  for (const round of inRounds(objects, scene)) {
    const patch = drawWithout(objects.filter((object) => !round.has(object)));
    for (const object of round) {
      for (const suspect of byObject.get(object)!) if (!isSeen(suspect, patch, ground)) unseen.add(suspect);
    }
  }
  return { ground, unseen };
}

/**
 * PDFium does not list a text that is drawn again in the same place, as where a page's own header covers that of its
 * template. Such a copy is drawn and left out together with the first, and so speaks for it.
 */
function copiesOf(objects: ReadonlyMap<number, unknown>, { paint, listed }: Scene): Map<number, number[]> {
  const texts = [...paint.texts];
  const copies = new Map<number, number[]>();
  texts.forEach(([object, first], index) => {
    if (!objects.has(object)) return;
    const later = texts.slice(index + 1, index + 1 + FURTHEST_COPY).filter(([other, rect]) => {
      return !listed.has(other) && areaOf(common(first, rect)) > Math.max(areaOf(first), areaOf(rect)) / 2;
    });
    copies.set(
      object,
      later.map(([other]) => other),
    );
  });
  return copies;
}

/** Does `work` as if the page did not have these objects. */
export function without<Result>(pdfium: Pdfium, objects: readonly number[], work: () => Result): Result {
  for (const object of objects) pdfium.FPDFPageObj_SetIsActive(object, false);
  const result = work();
  for (const object of objects) pdfium.FPDFPageObj_SetIsActive(object, true);
  return result;
}

function isHuge(pdfium: Pdfium, picture: number): boolean {
  const [width, height] = pdfium.out;
  pdfium.FPDFImageObj_GetImagePixelSize(picture, width, height);
  return pdfium.integerAt(width) * pdfium.integerAt(height) > MOST_PICTURE_PIXELS;
}

/** Texts that stand in the same place are drawn one at a time, or one that is shown would vouch for the other. */
function inRounds(objects: number[], { paint, view }: Scene): Set<number>[] {
  const sheet = { x0: 0, y0: 0, x1: view.width, y1: view.height };
  const cores = objects.map((object) => {
    const rect = common(paint.texts.get(object)!, sheet);
    return { ...grown(rect, -Math.min(widthOf(rect), heightOf(rect)) / 4), object, round: -1 };
  });
  const coresIn = indexRects(cores, Math.max(view.width, view.height, 1) / CELLS_ACROSS);
  const rounds: Set<number>[] = [];
  for (const core of cores) {
    const taken = new Set(coresIn(core).map(({ round }) => round));
    for (core.round = 0; taken.has(core.round) && core.round < MOST_DRAWINGS - 1;) core.round++;
    (rounds[core.round] ??= new Set()).add(core.object);
  }
  return rounds;
}

function isSeen({ box, glyph }: Suspect, patch: Patch, ground: Patch): boolean {
  const { width, height } = patch.differenceIn(box, ground);
  // The faint edge of a stroke may be lost, which is much of a full stop or a hyphen.
  const slack = 1 / patch.scale;
  const share = Math.min((width + slack) / widthOf(box), 1) * Math.min((height + slack) / heightOf(box), 1);
  return width > 0 && share >= LEAST_SHOWN[glyph.style.angle % 90 === 0 ? 'square' : 'slanted'];
}

/** A word of a scan's text layer is hidden only where the page is black, or blank under something that was laid over the scan. */
function judgeTextLayer(suspects: Suspect[], unseen: Set<Suspect>, ground: Patch, { paint, view }: Scene): void {
  const underPictures = suspects.filter(
    (suspect) =>
      unseen.has(suspect) && suspect.kind === 'covered' && suspect.fills.some(({ kind }) => kind === 'picture'),
  );
  const pictured = sum(paint.fills, (fill) => (fill.kind === 'picture' ? areaOf(fill) : 0));
  const isOnInk = (word: Suspect[]) => blankColourOf(word, ground) === undefined;
  const isScan = pictured > SMALLEST_SCAN * view.width * view.height && underPictures.length > suspects.length / 2;
  if (isScan && shareOf(wordsOf(underPictures), isOnInk) > WORDS_ON_INK) {
    for (const suspect of underPictures) {
      unseen.delete(suspect);
      suspect.kind = 'text-layer';
      suspect.glyph.style.invisible = true;
    }
  }

  for (const word of wordsOf(suspects.filter(({ kind }) => kind === 'text-layer'))) {
    const colour = blankColourOf(word, ground);
    if (colour === undefined) continue;
    const { fills } = word[word.length >> 1]!;
    const scan = fills.reduce(
      (first, { kind, order }) => (kind === 'picture' ? Math.min(first, order) : first),
      Infinity,
    );
    const isOverlaid = fills.some((fill) => fill.order > scan && areaOf(fill) < (view.width * view.height) / 2);
    const isOnPlainGround = scan === Infinity && !isBlack(colour);
    if (isOnPlainGround) for (const suspect of word) suspect.kind = 'not-painted';
    if (isOnPlainGround || isOverlaid || isBlack(colour)) for (const suspect of word) unseen.add(suspect);
  }
}

function wordsOf(suspects: Suspect[]): Suspect[][] {
  return splitWhere(
    suspects,
    ({ glyph: last, kind }, next) =>
      next.kind !== kind ||
      next.glyph.spaceBefore !== undefined ||
      next.glyph.baseline !== last.baseline ||
      Math.abs(next.glyph.start - last.end) > last.style.fontSize,
  );
}

/** The one colour that the page has in a word's place, if it has only one. */
function blankColourOf(word: Suspect[], ground: Patch): number | undefined {
  const rect: Rect = boundsOf(word.map(({ box }) => box));
  const colours = ground.coloursIn(grown(rect, -Math.min(widthOf(rect), heightOf(rect)) / 5));
  const middle = colours[colours.length >> 1];
  if (middle === undefined) return undefined;
  return shareOf(colours, (colour) => contrastOf(colour, middle) <= BLANK.contrast) >= BLANK.share ? middle : undefined;
}
