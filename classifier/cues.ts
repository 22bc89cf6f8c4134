// A description is too unlike a document for a model to learn from, so its words are looked for as they are.
import { count } from '../core/collections.ts';
import type { Definition } from './definitions.ts';
import type { Example } from './example.ts';

/** What speaks for one label. */
export interface Cues {
  label: string;
  phrases: { text: string; sought: string; weight: number }[];
  /** The weight at which the label is as likely as not. */
  needed: number;
}

export interface CueMatch {
  label: string;
  probability: number;
  words: string[];
}

const SEARCHED_CHARACTERS = 8000;
/** A cue this near the top is in the title, and counts twice. */
const TITLE_CHARACTERS = 100;
/** Of a word from the description, beside a keyword's 1. */
const HINT_WEIGHT = 0.5;
/** A word of a description that more of all documents have says nothing. */
const COMMONEST_HINT = 0.02;
const LOGITS_PER_KEYWORD = 2.5;
const MOST_PROBABLE = 0.95;
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;

/** Words between spaces, without case, accents or a plural's s. */
function folded(text: string): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .replace(UNSPACED_SCRIPT, ' $& ')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return ` ${words.map((word) => word.replace(/(?<=...)s$/, '')).join(' ')} `;
}

export function cuesOf(definitions: Definition[], background: Example[]): Cues[] {
  const documents = background.map(({ text }) => folded(text));
  function isRare(word: string): boolean {
    const sought = folded(word);
    return count(documents, (text) => text.includes(sought)) <= COMMONEST_HINT * documents.length;
  }
  return definitions.map(({ name, description, keywords }) => {
    const hints = (description.match(/\p{L}{4,}/gu) ?? []).filter(isRare);
    const title = name.split('/').at(-1)!.replaceAll('_', ' ');
    const weighted = [
      ...hints.map((text) => ({ text, weight: HINT_WEIGHT })),
      { text: title, weight: isRare(title) ? 1 : HINT_WEIGHT },
      ...keywords.map((text) => ({ text, weight: 1 })),
    ];
    const phrases = new Map(weighted.map((cue) => [folded(cue.text), { ...cue, sought: folded(cue.text) }]));
    // Someone who gives one or two keywords means each of them.
    const needed = keywords.length === 1 || keywords.length === 2 ? 0.75 : 1.25;
    return { label: name, phrases: [...phrases.values()].filter(({ sought }) => sought.trim()), needed };
  });
}

/** The labels for which a text has any cue. */
export function matchCues(all: Cues[], text: string): CueMatch[] {
  if (all.length === 0) return [];
  const opening = folded(text.trimStart().slice(0, SEARCHED_CHARACTERS));
  return all.flatMap(({ label, phrases, needed }) => {
    const found = phrases
      .map((phrase) => ({ ...phrase, at: opening.indexOf(phrase.sought) }))
      .filter(({ at }) => at >= 0);
    const weight = found.reduce((sum, { weight, at }) => sum + (at < TITLE_CHARACTERS ? 2 * weight : weight), 0);
    const probability = MOST_PROBABLE / (1 + Math.exp(LOGITS_PER_KEYWORD * (needed - weight)));
    return weight > HINT_WEIGHT ? [{ label, probability, words: found.map(({ text }) => text) }] : [];
  });
}

/** Gives the cues their share, and leaves the rest to the model. Labels that the model lacks follow its own. */
export function withCues(
  modelLabels: string[],
  modelled: Float64Array,
  matches: CueMatch[],
): { labels: string[]; probabilities: Float64Array } {
  const labels = [...new Set([...modelLabels, ...matches.map(({ label }) => label)])];
  const odds = matches.map(({ probability }) => probability / (1 - probability));
  const total = odds.reduce((sum, each) => sum + each, 1);
  const probabilities = Float64Array.from(labels, (_, at) => (modelled[at] ?? 0) / total);
  matches.forEach(({ label }, at) => (probabilities[labels.indexOf(label)]! += odds[at]! / total));
  return { labels, probabilities };
}
