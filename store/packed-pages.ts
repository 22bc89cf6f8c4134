// The page model in the form in which it is stored. It also crosses between processes in this form, since a few long
// strings are far cheaper to copy than many small objects.
import type { Extraction } from '../core/extraction.ts';
import type { Block, Box, Page, Word } from '../core/page-model.ts';
import { toJson } from './json.ts';
import { packTables } from './packed-tables.ts';
import { itemsOf, SLICE_CHARACTERS, slicesOf, type Slice } from './slices.ts';

export type PageText = Omit<Page, 'blocks' | 'words'>;

export interface PackedPages {
  pages: PageText[];
  slices: Slice[];
}

export type PackedExtraction = Omit<Extraction, 'pages' | 'tables'> & PackedPages & { packedTables: string[] };

/**
 * `at` is the index of its page, and `place` its own index among all the document's stored blocks. A block with very
 * much text, such as a large sheet, is stored in several pieces, and `isRest` marks those after the first.
 */
export type StoredBlock = Block & { at: number; page: number | null; place: number; isRest?: true };

/** The words of one page. Each has four corners, in whole steps. */
export interface StoredWords {
  at: number;
  texts: string[];
  corners: number[];
  confidences?: (number | null)[];
}

/** A step is three hundredths of a millimetre on A4. */
const STEPS_ACROSS_PAGE = 10_000;

export function packExtraction({ pages, tables, ...rest }: Extraction): PackedExtraction {
  return { ...rest, ...packPages(pages), packedTables: packTables(tables) };
}

export function packPages(pages: readonly Page[]): PackedPages {
  return {
    pages: pages.map(({ blocks: _blocks, words: _words, ...text }) => text),
    slices: [...slicesOf('blocks', blocksAsJson(pages)), ...slicesOf('words', wordsAsJson(pages))],
  };
}

function* blocksAsJson(pages: readonly Page[]): Generator<string> {
  let place = 0;
  for (const [at, { number, blocks }] of pages.entries())
    for (const block of blocks)
      for (const [index, text] of piecesOf(block.text).entries()) {
        const isRest = index > 0 || undefined;
        yield toJson({ at, page: number, place: place++, ...block, text, isRest } satisfies StoredBlock);
      }
}

/** It is cut only at line breaks, which are left out. */
function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let start = 0; ;) {
    const end = text.indexOf('\n', start + SLICE_CHARACTERS / 2);
    if (end === -1 || text.length - start <= SLICE_CHARACTERS) return [...pieces, text.slice(start)];
    pieces.push(text.slice(start, end));
    start = end + 1;
  }
}

function* wordsAsJson(pages: readonly Page[]): Generator<string> {
  for (const [at, { words }] of pages.entries()) {
    if (words.length === 0) continue;
    const isScanned = words.some(({ confidence }) => confidence !== undefined);
    yield JSON.stringify({
      at,
      texts: words.map(({ text }) => text.toWellFormed()),
      corners: words.flatMap(({ box }) => box.map((side) => Math.round(side * STEPS_ACROSS_PAGE))),
      confidences: isScanned ? words.map(({ confidence }) => confidence ?? null) : undefined,
    } satisfies StoredWords);
  }
}

export function unpackPages({ pages: texts, slices }: PackedPages): Page[] {
  const pages = texts.map((text): Page => ({ ...text, blocks: [], words: [] }));
  for (const stored of itemsOf<StoredBlock>('blocks', slices)) {
    const { blocks } = pages[stored.at]!;
    if (stored.isRest) blocks.at(-1)!.text += `\n${stored.text}`;
    else blocks.push(blockOf(stored));
  }
  for (const stored of itemsOf<StoredWords>('words', slices)) pages[stored.at]!.words = unpackWords(stored);
  return pages;
}

export const blockOf = ({ at: _at, page: _page, place: _place, isRest: _isRest, ...block }: StoredBlock): Block =>
  block;

export function unpackWords({ texts, corners, confidences }: StoredWords): Word[] {
  return texts.map((text, index) => {
    const box = corners.slice(4 * index, 4 * index + 4).map((steps) => steps / STEPS_ACROSS_PAGE) as Box;
    const confidence = confidences?.[index] ?? undefined;
    return confidence === undefined ? { text, box } : { text, box, confidence };
  });
}
