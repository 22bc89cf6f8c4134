import type { Random } from '../../classifier/random.ts';
import { pick, specks } from './scan-noise.ts';

/** The cue files, whose syntax docs/classification.md describes. */
export interface Grammar {
  rules: Map<string, string[]>;
  /** How many documents of which label to compose from which patterns. */
  orders: { label: string; count: number; patterns: string[] }[];
}

const HEADING = /^\[([\w./-]+)(?: (words)| x(\d+))?\]$/;
const CHOICE = /<([^<>]*\|[^<>]*)>/g;
const TITLE = /\[\[(.*?)\]\]/g;
/** Layout misses some titles, and runs them into the text around them. */
const SET_OFF_TITLES = 0.7;
const REFERENCE = /\{([\w.-]+)(?:(\?)|\*(\d+)-(\d+))?\}/g;

export function parseGrammar(source: string): Grammar {
  const grammar: Grammar = { rules: new Map(), orders: [] };
  let alternatives: string[] = [];
  let separator = ' | ';
  for (const line of source.split(/\r?\n/)) {
    const heading = HEADING.exec(line);
    if (heading) {
      const [, name = '', words, count] = heading;
      alternatives = [];
      separator = words ? ' ' : ' | ';
      if (count) grammar.orders.push({ label: name, count: Number(count), patterns: alternatives });
      else if (grammar.rules.has(name)) throw new Error(`The cue rule [${name}] is defined twice.`);
      else grammar.rules.set(name, alternatives);
    } else if (line && !line.startsWith('//')) {
      for (const alternative of line.split(separator)) alternatives.push(alternative);
    }
  }
  return grammar;
}

/** One random text that the pattern allows. */
export function compose(pattern: string, grammar: Grammar, random: Random): string {
  return pattern
    .replace(CHOICE, (_, choices: string) => pick(choices.split('|'), random))
    .replace(/#/g, () => String(Math.floor(random() * 10)))
    .replace(REFERENCE, (_, name: string, optional?: string, least?: string, most?: string) => {
      const [from, to] = optional ? [0, 1] : [Number(least ?? 1), Number(most ?? 1)];
      const times = from + Math.floor(random() * (to - from + 1));
      if (name === 'speck') return specks(times, random);
      const alternatives = grammar.rules.get(name);
      if (!alternatives) throw new Error(`The cue rule [${name}] is not defined.`);
      return Array.from({ length: times }, () => compose(pick(alternatives, random), grammar, random)).join(' ');
    })
    .replace(TITLE, (_, title: string) => (random() < SET_OFF_TITLES ? `\n# ${title.trim()}\n` : title));
}
