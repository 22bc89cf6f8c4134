import { PDFDict, type PDFObject } from '@cantoo/pdf-lib';
import type { Box } from '../../core/page-model.ts';
import { toBox, turnedBox } from '../../core/geometry.ts';
import { dictsOf, entry, inherited, itemsOf, lineage, nameOf, numberOf, textOf, treeNodes } from './objects.ts';
import { annotationsOf, type Revision } from './revision.ts';

const HIDDEN_FLAG = 2;
const PRINT_FLAG = 4;
const NO_VIEW_FLAG = 32;

export interface SignatureField {
  /** With the names of its parents, as `Tenant.Signature`. */
  name: string;
  /** Says which fields its signature locks. */
  lock?: PDFObject;
  /** The signature dictionary; absent in an empty field. */
  value?: PDFDict;
  page?: number;
  /** Absent when the field is invisible. */
  box?: Box;
}

export function isSignatureField(node: PDFDict): boolean {
  return nameOf(inherited(node, 'FT')) === 'Sig';
}

export function isWidget(annotation: PDFDict): boolean {
  const subtype = nameOf(entry(annotation, 'Subtype'));
  return subtype === 'Widget' || (subtype === undefined && inherited(annotation, 'FT') !== undefined);
}

export function fieldName(node: PDFDict): string {
  return lineage(node)
    .flatMap((part) => textOf(entry(part, 'T')) ?? [])
    .reverse()
    .join('.');
}

/** The ends of the form's tree, each of which is a field or one of a field's widgets. */
export function formLeaves(catalog: PDFDict): PDFDict[] {
  const nodes = treeNodes(dictsOf(entry(entry(catalog, 'AcroForm'), 'Fields')));
  return nodes.filter((node) => dictsOf(entry(node, 'Kids')).length === 0);
}

/** Pages are searched as well as the form, since tools that merge PDFs keep the widgets and drop the form. */
export function signatureFields({ catalog, pages }: Revision): SignatureField[] {
  const fields = new Map<PDFDict, SignatureField>();
  const fieldOf = (widget: PDFDict): SignatureField => {
    const node = lineage(widget).find((each) => entry(each, 'T')) ?? widget;
    const value = inherited(widget, 'V');
    const field = fields.get(node) ?? {
      name: fieldName(widget),
      lock: inherited(widget, 'Lock'),
      ...(isSignature(value) && { value }),
    };
    fields.set(node, field);
    return field;
  };

  for (const node of formLeaves(catalog).filter(isSignatureField)) fieldOf(node);
  for (const [index, page] of pages.entries()) {
    for (const widget of annotationsOf(page).filter(isSignatureField)) {
      const field = fieldOf(widget);
      const box = visibleBox(widget, page);
      if (!field.page || (box && !field.box)) Object.assign(field, { page: index + 1, box });
    }
  }
  return [...fields.values()];
}

export function isSignature(value: PDFObject | undefined): value is PDFDict {
  return value instanceof PDFDict && Boolean(entry(value, 'Contents') ?? entry(value, 'ByteRange'));
}

export function isTimestamp(signature: PDFObject | undefined): boolean {
  return nameOf(entry(signature, 'SubFilter')) === 'ETSI.RFC3161';
}

export function visibleBox(widget: PDFDict, page: PDFDict): Box | undefined {
  const rect = rectangle(entry(widget, 'Rect'));
  const view = rectangle(inherited(page, 'CropBox')) ?? rectangle(inherited(page, 'MediaBox'));
  const flags = numberOf(entry(widget, 'F'));
  // What is kept off the screen may still show on paper.
  if (!rect || !view || flags & HIDDEN_FLAG || (flags & NO_VIEW_FLAG && !(flags & PRINT_FLAG))) return undefined;

  const fromTopLeft = { x0: rect[0] - view[0], y0: view[3] - rect[3], x1: rect[2] - view[0], y1: view[3] - rect[1] };
  const clockwiseTurns = (numberOf(inherited(page, 'Rotate')) / 90) & 3;
  const box = turnedBox(
    toBox(fromTopLeft, { width: view[2] - view[0], height: view[3] - view[1] }),
    90 * clockwiseTurns,
  );
  return box[0] < box[2] && box[1] < box[3] ? box : undefined;
}

/** PDF gives any two opposite corners. */
function rectangle(array: PDFObject | undefined): Box | undefined {
  const corners = itemsOf(array).map(numberOf);
  if (corners.length !== 4 || corners.some(Number.isNaN)) return undefined;
  const [x0, y0, x1, y1] = corners as Box;
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}
