import type { ParsedPage } from '@llamaindex/liteparse';
import type { PlacedPage } from '../placed-words.ts';
import { drawingOf } from './drawing.ts';
import { wordsOf } from './words.ts';

export function placePage(page: ParsedPage): PlacedPage {
  const { width, height, vectorGraphics = { shapes: [], lines: [] } } = page;
  return {
    width,
    height,
    words: wordsOf(page.textItems),
    ...drawingOf(vectorGraphics, width * height),
    source: 'text',
  };
}
