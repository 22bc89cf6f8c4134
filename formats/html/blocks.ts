import { ElementType } from 'htmlparser2';
import type { ExtractionSettings, HiddenKind } from '../../core/extraction.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { Line, type Outline } from '../flow/line.ts';
import { hiddenText, type FoundHidden } from '../hidden.ts';
import { append, plainText } from '../office/blocks.ts';
import { formatCount } from '../office/counters.ts';
import { codeBlock } from '../text/html-blocks.ts';
import { appearanceOf, whyHidden, type Appearance } from './appearance.ts';
import { shownValueOf } from './controls.ts';
import { StyleSheets, type Style } from './style-sheets.ts';
import { blocksOfTable, type HtmlRow } from './tables.ts';
import { elementsNamed, isElement, parsePage, textOf, type Element, type Node, type Root } from './tree.ts';

export interface HtmlPage {
  blocks: FoundBlock[];
  hidden: FoundHidden[];
  title?: string;
  author?: string;
}

/** What the file around a page holds for it. Nothing is ever fetched. */
export interface Resources {
  isXhtml?: boolean;
  styleSheet?(address: string): string | undefined;
  /** Gives the blocks that stand for a picture. */
  picture?(address: string): FoundBlock[];
}

/** None of these is text of the page, shown or hidden. */
const NOT_TEXT =
  /^(?:title|script|style|template|noscript|noembed|iframe|audio|video|canvas|datalist|rp|desc|defs|metadata|annotation|annotation-xml|xml)$/;
const BLOCK =
  /^(?:address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|dir|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|html|legend|li|main|menu|nav|[ou]l|p|pre|section|summary|table|t[dhr]|text|textarea)$/;
const COUNTER_STYLES = new Map(
  Object.entries({
    a: 'lowerLetter',
    A: 'upperLetter',
    i: 'lowerRoman',
    I: 'upperRoman',
    'lower-alpha': 'lowerLetter',
    'lower-latin': 'lowerLetter',
    'upper-alpha': 'upperLetter',
    'upper-latin': 'upperLetter',
    'lower-roman': 'lowerRoman',
    'upper-roman': 'upperRoman',
  }),
);

/** The text of a page as a browser that runs no scripts and fetches nothing would show it. */
export function blocksOfHtml(html: string, settings: ExtractionSettings, resources: Resources = {}): HtmlPage {
  const root = parsePage(html, resources.isXhtml ?? /^\s*<\?xml/.test(html));
  const { sheets, areComplete } = styleSheetsOf(root, resources);
  const walk = new Walk(sheets, resources, areComplete);
  const blocks = walk.blocksOf(root.children, { background: areComplete ? '#ffffff' : undefined });
  const [title] = elementsNamed(root, 'title').filter(({ parent }) => (parent as Element).name !== 'svg');
  return {
    blocks,
    hidden: [...walk.hidden].map(([kind, text]) => hiddenText(kind, text.replace(/\s+/g, ' '), settings)),
    title: title && textOf(title),
    author: elementsNamed(root, 'meta').find(({ attribs }) => /^author$/i.test(attribs.name ?? ''))?.attribs.content,
  };
}

function styleSheetsOf(root: Root, resources: Resources): { sheets: StyleSheets; areComplete: boolean } {
  const sheets = new StyleSheets();
  let areComplete = true;
  for (const element of elementsNamed(root, 'style', 'link')) {
    const { rel = '', href = '', media } = element.attribs;
    const isLink = element.name === 'link';
    if ((isLink && !/^stylesheet$/i.test(rel)) || (element.parent as Element).name === 'noscript') continue;
    const css = isLink ? resources.styleSheet?.(href) : textOf(element);
    areComplete &&= css !== undefined && !css.includes('@import');
    sheets.add(css ?? '', media);
  }
  return { sheets, areComplete };
}

class Walk {
  readonly hidden = new Map<HiddenKind, string>();
  readonly #sheets: StyleSheets;
  readonly #resources: Resources;
  /** A style sheet that is not in the file may give any text another background. */
  readonly #knowsColours: boolean;
  readonly #line = new Line();
  #blocks: FoundBlock[] = [];
  #pictures: FoundBlock[] = [];
  #heading: number | undefined;
  /** The list item whose first paragraph is still to come. */
  #item: Outline | undefined;
  #lists: { next: number; step: number; style?: string }[] = [];
  #rows: HtmlRow[] | undefined;
  #caption: FoundBlock[] = [];
  #isAfterSpace = true;
  #isCode = false;

  constructor(sheets: StyleSheets, resources: Resources, knowsColours: boolean) {
    this.#sheets = sheets;
    this.#resources = resources;
    this.#knowsColours = knowsColours;
  }

  blocksOf(nodes: readonly Node[], appearance: Appearance): FoundBlock[] {
    this.#endParagraph();
    const outer = this.#blocks;
    const blocks: FoundBlock[] = (this.#blocks = []);
    this.#visitAll(nodes, appearance);
    this.#endParagraph();
    this.#blocks = outer;
    return blocks;
  }

  #visitAll(nodes: readonly Node[], appearance: Appearance, setsApart = false): void {
    for (const node of nodes) {
      if (node.type === ElementType.Text) this.#write(node.data, appearance);
      else if (isElement(node) && !NOT_TEXT.test(node.name)) this.#visit(node, appearance);
      if (setsApart) this.#write(' ', appearance);
    }
  }

  #visit(element: Element, outer: Appearance): void {
    const { name, attribs, children } = element;
    const style = this.#sheets.styleOf(element);
    const appearance = appearanceOf(element, style, outer);
    if (!this.#knowsColours) appearance.background = undefined;
    const value = shownValueOf(element);
    if (value !== undefined) return this.#write(` ${value} `, appearance);
    if (appearance.removed) return this.#visitAll(children, appearance, BLOCK.test(name));
    if (name === 'br') return this.#write('\n', { ...appearance, keepsLines: true, hasNoSize: false });
    if (name === 'img') return append(this.#pictures, this.#resources.picture?.(attribs.src ?? ''));
    if (name === 'rt') return this.#write(`(${textOf(element)})`, appearance);
    if (this.#addToTable(element, appearance)) return;

    const { display = BLOCK.test(name) ? 'block' : 'inline' } = style;
    if (/^(?:inline|contents|table-cell)/.test(display) && !/^(?:table|pre|h\d)$/.test(name)) {
      const isBox = display !== 'inline' || name === 'button' || name === 'li';
      const edge = name === 'q' ? '"' : isBox ? ' ' : '';
      this.#write(edge, appearance);
      this.#visitAll(children, appearance, /flex|grid/.test(display));
      return this.#write(edge, appearance);
    }
    if (this.#isCode) {
      this.#visitAll(children, appearance);
      return this.#isAfterSpace ? undefined : this.#line.add('\n');
    }
    this.#endParagraph();
    this.#visitBlock(element, style, appearance);
    this.#endParagraph();
  }

  #visitBlock(element: Element, style: Style, appearance: Appearance): void {
    const { name, attribs, children } = element;
    if (/^h[1-6]$/.test(name)) {
      const outer = this.#heading;
      this.#heading = Number(name[1]);
      this.#visitAll(children, appearance, /flex|grid/.test(style.display ?? ''));
      this.#endParagraph();
      this.#heading = outer;
    } else if (name === 'pre') {
      this.#isCode = true;
      this.#visitAll(children, { ...appearance, keepsLines: true });
      this.#isCode = false;
      const code = plainText(this.#line.take()).replace(/^\n/, '').trimEnd();
      if (code) this.#blocks.push(codeBlock(code));
    } else if (name === 'table') {
      const outer = [this.#rows, this.#caption] as const;
      [this.#rows, this.#caption] = [[], []];
      // What stands in a table but in none of its cells is shown above it.
      append(this.#blocks, this.blocksOf(children, appearance));
      append(this.#blocks, blocksOfTable(this.#rows, this.#caption));
      [this.#rows, this.#caption] = outer;
    } else if (name === 'ol' || name === 'ul' || name === 'menu') {
      this.#lists.push(listOf(element, style));
      this.#visitAll(children, appearance);
      this.#lists.pop();
    } else if (name === 'li') {
      const list = this.#lists.at(-1) ?? { next: 1, step: 1 };
      const count = attribs.value ? Number.parseInt(attribs.value) || 0 : list.next;
      list.next = count + list.step;
      const marker = list.style && `${formatCount(count, list.style)}.`;
      this.#item = { depth: Math.max(this.#lists.length - 1, 0), marker };
      this.#visitAll(children, appearance);
      this.#endParagraph();
      this.#item = undefined;
    } else if (name === 'figcaption') {
      for (const block of this.blocksOf(children, appearance)) this.#blocks.push({ ...block, role: 'caption' });
    } else {
      this.#visitAll(children, appearance, /flex|grid/.test(style.display ?? ''));
    }
  }

  /** Whether the element is a row, cell or caption of the table that is being read. */
  #addToTable({ name, attribs, children, parent }: Element, appearance: Appearance): boolean {
    const rows = this.#rows;
    if (!rows || !/^(?:t[rdh]|caption)$/.test(name)) return false;
    if (name === 'caption') {
      append(this.#caption, this.blocksOf(children, appearance));
      return true;
    }
    const { name: part } = parent as Element;
    if (name === 'tr' || rows.length === 0)
      rows.push({ cells: [], part: part === 'thead' || part === 'tfoot' ? part : 'tbody' });
    if (name === 'tr') {
      this.#visitAll(children, appearance);
    } else {
      const cell = { blocks: [], isHeader: name === 'th', rowSpan: attribs.rowspan, colSpan: attribs.colspan };
      rows.at(-1)!.cells.push(cell);
      append<FoundBlock>(cell.blocks, this.blocksOf(children, appearance));
    }
    return true;
  }

  #write(written: string, appearance: Appearance): void {
    const kind = whyHidden(appearance);
    if (kind) this.hidden.set(kind, (this.hidden.get(kind) ?? '') + written);
    if (appearance.removed) return;
    let text = kind ? written && ' ' : written;
    if (kind || !appearance.keepsLines) {
      text = text.replace(/[ \t\n\r\f]+/g, ' ');
      if (this.#isAfterSpace) text = text.replace(/^ /, '');
    }
    if (text === '') return;
    this.#isAfterSpace = /[ \n]/.test(text.at(-1)!);
    this.#line.add(text, appearance);
  }

  #endParagraph(): void {
    const [block] = this.#line.take({ ...this.#item, level: this.#heading });
    if (block && block.kind !== 'table') {
      block.text = block.text.replaceAll(' \n', '\n').trim();
      this.#blocks.push(block);
      this.#item = undefined;
    }
    append(this.#blocks, this.#pictures);
    this.#pictures = [];
    this.#isAfterSpace = true;
  }
}

function listOf({ name, attribs, children }: Element, style: Style): { next: number; step: number; style?: string } {
  const type = style['list-style-type'] ?? style['list-style'] ?? attribs.type ?? '';
  const isCounted = name === 'ol' ? !/none|disc|circle|square/.test(type) : /^(?:decimal|lower|upper)/.test(type);
  const step = 'reversed' in attribs ? -1 : 1;
  const start = Number.parseInt(attribs.start ?? '');
  return {
    next: Number.isNaN(start) ? (step > 0 ? 1 : children.filter(isElement).length) : start,
    step,
    style: isCounted ? (COUNTER_STYLES.get(type) ?? 'decimal') : undefined,
  };
}
