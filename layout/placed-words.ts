import type { Rect } from '../core/geometry.ts';
import type { Box } from '../core/page-model.ts';
import type { FoundTable } from './found-blocks.ts';

/**
 * What the page layout works on, whether it comes from a PDF's text layer or from OCR.
 * Lengths are in points (OCR scales its pixels), from the top left of the upright page.
 */
export interface PlacedPage {
  width: number;
  height: number;
  /** From a text layer, they are in the order in which they are drawn. */
  words: PlacedWord[];
  /** Horizontal and vertical ruling lines, and shaded rectangles. */
  rules: PlacedRule[];
  /** The boxes of curves and slanted strokes, as charts and logos have them. */
  figures?: Rect[];
  /** What the file's structure tree says of the page, in the tree's order. */
  tags?: Tag[];
  /** The way back from the upright page: where a viewer shows a rectangle of it. Without one, the page is shown as it is. */
  toShown?: (rect: Rect) => Box;
}

/** An element of a structure tree. `marks` are those of its words. */
export type Tag =
  | { kind: 'text'; marks: number[] }
  | { kind: 'heading'; level?: number; marks: number[] }
  | { kind: 'table'; marks: number[]; rows: TaggedCell[][] };

export interface TaggedCell {
  marks: number[];
  rowSpan: number;
  colSpan: number;
  isHeader: boolean;
}

export interface PlacedRule extends Rect {
  /** The fill of a shaded rectangle. Its form is not fixed, so only compare it with other colours. */
  colour?: string;
}

export interface PlacedWord extends Rect {
  text: string;
  /** OCR estimates it from the height of the word's line. */
  fontSize: number;
  /** From 0 to 1. Only a word that OCR has read has one. */
  confidence?: number;
  bold?: boolean;
  italic?: boolean;
  /** The number by which the page's structure tree refers to it, or -1. */
  mark?: number;
  font?: string;
  /** Its form is not fixed, so only compare it with other colours. */
  colour?: string;
  /** Where the file draws it among the page's words. Programs mostly draw one column after the other. */
  drawnAt?: number;
  /** It runs up, down or across the page, and `text` is the whole run. */
  turned?: boolean;
  /** How far clockwise a turned run is from upright, in degrees, where that is known. */
  turn?: number;
  /** The words that the page shows for it, where those stand elsewhere or are several, as in a turned run. */
  shownAs?: (Rect & { text: string })[];
}

export interface PlacedTable {
  table: FoundTable;
  rect: Rect;
  /** The very objects taken from the page. Each is in exactly one cell, except dot leaders and typed rules. */
  words: PlacedWord[];
  /** For each of the table's cells, its lines of words. */
  linesOfCells: { words: PlacedWord[] }[][];
}
