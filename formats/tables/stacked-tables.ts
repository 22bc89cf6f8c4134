import { gapY, quantile, shareOf, splitWhere } from './geometry.ts';
import { rulingsIn } from './rulings.ts';
import type { Region, Sheet } from './sheet.ts';
import { hasGaps, isBold, textOf, type Line } from './text-lines.ts';
import { isAmount } from './wording.ts';

const EXTRA_GAP_EMS = 0.6;

const hasAmounts = ({ phrases }: Line) => phrases.slice(1).some(({ text }) => isAmount(text));

/** Tables of one width above each other look like one. The next begins with a header that white space sets off. */
export function unstacked(region: Region, sheet: Sheet): Region[] {
  if (region.evidence === 'grid') return [region];
  const lines = sheet.linesIn(region);
  const rows = lines.filter(hasGaps);
  const isNumeric = shareOf(rows, hasAmounts) > 0.5;
  const isHeader = (line: Line) => (isNumeric || isBold(line) ? !hasAmounts(line) : textOf(line) === textOf(rows[0]!));
  const usualGap = quantile(
    lines.slice(1).map((line, index) => gapY(line, lines[index]!)),
    0.7,
  );

  const tables: Line[][][] = [];
  let above = { rows: 0, phrases: 0, hasBody: false };
  for (const block of splitWhere(lines, (a, b) => gapY(a, b) > usualGap + EXTRA_GAP_EMS * a.em)) {
    const [top, ...others] = block.filter(hasGaps);
    // Addresses side by side have fewer columns than the table under them.
    const isNew =
      top &&
      ((above.hasBody && isHeader(top)) || (above.rows > 1 && top.phrases.length > above.phrases && !hasAmounts(top)));
    if (isNew || !tables.length) {
      tables.push([]);
      above = { rows: 0, phrases: 0, hasBody: false };
    }
    tables.at(-1)!.push(block);
    for (const row of top ? [top, ...others] : []) {
      above.rows++;
      above.phrases = Math.max(above.phrases, row.phrases.length);
      above.hasBody ||= !isHeader(row);
    }
  }
  if (tables.length < 2) return [region];

  const { horizontal } = rulingsIn(sheet.rulings, region);
  return tables.flatMap((blocks) => {
    const own = blocks.slice(0, blocks.findLastIndex((block) => block.some(hasGaps)) + 1).flat();
    const isTitle = (line: Line) => !hasGaps(line) && line.x0 < region.x0 + 3 * line.em;
    const [first, last] = [own.find((line) => !isTitle(line))!, own.at(-1)!];
    const top = horizontal.findLast(({ at }) => at < first.middle && at > first.y0 - first.em)?.at ?? first.y0;
    const bottom = horizontal.find(({ at }) => at > last.middle && at < last.y1 + last.em)?.at ?? last.y1;
    return own.filter(hasGaps).length > 1
      ? [{ ...region, y0: blocks === tables[0] ? region.y0 : top, y1: bottom }]
      : [];
  });
}
