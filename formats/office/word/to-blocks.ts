import { splitWhere } from '../../../core/collections.ts';
import type { Cell } from '../../../core/extraction.ts';
import type { FoundBlock, FoundTable } from '../../../layout/found-blocks.ts';
import { codeBlock } from '../../text/html-blocks.ts';
import { append, countHeaderRows, looksLikeLabel, plainText } from '../blocks.ts';
import { superscript } from '../characters.ts';
import type { WordNode, WordTable } from './mammoth.ts';
import type { Notes } from './notes.ts';
import type { ParagraphRole } from './simplify.ts';

export interface Surroundings {
  /** What a bookmark stands for: a paragraph's role, or a figure's blocks. */
  anchors: ReadonlyMap<string, ParagraphRole | FoundBlock[]>;
  notes: Notes;
}

interface Scope extends Surroundings {
  /** Those on the block that is being read. They follow it. */
  comments: FoundBlock[];
}

/** Contracts give whole clauses an outline level. */
const LONGEST_HEADING = 250;

export function toBlocks(nodes: readonly WordNode[], surroundings: Surroundings): FoundBlock[] {
  return nodes.flatMap((node) => {
    const scope: Scope = { ...surroundings, comments: [] };
    return [...blocksOf(node, scope), ...scope.comments];
  });
}

/** Each line of code is a paragraph of its own in Word. */
export function withCodeJoined(blocks: readonly FoundBlock[]): FoundBlock[] {
  const isCode = (block: FoundBlock) => block.kind === 'verbatim' && block.role === 'code';
  return splitWhere(blocks, (a, b) => !isCode(a) || !isCode(b)).flatMap((lines) => {
    if (!isCode(lines[0]!)) return lines;
    const code = plainText(lines).trimEnd();
    return code ? [codeBlock(code)] : [];
  });
}

function blocksOf(node: WordNode, scope: Scope): FoundBlock[] {
  if (node.type === 'table') return tableBlocks(node, scope);
  const anchored = (each: WordNode): ParagraphRole | FoundBlock[] | undefined =>
    each.type === 'bookmarkStart' ? scope.anchors.get(each.name) : undefined;
  const figure = anchored(node);
  if (Array.isArray(figure)) return figure;

  const roles = node.type === 'paragraph' ? node.children.map(anchored) : [];
  const { headingLevel, list, isCaption, isCode } =
    roles.find((role): role is ParagraphRole => !!role && !Array.isArray(role)) ?? {};
  const written = inlineText(node, scope);
  if (isCode) return [{ kind: 'verbatim', role: 'code', text: written }];
  const text = written.trim();
  if (!text) return list?.marker ? [{ kind: 'list-item', ...list, text }] : [];
  if (headingLevel && text.length <= LONGEST_HEADING) {
    return [{ kind: 'heading', level: headingLevel, text: list?.marker ? `${list.marker} ${text}` : text }];
  }
  return [
    list ? { kind: 'list-item', ...list, text } : { kind: 'paragraph', text, role: isCaption ? 'caption' : undefined },
  ];
}

function inlineText(node: WordNode, scope: Scope): string {
  switch (node.type) {
    case 'text':
      return node.value;
    case 'tab':
      return '\t';
    case 'break':
      return '\n';
    case 'noteReference':
      return scope.notes.mark(node.noteType, node.noteId);
    case 'commentReference':
      append(scope.comments, scope.notes.takeComment(node.commentId));
      return '';
    case 'paragraph':
    case 'run': {
      const text = node.children.map((each) => inlineText(each, scope)).join('');
      return node.type === 'run' && node.verticalAlignment === 'superscript' ? superscript(text) : text;
    }
    default:
      return '';
  }
}

function tableBlocks({ children: rows }: WordTable, scope: Scope): FoundBlock[] {
  const cells: Cell[] = [];
  const nested: FoundTable[] = [];
  /** By column: the cell that last started there. mammoth leaves out the places that one reaches down into. */
  const above: (Cell | undefined)[] = [];
  for (const [row, { children }] of rows.entries()) {
    let col = 0;
    for (const { rowSpan, colSpan, children: content } of children) {
      for (let cover = above[col]; cover && cover.row + cover.rowSpan > row; cover = above[col]) col += cover.colSpan;
      const blocks = content.flatMap((node) => blocksOf(node, scope));
      // A single cell around headings or tables is a frame.
      const isFrame = rows.length === 1 && children.length === 1;
      if (isFrame && blocks.some(({ kind }) => kind === 'heading' || kind === 'table')) return blocks;
      for (const block of blocks) if (block.kind === 'table') append(nested, [block.table, ...(block.nested ?? [])]);
      cells.push((above[col] = { row, col, rowSpan, colSpan, text: plainText(blocks) }));
      col += colSpan;
    }
  }
  // Rows that repeat on each page are the header. A form of labels and answers has none.
  const repeated = rows.findIndex((row) => !row.isHeader);
  const isForm = cells[0]?.text.endsWith(':') && cells.find((cell) => cell.row === 1)?.text.endsWith(':');
  const headerRows = repeated > 0 ? repeated : isForm ? 0 : countHeaderRows(cells, looksLikeLabel);
  return [{ kind: 'table', table: { cells, headerRows }, nested }];
}
