import { formatCount } from '../office/counters.ts';
import { attribute, child, descendants, numberAttribute, type XmlElement } from '../office/xml.ts';

const COUNTER_STYLES = new Map(
  Object.entries({ a: 'lowerLetter', A: 'upperLetter', i: 'lowerRoman', I: 'upperRoman', '': 'none' }),
);
const LONGEST_LINEAGE = 32;
const OUTLINE = '';

/** The styles of one part. Those that it lacks are looked up in `common`. */
export class Styles {
  readonly #common: Styles | undefined;
  readonly #styles = new Map<string, XmlElement>();
  readonly #lists = new Map<string | undefined, XmlElement>();

  constructor(common?: Styles) {
    this.#common = common;
  }

  addAll(parent: XmlElement | undefined): void {
    for (const style of descendants(parent, 'style:style', 'text:list-style', 'text:outline-style')) {
      const name = attribute(style, 'style:name');
      if (style.name === 'style:style') this.#styles.set(`${attribute(style, 'style:family')} ${name}`, style);
      else this.#lists.set(style.name === 'text:list-style' ? name : OUTLINE, style);
    }
  }

  /** The style and those that it inherits from, nearest first. */
  lineage(family: string, name: string | undefined): XmlElement[] {
    const styles: XmlElement[] = [];
    while (name && styles.length < LONGEST_LINEAGE) {
      const key = `${family} ${name}`;
      const style = this.#styles.get(key) ?? (this.#common && this.#common.#styles.get(key));
      if (style) styles.push(style);
      name = attribute(style, 'style:parent-style-name');
    }
    return styles;
  }

  /** `group` is the kind of properties, such as `text`. */
  property(family: string, name: string | undefined, group: string, property: string): string | undefined {
    const values = this.lineage(family, name).map((style) =>
      attribute(child(style, `style:${group}-properties`), property),
    );
    return values.find((value) => value !== undefined);
  }

  /** Without a name, that of the headings. `depth` counts from 0. */
  listLevel(name: string | undefined, depth: number): XmlElement | undefined {
    const level = this.#lists
      .get(name ?? OUTLINE)
      ?.children.find((each) => numberAttribute(each, 'text:level') === depth + 1);
    return level ?? this.#common?.listLevel(name, depth);
  }

  /** Counts the next item at a depth, and gives its number as displayed. A bullet has none. */
  nextMarker(name: string | undefined, counts: number[], depth: number, restartAt?: number): string | undefined {
    const startOf = (at: number): number => numberAttribute(this.listLevel(name, at), 'text:start-value') ?? 1;
    const last = counts[depth];
    counts.length = depth;
    counts[depth] = restartAt ?? (last === undefined ? startOf(depth) : last + 1);
    const level = this.listLevel(name, depth);
    if (!attribute(level, 'style:num-format')) return undefined;
    const numbers: string[] = [];
    for (let at = Math.max(0, depth + 1 - (numberAttribute(level, 'text:display-levels') ?? 1)); at <= depth; at++) {
      const style = COUNTER_STYLES.get(attribute(this.listLevel(name, at), 'style:num-format') ?? '') ?? 'decimal';
      numbers.push(formatCount(counts[at] ?? startOf(at), style));
    }
    const [prefix = '', suffix = ''] = ['prefix', 'suffix'].map((side) => attribute(level, `style:num-${side}`));
    return `${prefix}${numbers.filter(Boolean).join('.')}${suffix}`.trim();
  }
}
