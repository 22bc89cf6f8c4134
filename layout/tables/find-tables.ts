import type { PlacedPage, PlacedTable } from '../placed-words.ts';
import { boundsOf, intersects } from '../../core/geometry.ts';
import { oddsOf } from '../models/logistic.ts';
import { TABLE_MODEL } from '../models/table.ts';
import { alignedRegions } from './aligned-regions.ts';
import { candidateOf, type Candidate } from './candidate.ts';
import { captionOf } from './caption.ts';
import { cellsOf } from './cells.ts';
import { columnRuleRegions } from './column-rule-regions.ts';
import { bordersOf, withTightBorders } from './columns.ts';
import { settled } from './extent.ts';
import { bareItemRegions, headedItemRegions } from './item-regions.ts';
import { isLookalike } from './lookalikes.ts';
import { oneColumnTableIn } from './one-column.ts';
import { cutIntoPieces } from './pieces.ts';
import { rowsOf } from './rows.ts';
import { rulingsIn } from './rulings.ts';
import { Sheet, type Region } from './sheet.ts';
import { stackRegions } from './stack-regions.ts';
import { unstacked } from './stacked-tables.ts';
import { tableSignsOf } from './table-signs.ts';

const MOST_SLOTS = 100_000;

const gridRegions = ({ frames }: Sheet): Region[] =>
  frames.flatMap(({ isGrid, ...rect }) => (isGrid ? [{ ...rect, evidence: 'grid' as const }] : []));

/** The surest evidence comes first. */
const SEARCHES = [gridRegions, headedItemRegions, columnRuleRegions, stackRegions, alignedRegions, bareItemRegions];

/** Says whether rows and columns that no grid holds together are a table. */
export type Judge = (candidate: Candidate) => boolean;

interface Search {
  /** The tables that the file's structure tree gives. */
  known?: PlacedTable[];
  /** Fitting the model takes one that knows the answers. */
  judge?: Judge;
}

const byModel: Judge = (candidate) => oddsOf(TABLE_MODEL, tableSignsOf(candidate)) > 0;

/** The tables of a page, from top to bottom. The method is in docs/tables.md. */
export function findTables(page: PlacedPage, { known = [], judge = byModel }: Search = {}): PlacedTable[] {
  const sheet = new Sheet(page);
  const tables: PlacedTable[] = [];
  const keep = (found: PlacedTable | undefined) => {
    if (!found) return;
    tables.push(found);
    sheet.take(found.rect, found.words);
  };
  known.forEach(keep);
  for (const regionsOf of SEARCHES) {
    for (const proposal of regionsOf(sheet)) {
      if (known.some(({ rect }) => intersects(rect, proposal))) continue;
      for (const part of unstacked(proposal, sheet)) {
        const region = settled(part, sheet);
        keep(region && readTable(region, sheet, judge));
      }
    }
  }
  for (const frame of sheet.frames) if (!frame.isGrid) keep(oneColumnTableIn(boundsOf([frame]), sheet));
  for (const { table, rect } of tables) {
    const caption = captionOf(rect, sheet);
    if (caption) table.caption = caption;
  }
  return tables.sort((a, b) => a.rect.y0 - b.rect.y0 || a.rect.x0 - b.rect.x0);
}

function readTable(region: Region, sheet: Sheet, judge: Judge): PlacedTable | undefined {
  const words = sheet.wordsIn(region);
  const { horizontal, vertical } = rulingsIn(sheet.rulings, region);
  const lines = sheet.linesIn(region);
  const borders = withTightBorders(bordersOf(lines, vertical), lines);
  if (!borders.length) return undefined;
  const { rows, headerRows, isHeaded } = rowsOf(
    lines.map((line) => cutIntoPieces(line, borders)),
    horizontal,
    region,
  );
  const slots = rows.length * (borders.length + 1);
  if (slots > MOST_SLOTS) return undefined;
  const cells = cellsOf({ rect: region, rows, borders, headerRows });
  const candidate = candidateOf({ region, words, cells, slots, isHeaded }, sheet);
  const isTable = region.isItemList || (!isLookalike(candidate) && (region.evidence === 'grid' || judge(candidate)));
  if (!isTable) return undefined;
  return {
    table: {
      cells: cells.map(({ row, col, rowSpan, colSpan, text }) => ({ row, col, rowSpan, colSpan, text })),
      headerRows,
    },
    rect: boundsOf([region]),
    words,
    linesOfCells: cells.map(({ pieces }) => pieces),
  };
}
