import { DomUtils, ElementType, parseDocument } from 'htmlparser2';
import type { Cell } from '../../core/extraction.ts';
import type { FoundBlock, FoundTable } from '../../layout/found-blocks.ts';

type Node = ReturnType<typeof parseDocument>['children'][number];
type Element = Extract<Node, { attribs: unknown }>;

const HIDDEN = new Set(['head', 'script', 'style']);
const INLINE = /^(?:a|abbr|b|br|code|del|em|font|i|img|input|ins|kbd|mark|q|s|small|span|strong|sub|sup|u)$/;
const WIDEST_SPAN = 1000;
const DEEPEST_NESTING = 200;
/** The attribute of a list item that holds its number as the author wrote it. */
export const WRITTEN_MARKER = 'data-marker';

/** The blocks of the HTML that markup is rendered to. */
export function htmlBlocks(html: string): FoundBlock[] {
  const blocks: FoundBlock[] = [];
  const root = parseDocument(html);
  flattenDeepElements(root.children, 0);
  addBlocks(root.children, blocks, 0);
  return blocks;
}

/** Tags that are never closed nest without end, and would overflow the stack. Below a depth, only their text is kept. */
function flattenDeepElements(nodes: readonly Node[], depth: number): void {
  for (const element of nodes.filter(isElement)) {
    if (depth < DEEPEST_NESTING) flattenDeepElements(element.children, depth + 1);
    else element.children = DomUtils.filter((node) => node.type === ElementType.Text, element.children);
  }
}

function addBlocks(nodes: readonly Node[], blocks: FoundBlock[], listDepth: number): void {
  let paragraph = '';
  const endParagraph = (): void => {
    if (paragraph.trim()) blocks.push({ kind: 'paragraph', text: paragraph.replaceAll('\n ', '\n') });
    paragraph = '';
  };
  for (const node of nodes) {
    if (!isElement(node) || INLINE.test(node.name)) {
      paragraph += textOf(node, { links: true });
    } else if (!HIDDEN.has(node.name)) {
      endParagraph();
      addElement(node, blocks, listDepth);
    }
  }
  endParagraph();
}

function addElement(element: Element, blocks: FoundBlock[], listDepth: number): void {
  const { name, attribs, children } = element;
  if (/^h[1-6]$/.test(name)) {
    blocks.push({ kind: 'heading', level: Number(name[1]), text: textOf(element) });
  } else if (name === 'pre') {
    blocks.push(codeBlock(DomUtils.textContent(element)));
  } else if (name === 'table' && !isForLayout(element)) {
    blocks.push({ kind: 'table', table: tableOf(element) });
  } else if (name === 'ul' || name === 'ol') {
    childrenNamed(element, 'li').forEach((item, index) => {
      const first = blocks.length;
      addBlocks(item.children, blocks, listDepth + 1);
      const opening = blocks[first];
      const marker =
        name === 'ol' ? (item.attribs[WRITTEN_MARKER] ?? `${(Number(attribs.start) || 1) + index}.`) : undefined;
      if (opening?.kind === 'paragraph') blocks[first] = { ...opening, kind: 'list-item', depth: listDepth, marker };
    });
  } else {
    addBlocks(children, blocks, listDepth);
  }
}

export function codeBlock(code: string): FoundBlock {
  const fence = code.includes('```') ? '~~~~' : '```';
  return {
    kind: 'verbatim',
    text: `${fence}\n${code}\n${fence}`,
    blocks: [{ kind: 'verbatim', role: 'code', text: code }],
  };
}

/** Asciidoctor sets notes, callouts and horizontal lists in tables. */
function isForLayout({ parent }: Element): boolean {
  return !!parent && isElement(parent) && /admonitionblock|colist|hdlist/.test(parent.attribs.class ?? '');
}

function tableOf(table: Element): FoundTable {
  const rows = [table, ...childrenNamed(table, 'thead', 'tbody', 'tfoot')].flatMap((part) => childrenNamed(part, 'tr'));
  const cells: Cell[] = [];
  /** For each column, the first row that no cell above reaches into. */
  const freeFrom: number[] = [];
  let headerRows = 0;
  rows.forEach((element, row) => {
    const items = childrenNamed(element, 'td', 'th');
    if (headerRows === row && items.every(({ name }) => name === 'th')) headerRows++;
    let col = 0;
    for (const item of items) {
      while ((freeFrom[col] ?? 0) > row) col++;
      const rowSpan = spanOf(item.attribs.rowspan, rows.length - row);
      const colSpan = spanOf(item.attribs.colspan, WIDEST_SPAN);
      const text = textOf(item).replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '));
      if (text.trim()) cells.push({ row, col, rowSpan, colSpan, text });
      for (const end = col + colSpan; col < end; col++) freeFrom[col] = row + rowSpan;
    }
  });
  const [caption] = childrenNamed(table, 'caption');
  return { cells, headerRows, ...(caption && { caption: textOf(caption) }) };
}

function spanOf(attribute: string | undefined, most: number): number {
  return Math.min(Math.max(Math.trunc(Number(attribute)) || 1, 1), most);
}

function isElement(node: Node): node is Element {
  return 'attribs' in node;
}

function childrenNamed(parent: Element, ...names: string[]): Element[] {
  return parent.children.filter(isElement).filter(({ name }) => names.includes(name));
}

function textOf(node: Node, options: { links?: boolean } = {}): string {
  if (node.type === ElementType.Text) return node.data.replace(/[ \t\n]+/g, ' ');
  if (!isElement(node) || HIDDEN.has(node.name)) return '';
  const { name, attribs, children } = node;
  const text = children.map((child) => textOf(child, options)).join('');
  if (name === 'br') return '\n';
  if (name === 'img') return attribs.alt ?? '';
  // Without the caret, 10 to the power of 6 would read as 106.
  if (name === 'sup' && !text.startsWith('[')) return `^${text}`;
  const target = options.links && name === 'a' ? attribs.href : undefined;
  if (target && !target.startsWith('#') && !target.endsWith(text)) return `[${text}](${target})`;
  return INLINE.test(name) ? text : `\n${text}\n`;
}
