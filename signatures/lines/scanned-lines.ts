import { splitWhere } from '../../core/collections.ts';
import type { BlankLine } from '../../core/signature-report.ts';
import { clipped, grown, heightOf, scaled, toBox, widthOf, type Rect } from '../../core/geometry.ts';
import { crop, greyAtShare, withPixels, type GreyImage } from '../../core/grey-image.ts';
import type { SignatureContext } from '../findings.ts';
import { READING_PIXELS, readStrip } from '../read-strip.ts';
import type { DrawPage, Place } from '../shown-file.ts';
import { CAPTION_LANGUAGES } from './captions.ts';
import { clearRulesOf, INK, type ClearRule } from './clear-rules.ts';
import { HEADING_HEIGHT, SHORTEST_LINE, TakenPlaces } from './line-places.ts';

export interface Scan {
  page: number;
  image: GreyImage;
  /** The page again with more pixels, to read captions from. */
  finer: DrawPage;
}

/** About 115 dots an inch. */
export const LINE_SEARCH_PIXELS = 1280 * 992;
/** In points. */
const CAPTION = { longest: 230, shortest: 5, gapToLine: 60, wordGap: 12, above: 12, descent: 3, below: 20, lowest: 4 };

/** The blank signature lines of a scanned page. Only their captions are read by OCR. */
export async function blankLinesOfScan(scan: Scan, taken: Place[], context: SignatureContext): Promise<BlankLine[]> {
  if (!context.settings.ocr.enable) return [];
  const image = await withPixels(scan.image, LINE_SEARCH_PIXELS);
  const places = new TakenPlaces(taken, scan.page, image);
  const rules = clearRulesOf(image, SHORTEST_LINE * places.point).filter((rule) => !places.isTaken(rule));
  let fine: GreyImage | undefined;
  async function read(area: Rect | undefined): Promise<string[]> {
    if (!area) return [];
    fine ??= await scan.finer(READING_PIXELS);
    const strip = crop(fine, clipped(scaled(grown(area, 2), fine.width / image.width), fine));
    return readStrip(strip, fine, CAPTION_LANGUAGES, context);
  }

  const lines: BlankLine[] = [];
  for (const rule of rules) {
    const left = (await read(labelBefore(rule, image, places.point))).join(' ');
    const under = left ? [] : await read(captionUnder(rule, image, places.point));
    // Lines that are set close or askew come in one strip, and so may specks of the rule.
    const below = under.find((line) => /\p{L}{2}/u.test(line)) ?? under[0];
    const caption = places.captionOf(rule, { left, below });
    if (caption) lines.push({ caption, page: scan.page, box: toBox(places.roomOf(rule), image) });
    context.progress();
  }
  return lines;
}

function labelBefore({ x0, startY }: ClearRule, image: GreyImage, point: number): Rect | undefined {
  const reach = (CAPTION.longest + CAPTION.gapToLine) * point;
  const band = { x0: x0 - reach, x1: x0, y0: startY - CAPTION.above * point, y1: startY + CAPTION.descent * point };
  // Above the level of the line, so that another line in the same row is not taken for words.
  const label = inkRuns(image, { ...band, y1: startY - 2.5 * point }, point).at(-1);
  if (!label || x0 - label.x1 >= CAPTION.gapToLine * point || !fits(label, point)) return undefined;
  // Words that stand on the line itself, as in the cell of a table, are not its label.
  const under = clipped({ ...label, y0: startY - 2, y1: startY + 3 }, image);
  return inkedPlaces(image, grown(under, 0, 1)).columns.length >= widthOf(under)
    ? undefined
    : { ...label, y1: band.y1 };
}

function captionUnder(rule: ClearRule, image: GreyImage, point: number): Rect | undefined {
  const band = { ...grown(rule, CAPTION.wordGap * point, 0), y0: rule.startY + 3, y1: rule.y1 + CAPTION.below * point };
  const [first, ...others] = inkRuns(image, { ...band, y0: rule.y1 + 3 }, point);
  if (!first || !fits(first, point) || (others.length > 0 && hasRuleUnder(rule, image, point))) return undefined;
  // The band may reach into the caption's second line.
  const area = clipped({ ...first, y0: band.y0, y1: band.y1 + CAPTION.lowest * point }, image);
  const rows = splitWhere(inkedPlaces(image, area).rows, (a, b) => b - a > 1).find(
    (run) => run.length >= CAPTION.lowest * point,
  );
  return rows && { ...first, y0: rows[0]!, y1: rows.at(-1)! + 1 };
}

/** A table that has only level rules has its headings side by side between two of them. */
function hasRuleUnder(
  { x0, x1, y0, y1, startY }: ClearRule,
  { pixels, width, height }: GreyImage,
  point: number,
): boolean {
  const rise = (startY - y0 < y1 - startY ? y1 : y0) - startY;
  const greyAt = (x: number, down: number): number =>
    pixels[(startY + Math.round((rise * (x - x0)) / (x1 - x0)) + down) * width + x]!;
  for (let down = Math.round(CAPTION.above * point); down < HEADING_HEIGHT * point && y1 + down + 1 < height; down++) {
    let inked = 0;
    for (let x = x0; x <= x1; x++) if (Math.min(greyAt(x, down), greyAt(x, down + 1)) < INK * greyAt(x, -5)) inked++;
    if (inked > 0.9 * (x1 - x0)) return true;
  }
  return false;
}

function fits(words: Rect, point: number): boolean {
  return widthOf(words) >= CAPTION.shortest * point && widthOf(words) <= CAPTION.longest * point;
}

/** The groups of words in a band, from left to right. */
function inkRuns(image: GreyImage, band: Rect, point: number): Rect[] {
  const area = clipped(band, image);
  const runs = splitWhere(inkedPlaces(image, area).columns, (a, b) => b - a > CAPTION.wordGap * point);
  return runs.map((run) => ({ ...area, x0: run[0]!, x1: run.at(-1)! + 1 }));
}

function inkedPlaces(image: GreyImage, area: Rect): { rows: number[]; columns: number[] } {
  if (widthOf(area) <= 0 || heightOf(area) <= 0) return { rows: [], columns: [] };
  const { pixels, width } = crop(image, area);
  const darkest = INK * greyAtShare(pixels, 0.7);
  const [rows, columns] = [new Set<number>(), new Set<number>()];
  pixels.forEach((grey, at) => {
    if (grey >= darkest) return;
    rows.add(area.y0 + Math.floor(at / width));
    columns.add(area.x0 + (at % width));
  });
  return { rows: [...rows], columns: [...columns].sort((a, b) => a - b) };
}
