import { DomUtils, parseDocument } from 'htmlparser2';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { EMPTY, TICKED } from '../check-boxes.ts';
import { tableOf } from '../flow/table.ts';
import { isElement, textOf, type Element } from '../html/tree.ts';
import { paragraph, plainText } from '../office/blocks.ts';

/** Where a part of the form looks for its values. */
interface Scope {
  data: Element | undefined;
  /** The part starts out hidden. The form's scripts show it when it is needed, which its values give away. */
  isHidden: boolean;
  /** In a table's row, a field's name is no label. */
  inRow: boolean;
}

const GROUPS = /^(?:subform|subformSet|area|pageSet|pageArea)$/;
const POINTS_PER_UNIT = new Map(Object.entries({ in: 72, cm: 72 / 2.54, mm: 72 / 25.4, pt: 1 }));
/** In points. Things that start within it are on one line. */
const SAME_LINE = 8;

/** The text and the filled values of an XFA form. Nothing is laid out and no script is run. Gives nothing for XML without a form. */
export function readXfa(xml: string): FoundBlock[] | undefined {
  const { children } = parseDocument(xml, { xmlMode: true });
  const find = (packet: string, name: string): Element | null =>
    DomUtils.findOne((each) => nameOf(each) === name && nameOf(each.parent as Element) === packet, children);
  const form = find('template', 'subform');
  if (!form) return undefined;
  const [record] = elementsIn(find('datasets', 'data'));
  const filled = new FilledForm(record);
  const blocks = filled.blocksIn(form, { data: record, isHidden: false, inRow: false });
  const unused = record ? filled.unusedIn(record) : [];
  // A value that was missed by the binding is worse lost than shown under its own name.
  return blocks.concat(unused.map((each) => paragraph(`${nameOf(each)}: ${richTextOf(each)}`)));
}

class FilledForm {
  readonly #record: Element | undefined;
  readonly #used = new Set<Element>();

  constructor(record: Element | undefined) {
    this.#record = record;
  }

  blocksIn(group: Element, scope: Scope): FoundBlock[] {
    return this.#partsIn(group, scope).flat();
  }

  /** The values that no field has taken. */
  unusedIn(data: Element): Element[] {
    if (this.#used.has(data) && isValue(data)) return [];
    if (!isValue(data)) return elementsIn(data).flatMap((each) => this.unusedIn(each));
    return isText(data) && richTextOf(data) !== '' ? [data] : [];
  }

  #partsIn(group: Element, outer: Scope): FoundBlock[][] {
    return inReadingOrder(group).flatMap((part): FoundBlock[][] => {
      const name = nameOf(part);
      const scope = {
        ...outer,
        isHidden: outer.isHidden || /hidden|invisible|inactive/.test(part.attribs.presence ?? ''),
      };
      if (name === 'draw') return [scope.isHidden ? [] : lines(valueOf(part))];
      if (name === 'field' || name === 'exclGroup') return [lines(this.#field(part, scope))];
      if (!GROUPS.test(name)) return [];
      if (part.attribs.layout === 'table')
        return [this.#instancesOf(part, scope).map((each) => this.#table(part, each))];
      return [this.#instancesOf(part, scope).flatMap((each) => this.blocksIn(part, each))];
    });
  }

  /** A part of the form is repeated for each group of data with its name. */
  #instancesOf(group: Element, scope: Scope): Scope[] {
    const found =
      nameOf(group) === 'subform' ? this.#dataFor(group, scope).filter((each) => !this.#used.has(each)) : [];
    const most = Number(named(group, 'occur')[0]?.attribs.max ?? 1);
    const taken = most < 0 ? found : found.slice(0, Math.max(most, 1));
    for (const data of taken) this.#used.add(data);
    return taken.length > 0 ? taken.map((data) => ({ ...scope, data })) : [scope];
  }

  #table(table: Element, scope: Scope): FoundBlock {
    const rowsIn = (parent: Element, outer: Scope): FoundBlock[][][] =>
      named(parent, 'subform', 'subformSet').flatMap((row) =>
        this.#instancesOf(row, outer).flatMap((each) =>
          nameOf(row) === 'subformSet' ? rowsIn(row, each) : [this.#partsIn(row, { ...each, inRow: true })],
        ),
      );
    const cells = rowsIn(table, scope).flatMap((parts, row) =>
      parts.map((blocks, col) => ({ row, col, rowSpan: 1, colSpan: 1, blocks })),
    );
    return tableOf(cells, 0);
  }

  #field(field: Element, scope: Scope): string {
    const control = nameOf(elementsIn(named(field, 'ui')[0])[0]);
    const candidates = this.#dataFor(field, scope);
    const data = candidates.find((each) => !this.#used.has(each)) ?? candidates.at(-1);
    if (data) this.#used.add(data);
    if (/^(?:button|signature|imageEdit|passwordEdit)$/.test(control)) return '';
    const value = data ? richTextOf(data) : valueOf(field);
    if (scope.isHidden && (!data || value === '')) return '';

    const captionOf = (each: Element): string => valueOf(named(each, 'caption')[0]);
    const box = (each: Element): string =>
      `${value === (itemsOf(each)[0]?.[0] ?? '1') ? TICKED : EMPTY} ${captionOf(each)}`;
    if (nameOf(field) === 'exclGroup') return named(field, 'field').map(box).join(' ');
    if (control === 'checkButton') return box(field);
    const [shown = [], stored = shown] = itemsOf(field);
    const text = shown[stored.indexOf(value)] ?? value;
    const label = captionOf(field) || (text && !scope.inRow ? (field.attribs.name ?? '') : '');
    return label && text ? `${label.replace(/\s*:$/, '')}: ${text}` : label || text;
  }

  /** By the part's own name, or by the path that it is bound to. */
  #dataFor(part: Element, { data }: Scope): Element[] {
    const { match = 'once', ref = '' } = named(part, 'bind')[0]?.attribs ?? {};
    if (match === 'none') return [];
    if (match !== 'dataRef') {
      const { name = '' } = part.attribs;
      const own = named(data, name);
      return own.length > 0 || match !== 'global'
        ? own
        : DomUtils.findAll((each) => nameOf(each) === name, this.#record?.children ?? []);
    }
    let found = [ref.startsWith('$record') ? this.#record : data].filter((each) => each !== undefined);
    for (const step of ref
      .replace(/^\$(?:record)?\.?/, '')
      .split('.')
      .filter(Boolean)) {
      const [, name = step, index] = /^(.*)\[(\d+|\*)\]$/.exec(step) ?? [];
      const all = named(found[0], name);
      found = index && index !== '*' ? all.slice(Number(index), Number(index) + 1) : all;
    }
    return found;
  }
}

/** The parts of a group without a flow have places of their own, in any order. */
function inReadingOrder(group: Element): Element[] {
  const parts = elementsIn(group);
  if ((group.attribs.layout ?? 'position') !== 'position') return parts;
  const points = (size = ''): number => (Number.parseFloat(size) || 0) * (POINTS_PER_UNIT.get(size.slice(-2)) ?? 72);
  const lineOf = ({ attribs }: Element): number => Math.round(points(attribs.y) / SAME_LINE);
  return parts.sort((a, b) => lineOf(a) - lineOf(b) || points(a.attribs.x) - points(b.attribs.x));
}

/** The lists of a choice: what it shows, and then what it stores. */
function itemsOf(field: Element): string[][] {
  const lists = named(field, 'items').sort((a, b) => Number(a.attribs.save === '1') - Number(b.attribs.save === '1'));
  return lists.map((list) => elementsIn(list).map(textOf));
}

function valueOf(part: Element | undefined): string {
  const [value] = elementsIn(named(part, 'value')[0]);
  return value && nameOf(value) !== 'image' ? richTextOf(value) : '';
}

function richTextOf(value: Element): string {
  const paragraphs = DomUtils.findAll((each) => /^(?:p|value)$/.test(nameOf(each)), value.children);
  return plainText((paragraphs.length > 0 ? paragraphs : [value]).flatMap((each) => lines(textOf(each))));
}

function lines(text: string): FoundBlock[] {
  return /\S/.test(text) ? [paragraph(text.trim())] : [];
}

function isValue(data: Element): boolean {
  return elementsIn(data).every((each) => /^(?:body|value)$/.test(nameOf(each)));
}

function isText(data: Element): boolean {
  return !data.attribs['xfa:contentType']?.startsWith('image');
}

function nameOf(element: Element | undefined): string {
  return element?.name?.replace(/^.*:/, '') ?? '';
}

function elementsIn(parent: Element | null | undefined): Element[] {
  return parent?.children.filter(isElement) ?? [];
}

function named(parent: Element | null | undefined, ...names: string[]): Element[] {
  return elementsIn(parent).filter((each) => names.includes(nameOf(each)));
}
