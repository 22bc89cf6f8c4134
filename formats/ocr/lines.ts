import { sum } from '../../core/collections.ts';
import type { Rect } from '../../core/geometry.ts';
import type { Language } from './language-data.ts';

/** Lengths are in pixels of the scan. */
export interface OcrWord extends Rect {
  text: string;
  /** From 0 to 1. */
  confidence: number;
}

export interface OcrLine extends Rect {
  words: OcrWord[];
  block: number;
  paragraph: number;
  /** What it was read with. */
  language: Language;
  /** It runs up or down the page. */
  turned: boolean;
  /** From the top of its ascenders to the bottom of its descenders, whether or not it has any. */
  textHeight: number;
}

export function wordsOf(lines: readonly OcrLine[]): OcrWord[] {
  return lines.flatMap((line) => line.words);
}

export function textOf(words: readonly OcrWord[]): string {
  return words.map((word) => word.text).join(' ');
}

export function charactersIn(words: readonly OcrWord[]): number {
  return sum(words, (word) => word.text.length);
}

/** The mean over the characters; 0 for none. */
export function confidenceOf(words: readonly OcrWord[]): number {
  return sum(words, (word) => word.confidence * word.text.length) / Math.max(1, charactersIn(words));
}
