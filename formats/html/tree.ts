import { DomHandler, ElementType, Parser, type parseDocument } from 'htmlparser2';
import { Refusal } from '../../core/errors.ts';

export type Root = ReturnType<typeof parseDocument>;
export type Node = Root['children'][number];
export type Element = Extract<Node, { attribs: unknown }>;

const MOST_ELEMENTS = 1_000_000;
/** Browsers too put an element beside its parent, and not into it, from about this depth on. */
const DEEPEST_KEPT = 256;
const DEEPEST_NESTING = 10_000;

class LimitedTree extends DomHandler {
  #count = 0;
  #depth = 0;

  override onopentag(name: string, attributes: Record<string, string>): void {
    if (++this.#count > MOST_ELEMENTS) {
      const most = MOST_ELEMENTS.toLocaleString('en');
      throw new Refusal('too-large', `The page has more than ${most} elements. Split it, or export its data as CSV.`);
    }
    if (++this.#depth > DEEPEST_NESTING) {
      const most = DEEPEST_NESTING.toLocaleString('en');
      throw new Refusal('nested-too-deep', `The page is nested more than ${most} levels deep. Save it as PDF.`);
    }
    if (this.tagStack.length > DEEPEST_KEPT) super.onclosetag();
    super.onopentag(name, attributes);
  }

  override onclosetag(): void {
    if (this.tagStack.length > Math.min(this.#depth--, DEEPEST_KEPT)) super.onclosetag();
  }
}

/** `isXhtml` lets `<title/>` and `<script/>` end where they start. */
export function parsePage(html: string, isXhtml: boolean): Root {
  const tree = new LimitedTree();
  new Parser(tree, { recognizeSelfClosing: isXhtml }).end(html);
  return tree.root;
}

export function isElement(node: Node): node is Element {
  return 'attribs' in node;
}

export function textOf(node: Node): string {
  if (node.type === ElementType.Text) return node.data;
  return 'children' in node ? node.children.map(textOf).join('') : '';
}

/** In document order. */
export function elementsNamed(parent: Root | Element, ...names: string[]): Element[] {
  const found: Element[] = [];
  const visit = (node: Node): void => {
    if (!isElement(node)) return;
    if (names.includes(node.name)) found.push(node);
    node.children.forEach(visit);
  };
  parent.children.forEach(visit);
  return found;
}
