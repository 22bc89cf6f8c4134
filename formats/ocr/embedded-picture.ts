import { createHash } from 'node:crypto';
import { sum } from '../../core/collections.ts';
import type { GreyImage } from '../../core/grey-image.ts';
import { layOutPage } from '../../layout/lay-out-page.ts';
import type { PlacedWord } from '../../layout/placed-words.ts';
import { findLanguages } from '../../ocr/languages/installed.ts';
import type { PictureText } from '../../ocr/read-picture.ts';
import { findWordShapes, type WordShapes } from '../../ocr/word-shapes.ts';
import type { ReadContext } from '../reader.ts';
import { asPictureBlocks, isIllustrated } from './figure.ts';
import type { RecognisedPage } from './recognise-page.ts';
import { judge } from './verdict.ts';

/** `isIllustrated` says that it shows more than its words, as a chart does. */
export type EmbeddedText = PictureText & { isIllustrated: boolean };

/** What this process has found out about a picture. A letterhead comes again on every page. */
interface Seen {
  shapes: WordShapes | undefined;
  text?: EmbeddedText;
}

const PICTURES_REMEMBERED = 64;
/** Fewer letters than this, read with less confidence, are the texture of a photograph or the strokes of a logo. */
const NOISE = { letters: 20, confidence: 0.7 };

const seen = new Map<string, Seen>();

/** Lets a benchmark read the same files again as if they were new. */
export function forgetPictures(): void {
  seen.clear();
}

/** A picture inside a document, which may well hold no text. */
export class EmbeddedPicture {
  readonly #draw: () => GreyImage;
  #image: GreyImage | undefined;
  readonly #seen: Seen;
  readonly #context: ReadContext;

  private constructor(draw: () => GreyImage, known: Seen, context: ReadContext) {
    this.#draw = draw;
    this.#seen = known;
    this.#context = context;
  }

  /** Gives nothing for a photograph or an ornament. It does not run OCR, for which `drawFiner` may give more pixels. */
  static async withText(
    image: GreyImage,
    context: ReadContext,
    drawFiner = (): GreyImage => image,
  ): Promise<EmbeddedPicture | undefined> {
    const languages = context.settings.ocr.enable ? findLanguages(context.settings).map(({ file }) => file) : [];
    const key = createHash('sha256').update(`${image.width} ${languages.join()}`).update(image.pixels).digest('hex');
    const known = seen.get(key) ?? { shapes: await findWordShapes(image) };
    // A map keeps its order, so the picture that was not seen for longest is the first.
    seen.delete(key);
    seen.set(key, known);
    if (seen.size > PICTURES_REMEMBERED) seen.delete(seen.keys().next().value!);
    return known.shapes ? new EmbeddedPicture(drawFiner, known, context) : undefined;
  }

  /** The words of a few of its lines. */
  async sample(lines: number): Promise<PlacedWord[]> {
    const { readPicture } = await import('../../ocr/read-picture.ts');
    this.#image ??= this.#draw();
    const { page, missingLanguage } = await readPicture(this.#image, this.#context, { sampleLines: lines });
    return page && !missingLanguage ? page.words : [];
  }

  async read(): Promise<EmbeddedText> {
    if (this.#seen.text) return this.#seen.text;
    const { readMixedPicture } = await import('../../ocr/read-mixed-picture.ts');
    this.#image ??= this.#draw();
    const text = await readMixedPicture(this.#image, this.#seen.shapes!, this.#context);
    return (this.#seen.text = {
      ...text,
      isIllustrated: text.page !== undefined && isIllustrated(this.#image, text.page),
    });
  }
}

/** Gives nothing where what was read is noise. `typed` are words from elsewhere that stand among the picture's own. */
export function layOutPicture(text: EmbeddedText, typed: readonly PlacedWord[] = []): RecognisedPage | undefined {
  const { page, unreadLetters } = text;
  const blocks = page
    ? asPictureBlocks(layOutPage({ ...page, words: [...page.words, ...typed] }), page, text.isIllustrated)
    : [];
  const quality = judge(text, blocks);
  const letters = unreadLetters + sum(page?.words ?? [], (word) => word.text.length);
  const isNoise = letters === 0 || (letters < NOISE.letters && quality.confidence < NOISE.confidence);
  return isNoise && !text.missingLanguage ? undefined : { blocks, ...quality };
}
