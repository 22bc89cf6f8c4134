import type { FoundBlock } from '../../layout/found-blocks.ts';
import { append, paragraph, plainText } from './blocks.ts';
import { hiddenByMerge, isCoveredCell } from './merges.ts';
import type { OfficeReading } from './reading.ts';
import type { XmlElement } from './xml.ts';

// The safety net. It knows only which elements hold text, so it does not share the readers' blind spots.

const TEXT = new Set(['w:t', 'a:t', 'm:t']);
/** Where the output may have something between two runs, or have them in another order. */
const BOUNDARIES = new Set(['w:p', 'a:p', 'm:r', 'w:sym', 'w:fldChar', 'w:footnoteReference', 'w:endnoteReference']);
const GAPS = new Set(['w:tab', 'w:br', 'a:br']);

/** Templates and prompts; and slides, charts and diagrams, which are left behind when they are deleted. */
const NOT_SHOWN = /^(?:theme|slide|notesMaster|handoutMaster|glossaryDocument|customXml|styles|chart|diagram)/;

export interface StoredText {
  text: string;
  /** It is in a table cell that a merge covers, so Office does not show it. */
  isCovered: boolean;
}

/** The stretches of text that an element stores. */
export function storedTexts(root: XmlElement): StoredText[] {
  const texts: StoredText[] = [];
  let stretch = '';
  const end = (isCovered: boolean): void => {
    if (stretch.trim()) texts.push({ text: stretch, isCovered });
    stretch = '';
  };
  const visit = (element: XmlElement, isCovered: boolean): void => {
    if (TEXT.has(element.name)) stretch += element.text;
    else if (GAPS.has(element.name)) stretch += ' ';
    const isBoundary = BOUNDARIES.has(element.name);
    if (isBoundary) end(isCovered);
    const coversChildren = isCovered || isCoveredCell(element);
    for (const each of element.children) visit(each, coversChildren);
    if (isBoundary) end(isCovered);
  };
  visit(root, false);
  end(false);
  return texts;
}

/** Adds to the blocks each stored text that they lack, and says so. */
export function addMissedText(
  blocks: FoundBlock[],
  stored: readonly StoredText[],
  part: string,
  reading: OfficeReading,
): FoundBlock[] {
  if (stored.length === 0) return blocks;
  const read = lettersOf(plainText(blocks));
  let position = 0;
  const missed = stored.filter(({ text }) => {
    const letters = lettersOf(text);
    // Nearly all text comes in the stored order, so searching on from the last find is linear.
    const found = read.indexOf(letters, position);
    if (found < 0) return !read.includes(letters);
    position = found + letters.length;
    return false;
  });
  append(
    blocks,
    missed.map(({ text, isCovered }) => (isCovered ? hiddenByMerge(text) : paragraph(text))),
  );
  if (missed.some(({ isCovered }) => !isCovered)) {
    reading.report(
      'fallback-parser',
      `${part} has text in a structure that is not understood. It was kept as plain paragraphs, which may be out of place.`,
    );
  }
  return blocks;
}

/** The text of parts that the file refers to and that no reader opened. */
export async function textOfUnopenedParts(reading: OfficeReading): Promise<FoundBlock[]> {
  const { office } = reading;
  const blocks: FoundBlock[] = [];
  for (const { type, target } of office.referredTo()) {
    if (NOT_SHOWN.test(type) || !/\.xml$/i.test(target) || !office.has(target) || office.wasOpened(target)) continue;
    const root = await reading.attempt('A part of the file', () => office.xml(target));
    if (root) append(blocks, addMissedText([], storedTexts(root), target, reading));
  }
  return blocks;
}

/** Readers change spaces, signs and raised digits, so those are not compared. */
function lettersOf(text: string): string {
  return text.normalize('NFKD').replace(/[^\p{L}\p{N}]+/gu, '');
}
