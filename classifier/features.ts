import { countOf } from '../core/collections.ts';
import { kindOfTitle } from './titles.ts';
import { tokensOf } from './tokens.ts';
import { topLinesOf } from './top-lines.ts';

/** A document says what it is near its top, so these spans count again, each under its own mark. */
const SPANS = [
  { mark: '', tokens: Infinity, weight: 1 },
  { mark: '^', tokens: 60, weight: 0.7 },
  { mark: '^^', tokens: 12, weight: 0.3 },
];
const HEADING = { mark: '#', weight: 0.35 };
/** The starts of long words, which outlast inflection and an OCR error further on. */
const STEM = { mark: '*', weight: 0.6, letters: 5 };
const TITLE = { mark: '##', weight: 0.6 };
const LINES = { characters: 6000, most: 80, top: 8, short: 40 };
const LINE_SHAPE = { mark: '_', weight: 0.5 };
const LINE_START = { mark: '|', weight: 0.35 };
const LENGTH_MARK = '~';
const LENGTH_WEIGHT = 0.1;

/**
 * The words and word pairs of a text with their logarithmic counts. Each span is scaled to a fixed length, so a long
 * body does not drown the heading, and words that a model does not know weaken those that it does. The words of
 * its first headings count once more, and so does the kind of paper that its title names. A stored model ignores the
 * features that it does not know, so add new ones under a new mark and leave these as they are.
 */
export function featuresOf(text: string): Map<string, number> {
  const tokens = tokensOf(text);
  const features = new Map<string, number>();
  if (tokens.length === 0) return features;
  const add = adderTo(features);
  for (const span of SPANS) add(countTerms(tokens.slice(0, span.tokens)), span);
  add(
    countOf(tokens.filter((token) => token.length >= STEM.letters).map((token) => token.slice(0, STEM.letters))),
    STEM,
  );
  const { headings, shortLines } = topLinesOf(text);
  add(countOf(tokensOf(headings.join('\n'))), HEADING);
  const kind = [...headings, ...shortLines].map(kindOfTitle).find(Boolean);
  if (kind) features.set(TITLE.mark + kind, TITLE.weight);
  return features.set(LENGTH_MARK + Math.floor(Math.log2(tokens.length)), LENGTH_WEIGHT);
}

/**
 * Adds how the lines of a text look and start, which tells a form from a letter where OCR has lost the words. The
 * shipped model has no weights for these, since the lines of composed texts are not like real ones.
 */
export function withLineFeatures(features: Map<string, number>, text: string): Map<string, number> {
  if (features.size === 0) return features;
  const lines =
    text
      .slice(0, LINES.characters)
      .match(/\S(?:.*\S)?/g)
      ?.slice(0, LINES.most) ?? [];
  const add = adderTo(features);
  add(countOf(lines.map(shapeOf)), LINE_SHAPE);
  add(countOf(lines.map(startOf)), LINE_START);
  return features;
}

function shapeOf(line: string, at: number): string {
  const letters = /^\P{Ll}+$/u.test(line) ? 'A' : /^\p{Lu}/u.test(line) ? 'Aa' : 'a';
  const marks = [/:/, /[.,]$/].map((mark) => mark.exec(line)?.[0] ?? '').join('');
  return `${at < LINES.top ? '^' : ''}${Math.floor(Math.log2(line.length))}${letters}${marks}${/\d/.test(line) ? '0' : ''}`;
}

/** The first word of a short line or of a label. */
function startOf(line: string): string {
  const [first = '', ...next] = tokensOf(line.slice(0, LINES.short));
  return line.length < LINES.short || next.slice(0, 2).includes(':') ? first : '<long>';
}

const adderTo =
  (features: Map<string, number>) =>
  (counts: Map<string, number>, { mark, weight }: { mark: string; weight: number }): void => {
    let squares = 0;
    for (const count of counts.values()) squares += (1 + Math.log(count)) ** 2;
    const scale = weight / Math.sqrt(squares);
    for (const [term, count] of counts) features.set(mark + term, (1 + Math.log(count)) * scale);
  };

/** The word or pair behind a feature, if a reader would recognise it: numbers and bare punctuation are left out. */
export function wordsOf(feature: string): string | undefined {
  return /^\^*(\p{L}+(?: \p{L}+| :)?)$/u.exec(feature)?.[1]?.replace(' :', ':');
}

function countTerms(tokens: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  const count = (term: string) => counts.set(term, (counts.get(term) ?? 0) + 1);
  tokens.forEach((token, index) => {
    count(token);
    if (index > 0) count(`${tokens[index - 1]} ${token}`);
  });
  return counts;
}
