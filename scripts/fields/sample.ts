import type { PartKind } from '../../core/fields.ts';
import type { Page } from '../../core/page-model.ts';

/** A document to learn from. */
export interface Sample {
  /** Documents of one layout or issuer. They are held out together, and share their weight. */
  group: string;
  kind: Exclude<PartKind, 'other'>;
  pages: Page[];
  /** The right values of each field that is known. An empty list says that the document has none. */
  truth: Record<string, string[]>;
  /** The right cells of each line item, where they are known. */
  items?: Record<string, string>[];
  /** `file` was read by docai itself, so only such samples say how sure the model may be. */
  origin: 'file' | 'transcript' | 'generated';
}

/** Words at their places, as the page model has them. */
export class Canvas {
  readonly page: Page = { number: 1, text: '', method: 'text', blocks: [], words: [] };
  readonly #letter: number;

  constructor(lettersAcross: number) {
    this.#letter = 1 / lettersAcross;
  }

  /** `line` counts from the top. With `alignRight`, `x` is where the text ends. */
  write(text: string, x: number, line: number, { size = 1, alignRight = false } = {}): void {
    const letter = this.#letter * size;
    let at = alignRight ? x - text.length * letter : x;
    for (const word of text.split(/\s+/).filter(Boolean)) {
      this.page.words.push({ text: word, box: [at, line / 70, at + word.length * letter, (line + 0.8 * size) / 70] });
      at += (word.length + 0.6) * letter;
    }
  }
}
