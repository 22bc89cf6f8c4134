import { Refusal } from '../../core/errors.ts';

export const DEEPEST_NESTING = 1000;
/** Deeper levels are indented no further, so that the text grows in step with the file. */
const DEEPEST_INDENT = 20;
const INDENTS = Array.from({ length: DEEPEST_INDENT + 1 }, (_, depth) => '  '.repeat(depth));
const PIECES_PER_CHUNK = 8192;

export function nestedTooDeep(what: string): Refusal {
  return new Refusal(
    'nested-too-deep',
    `The file nests ${what} more than ${DEEPEST_NESTING} levels deep. Export it with a flatter structure.`,
  );
}

/** Indented lines, the text of a JSON or XML tree. */
export class Outline {
  readonly #progress: () => void;
  readonly #chunks: string[] = [];
  // Joined now and then: millions of small strings take several times the memory of their text.
  #pieces: string[] = [];

  constructor(progress: () => void) {
    this.#progress = progress;
  }

  addLine(depth: number, text: string): void {
    const start = `\n${INDENTS[Math.min(depth, DEEPEST_INDENT)]}`;
    this.append(start + (text.includes('\n') ? text.replaceAll('\n', `${start}  `) : text));
  }

  append(text: string): void {
    if (this.#pieces.push(text) < PIECES_PER_CHUNK) return;
    this.#chunks.push(this.#pieces.join(''));
    this.#pieces = [];
    this.#progress();
  }

  toString(): string {
    return this.#chunks.concat(this.#pieces).join('');
  }
}
