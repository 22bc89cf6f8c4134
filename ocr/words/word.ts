import { sum } from '../../core/collections.ts';
import { boundsOf, type Rect } from '../../core/geometry.ts';
import type { Language } from '../languages/installed.ts';
import type { InkLine } from '../lines/find-lines.ts';

/** Lengths are in pixels of the scan. */
export interface OcrWord extends Rect {
  /** As it stands on the page from left to right, also in a script that is read from the right. */
  text: string;
  /** The probability that it is spelt just so. */
  confidence: number;
  /** The mean confidence of its characters. It stays high where only one of them is in doubt, and is low for what is no text. */
  legibility: number;
  /** The word list of its language has it. */
  isKnown: boolean;
}

export interface ReadLine {
  ink: InkLine;
  language: Language;
  /** From left to right. */
  words: OcrWord[];
}

export function wordsOf(lines: readonly Pick<ReadLine, 'words'>[]): OcrWord[] {
  return lines.flatMap((line) => line.words);
}

export function textOf(words: readonly Pick<OcrWord, 'text'>[]): string {
  return words.map((word) => word.text).join(' ');
}

export function charactersIn(words: readonly Pick<OcrWord, 'text'>[]): number {
  return sum(words, (word) => word.text.length);
}

/** The mean over the characters; 0 for none. */
export function confidenceOf(words: readonly Pick<OcrWord, 'text' | 'confidence'>[]): number {
  return sum(words, (word) => word.confidence * word.text.length) / Math.max(1, charactersIn(words));
}

export function legibilityOf(words: readonly OcrWord[]): number {
  return sum(words, (word) => word.legibility * word.text.length) / Math.max(1, charactersIn(words));
}

/** A sign that was found by its shape, and not by a network. */
export function wordOfInk(text: string, mark: Rect): OcrWord {
  return { ...boundsOf([mark]), text, confidence: 1, legibility: 1, isKnown: false };
}

/** Two words with no space between them. */
export function joined(left: OcrWord, right: OcrWord): OcrWord {
  return {
    ...boundsOf([left, right]),
    text: left.text + right.text,
    confidence: Math.min(left.confidence, right.confidence),
    legibility: legibilityOf([left, right]),
    isKnown: left.isKnown || right.isKnown,
  };
}
