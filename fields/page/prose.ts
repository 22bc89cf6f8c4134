// A document as running text, in which every character can be traced to its page and its word.
import { countWhile } from '../../core/collections.ts';
import { isRunning, type Page } from '../../core/page-model.ts';
import { standingWords, withoutStruckText, type Run, type Stretch } from './sheet.ts';

export class Prose {
  /** A line for each block. */
  readonly text: string;
  readonly #runs: (Run & { offset: number })[] = [];

  constructor(pages: readonly Page[]) {
    let offset = 0;
    for (const page of pages) {
      const run = { ...runOf(page), offset };
      this.#runs.push(run);
      offset += run.text.length;
    }
    this.text = this.#runs.map(({ text }) => text).join('');
  }

  /** One stretch for each page that these characters lie on. */
  stretches(start: number, end: number): Stretch[] {
    const first = countWhile(this.#runs, ({ offset }) => offset <= start) - 1;
    return this.#runs
      .slice(
        first,
        countWhile(this.#runs, ({ offset }) => offset < end),
      )
      .map((run) => ({
        run,
        start: Math.max(0, start - run.offset),
        end: Math.min(run.text.length, end - run.offset),
      }));
  }
}

function runOf(page: Page): Run {
  const standing = new Set(standingWords(page));
  const run: Run = { text: '', tokens: [], page: page.number };
  const blocks = page.blocks.filter((block) => !isRunning(block));
  for (const [at, block] of blocks.entries()) {
    const words = block.words ? page.words.slice(...block.words).filter((word) => standing.has(word)) : [];
    const tokens = block.words
      ? words.map((word) => ({ text: word.text, word }))
      : (withoutStruckText(block.text).match(/\S+/g) ?? []).map((text) => ({ text }));
    const goesOn = blocks[at + 1]?.continues || (/[\p{Ll},]$/u.test(block.text) && block.text.length > 80);
    for (const [index, token] of tokens.entries()) {
      run.tokens.push({ ...token, start: run.text.length });
      run.text += token.text + (index < tokens.length - 1 || goesOn ? ' ' : '\n');
    }
  }
  return run;
}
