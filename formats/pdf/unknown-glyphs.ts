import type { PDFParse } from 'pdf-parse';
import type { Glyph } from './glyphs.ts';
import { openWithPdfParse } from './pdf-parse.ts';

const CONTEXT_GLYPHS = 4;
const MOST_ASKED_A_PAGE = 50;

/**
 * Fonts from layout programs name their ligatures (`f_i`, `T_h`) and map them to no character. PDFium cannot read such
 * names and pdf-parse can, so it is asked, once for each glyph of a font, what stands between the glyph's neighbours.
 */
export class UnknownGlyphs {
  readonly #bytes: Buffer;
  readonly #answers = new Map<string, string | undefined>();
  #parser: PDFParse | undefined;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  /** Puts the letters in, where they can be found. */
  async name(glyphs: Glyph[], pageNumber: number): Promise<void> {
    if (!glyphs.some(isUnknown)) return;
    const places = glyphs.flatMap((glyph, index) => (isUnknown(glyph) ? [index] : []));
    const isLetter = (index: number) => /^\p{L}/u.test(glyphs[index]?.text ?? '');
    const open = places
      .filter((index) => !this.#answers.has(keyOf(glyphs[index]!)))
      .filter((index) => [-1, 1].some((step) => isLetter(index + step) && isLetter(index + 2 * step)))
      .slice(0, MOST_ASKED_A_PAGE);

    const text = open.length > 0 ? await this.#textOf(pageNumber) : '';
    for (const index of open) {
      const key = keyOf(glyphs[index]!);
      const pattern = `${neighbours(glyphs, index, -1)}(\\p{L}{1,3})${neighbours(glyphs, index, 1)}`;
      const found = new Set(Array.from(text.matchAll(new RegExp(pattern, 'gu')), (match) => match[1]));
      this.#answers.set(key, this.#answers.get(key) ?? (found.size === 1 ? [...found][0] : undefined));
    }
    for (const index of places) glyphs[index]!.text = this.#answers.get(keyOf(glyphs[index]!)) ?? glyphs[index]!.text;
  }

  async close(): Promise<void> {
    await this.#parser?.destroy();
  }

  async #textOf(pageNumber: number): Promise<string> {
    this.#parser ??= await openWithPdfParse(this.#bytes);
    // Without an answer the glyphs stay unknown, and the page says so.
    const result = await this.#parser.getText({ partial: [pageNumber] }).catch(() => undefined);
    return result?.pages[0]?.text.replace(/[ \t\n]/g, '') ?? '';
  }
}

function isUnknown({ unmapped, text }: Glyph): boolean {
  return unmapped && /^\p{Cc}$/u.test(text);
}

function keyOf({ style, text }: Glyph): string {
  return `${style.subset}${style.font} ${text}`;
}

/** The plain letters on one side of a glyph. They need no escaping in a pattern. */
function neighbours(glyphs: Glyph[], index: number, step: -1 | 1): string {
  const letters: string[] = [];
  for (let at = index + step; letters.length < CONTEXT_GLYPHS && /^\p{L}+$/u.test(glyphs[at]?.text ?? ''); at += step)
    letters.push(glyphs[at]!.text);
  return (step < 0 ? letters.reverse() : letters).join('');
}
