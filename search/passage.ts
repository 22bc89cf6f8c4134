import type { Passage } from '../core/search-results.ts';
import type { Entry } from '../core/search-index.ts';
import { tokensOf, type Token } from './terms.ts';

const PASSAGE_CHARACTERS = 300;
const LEAD_CHARACTERS = 60;

/** The stretch of an entry's text that holds most of the question, on one line. */
export function passageOf(entry: Pick<Entry, 'text' | 'headings'>, weights: ReadonlyMap<string, number>): Passage {
  const text = onOneLine(entry);
  const tokens = tokensOf(text);
  const isAsked = (term: string | undefined) => term !== undefined && weights.has(term);
  const matches = tokens.filter((token, at) => token.terms.some(isAsked) || isAsked(tokens[at - 1]?.pair));
  const worthFrom = ({ start }: Token): number => {
    const near = matches.filter(
      (other) => other.start >= start && other.end <= start + PASSAGE_CHARACTERS - LEAD_CHARACTERS,
    );
    return [...new Set(near.flatMap(({ terms }) => terms))].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
  };
  const worths = matches.map(worthFrom);
  const anchor = matches[worths.indexOf(Math.max(...worths))]?.start ?? 0;

  const earliest = Math.min(anchor - LEAD_CHARACTERS, text.length - PASSAGE_CHARACTERS);
  const start = earliest <= 0 ? 0 : (tokens.find((token) => token.start >= earliest)?.start ?? 0);
  const latest = start + PASSAGE_CHARACTERS;
  const end = latest >= text.length ? text.length : (tokens.findLast((token) => token.end <= latest)?.end ?? latest);
  const lead = start > 0 ? '…' : '';

  const ranges: Passage['highlights'] = [];
  for (const match of matches.filter((token) => token.start >= start && token.end <= end)) {
    const last = ranges.at(-1);
    if (last && match.start - last[1] <= 1) last[1] = match.end;
    else ranges.push([match.start, match.end]);
  }
  const shift = lead.length - start;
  return {
    passage: `${lead}${text.slice(start, end)}${end < text.length ? '…' : ''}`,
    highlights: ranges.map(([from, to]) => [from + shift, to + shift]),
  };
}

/**
 * Leaves out the signs that only lay a chunk out. One that may be the author's own stays: a `#` before anything but
 * the chunk's headings, and a dash before a number.
 */
function onOneLine({ text, headings }: Pick<Entry, 'text' | 'headings'>): string {
  const lines = text.split(/\n\n+|\n(?=[ \t]*(?:[#|*-]|\d+[.)] ))/).filter((line) => /[\p{L}\p{N}]/u.test(line));
  const nearest = headings.at(-1);
  const lastHeading = nearest ? lines.findIndex((line) => line.replace(/^#+ /, '\0').startsWith(`\0${nearest}`)) : -1;
  return lines
    .map((line, at) =>
      (at <= lastHeading ? line.replace(/^#+ /, '') : line)
        .replace(/^\s*[-*] (?![\d\p{Sc}])|^```\w*\n|\n```$|^\| *| *\|$/gu, '')
        .replace(/\s+/g, ' ')
        .replace(/(?: \|)+ /g, ', ')
        .replace(/^[|, ]+/, '')
        .trim(),
    )
    .join(' · ')
    .replace(/([.!?:。]) · /g, '$1 ');
}

export function piecesOf({ passage, highlights }: Passage): { text: string; isMatch: boolean }[] {
  const cuts = [0, ...highlights.flat(), passage.length];
  return cuts.slice(1).map((end, at) => ({ text: passage.slice(cuts[at], end), isMatch: at % 2 === 1 }));
}
