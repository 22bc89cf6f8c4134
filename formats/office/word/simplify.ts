import { escapeUTF8 } from 'entities/escape';
import type { Figure } from '../drawing/figure.ts';
import { findFigures } from '../drawing/figures.ts';
import { equationText } from '../equation.ts';
import { LINK_END, linkStart, withoutLinkMarks } from '../links.ts';
import { continuesMerge } from '../merges.ts';
import { attribute, child, children, descendants, type XmlElement } from '../xml.ts';
import type { ListCounter, ListPlace } from './numbering.ts';
import { isOn, numberSetting, setting, type Styles } from './styles.ts';

export interface ParagraphRole {
  headingLevel?: number;
  list?: ListPlace;
  isCaption?: boolean;
  isCode?: boolean;
}

/** What mammoth has no notion of travels through it as a bookmark, whose name is an index into a list of these. */
export type Anchor = { role: ParagraphRole } | { figure: Figure };

const BODY_OUTLINE_LEVEL = 9;
/** Word allows 63 columns. Other programs allow more. */
const WIDEST_SPAN = 1000;
const PROPERTIES = /Pr(?:Ex)?$|^w:tblGrid$/;
const CODE_STYLE =
  /^(?:(?:source ?)?code(?: ?(?:block|listing|sample))?|html preformatted|preformatted text|verbatim|quellcode)$/;
const LINK_FIELD = /^\s*HYPERLINK\s+"([^"]+)"/;
const RUN_SEAM = '</w:t></w:r><w:r><w:t>';

/**
 * Rewrites WordprocessingML in the small vocabulary that mammoth reads. It skips every element that it does not know,
 * with the text in it, so equations, drawings and unknown wrappers are put in its terms first.
 */
export class Simplifier {
  readonly anchors: Anchor[] = [];
  readonly #styles: Styles;
  readonly #lists: ListCounter;
  #runsOn = false;
  /** The instructions of the fields that are open, outermost first. */
  readonly #fields: string[] = [];

  constructor(styles: Styles, lists: ListCounter) {
    this.#styles = styles;
    this.#lists = lists;
  }

  /** The last paragraph's end was deleted, so it goes on in the next one. */
  get runsOn(): boolean {
    return this.#runsOn;
  }

  /** Ends a paragraph that runs on where no other follows. */
  close(): string {
    const ending = this.#runsOn ? '<w:p/>' : '';
    this.#runsOn = false;
    return ending;
  }

  simplify(element: XmlElement): string {
    switch (element.name) {
      case 'w:p':
        return this.#paragraph(element);
      case 'w:r': {
        const isRaised = setting(element, 'w:rPr', 'w:vertAlign') === 'superscript';
        const content = this.#content(element);
        // The empty run keeps the next one from being joined to a raised one.
        if (isRaised) return `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr>${content}</w:r><w:r/>`;
        return content && `<w:r>${content}</w:r>`;
      }
      case 'w:t':
        return text(withoutLinkMarks(element.text));
      case 'w:hyperlink':
        return this.#link(element, attribute(element, 'r:id')?.replace(/^/, '#'));
      case 'w:fldSimple':
        return this.#link(element, LINK_FIELD.exec(attribute(element, 'w:instr') ?? '')?.[1]);
      case 'w:instrText':
        if (this.#fields.length > 0) this.#fields.push(this.#fields.pop()! + element.text);
        return '';
      case 'w:noBreakHyphen':
        return text('-');
      case 'w:tab':
      case 'w:ptab':
        return '<w:tab/>';
      case 'w:br':
      case 'w:cr':
        return '<w:br/>';
      case 'w:sym':
        return copy(element, 'w:font', 'w:char');
      case 'w:footnoteReference':
      case 'w:endnoteReference':
      case 'w:commentReference':
        return copy(element, 'w:id');
      case 'w:fldChar':
        return formField(child(element, 'w:ffData')) + this.#fieldMark(attribute(element, 'w:fldCharType'));
      case 'm:oMath':
      case 'm:oMathPara':
        return `<w:r>${text(equationText(element))}</w:r>`;
      case 'w:tbl':
        return `${this.close()}<w:tbl>${descendants(element, 'w:tr')
          .map((row) => this.#row(row))
          .join('')}</w:tbl>`;
      case 'w:drawing':
      case 'w:pict':
      case 'w:object':
      case 'w:contentPart':
      case 'w14:contentPart':
      case 'w:subDoc':
        // mammoth puts what is in a w:pict after the paragraph.
        return `<w:pict>${this.#figures(element)}</w:pict>`;
      case 'w:altChunk':
        return this.#figures(element);
      default:
        return PROPERTIES.test(element.name) ? '' : this.#content(element);
    }
  }

  #content(element: XmlElement): string {
    return element.children.map((each) => this.simplify(each)).join('');
  }

  #link(element: XmlElement, target: string | undefined): string {
    const content = this.#content(element);
    if (!target) return content;
    return `<w:r>${text(linkStart(target))}</w:r>${content}<w:r>${text(LINK_END)}</w:r>`;
  }

  /** A field has its instruction between `begin` and `separate`, and what it shows between that and `end`. */
  #fieldMark(type: string | undefined): string {
    if (type === 'begin') this.#fields.push('');
    const target = LINK_FIELD.exec((type === 'end' ? this.#fields.pop() : this.#fields.at(-1)) ?? '')?.[1];
    return target ? text(type === 'end' ? LINK_END : linkStart(target)) : '';
  }

  #anchor(anchor: Anchor): string {
    return `<w:bookmarkStart w:name="${this.anchors.push(anchor) - 1}"/>`;
  }

  #paragraph(element: XmlElement): string {
    const properties = child(element, 'w:pPr');
    const runsOn = (child(properties, 'w:rPr', 'w:del') ?? child(properties, 'w:rPr', 'w:moveFrom')) !== undefined;
    const start = runsOn ? '<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>' : this.#role(properties);
    this.#runsOn = false;
    // Word cuts text into many runs, and each element costs mammoth time.
    const content = this.#content(element).replaceAll(RUN_SEAM, '');
    this.#runsOn = runsOn;
    return `<w:p>${start}${content}</w:p>`;
  }

  #role(properties: XmlElement | undefined): string {
    const style = this.#styles.get(setting(properties, 'w:pStyle'));
    const outlineLevel = numberSetting(properties, 'w:outlineLvl') ?? style.outlineLevel ?? BODY_OUTLINE_LEVEL;
    const headingLevel = outlineLevel < BODY_OUTLINE_LEVEL ? outlineLevel + 1 : undefined;
    const list = this.#lists.next(properties, style);
    // List Bullet 2 is the first level of a list of its own, indented to look like a second.
    if (list?.depth === 0) list.depth = Number(/^list (?:bullet|number) ([2-5])$/.exec(style.name)?.[1] ?? 1) - 1;
    const isCaption = style.name === 'caption';
    const isCode = CODE_STYLE.test(style.name) && !list;
    const role = { headingLevel, list, isCaption, isCode };
    return headingLevel || list || isCaption || isCode ? this.#anchor({ role }) : '';
  }

  #figures(drawing: XmlElement): string {
    const simplified = (figure: Figure): string =>
      figure.element.name === 'w:txbxContent' ? this.#content(figure.element) + this.close() : this.#anchor({ figure });
    return findFigures(drawing).map(simplified).join('');
  }

  #row(row: XmlElement): string {
    const span = (value = 1): number => Math.min(Math.max(value, 1), WIDEST_SPAN);
    const cells: { colSpan: number; isCovered: boolean; content: string }[] = [];
    for (const cell of descendants(row, 'w:tc')) {
      const colSpan = span(numberSetting(cell, 'w:tcPr', 'w:gridSpan'));
      const left = cells.at(-1);
      if (left && continuesMerge(cell, 'w:hMerge')) {
        left.colSpan += colSpan;
        continue;
      }
      const isCovered = continuesMerge(cell, 'w:vMerge');
      // The empty paragraph of a covered cell may be a list item, which Word neither shows nor counts.
      const isShown = !isCovered || descendants(cell, 'w:t').length > 0;
      cells.push({ colSpan, isCovered, content: isShown ? this.#content(cell) + this.close() : '' });
    }
    const skipped = numberSetting(row, 'w:trPr', 'w:gridBefore') ?? 0;
    const simplified = cells.map(({ colSpan, isCovered, content }) => {
      const properties = (colSpan > 1 ? `<w:gridSpan w:val="${colSpan}"/>` : '') + (isCovered ? '<w:vMerge/>' : '');
      return `<w:tc>${properties && `<w:tcPr>${properties}</w:tcPr>`}${content}</w:tc>`;
    });
    const header = isOn(row, 'w:trPr', 'w:tblHeader') ? '<w:trPr><w:tblHeader/></w:trPr>' : '';
    return `<w:tr>${header}${skipped > 0 ? '<w:tc/>'.repeat(span(skipped)) : ''}${simplified.join('')}</w:tr>`;
  }
}

function text(value: string): string {
  return `<w:t>${escapeUTF8(value)}</w:t>`;
}

function copy(element: XmlElement, ...names: string[]): string {
  return `<${element.name}${names.map((name) => ` ${name}="${escapeUTF8(attribute(element, name) ?? '')}"`).join('')}/>`;
}

/** A text field's value is ordinary text. A check box and a drop-down list keep theirs in their settings. */
function formField(data: XmlElement | undefined): string {
  const box = child(data, 'w:checkBox');
  if (box) return text(isOn(box, child(box, 'w:checked') ? 'w:checked' : 'w:default') ? '☒' : '☐');
  const list = child(data, 'w:ddList');
  const chosen = children(list, 'w:listEntry')[
    numberSetting(list, 'w:result') ?? numberSetting(list, 'w:default') ?? 0
  ];
  return chosen ? text(attribute(chosen, 'w:val') ?? '') : '';
}
