import { oneLine } from './clean-text.ts';
import { isEmptyFigure } from './figure-place.ts';
import type { ReadPage } from './reader.ts';
import type { FoundBlock } from '../layout/found-blocks.ts';

const LONGEST_TITLE = 300;
const LONGEST_UNMARKED_TITLE = 120;
/** A title is among the first blocks, or in the first characters of a text that keeps its own lines. */
const OPENING_BLOCKS = 15;
const OPENING_CHARACTERS = 3000;

/** This is how plain text marks a title. */
const UNDERLINE = /^={3,} *$/;

/** What programs write when nobody has typed a title. */
const JUNK_TITLES = [
  /^\P{L}*$/u,
  /^\(?(?:untitled|no title|title|none|null|unknown|unspecified|anonymous|unbenannt|ohne titel|sans (?:titre|nom)|sin título)(?: document| presentation| spreadsheet)?[ \d-]*\)?$/i,
  /^(?:new |word |scanned )?(?:do[ck]ument|documento|doc|pr[eéä]sentation|presentación|slide|folie|diapositiv[ae]|book|workbook|mappe|classeur|libro|sheet|page|layout|scan|image|img|print)[ _\d-]*$/i,
  /^(?:powerpoint[ -]pr[eä]sentation|présentation powerpoint|presentación de powerpoint)$/i,
  /^Microsoft (?:Office )?(?:Word|Excel|PowerPoint) - /i,
  /\.(?:pdf|docx?|dotx?|xlsx?|pptx?|rtf|txt|od[tsp]|dvi|tex|e?ps|indd|qx[dp]|pmd|p65|fm|cdr|ai|tiff?|jpe?g|png|html?|tmp)$/i,
  /^(?:[a-z]:\\|\\\\|\/\S+\/|file:)/i,
  /^[\da-f{}-]{16,}$/i,
  /\ufffd/,
];

export function isJunkTitle(title: string): boolean {
  return title.length > LONGEST_TITLE || JUNK_TITLES.some((pattern) => pattern.test(title));
}

/** The highest heading near the start, or else an opening line that looks like a title. */
export function titleFromContent(pages: readonly ReadPage[]): string | undefined {
  const hasText = (block: FoundBlock) => !isEmptyFigure(block);
  const blocks = pages.find((page) => page.blocks.some(hasText))?.blocks.filter(hasText) ?? [];
  const opening = blocks.slice(0, OPENING_BLOCKS).flatMap(asLines).slice(0, OPENING_BLOCKS);
  const [heading] = opening
    .filter((block) => block.kind === 'heading')
    .filter(({ text }) => !isJunkTitle(oneLine(text)))
    .sort((a, b) => a.level - b.level);
  if (heading) return oneLine(heading.text);

  const [first] = opening;
  const text = first?.kind === 'table' ? first.table.caption : first?.kind === 'paragraph' ? first.text : undefined;
  const line = oneLine(text?.split('\n', 1)[0] ?? '');
  const looksLikeTitle = line.length <= LONGEST_UNMARKED_TITLE && !/^[^\p{L}\p{N}"“«]|[.,;:。]$|\|/u.test(line);
  return looksLikeTitle && !isJunkTitle(line) ? line : undefined;
}

function asLines(block: FoundBlock): FoundBlock[] {
  if (block.kind !== 'verbatim') return [block];
  if (block.blocks) return block.blocks.filter(({ role }) => role !== 'code').slice(0, OPENING_BLOCKS);
  const lines = block.text.slice(0, OPENING_CHARACTERS).split('\n');
  return lines.flatMap((text, index): FoundBlock[] => {
    if (text.trim() === '') return [];
    return [UNDERLINE.test(lines[index + 1] ?? '') ? { kind: 'heading', level: 1, text } : { kind: 'paragraph', text }];
  });
}
