import { decodeHTMLStrict } from 'entities';
import { Refusal } from '../../core/errors.ts';
import { formatSize } from '../../core/sizes.ts';
import { DEEPEST_NESTING, nestedTooDeep } from './outline.ts';

const DECLARATION = /<!--[^]*?(?:-->|$)|<!ENTITY\s+([^\s%<]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)/g;
const REFERENCE = /&([^\s&;]+);/g;
const PREDEFINED = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }));
/** What entities may add to a document, beyond its own length. */
const ALLOWANCE = 16 * 1024 ** 2;

/** The entities of one document. Only those that it defines itself are expanded: no file or URL is ever read. */
export class XmlEntities {
  /** Those that were used, and whose text is somewhere else. */
  readonly unread = new Set<string>();
  readonly #declared = new Map<string, string | undefined>();
  readonly #expanded = new Map<string, string>();
  readonly #limit: number;
  #spent = 0;

  constructor(documentLength: number) {
    this.#limit = documentLength + ALLOWANCE;
  }

  declare(doctype: string): void {
    for (const [, name, doubleQuoted, singleQuoted] of doctype.matchAll(DECLARATION)) {
      if (name && !this.#declared.has(name)) this.#declared.set(name, doubleQuoted ?? singleQuoted);
    }
  }

  /** Undefined for what cannot be a name, as after the `&` of "R&D costs". */
  textOf(name: string, depth = 0): string | undefined {
    if (/[\s<&]/.test(name)) return undefined;
    const predefined = PREDEFINED.get(name);
    if (predefined) return predefined;

    const text = this.#expanded.get(name) ?? this.#expand(name, depth);
    this.#expanded.set(name, text);
    this.#spent += text.length;
    if (this.#spent <= this.#limit) return text;
    throw new Refusal(
      'unpacks-too-large',
      `The file's entities expand to more than ${formatSize(this.#limit)}. Export it without a DTD.`,
    );
  }

  #expand(name: string, depth: number): string {
    if (depth > DEEPEST_NESTING) throw nestedTooDeep('entities');
    const value = this.#declared.get(name);
    if (value !== undefined) {
      return value.replace(REFERENCE, (reference, inner: string) => this.textOf(inner, depth + 1) ?? reference);
    }
    // The DTDs that documents refer to, such as DocBook's, define the same characters as HTML.
    const reference = `&${name};`;
    const character = this.#declared.has(name) ? reference : decodeHTMLStrict(reference);
    if (character === reference) this.unread.add(reference);
    return character;
  }
}
