// People type a check box as [X] or [ ]. The same signs are also citations, variables and blanks, so their place decides.
import type { FileType } from '../core/extraction.ts';
import { boxAround } from '../core/geometry.ts';
import type { Word } from '../core/page-model.ts';
import type { FoundBlock } from '../layout/found-blocks.ts';
import { EMPTY, TICKED } from './check-boxes.ts';
import type { ReadPage } from './reader.ts';

const TYPED_ON_PAGES = new Set<FileType>(['PDF', 'DOCX', 'DOC', 'RTF', 'ODT']);
const BRACKETS = /\[ {0,3}[xX✓✔✗✘ ] {0,3}\]/g;
/** The start of such brackets, where a space has ended the word. */
const LEFT_OPEN = /\[(?: ?[xX✓✔✗✘])?$/;
const ROMAN_NEIGHBOUR = /\[(?:ix|xi)\]/i;
const CONTEXT = 12;

const ANSWER = '(?:Yes|No|Ja|Nein|Nee|Oui|Non|S[iíì]|YES|NO)';
const BEFORE = {
  code: /[\p{L}\p{N}\])_.]$|[=+*/<>$€£] ?$/u,
  start: /(?:^|[\n\t]) *$/,
  label: /[:?] +$/,
  answer: new RegExp(`(?<!\\p{L})${ANSWER} +$`, 'u'),
};
const AFTER = {
  code: /^[\p{Ll}\p{N}[(]|^ ?[=+*/<>%]/u,
  end: /^ *(?:$|[\n\t])/,
  capital: /^\s*[\p{Lu}\p{Lo}]/u,
  word: /^\s+[\p{L}\p{N}]/u,
  answer: new RegExp(`^ *${ANSWER}(?![\\p{L}.])`, 'u'),
};

interface Brackets {
  box: string;
  before: string;
  after: string;
}

/** Writes the typed check boxes of PDFs, word processors' files and scans as `☒` and `☐`. The blocks are clean. */
export function spellTypedCheckBoxes({ blocks, method }: ReadPage, fileType: FileType): void {
  if (!TYPED_ON_PAGES.has(fileType) && method !== 'ocr') return;
  const prose = blocks
    .flatMap(withNestedTables)
    .filter(({ kind, role }) => role !== 'code' && (kind !== 'verbatim' || fileType === 'PDF'));
  const found = prose.map((block) => textsOf(block).map(bracketsIn));
  const all = found.flat(2);
  if (all.length === 0) return;
  const isForm = hasBothKinds(all.filter((each) => !isCode(each)));
  const countsInRoman = prose.flatMap(textsOf).some((text) => ROMAN_NEIGHBOUR.test(text));

  prose.forEach((block, index) => {
    const boxes = found[index]!.flatMap((own) => boxesAmong(own, isForm));
    const kept = boxes.map((box) => (countsInRoman && box === TICKED ? undefined : box));
    if (kept.some(Boolean)) respell(block, kept);
  });
}

function withNestedTables(block: FoundBlock): FoundBlock[] {
  const nested = block.kind === 'table' ? (block.nested ?? []) : [];
  return [block, ...nested.map((table): FoundBlock => ({ kind: 'table', table }))];
}

function textsOf(block: FoundBlock): string[] {
  if (block.kind === 'table') return block.table.cells.map(({ text }) => text);
  return [block.kind === 'list-item' && block.marker?.startsWith('[') ? `${block.marker} ${block.text}` : block.text];
}

function bracketsIn(text: string): Brackets[] {
  if (!text.includes('[')) return [];
  return Array.from(text.matchAll(BRACKETS), ({ 0: typed, index }) => ({
    box: /[^[\] ]/.test(typed) ? TICKED : EMPTY,
    before: text.slice(Math.max(index - CONTEXT, 0), index),
    after: text.slice(index + typed.length, index + typed.length + CONTEXT),
  }));
}

function isCode({ before, after }: Brackets): boolean {
  return BEFORE.code.test(before) || AFTER.code.test(after);
}

function hasBothKinds(some: Brackets[]): boolean {
  return new Set(some.map(({ box }) => box)).size > 1;
}

/** For each pair of brackets in one text, its box if it is one. `isForm` says that the page has ticked and empty ones. */
function boxesAmong(own: Brackets[], isForm: boolean): (string | undefined)[] {
  const isSurelyBox = ({ box, before, after }: Brackets): boolean => {
    if (BEFORE.answer.test(before) || AFTER.answer.test(after)) return true;
    if (BEFORE.label.test(before)) return AFTER.capital.test(after) && (isForm || own.length > 1);
    if (!BEFORE.start.test(before)) return isForm && AFTER.end.test(after);
    return isForm || AFTER.capital.test(after) || (box === EMPTY && AFTER.word.test(after));
  };
  const candidates = own.filter((each) => !isCode(each));
  const sure = new Set(candidates.filter(isSurelyBox));
  const isMixed = hasBothKinds(candidates);
  const isFurtherChoice = ({ after }: Brackets): boolean =>
    AFTER.capital.test(after) || AFTER.end.test(after) || (isMixed && AFTER.word.test(after));
  return own.map((each) =>
    sure.has(each) || (sure.size > 0 && !isCode(each) && isFurtherChoice(each)) ? each.box : undefined,
  );
}

/** A block holds its text several times over, each time with the brackets in the same order. */
function respell(block: FoundBlock, boxes: (string | undefined)[]): void {
  const speller = () => {
    let next = 0;
    return (text: string) => text.replace(BRACKETS, (typed) => boxes[next++] ?? typed);
  };
  const [inText, inWords, inStretches, inTheirWords] = [speller(), speller(), speller(), speller()];
  if (block.kind === 'table') {
    for (const cell of block.table.cells) cell.text = inText(cell.text);
  } else {
    if (block.kind === 'list-item' && block.marker?.startsWith('[')) block.marker = inText(block.marker);
    block.text = inText(block.text);
  }
  block.words &&= respeltWords(block.words, inWords);
  for (const stretch of block.stretches ?? []) {
    stretch.text = inStretches(stretch.text);
    stretch.words &&= respeltWords(stretch.words, inTheirWords);
  }
}

/** The two or three words that make up a box become one. */
function respeltWords(words: Word[], spelt: (text: string) => string): Word[] {
  const result: Word[] = [];
  for (let start = 0, end = 1; start < words.length; start = end++) {
    let { text } = words[start]!;
    while (end < words.length && LEFT_OPEN.test(text)) text += ` ${words[end++]!.text}`;
    const [parts, own] = [words.slice(start, end), spelt(text)];
    if (own === text) result.push(...parts);
    else result.push({ ...parts[0]!, text: own, box: boxAround(parts.map(({ box }) => box)) });
  }
  return result;
}
