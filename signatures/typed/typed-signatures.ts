import { splitWhere } from '../../core/collections.ts';
import { boxAround } from '../../core/geometry.ts';
import type { Block, Box, Page, Word } from '../../core/page-model.ts';
import type { TypedSignature } from '../../core/signature-report.ts';
import { CERTAIN_MARK, MARK, mayHoldMark, NAME_IN_SLASHES } from './marks.ts';

/** A line of print. Tabs stand for wide gaps. */
interface Line {
  text: string;
  /** With the place in `text` at which each starts. */
  words: (Word & { at: number })[];
}

interface Found {
  name: string | null;
  start: number;
  end: number;
}

/** In heights of the line. A page is higher than wide, so this is about one and a half letters' height. */
const WIDE_GAP = 1.8;
/** In characters: how far a label or a name can be from its mark. */
const REACH = 160;
const MOST_NAME_WORDS = 6;
/** A log or a data file that has more is no signed document, and its row must stay small. */
const MOST_SIGNATURES = 1000;

const EACH_MARK = new RegExp(`${MARK.source}|${NAME_IN_SLASHES.source}`, 'gu');
const NAME_WORD = /^(?:[\p{Lu}\p{Lo}][\p{L}\p{M}.'’-]*|\(?["“]?\p{Lu}\p{Ll}+["”)])$/u;
const PARTICLE =
  /^(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|ter|ten|bin|al|el|y|&|[dl]['’]\p{L}+|(?:al|el)-\p{L}+)$/u;
/** The captions and titles that follow a name on its line. */
const AFTER_NAME =
  /^\(?(?:by|name|print(?:ed)?|title|its|date[d]?|signature|signed|seal|witness|address|president|vice|chief|chairman|director|secretary|ceo|cfo|attorney\S*|january|february|september|october|november|december)\b/i;
const ASKS_FOR_SIGNATURE =
  /(?:^|[\s(])(?:by|per|sign|signed|signature|sincerely|faithfully|truly|yours|regards|respectfully submitted|unterschrift)\)?[\s:,_]*$/i;
const WITHHELD =
  /^[[(]?(?:illegible|redacted|signature illegible|authori[sz]ed (?:signatory|officer|representative)|\*{3}|█)/i;
const PLACEHOLDER =
  /^(?:(?:your|full|first|last|typed|printed|attorney|filer|signer|party|user)(?:['’]s)? ?)*(?:(?:first|last)?name\b.*)?$/i;
/** Words that a sentence about the mark has, and a signature block has not. */
const EXPLAINS =
  /\b(?:e\.g\.|i\.e\.|example|such as|typ(?:e|es|ed|ing)|format|form of|symbol|notation|preceded|followed)(?![\p{L}/])/iu;

/** The typed signatures of a document, such as "/s/ Ada Marsh". A format without pages counts as page 1. */
export function typedSignaturesOf(pages: readonly Page[]): TypedSignature[] {
  const signatures: TypedSignature[] = [];
  for (const page of pages) {
    const lines = page.blocks.flatMap((block, index) =>
      block.kind === 'code' || !(mayHoldMark(block.text) || mayHoldMark(page.blocks[index - 1]?.text ?? ''))
        ? []
        : linesOf(block, page),
    );
    for (const [index, line] of lines.entries()) {
      for (const { name, start, end } of signaturesIn(line.text, lines[index - 1]?.text, lines[index + 1]?.text)) {
        const box = boxOf(line, start, end);
        if (signatures.push({ name, page: page.number ?? 1, ...(box && { box }) }) === MOST_SIGNATURES)
          return signatures;
      }
    }
  }
  return signatures;
}

function linesOf(block: Block, page: Page): Line[] {
  // What is struck out was taken back.
  if (!block.words || block.text.includes('~~'))
    return block.text
      .replace(/~~.*?~~/gs, '')
      .split('\n')
      .map((text) => ({ text, words: [] }));

  const words = page.words.slice(...block.words);
  // On a page that lies sideways, the lines run up or down.
  const isSideways =
    words.filter(({ text, box }) => text.length > 3 && box[3] - box[1] > box[2] - box[0]).length > words.length / 3;
  const upright = ({ box }: Word): Box => (isSideways ? [box[1], box[0], box[3], box[2]] : box);
  const areApart = (a: Box, b: Box): boolean =>
    Math.min(a[3], b[3]) <= Math.max(a[1], b[1]) + 0.3 * Math.min(a[3] - a[1], b[3] - b[1]);
  return splitWhere(words, (a, b) => areApart(upright(a), upright(b))).map((own) => {
    const line: Line = { text: '', words: [] };
    for (const [index, word] of own.entries()) {
      const [before, box] = [upright(own[index - 1] ?? word), upright(word)];
      const gap = Math.max(box[0] - before[2], before[0] - box[2]);
      if (index > 0) line.text += gap > WIDE_GAP * Math.max(box[3] - box[1], before[3] - before[1]) ? '\t' : ' ';
      line.words.push({ ...word, at: line.text.length });
      line.text += word.text;
    }
    return line;
  });
}

function boxOf({ words }: Line, start: number, end: number): Box | undefined {
  const own = words.filter(({ at, text }) => at < end && at + text.length > start);
  return own.length > 0 ? boxAround(own.map(({ box }) => box)) : undefined;
}

function* signaturesIn(line: string, previous = '', next = ''): Generator<Found> {
  for (const { 0: mark, 1: slashed, index: start } of line.matchAll(EACH_MARK)) {
    const lead = line.slice(Math.max(0, start - REACH), start);
    const before = lead.split(/\t| {3,}/).at(-1)!;
    const isAskedFor = ASKS_FOR_SIGNATURE.test(lead);
    const isCertain = CERTAIN_MARK.test(mark);
    const rest = line.slice(start + mark.length, start + mark.length + REACH);
    // A line may break right before the mark, in the middle of a sentence.
    if (
      isInSentence(before) ||
      (start === 0 && /\p{Ll}[:,]?$/u.test(previous) && EXPLAINS.test(previous) && previous.split(' ').length > 5)
    )
      continue;
    if (!isCertain && !isAskedFor && /\p{L}/u.test(before)) continue;

    const { name, length } = slashed ? { name: slashed, length: 0 } : nameAtStartOf(rest);
    const end = start + mark.length + length;
    if (
      /^["”’']?(?: \p{Ll}+){2}/u.test(rest.slice(length)) &&
      !/^ (?:for|on behalf|as|with|by) /.test(rest.slice(length))
    )
      continue;

    if (name) {
      const isFull = name.includes(' ');
      // Without a space and a second word, it may be a path or a command's switch.
      if (!PLACEHOLDER.test(name) && (isFull || (isCertain && (isAskedFor || /^\s/.test(rest)))))
        yield { name, start, end };
    } else if (isCertain && WITHHELD.test(rest.trim())) {
      yield { name: null, start, end };
    } else if (isCertain && /^\s*$|^\t/.test(rest)) {
      // The mark stands alone on its line, and the name is printed under it.
      const under = nameAtStartOf(next.slice(0, REACH).replace(/^\s*(?:(?:Name|By):|\((.*?)\))/, '$1')).name;
      if (under?.includes(' ') && !PLACEHOLDER.test(under)) yield { name: under, start, end };
    }
  }
}

/** Whether the words before a mark lead up to it as those of a sentence do. */
function isInSentence(before: string): boolean {
  if (/\b(?:example|sample|e\.g\.)[:,]? $/i.test(before)) return true;
  if (EXPLAINS.test(before) && before.trim().split(' ').length > 2) return true;
  return /(?:^| )\p{Ll}+ \(?$|(?:^| )\p{Ll}+ \p{Ll}+$/u.test(before) && !ASKS_FOR_SIGNATURE.test(before);
}

/** `length` is how much of the text it takes up. */
function nameAtStartOf(text: string): { name: string | null; length: number } {
  const words: { word: string; end: number }[] = [];
  let end = /^[\s_]*/.exec(text)![0].length;
  for (const piece of WITHHELD.test(text.trim())
    ? []
    : text
        .slice(end)
        .split(/\t|_| {3,}/)[0]!
        .split(' ')) {
    const word = piece.replace(/[,;]$/, '');
    const isRepeat = words.length > 1 && word.toLowerCase() === words[0]!.word.toLowerCase();
    const fits = NAME_WORD.test(word) || PARTICLE.test(word);
    if (word && (!fits || isRepeat || AFTER_NAME.test(word) || words.length === MOST_NAME_WORDS)) break;
    if (word) words.push({ word, end: end + word.length });
    end += piece.length + 1;
    if (word !== piece && !/^(?:Jr|Sr|II|III|IV)\b/i.test(text.slice(end))) break;
  }
  while (PARTICLE.test(words.at(-1)?.word ?? '') && !/['’-]/.test(words.at(-1)!.word)) words.pop();
  const length = words.at(-1)?.end ?? 0;
  return {
    name:
      text
        .slice(0, length)
        .replace(/^[\s_]+/, '')
        .replace(/\s+/g, ' ') || null,
    length,
  };
}
