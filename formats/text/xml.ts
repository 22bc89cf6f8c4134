import type { Degradation } from '../../core/issues.ts';
import { oneLine } from '../clean-text.ts';
import type { ReadContext, ReadDocument } from '../reader.ts';
import { withoutBase64 } from './base64.ts';
import { decodeText } from './decode.ts';
import { orAsWritten, textDocument, withoutCodeFence } from './document.ts';
import { DEEPEST_NESTING, nestedTooDeep, Outline } from './outline.ts';
import { walkXml, type XmlVisitor } from './xml-walk.ts';

/** These may start or end inside a word. Any other element in running text parts the words around it. */
const STYLING = /^(?:b|i|u|em|strong|span|font|su[bp]|su(?:b|per)script|bold|italic|emphasis|hi|sc|tspan)$/i;
const SUPERSCRIPT = /^sup(?:erscript)?$/i;
const PLUMBING_ATTRIBUTE = /^xmlns(?::|$)|^xsi:\w*schemaLocation$/i;
const ENDS_WORD = /[\p{L}\p{N}.,;:!?]$/u;
const STARTS_WORD = /^[\p{L}\p{N}]/u;
const SHORTEST_ELEMENT = '<a>'.length;
const NAMED_ENTITIES = 5;

/** XML of any schema, as indented `element (attribute: value): text` lines. */
export function readXml(bytes: Buffer, context: ReadContext): ReadDocument {
  const source = decodeText(bytes);
  return orAsWritten(source, 'XML', () => {
    const text = withoutCodeFence(source.text);
    const holdsText = findElementsWithText(text);
    context.progress();
    const writer = new XmlWriter(new Outline(() => context.progress()), holdsText);
    const unread = walkXml(text, writer);
    return textDocument(source, [{ kind: 'verbatim', text: writer.outline.toString() }], {
      properties: { title: writer.title },
      issues: unread.length > 0 ? [unreadEntities(unread)] : [],
    });
  });
}

function unreadEntities(references: string[]): Degradation {
  return {
    code: 'unread-part',
    message:
      `The file uses entities that are defined outside it (${references.slice(0, NAMED_ENTITIES).join(' ')}), ` +
      'and other files and URLs are never read. Export it with its entities expanded.',
  };
}

/** By their order in the file. A first pass is needed because `<p><b>Rent</b> is due</p>` tells only at its end. */
function findElementsWithText(text: string): Uint8Array {
  const holdsText = new Uint8Array(text.length / SHORTEST_ELEMENT);
  const open: number[] = [];
  let count = 0;
  walkXml(text, {
    open() {
      if (open.push(count++) > DEEPEST_NESTING) throw nestedTooDeep('elements');
    },
    text(content) {
      const element = open.at(-1);
      if (element !== undefined && /\S/.test(content)) holdsText[element] = 1;
    },
    close: () => void open.pop(),
  });
  return holdsText;
}

/** An element with text of its own, in which other elements are inline markup. */
interface Passage {
  depth: number;
  label: string;
  pieces: string[];
  needsSpace: boolean;
  /** Inline elements that have attributes. They follow the text, so that its sentences stay whole. */
  inlineLabels: string[];
}

class XmlWriter implements XmlVisitor {
  readonly outline: Outline;
  readonly #holdsText: Uint8Array;
  readonly #open: string[] = [];
  #count = 0;
  #passage: Passage | undefined;
  #titles = 0;
  #firstTitle: { text: string; depth: number } | undefined;

  constructor(outline: Outline, holdsText: Uint8Array) {
    this.outline = outline;
    this.#holdsText = holdsText;
  }

  /** One of many titles, as in a catalogue, is not the file's. */
  get title(): string | undefined {
    return this.#titles === 1 || this.#firstTitle?.depth === 1 ? this.#firstTitle?.text : undefined;
  }

  open(qualifiedName: string, attributes: Record<string, string>): void {
    const name = withoutPrefix(qualifiedName);
    const label = labelOf(name, attributes);
    const depth = this.#open.push(name) - 1;
    const holdsText = this.#holdsText[this.#count++];
    if (this.#passage) {
      this.#passage.needsSpace ||= !STYLING.test(name);
      if (SUPERSCRIPT.test(name)) this.#passage.pieces.push('^');
      if (label !== name) this.#passage.inlineLabels.push(label);
    } else if (holdsText) {
      this.#passage = { depth, label, pieces: [], needsSpace: false, inlineLabels: [] };
    } else {
      this.outline.addLine(depth, label);
    }
  }

  text(text: string): void {
    const passage = this.#passage;
    if (!passage || text === '') return;
    const touches = passage.needsSpace && STARTS_WORD.test(text) && ENDS_WORD.test(passage.pieces.at(-1) ?? '');
    passage.pieces.push(touches ? ` ${text}` : text);
    passage.needsSpace = false;
  }

  close(): void {
    const name = this.#open.pop() ?? '';
    if (!this.#passage) return;
    const { depth, label, pieces, inlineLabels } = this.#passage;
    if (this.#open.length > depth) {
      this.#passage.needsSpace ||= !STYLING.test(name);
      return;
    }
    const text = withoutBase64(oneLine(pieces.join('')));
    this.outline.addLine(depth, `${label}: ${text}`);
    for (const inline of inlineLabels) this.outline.addLine(depth + 1, inline);
    if (/^title$/i.test(name) && this.#titles++ === 0) this.#firstTitle = { text, depth };
    this.#passage = undefined;
  }
}

function labelOf(name: string, attributes: Record<string, string>): string {
  const pairs: string[] = [];
  for (const key in attributes) {
    if (!PLUMBING_ATTRIBUTE.test(key)) pairs.push(`${withoutPrefix(key)}: ${withoutBase64(attributes[key]!)}`);
  }
  return pairs.length > 0 ? `${name} (${pairs.join(', ')})` : name;
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
