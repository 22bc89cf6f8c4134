// Extractive summaries and key topics, from how often a text uses its words.
import { countOf, sum } from '../core/collections.ts';
import type { Block } from '../core/page-model.ts';
import { tokensOf, type Token } from './terms.ts';

/** How many characters of a long text are read. */
const SAMPLE = { inAll: 40_000, ofBlock: 5000 };
const SENTENCE = /\S.*?(?:(?<!\b(?:\p{Lu}|\p{Lu}\p{Ll}{1,2}|e\.g|i\.e))[.!?](?=\s+\P{Ll})|[。！？]|$)/gu;
const SENTENCE_CHARACTERS = { least: 25, most: 320 };
const TOPICS = 8;
const LONGEST_TOPIC = 3;

interface Sentence {
  text: string;
  tokens: Token[];
  keys: string[];
}

export class Digest {
  readonly #sentences: Sentence[];
  readonly #stopWords: ReadonlySet<string>;
  readonly #counts: Map<string, number>;

  constructor(blocks: readonly Block[], stopWords: ReadonlySet<string>) {
    this.#stopWords = stopWords;
    const lines = sampleOf(blocks).flatMap(linesOf);
    this.#sentences = [...new Set(lines.flatMap((line) => line.match(SENTENCE) ?? []))].map((text) => {
      const tokens = tokensOf(text);
      return { text, tokens, keys: [...new Set(tokens.flatMap((token) => this.#keyOf(token) ?? []))] };
    });
    this.#counts = countOf(this.#sentences.flatMap(({ keys }) => keys));
  }

  /** The sentences that hold most of the text's common words, in their order. Each is chosen for what it adds. */
  summary(length: number): string {
    const whole = this.#sentences.filter(
      ({ text }) => text.length >= SENTENCE_CHARACTERS.least && /[.!?。！？]$/.test(text),
    );
    if (whole.length === 0) return this.opening();
    const chosen = new Set<Sentence>();
    const said = new Set<string>();
    const worth = (sentence: Sentence, place: number): number => {
      const gain = sentence.keys.reduce(
        (total, key) => total + (said.has(key) ? 0 : Math.log1p(this.#counts.get(key)!)),
        0,
      );
      // Documents say early what they are about.
      return chosen.has(sentence) ? -1 : (gain / Math.sqrt(sentence.keys.length + 4)) * (1 + 1 / (place + 2));
    };
    while (chosen.size < Math.min(length, whole.length)) {
      const worths = whole.map(worth);
      const best = whole[worths.indexOf(Math.max(...worths))]!;
      chosen.add(best);
      for (const key of best.keys) said.add(key);
    }
    return whole.flatMap((sentence) => (chosen.has(sentence) ? [shortened(sentence.text)] : [])).join(' ');
  }

  /** For a text that has no sentences, such as a table. */
  opening(): string {
    return shortened(this.#sentences.map(({ text }) => text).join(' · '));
  }

  /** Words and short phrases, the weightiest first. No two share a word. */
  topics(): string[] {
    const found = new Map<string, { text: string; keys: string[]; count: number }>();
    for (const { text, tokens } of this.#sentences) {
      tokens.forEach((first, start) => {
        const keys: string[] = [];
        for (const [at, token] of tokens.slice(start, start + (first.pair ? 1 : LONGEST_TOPIC)).entries()) {
          const key = this.#keyOf(token);
          if (!key || (at > 0 && !/^[ -]$/.test(text.slice(tokens[start + at - 1]!.end, token.start)))) break;
          keys.push(key);
          const shown = token.pair ?? text.slice(first.start, token.end).toLowerCase();
          const topic = found.get(keys.join(' ')) ?? { text: shown, keys: [...keys], count: 0 };
          found.set(keys.join(' '), { ...topic, count: topic.count + 1 });
        }
      });
    }
    const weightOf = ({ count, keys }: { count: number; keys: string[] }) => (count - 0.9) * keys.length ** 1.5;
    const said = new Set<string>();
    const topics: string[] = [];
    for (const { text, keys } of [...found.values()].sort((a, b) => weightOf(b) - weightOf(a))) {
      if (keys.some((key) => said.has(key))) continue;
      for (const key of keys) said.add(key);
      if (topics.push(text) === TOPICS) break;
    }
    return topics;
  }

  #keyOf({ word, terms, pair, code }: Token): string | undefined {
    if (pair) return /\p{sc=Hiragana}/u.test(pair) ? undefined : pair;
    return word.length < 3 || code || /\d/.test(word) || this.#stopWords.has(word) ? undefined : terms[0];
  }
}

/** Blocks from all over the text, up to about the sample's size. */
function sampleOf(blocks: readonly Block[]): Block[] {
  const length = sum(blocks, ({ text }) => Math.min(text.length, SAMPLE.ofBlock));
  const stride = Math.ceil(length / SAMPLE.inAll);
  return blocks.filter((_, at) => at % stride === 0);
}

/** A paragraph is one line, and so is each row of a table and each item of a list that is typed into a paragraph. */
function linesOf({ kind, text }: Block): string[] {
  const opening = text.slice(0, SAMPLE.ofBlock).toWellFormed();
  const lines =
    kind === 'table'
      ? opening.split('\n').map((row) => row.split('\t').filter(Boolean).join(', '))
      : opening.split(/\n(?=[ \t]*(?:[*•-]|\d+[.)]) )/);
  return lines.filter((line) => /[\p{L}\p{N}]/u.test(line)).map((line) => line.replace(/\s+/g, ' ').trim());
}

function shortened(text: string): string {
  const { most } = SENTENCE_CHARACTERS;
  return text.length <= most
    ? text
    : `${text
        .slice(0, most)
        .replace(/\s+\S{0,30}$/, '')
        .toWellFormed()}…`;
}
