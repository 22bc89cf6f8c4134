import { gapX } from '../../core/geometry.ts';
import { RIGHT_TO_LEFT_LETTER } from '../../layout/right-to-left.ts';
import { confidenceOf, joined, type OcrWord, type ReadLine } from './word.ts';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}。，、；：？！（）《》【】「」]/u;
/** In heights of the line. A wider gap parts cells or columns. Wide punctuation brings a gap of its own. */
const WIDEST_GAP = { inText: 0.6, atPunctuation: 1.1 };
/** A run of Chinese holds many words, so its confidence is given for each word of so many characters. */
const WORD_LENGTH = 2;
/** Numbers and Latin words keep their direction inside a word that is read from the right. */
const RUN = /[\p{N}\p{sc=Latin}]+(?:[.,:/-][\p{N}\p{sc=Latin}]+)*|./gsu;
const MIRRORED = ['()', '[]', '{}', '<>', '«»'].flatMap((pair) => [pair, pair[1]! + pair[0]!]);

/** Closes the spaces that the networks put between Chinese words, and turns Arabic ones into the order in which they are read. */
export function inOwnScript(line: ReadLine): ReadLine {
  const words: OcrWord[] = [];
  for (const word of line.words.map(asShortWords)) {
    const before = words.at(-1);
    const seam = before ? before.text.slice(-1) + word.text[0]! : '';
    const widest =
      (/\p{P}/u.test(seam) ? WIDEST_GAP.atPunctuation : WIDEST_GAP.inText) * (line.ink.rise + line.ink.drop);
    if (before && UNSPACED.test(seam) && gapX(before, word) < widest)
      words[words.length - 1] = { ...joined(before, word), confidence: confidenceOf([before, word]) };
    else words.push(word);
  }
  return { ...line, words: words.map((word) => ({ ...word, text: inLogicalOrder(word.text) })) };
}

function asShortWords(word: OcrWord): OcrWord {
  return UNSPACED.test(word.text)
    ? { ...word, confidence: word.confidence ** Math.min(1, WORD_LENGTH / word.text.length) }
    : word;
}

/** Takes a word as it stands on the page from left to right. Tesseract's data spell the Arabic comma as a Latin one. */
export function inLogicalOrder(text: string): string {
  if (!RIGHT_TO_LEFT_LETTER.test(text)) return text;
  return text
    .replace(/^,(?=\p{sc=Arabic})/u, '،')
    .match(RUN)!
    .reverse()
    .map((run) => MIRRORED.find((pair) => pair[0] === run)?.[1] ?? run)
    .join('');
}
