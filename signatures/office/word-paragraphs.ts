import { EMU_PER_INCH } from '../../formats/office/drawing/figures.ts';
import type { OfficePackage } from '../../formats/office/package.ts';
import { attribute, child, children, descendants, prune, type XmlElement } from '../../formats/office/xml.ts';

/** What finding signatures needs of a paragraph in Word. */
export interface Paragraph {
  /** By the page breaks that the file stores. */
  page: number;
  /** With `_` for what is drawn as a line, and `IN_LINE` for each picture in the line. */
  text: string;
  drawings: Drawing[];
  cell?: { table: XmlElement; row: number; column: number };
}

export interface Drawing {
  element: XmlElement;
  /** Where it stands in the paragraph's text. */
  offset: number;
  /** Of a drawing that floats over the text: how far it is from the left margin, in inches. */
  floatsAt?: number;
}

export const IN_LINE = '\ufffc';
export const DRAWN_LINE = '_'.repeat(20);

export async function paragraphsOf(part: string, office: OfficePackage): Promise<Paragraph[]> {
  const paragraphs: Paragraph[] = [];
  // Word notes where it last broke each page. Other programs store only the breaks that were asked for.
  const breaks = { noted: 0, asked: 0 };
  function take(element: XmlElement, ancestors: readonly XmlElement[]): boolean {
    if (element.name === 'w:lastRenderedPageBreak') breaks.noted++;
    if (element.name === 'w:br' && attribute(element, 'w:type') === 'page') breaks.asked++;
    if (element.name !== 'w:p') return false;
    const [table, row, cell] = ['w:tbl', 'w:tr', 'w:tc'].map((name) =>
      ancestors.findLast((each) => each.name === name),
    );
    paragraphs.push({
      page: 1 + Math.max(breaks.noted, breaks.asked),
      ...contentOf(element, cell),
      ...(table && { cell: { table, row: table.children.length, column: children(row, 'w:tc').length } }),
    });
    return true;
  }
  await office.xml(part, take, { inkAsPicture: true });
  return paragraphs;
}

function contentOf(paragraph: XmlElement, cell: XmlElement | undefined): Pick<Paragraph, 'text' | 'drawings'> {
  prune(paragraph, ({ name }) => name === 'w:del' || name === 'w:moveFrom');
  const stops = children(child(paragraph, 'w:pPr', 'w:tabs'), 'w:tab');
  const drawings: Drawing[] = [];
  let text = '';
  let tabs = 0;
  for (const run of descendants(paragraph, 'w:r')) {
    const isUnderlined = isOn(child(run, 'w:rPr', 'w:u'));
    for (const piece of run.children) {
      if (piece.name === 'w:t') text += isUnderlined ? piece.text.replace(/\s{6,}/g, DRAWN_LINE) : piece.text;
      if (piece.name === 'w:br') text += '\n';
      if (piece.name === 'w:tab')
        text += attribute(stops[tabs++], 'w:leader') === 'underscore' || isUnderlined ? DRAWN_LINE : '\t';
      if (piece.name !== 'w:drawing' && piece.name !== 'w:pict') continue;
      const anchor = child(piece, 'wp:anchor');
      const floatsAt = anchor && Number(child(anchor, 'wp:positionH', 'wp:posOffset')?.text ?? 0) / EMU_PER_INCH;
      drawings.push({ element: piece, offset: text.length, floatsAt });
      if (!anchor) text += IN_LINE;
    }
  }
  const borders = child(paragraph, 'w:pPr', 'w:pBdr') ?? child(cell, 'w:tcPr', 'w:tcBorders');
  const isRuled = isOn(child(borders, 'w:bottom')) && !isOn(child(borders, 'w:top'));
  return { text: isRuled && /^[\s\ufffc]*$/.test(text) ? text + DRAWN_LINE : text, drawings };
}

function isOn(style: XmlElement | undefined): boolean {
  return style !== undefined && !['none', 'nil'].includes(attribute(style, 'w:val') ?? '');
}
