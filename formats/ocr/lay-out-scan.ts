import { layOutPage } from '../../layout/lay-out-page.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { textOf, type OcrLine } from './lines.ts';
import { placeWords } from './place-words.ts';
import type { Scan } from './prepare-scan.ts';

const MIN_PROSE_WORDS = 4;
/** How many letters on each side of a line break are sought in the laid-out text. */
const SEAM = 12;
const MAX_TORN_SEAMS = 1;

/**
 * The layout of PDF pages finds paragraphs, lists and headings better than Tesseract does, but it cuts a page along
 * straight lines. Where that tears running text apart, as around a picture, Tesseract's own order stands.
 */
export function layOutScan(scan: Scan, lines: readonly OcrLine[]): FoundBlock[] {
  const page = placeWords(scan, lines);
  if (lines.some(runsRightToLeft)) return layOutPage({ ...page, source: 'ocr' });
  const blocks = layOutPage({ ...page, source: 'text' });
  return tornSeams(lines, blocks) > MAX_TORN_SEAMS ? layOutPage({ ...page, source: 'ocr' }) : blocks;
}

function runsRightToLeft({ words, turned }: OcrLine): boolean {
  return !turned && words[0]!.x0 > words.at(-1)!.x1;
}

function tornSeams(lines: readonly OcrLine[], blocks: readonly FoundBlock[]): number {
  const prose = lettersOf(blocks.map((block) => (block.kind === 'table' ? '' : block.text)).join(''));
  return lines.filter((line, at) => {
    const above = lines[at - 1];
    const isProse = above?.block === line.block && Math.min(above.words.length, line.words.length) >= MIN_PROSE_WORDS;
    if (!isProse || !/^\p{Ll}/u.test(textOf(line.words))) return false;
    const [end, start] = [lettersOf(textOf(above.words)).slice(-SEAM), lettersOf(textOf(line.words)).slice(0, SEAM)];
    return prose.includes(end) && !prose.includes(end + start);
  }).length;
}

function lettersOf(text: string): string {
  return text.replace(/\P{L}/gu, '');
}
