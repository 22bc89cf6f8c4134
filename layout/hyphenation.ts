import type { PlacedWord } from './placed-words.ts';

const BROKEN_WORD = /(?<![\p{L}-])([\p{L}-]*\p{L})[-\u00ad\u2010]$/u;
const HYPHENS = '-\u00ad\u2010';
const WORD_START = /^\p{L}+/u;
/** `Ein- und Ausgang`, `pre- and post-war` */
const CONJUNCTION = /^(?:and|or|und|oder|bzw|et|ou)$/;
const COMPOUND_START = /^(?:self|well|non|half|cross|high|low|long|short|full|third|so)$/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。，]/u;
const LONGEST_WORD = 60;

/** The page's words in lower case: they tell how the author spells a word that is broken elsewhere. */
export function vocabularyOf(words: PlacedWord[]): Set<string> {
  return new Set(
    words
      .map(({ text }) => text)
      .join(' ')
      .toLowerCase()
      .match(/[\p{L}-]+/gu),
  );
}

/** The text of a paragraph, with the words that were broken at line ends made whole. */
export function joinLines(lines: string[], vocabulary: Set<string>): string {
  return readyToJoin(lines, vocabulary).join('');
}

/** Each line with the ending that leads on to the next: a space, or nothing in the middle of a word. */
export function readyToJoin(lines: string[], vocabulary: Set<string>): string[] {
  return lines.map((line, index) => (index + 1 < lines.length ? endOf(line, lines[index + 1]!, vocabulary) : line));
}

function endOf(line: string, next: string, vocabulary: Set<string>): string {
  if (UNSPACED.test(line.slice(-1)) && UNSPACED.test(next.charAt(0))) return line;
  if (!HYPHENS.includes(line.slice(-1))) return `${line} `;
  const head = BROKEN_WORD.exec(line.slice(-LONGEST_WORD))?.[1];
  const tail = WORD_START.exec(next)?.[0];
  if (!head || !tail) return /[\p{L}\d]-$/u.test(line.slice(-2)) ? line : `${line} `;

  const [start, rest] = [head.toLowerCase(), tail.toLowerCase()];
  if (line.endsWith('\u00ad') || vocabulary.has(start + rest)) return line.slice(0, -1);
  if (CONJUNCTION.test(tail)) return `${line} `;
  const isCompound =
    vocabulary.has(`${start}-${rest}`) ||
    (next.charAt(tail.length) === '-' && tail.length <= 3) ||
    (COMPOUND_START.test(start) && tail.length > 3 && start.length > 2) ||
    (tail !== rest && (tail !== tail.toUpperCase() || head !== head.toUpperCase()));
  return isCompound ? line : line.slice(0, -1);
}
