import { attribute, child, children, descendants, isTrue, numberAttribute, type XmlElement } from '../xml.ts';

/** What a paragraph's style, with those it is based on, says about its place in the document. */
export interface ParagraphStyle {
  id: string;
  /** In lower case. Built-in styles have their English name here in every language. */
  name: string;
  /** From 0. */
  outlineLevel?: number;
  listId?: string;
  listLevel?: number;
}

const LONGEST_INHERITANCE = 20;

/** Most of WordprocessingML's settings are a child with a `w:val`. */
export function setting(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return attribute(child(parent, ...path), 'w:val');
}

export function numberSetting(parent: XmlElement | undefined, ...path: string[]): number | undefined {
  const value = numberAttribute(child(parent, ...path), 'w:val');
  return value && Math.trunc(value);
}

/** A switch is on when it is there, unless it says otherwise. */
export function isOn(parent: XmlElement | undefined, ...path: string[]): boolean {
  const element = child(parent, ...path);
  return element !== undefined && !['0', 'false', 'off'].includes(attribute(element, 'w:val') ?? '');
}

export class Styles {
  /** The defaults for all text give it a shading. */
  readonly shadesByDefault: boolean;
  readonly #defaults: Map<string | undefined, string | undefined>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  readonly #resolved = new Map<string, ParagraphStyle>();
  readonly #runProperties = new Map<string, XmlElement[]>();

  constructor(root: XmlElement | undefined) {
    this.#definitions = new Map(children(root, 'w:style').map((style) => [attribute(style, 'w:styleId'), style]));
    const defaults = children(root, 'w:style').filter((style) => isTrue(attribute(style, 'w:default')));
    this.#defaults = new Map(defaults.map((style) => [attribute(style, 'w:type'), attribute(style, 'w:styleId')]));
    this.shadesByDefault = descendants(child(root, 'w:docDefaults'), 'w:shd').some(
      (shading) => attribute(shading, 'w:fill') !== 'auto',
    );
  }

  /** The id of the style that applies where none is named. */
  defaultOf(type: 'paragraph' | 'table'): string | undefined {
    return this.#defaults.get(type);
  }

  /** A style and those that it is based on, nearest first. */
  lineage(id = ''): XmlElement[] {
    const styles: XmlElement[] = [];
    let style = this.#definitions.get(id);
    while (style && styles.length <= LONGEST_INHERITANCE) {
      styles.push(style);
      style = this.#definitions.get(setting(style, 'w:basedOn') ?? '');
    }
    return styles;
  }

  get(id = ''): ParagraphStyle {
    let style = this.#resolved.get(id);
    if (!style) this.#resolved.set(id, (style = this.#resolve(id, 0)));
    return style;
  }

  /** What a style and those that it is based on say about their text, nearest first. */
  runProperties(id = ''): XmlElement[] {
    let layers = this.#runProperties.get(id);
    if (!layers) this.#runProperties.set(id, (layers = this.lineage(id).flatMap((style) => children(style, 'w:rPr'))));
    return layers;
  }

  #resolve(id: string, depth: number): ParagraphStyle {
    const definition = this.#definitions.get(id);
    const baseId = setting(definition, 'w:basedOn');
    const base = baseId && depth < LONGEST_INHERITANCE ? this.#resolve(baseId, depth + 1) : undefined;
    const name = (setting(definition, 'w:name') ?? id).toLowerCase();
    const heading = name === 'title' ? '1' : /^heading ?([1-9])$/.exec(name)?.[1];
    const properties = child(definition, 'w:pPr');
    const inherited = name === 'subtitle' || name === 'caption' ? undefined : base?.outlineLevel;
    return {
      id,
      name,
      outlineLevel: heading ? Number(heading) - 1 : (numberSetting(properties, 'w:outlineLvl') ?? inherited),
      listId: setting(properties, 'w:numPr', 'w:numId') ?? base?.listId,
      listLevel: numberSetting(properties, 'w:numPr', 'w:ilvl') ?? base?.listLevel,
    };
  }
}
