import { isRunning, type Block, type Page } from '../core/page-model.ts';
import type { PageBox } from '../core/search-index.ts';
import { markdownOf, pipeTableOf } from './block-markdown.ts';
import { boxFinderOf, lettersIn, type BoxFinder } from './chunk-boxes.ts';
import type { TokenCounter } from './tokeniser.ts';

/** Raise it when the same pages would give other entries or terms. `backfill` then indexes them again. */
export const POLICY = 2;

export type PageToCut = Pick<Page, 'number' | 'blocks' | 'words'>;

export interface Chunk {
  /** In Markdown. */
  text: string;
  headings: string[];
  /** What the model reads before the text: the nearest headings that are not in it. */
  context: string;
  firstPage: number | null;
  lastPage: number | null;
  /** The blocks that it was cut from. It may hold only a part of the first and of the last. */
  blocks: Block[];
  /** A box for each of them that has one, around the part that the chunk holds. */
  boxes: PageBox[];
  /** Chunks of one section, or of one table, have the same number. */
  section: number;
  table: number | undefined;
}

/** The part of a block that is in a chunk, counted in letters. */
interface Excerpt {
  block: Block;
  page: number | null;
  findBox: BoxFinder;
  from: number;
  to: number;
}

/** How much of a chunk's tokens may go to the headings above it, and to a table's repeated header. */
const CONTEXT_SHARE = 0.2;
const HEADER_SHARE = 0.4;
/** Unknown signs cost no tokens, and must not make a chunk endless. */
const MOST_CHARACTERS_PER_TOKEN = 16;
/** A line this short, such as a table's source, says too little to be a chunk, and stays with the table above it. */
const AFTERWORD_TOKENS = 8;
const LONGEST_HEADING = 200;

/** Text that is too long is cut into lines. Lines are cut into sentences, those into words, and those into a few characters. */
const CUTS = [/[^\n]*\n|[^\n]+/g, /.+?(?:[.!?;]\s+|[。！？；]|$)/gs, /\S+\s*|\s+/g, /.{1,8}/gsu];
const ENDS_SENTENCE = /[.!?:。！？]["'”’)]*\s*$/;

/** Gives the chunks in reading order. Every word is in one, except those of running headers and footers. */
export function* cutChunks(pages: readonly PageToCut[], tokens: TokenCounter): Generator<Chunk> {
  const cutter = new Cutter(tokens);
  // A Word file may have all its words in its header, and would then have no chunk.
  const hasBody = pages.some(({ blocks }) => !blocks.every(isRunning));
  for (const page of pages)
    for (const block of page.blocks) if (!hasBody || !isRunning(block)) yield* cutter.take(block, page);
  yield* cutter.close();
}

class Cutter {
  readonly #tokens: TokenCounter;
  #path: { level: number; title: string; isInChunk: boolean }[] = [];
  #open: Omit<Chunk, 'blocks' | 'boxes'> | undefined;
  #excerpts: Excerpt[] = [];
  /** What has been taken so far of the block that is being cut. */
  #taken!: Excerpt;
  #used = 0;
  #hasBody = false;
  #page: number | null = null;
  #section = 0;
  #tables = 0;
  #table: { number: number; header: string } | undefined;

  constructor(tokens: TokenCounter) {
    this.#tokens = tokens;
  }

  *take(block: Block, page: PageToCut): Generator<Chunk> {
    const { kind, level = 1, continues } = block;
    const joint = continues ? ' ' : kind === 'list-item' && this.#excerpts.at(-1)?.block.kind === kind ? '\n' : '\n\n';
    this.#taken = { block, page: page.number, findBox: boxFinderOf(block, page.words), from: 0, to: 0 };
    let text = kind === 'table' ? '' : markdownOf(block);
    if (page.number !== this.#page) {
      this.#page = page.number;
      // A page ends a chunk, but not in the middle of a sentence.
      const runsOn =
        this.#open && this.#open.table === undefined && !ENDS_SENTENCE.test(this.#open.text) && /^\p{Ll}/u.test(text);
      const ending = runsOn ? text.match(CUTS[1]!)![0] : '';
      if (ending) yield* this.#add(ending, ' ');
      yield* this.close();
      text = text.slice(ending.length);
    }
    const isHeading = kind === 'heading' && !continues;
    const leavesTable = this.#open?.table !== undefined && this.#costOf(text) > AFTERWORD_TOKENS;
    if (leavesTable || ((isHeading || kind === 'table') && this.#hasBody)) yield* this.close();
    if (isHeading) {
      this.#section++;
      this.#path = this.#path.filter((outer) => outer.level < level);
      this.#path.push({ level, title: block.text.slice(0, LONGEST_HEADING).toWellFormed(), isInChunk: true });
      yield* this.#add(text, joint);
      this.#hasBody = false;
    } else if (kind === 'table') yield* this.#addTable(block);
    else yield* this.#add(text, joint);
  }

  *close(): Generator<Chunk> {
    const [open, excerpts] = [this.#open, this.#excerpts];
    [this.#open, this.#excerpts, this.#hasBody] = [undefined, [], false];
    if (!open) return;
    for (const heading of this.#path) heading.isInChunk = false;
    yield { ...open, text: open.text.trim(), blocks: excerpts.map(({ block }) => block), boxes: boxesOf(excerpts) };
  }

  *#addTable(table: Block): Generator<Chunk> {
    const { header, rows } = pipeTableOf(table);
    this.#table = { number: this.#tables++, header: '' };
    yield* this.#add(header, '\n\n');
    this.#table.header = this.#beginningOf(header, HEADER_SHARE);
    for (const row of rows) yield* this.#add(row, '\n');
    this.#table = undefined;
  }

  *#add(text: string, joint: string, depth = 0): Generator<Chunk> {
    if (text === '' || (!this.#open && text.trim() === '')) return;
    const cost = this.#costOf(text);
    const fits = (used: number) => used + cost <= this.#tokens.limit;
    // What would fit a chunk of its own is not cut.
    if (this.#hasBody && !fits(this.#used) && fits(this.#openingCost())) yield* this.close();
    if (fits(this.#open ? this.#used : this.#openingCost())) return this.#append(text, joint, cost);
    if (depth === CUTS.length) {
      yield* this.close();
      return this.#append(text, joint, cost);
    }
    for (const [piece] of text.matchAll(CUTS[depth]!)) {
      yield* this.#add(piece, joint, depth + 1);
      joint = '';
    }
  }

  #append(text: string, joint: string, cost: number): void {
    const header = this.#table?.header;
    if (!this.#open) this.#used = this.#openingCost();
    this.#open = {
      text: this.#open ? this.#open.text + joint + text : header ? `${header}\n${text}` : text,
      context: this.#open?.context ?? this.#context(),
      firstPage: this.#open ? this.#open.firstPage : this.#page,
      lastPage: this.#page,
      headings: this.#path.map(({ title }) => title),
      section: this.#section,
      table: this.#table?.number ?? this.#open?.table,
    };
    this.#used += cost;
    this.#hasBody = true;

    const taken = this.#taken;
    if (this.#excerpts.at(-1)?.block !== taken.block) this.#excerpts.push({ ...taken, from: taken.to });
    if (taken.block.words) this.#excerpts.at(-1)!.to = taken.to += lettersIn(text);
  }

  #openingCost(): number {
    return this.#costOf(this.#context()) + this.#costOf(this.#table?.header ?? '');
  }

  #context(): string {
    const titles = this.#path.flatMap(({ title, isInChunk }) => (isInChunk ? [] : [title]));
    return this.#beginningOf(titles.reverse().join(' '), CONTEXT_SHARE);
  }

  #beginningOf(text: string, share: number): string {
    let [end, left] = [0, share * this.#tokens.limit];
    for (const [word] of text.matchAll(CUTS[2]!)) {
      if ((left -= this.#costOf(word)) < 0) break;
      end += word.length;
    }
    return text.slice(0, end).trimEnd();
  }

  #costOf(text: string): number {
    const least = text.length / MOST_CHARACTERS_PER_TOKEN;
    return least > this.#tokens.limit ? least : Math.max(least, this.#tokens.count(text));
  }
}

/** The paragraphs of one shape on a slide share their box, which is given once. */
function boxesOf(excerpts: readonly Excerpt[]): PageBox[] {
  const boxes = excerpts.flatMap(({ page, findBox, from, to }) => {
    const box = findBox(from, to);
    return box && page !== null ? [{ page, box }] : [];
  });
  return [...new Map(boxes.map((found) => [`${found.page} ${found.box.join()}`, found])).values()];
}
