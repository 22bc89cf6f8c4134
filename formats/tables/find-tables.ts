import type { PlacedPage, PlacedWord, Rect } from '../placed-words.ts';
import type { FoundTable } from '../reader.ts';
import { alignedRegions } from './aligned-regions.ts';
import { cellsOf } from './cells.ts';
import { bordersOf } from './columns.ts';
import { settled } from './extent.ts';
import { boundsOf, intersects } from './geometry.ts';
import { gridRegions } from './grid-regions.ts';
import { candidateOf, lookalike } from './lookalikes.ts';
import { cutIntoPieces } from './pieces.ts';
import type { Region, Sheet } from './region.ts';
import { rowsOf } from './rows.ts';
import { rulingsIn, rulingsOf } from './rulings.ts';
import { stackRegions } from './stack-regions.ts';
import { FreeWords, linesOf } from './text-lines.ts';

export interface PlacedTable {
  table: FoundTable;
  rect: Rect;
  /** The very objects taken from the page. Each is in exactly one cell, except dot leaders and typed rules. */
  words: PlacedWord[];
}

const MOST_SLOTS = 100_000;

/** The tables of a page, from top to bottom. The method is in docs/tables.md. */
export function findTables(page: PlacedPage): PlacedTable[] {
  const sheet: Sheet = { words: new FreeWords(page.words), rulings: rulingsOf(page), figures: page.figures ?? [], taken: [] };
  const tables: PlacedTable[] = [];
  for (const regionsOf of [gridRegions, stackRegions, alignedRegions]) {
    for (const proposal of regionsOf(sheet)) {
      const region = settled(proposal, sheet);
      const found = region && readTable(region, sheet);
      if (!found) continue;
      tables.push(found);
      sheet.words.take(found.words);
      sheet.taken.push(found.rect);
    }
  }
  return tables.sort((a, b) => a.rect.y0 - b.rect.y0 || a.rect.x0 - b.rect.x0);
}

function readTable(region: Region, sheet: Sheet): PlacedTable | undefined {
  const words = sheet.words.within(region);
  const { horizontal, vertical } = rulingsIn(sheet.rulings, region);
  const textLines = linesOf(words, vertical);
  const borders = bordersOf(textLines, vertical);
  if (!borders.length) return undefined;
  const lines = textLines.map((line) => cutIntoPieces(line, borders));
  const { rows, headerLines } = rowsOf(lines, horizontal, region);
  const slots = rows.length * (borders.length + 1);
  if (slots > MOST_SLOTS) return undefined;
  const headerRows = rows.findIndex((row) => row.lines.includes(lines[headerLines - 1]!)) + 1;
  const cells = cellsOf({ rect: region, rows, borders, headerRows });
  const why = lookalike(candidateOf(region, cells, slots, sheet));
  (globalThis as any).DEBUG?.(region, why, cells);
  if (why) return undefined;
  return {
    table: { cells: cells.map(({ row, col, rowSpan, colSpan, text }) => ({ row, col, rowSpan, colSpan, text })), headerRows },
    rect: boundsOf([region]),
    words,
  };
}
