import type { FoundBlock } from '../../layout/found-blocks.ts';
import { EMPTY, TICKED } from '../check-boxes.ts';
import { Line, type Look, type Outline } from '../flow/line.ts';
import type { FlowReading } from '../flow/reading.ts';
import { tableOf, type PlacedCell } from '../flow/table.ts';
import { append, paragraph, plainText } from '../office/blocks.ts';
import { FORMATS_WITHOUT_PIXELS } from '../office/drawing/picture.ts';
import type { OfficePackage } from '../office/package.ts';
import { attribute, child, children, descendants, numberAttribute, type XmlElement } from '../office/xml.ts';
import type { Styles } from './styles.ts';

type Run = Look & { isHidden?: boolean };

/** Deleted text, the templates of indexes, and descriptions that no page shows. */
const NOT_SHOWN =
  /^(?:text:(?:tracked-changes|[\w-]+-source|[\w-]+-decls|number|ruby-text|note-citation|script)|svg:(?:title|desc)|office:(?:binary-data|event-listeners)|presentation:notes|dc:\w+|meta:[\w-]+|text:sender-initials|loext:sender-initials)$/;
const PAGE_FIELD = /^text:(?:page-number|page-count|sheet-name|title|date|time)$/;
const INCHES_PER_UNIT = new Map(Object.entries({ in: 1, cm: 1 / 2.54, mm: 1 / 25.4, pt: 1 / 72, pc: 1 / 6 }));
const DEEPEST_LIST = 9;
const MOST_REPEATS = 1000;
const MOST_SPACES = 80;

/** Reads the text of an OpenDocument part: paragraphs, lists, tables, notes and frames. */
export class OpenText {
  readonly #styles: Styles;
  readonly #office: OfficePackage;
  readonly #reading: FlowReading;
  /** The embedded charts and formulas, by their folder. */
  readonly #objects: ReadonlyMap<string, XmlElement>;
  readonly #headingCounts: number[] = [];
  /** By the id of a list, and by the name of its style. */
  readonly #listCounts = new Map<string | undefined, number[]>();
  readonly #controls = new Map<string | undefined, string>();
  #isMargin = false;

  constructor(styles: Styles, office: OfficePackage, reading: FlowReading, objects: ReadonlyMap<string, XmlElement>) {
    this.#styles = styles;
    this.#office = office;
    this.#reading = reading;
    this.#objects = objects;
  }

  blocksIn(parent: XmlElement | undefined): FoundBlock[] {
    return parent?.children.flatMap((element) => this.blocksOf(element)) ?? [];
  }

  /** Adds the headers and footers of a master page. */
  addMargins(master: XmlElement): void {
    this.#isMargin = true;
    for (const margin of master.children) {
      const [, role] = /^\w+:(header|footer)/.exec(margin.name) ?? [];
      if (role && attribute(margin, 'style:display') !== 'false')
        this.#reading.addMargin(role === 'header' ? role : 'footer', this.blocksIn(margin));
    }
    this.#isMargin = false;
  }

  blocksOf(element: XmlElement): FoundBlock[] {
    const { name } = element;
    if (name === '#text' || NOT_SHOWN.test(name)) return [];
    if (name === 'text:p' || name === 'text:h') return this.#paragraph(element);
    if (name === 'text:list') return this.#list(element, undefined, 0, []);
    if (name === 'table:table') return [this.#table(element)];
    if (name === 'draw:frame') return this.#frame(element);
    if (name === 'office:forms') return this.#noteControls(element);
    if (name === 'draw:control') return [paragraph(this.#controls.get(attribute(element, 'draw:control')) ?? '')];
    if (/^office(?:ooo)?:annotation$/.test(name)) return this.addComment(element);
    const blocks = this.blocksIn(element);
    const isHidden = attribute(element, 'text:display') === 'none' || attribute(element, 'text:is-hidden') === 'true';
    if (isHidden) this.#reading.hideText(plainText(blocks));
    return isHidden ? [] : blocks;
  }

  addComment(annotation: XmlElement, cell?: string): [] {
    this.#reading.addComment(textIn(child(annotation, 'dc:creator')), this.blocksIn(annotation), cell);
    return [];
  }

  #paragraph(element: XmlElement, item?: Outline): FoundBlock[] {
    const style = attribute(element, 'text:style-name');
    const line = new Line();
    const anchored: FoundBlock[] = [];
    this.#addRuns(element, this.#runOf('paragraph', style, {}), line, anchored);
    if (element.name === 'text:p') {
      const isTitle = this.#styles
        .lineage('paragraph', style)
        .some((each) => attribute(each, 'style:name') === 'Title');
      return line.take(isTitle ? { level: 1 } : item).concat(anchored);
    }
    const level = Math.min(Math.max(Math.trunc(numberAttribute(element, 'text:outline-level') ?? 1), 1), DEEPEST_LIST);
    const isCounted = !item && attribute(element, 'text:is-list-header') !== 'true';
    const marker = isCounted ? this.#styles.nextMarker(undefined, this.#headingCounts, level - 1) : item?.marker;
    return line.take({ level, marker }).concat(anchored);
  }

  #addRuns(parent: XmlElement, run: Run, line: Line, anchored: FoundBlock[]): void {
    const write = (text: string): void => (run.isHidden ? this.#reading.hideText(text) : line.add(text, run));
    for (const element of parent.children) {
      const { name } = element;
      if (name === '#text') write(element.text.replace(/[ \t\r\n]+/g, ' '));
      else if (name === 'text:s') write(' '.repeat(countOf(element, 'text:c', MOST_SPACES)));
      else if (name === 'text:tab') write('\t');
      else if (name === 'text:line-break') write('\n');
      else if (name === 'text:note') write(this.#reading.addNote(this.blocksIn(child(element, 'text:note-body'))));
      else if (name === 'office:annotation') this.addComment(element);
      else if (name === 'draw:control') write(this.#controls.get(attribute(element, 'draw:control')) ?? '');
      else if (name === 'field:fieldmark') write(checkBoxOf(element));
      else if (/^(?:draw|dr3d):/.test(name)) append(anchored, this.blocksOf(element));
      else if (!NOT_SHOWN.test(name) && !(this.#isMargin && PAGE_FIELD.test(name))) {
        const inner = this.#runOf('text', attribute(element, 'text:style-name'), run);
        inner.isHidden ||= attribute(element, 'text:display') === 'none';
        inner.link = attribute(element, 'xlink:href') ?? run.link;
        this.#addRuns(element, inner, line, anchored);
      }
    }
  }

  #runOf(family: string, style: string | undefined, outer: Run): Run {
    if (!style) return { ...outer };
    const [display, strike, position] = ['text:display', 'style:text-line-through-style', 'style:text-position'].map(
      (property) => this.#styles.property(family, style, 'text', property),
    );
    return {
      isHidden: display ? display === 'none' : outer.isHidden,
      struck: strike ? strike !== 'none' : outer.struck,
      raised: position ? /^(?:super|[1-9])/.test(position) : outer.raised,
    };
  }

  #list(list: XmlElement, outerStyle: string | undefined, depth: number, outerCounts: number[]): FoundBlock[] {
    const style = attribute(list, 'text:style-name') ?? outerStyle ?? 'none';
    const goesOn =
      attribute(list, 'text:continue-numbering') === 'true' ? style : attribute(list, 'text:continue-list');
    const counts = depth > 0 ? outerCounts : ((goesOn ? this.#listCounts.get(goesOn) : undefined) ?? []);
    if (depth === 0) this.#listCounts.set(style, counts).set(attribute(list, 'xml:id'), counts);
    return list.children.flatMap((item) => {
      let isFirst = item.name === 'text:list-item';
      return item.children.flatMap((element) => {
        if (element.name === 'text:list') return this.#list(element, style, Math.min(depth + 1, DEEPEST_LIST), counts);
        if (!isFirst || !/^text:[ph]$/.test(element.name)) return this.blocksOf(element);
        isFirst = false;
        const marker = this.#styles.nextMarker(style, counts, depth, numberAttribute(item, 'text:start-value'));
        // Programs wrap plain paragraphs in a list whose numbers have no form.
        const isPlain = attribute(this.#styles.listLevel(style, depth), 'style:num-format') === '';
        return this.#paragraph(element, isPlain ? {} : { depth, marker });
      });
    });
  }

  #table(table: XmlElement): FoundBlock {
    const placed: PlacedCell[] = [];
    let row = 0;
    for (const element of descendants(table, 'table:table-row')) {
      const cells: PlacedCell[] = [];
      let col = 0;
      for (const cell of descendants(element, 'table:table-cell', 'table:covered-table-cell')) {
        const blocks = this.blocksIn(cell);
        const repeats = countOf(cell, 'table:number-columns-repeated', MOST_REPEATS);
        if (cell.name === 'table:covered-table-cell') this.#reading.hideText(plainText(blocks), 'covered');
        else if (blocks.length > 0)
          for (let at = col; at < col + repeats; at++) cells.push({ row, col: at, ...spansOf(cell), blocks });
        col += repeats;
      }
      const repeats = countOf(element, 'table:number-rows-repeated', MOST_REPEATS);
      if (repeats > 1 || cells.length > element.children.length)
        this.#office.countUnpacked(BYTES_PER_CELL * repeats * cells.length);
      for (const end = row + repeats; row < end; row++) for (const cell of cells) placed.push({ ...cell, row });
    }
    return tableOf(placed, children(child(table, 'table:table-header-rows'), 'table:table-row').length);
  }

  /** A frame may hold one thing in several forms, such as a table and a picture of it. The first counts. */
  #frame(frame: XmlElement): FoundBlock[] {
    const content = frame.children.find(({ name }) =>
      /^(?:draw:(?:text-box|image|object(?:-ole)?)|table:table)$/.test(name),
    );
    const name = attribute(content, 'xlink:href')?.replace(/^\.\/|\/$/g, '');
    if (!content || !name) return content ? this.blocksOf(content) : [];
    const area = inchesOf(frame, 'svg:width') * inchesOf(frame, 'svg:height');
    if (content.name === 'draw:image') {
      const hasPixels = !FORMATS_WITHOUT_PIXELS.test(name) && !name.endsWith('.svm');
      const bytes = hasPixels ? () => this.#office.bytes(name) : undefined;
      return [...this.#reading.addPicture({ name, area, bytes }), ...this.blocksIn(content)];
    }
    const object = this.#objects.get(name);
    if (object?.name.endsWith('math'))
      return descendants(object, 'annotation', 'math:annotation').map(textIn).map(paragraph);
    const chart = child(object, 'office:body', 'office:chart');
    if (chart) return this.#reading.isNewPicture(name) ? this.blocksIn(chart) : [];
    this.#reading.report('unread-part', `The embedded object ${name} was not read. Export the file as PDF to read it.`);
    return [];
  }

  /** A form's controls are declared first, and placed later by their id. */
  #noteControls(forms: XmlElement): [] {
    for (const control of descendants(forms, 'form:form').flatMap((form) => form.children)) {
      const own = (name: string): string | undefined => attribute(control, `form:${name}`);
      const isTicked = own('current-state') === 'checked' || own('current-selected') === 'true';
      const chosen = children(control, 'form:option').filter(
        (each) => attribute(each, 'form:current-selected') === 'true',
      );
      const shown = /^form:(?:checkbox|radio)$/.test(control.name)
        ? [isTicked ? TICKED : EMPTY, own('label')]
        : [own('current-value') ?? own('label'), ...chosen.map((each) => attribute(each, 'form:label'))];
      if (control.name !== 'form:password')
        this.#controls.set(own('id') ?? attribute(control, 'xml:id'), shown.join(' ').trim());
    }
    return [];
  }
}

/** What a repeated cell counts against the limit on unpacked size: about the XML that it would take if written out. */
export const BYTES_PER_CELL = 200;

export function textIn(element: XmlElement | undefined): string {
  return element ? element.text + element.children.map(textIn).join('') : '';
}

export function countOf(element: XmlElement, name: string, most: number): number {
  return Math.min(Math.max(Math.trunc(numberAttribute(element, name) ?? 1), 1), most);
}

export function spansOf(cell: XmlElement): { rowSpan: number; colSpan: number } {
  return {
    rowSpan: countOf(cell, 'table:number-rows-spanned', MOST_REPEATS),
    colSpan: countOf(cell, 'table:number-columns-spanned', MOST_REPEATS),
  };
}

export function inchesOf(element: XmlElement | undefined, name: string): number {
  const unit = INCHES_PER_UNIT.get(attribute(element, name)?.slice(-2) ?? '') ?? 0;
  return (numberAttribute(element, name) ?? 0) * unit;
}

function checkBoxOf(mark: XmlElement): string {
  if (!attribute(mark, 'field:type')?.endsWith('FORMCHECKBOX')) return '';
  const state = mark.children.find((each) => attribute(each, 'field:name') === 'Checkbox_Checked');
  return attribute(state, 'field:value') === 'true' ? TICKED : EMPTY;
}
