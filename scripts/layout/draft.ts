import type { Random } from '../../classifier/random.ts';
import { sum } from '../../core/collections.ts';
import type { PlacedRule, PlacedWord } from '../../layout/placed-words.ts';
import { pick } from '../classifier/scan-noise.ts';
import type { LabelledPage } from './examples.ts';

export interface Type {
  scale?: number;
  bold?: boolean;
  italic?: boolean;
  colour?: string;
  font?: string;
  underlined?: boolean;
  align?: number;
}

export const [LEFT, WIDTH, FOOT] = [60, 480, 730];
const SYLLABLES = 'ter an re con ment al de pro ing lo si ver ta com us per ni la ex or'.split(' ');
const SMALL_WORDS = 'the of and to in for a is that with on by'.split(' ');

/** A made-up page, set straight into placed words. Its words mean nothing, so that no model learns a language. */
export class Draft {
  readonly headings: string[] = [];
  readonly cells: string[] = [];
  readonly em: number;
  /** Where the next line goes. */
  y = 90;
  readonly #random: Random;
  readonly #leading: number;
  readonly #words: PlacedWord[] = [];
  readonly #rules: PlacedRule[] = [];

  constructor(random: Random) {
    this.#random = random;
    this.em = this.pick([9, 10, 11, 12]);
    this.#leading = this.pick([1.15, 1.2, 1.35, 1.5]);
  }

  pick<Item>(items: readonly Item[]): Item {
    return pick(items, this.#random);
  }

  chance(share: number): boolean {
    return this.#random() < share;
  }

  upTo(least: number, most: number): number {
    return least + Math.floor(this.#random() * (most - least + 1));
  }

  times<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.upTo(least, most) }, (_, index) => make(index));
  }

  word(): string {
    return this.times(2, 3, () => this.pick(SYLLABLES)).join('');
  }

  /** Words of which the first, or each, has a capital. */
  title(least: number, most: number, eachCapital = this.chance(0.5)): string {
    return this.times(least, most, (index) =>
      index === 0 || eachCapital ? capitalised(this.word()) : this.word(),
    ).join(' ');
  }

  sentences(least: number, most: number): string {
    const rest = () => this.times(5, 18, () => (this.chance(0.4) ? this.pick(SMALL_WORDS) : this.word())).join(' ');
    return this.times(least, most, () => `${this.title(1, 1)} ${rest()}.`).join(' ');
  }

  amount(): string {
    return (this.upTo(100, 99_999) / 100).toFixed(2);
  }

  /** Sets a text in a box that starts at `y`, and gives the box's foot. */
  box(text: string, x: number, y: number, width: number, type: Type = {}): number {
    const { scale = 1, bold = false, italic = false, colour = '0', align = 0 } = type;
    const [fontSize, font] = [
      scale * this.em,
      `${type.font ?? 'Body'}${bold ? '-Bold' : ''}${italic ? '-Italic' : ''}`,
    ];
    const widthOf = (some: string) => fontSize * sum([...some], (letter) => (/[ .,iltr]/.test(letter) ? 0.28 : 0.56));
    const lines: string[] = [];
    for (const word of text.split(' '))
      lines.push(lines.length && widthOf(`${lines.at(-1)} ${word}`) <= width ? `${lines.pop()} ${word}` : word);
    lines.forEach((line, index) => {
      const [start, y0] = [x + align * (width - widthOf(line)), y + index * this.#leading * fontSize];
      let x0 = start;
      for (const word of line.split(' ')) {
        const rect = { x0, y0, x1: x0 + widthOf(word), y1: y0 + 1.1 * fontSize };
        this.#words.push({ ...rect, text: word, fontSize, font, bold, italic, colour, drawnAt: this.#words.length });
        x0 += widthOf(`${word} `);
      }
      if (type.underlined) this.rule(start, start + widthOf(line), y0 + fontSize);
    });
    return y + lines.length * this.#leading * fontSize;
  }

  /** Sets a text under the last one, with `after` ems of space below it. */
  line(text: string, type: Type = {}, after = 0, indent = 0): void {
    this.y = this.box(text, LEFT + indent, this.y, WIDTH - indent, type) + after * this.em;
  }

  heading(text: string, type: Type, after: number): void {
    this.headings.push(text);
    this.line(text, type, after);
  }

  rule(x0: number, x1: number, y: number): void {
    this.#rules.push({ x0, x1, y0: y - 0.25, y1: y + 0.25 });
  }

  /** As OCR gives it, a page has no fonts, colours or order of drawing, and its sizes are estimates. */
  finish(isScan: boolean, weight: number): LabelledPage {
    const scanned = ({ x0, y0, x1, y1, text, fontSize, bold }: PlacedWord): PlacedWord => {
      const error = 1 + 0.07 * Math.sin(y0);
      return { x0, y0, x1, y1, text, fontSize: fontSize * error, bold: bold && Math.cos(y0) > -0.5, confidence: 0.9 };
    };
    const words = isScan ? this.#words.map(scanned) : this.#words;
    const page = { width: 600, height: Math.max(800, this.y + 60), words, rules: this.#rules };
    return { page, headings: this.headings, cells: this.cells, weight };
  }
}

const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);
