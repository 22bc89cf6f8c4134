import { count, quantile, shareOf, splitWhere } from '../../core/collections.ts';
import { gapY } from '../../core/geometry.ts';
import { rulingsIn } from './rulings.ts';
import type { Region, Sheet } from './sheet.ts';
import { hasGaps, isBold, textOf, type GappedLine } from './text-lines.ts';
import { isAmount } from './wording.ts';

const EXTRA_GAP_EMS = 0.6;
const WIDEST_TITLE_INDENT_EMS = 3;

const hasAmounts = ({ phrases }: GappedLine) => phrases.slice(1).some(({ text }) => isAmount(text));

/** Tables of one width above each other look like one. The next begins with a header that white space sets off. */
export function unstacked(region: Region, sheet: Sheet): Region[] {
  if (region.evidence === 'grid' || region.isItemList) return [region];
  const tables = tablesAmong(sheet.linesIn(region));
  if (tables.length < 2) return [region];

  const { horizontal } = rulingsIn(sheet.rulings, region);
  const isTitle = (line: GappedLine) => !hasGaps(line) && line.x0 < region.x0 + WIDEST_TITLE_INDENT_EMS * line.em;
  return tables.flatMap((blocks, index) => {
    const lines = blocks.slice(0, blocks.findLastIndex((block) => block.some(hasGaps)) + 1).flat();
    if (count(lines, hasGaps) < 2) return [];
    const [first, last] = [lines.find((line) => !isTitle(line))!, lines.at(-1)!];
    const top = horizontal.findLast(({ at }) => at < first.middle && at > first.y0 - first.em)?.at ?? first.y0;
    const bottom = horizontal.find(({ at }) => at > last.middle && at < last.y1 + last.em)?.at ?? last.y1;
    return [{ ...region, y0: index ? top : region.y0, y1: bottom }];
  });
}

/** For each table, its blocks of lines. */
function tablesAmong(lines: GappedLine[]): GappedLine[][][] {
  const allRows = lines.filter(hasGaps);
  const isNumeric = shareOf(allRows, hasAmounts) > 0.5;
  const isHeader = (line: GappedLine) =>
    isNumeric || isBold(line) ? !hasAmounts(line) : textOf(line) === textOf(allRows[0]!);
  const usualGap = quantile(
    lines.slice(1).map((line, index) => gapY(line, lines[index]!)),
    0.7,
  );

  const tables: GappedLine[][][] = [];
  let above = { rows: 0, hasBody: false, hasAmounts: false };
  for (const block of splitWhere(lines, (a, b) => gapY(a, b) > usualGap + EXTRA_GAP_EMS * a.em)) {
    const rows = block.filter(hasGaps);
    // Addresses stand side by side above many a table of amounts.
    const followsText = above.rows > 2 && !above.hasAmounts && rows.some(hasAmounts) && !hasAmounts(rows[0]!);
    if (!tables.length || followsText || (above.hasBody && rows[0] && isHeader(rows[0]))) {
      tables.push([]);
      above = { rows: 0, hasBody: false, hasAmounts: false };
    }
    tables.at(-1)!.push(block);
    above.rows += rows.length;
    above.hasBody ||= !rows.every(isHeader);
    above.hasAmounts ||= rows.some(hasAmounts);
  }
  return tables;
}
