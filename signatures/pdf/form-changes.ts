import { PDFArray, PDFNull, type PDFDict, type PDFObject } from '@cantoo/pdf-lib';
import { groupBy } from '../../core/collections.ts';
import type { Box } from '../../core/page-model.ts';
import { allEqual } from './equal-objects.ts';
import { fieldName, formLeaves, isSignature, isSignatureField, isTimestamp, isWidget, visibleBox } from './fields.ts';
import { entry, inherited, nameOf, numberOf, textOf } from './objects.ts';
import { annotationsOf, type Revision } from './revision.ts';

const READ_ONLY_FLAG = 1;
const PUSH_BUTTON_FLAG = 2 ** 16;
/** Flags are left out, since signing makes the fields that it locks read-only. */
const WIDGET_LOOK = ['AP', 'AS', 'MK', 'DA', 'Opt', 'OC'];
/** In fractions of the page. Programs round a rectangle when they write it again. */
const SAME_PLACE = 0.002;
/** The name under which the data of an XFA form counts as a field. */
const XFA_DATA = 'XFA';

export interface ShownWidget {
  name: string;
  page: number;
  box: Box;
}

/** Fields by their full names. */
export interface FormChanges {
  /** The signed revision left them open, and now they have a value. */
  filled: string[];
  /** They have been given a signature that is no timestamp. */
  signed: string[];
  /** Any other change that shows: a value that was there, a field that moved or went, a new one that is not for a signature. */
  altered: string[];
  /** Where new signature fields are shown. */
  newWidgets: ShownWidget[];
  /** Where signature fields are new or drawn anew, although nobody has signed them. */
  unsignedWidgets: ShownWidget[];
}

interface Field {
  node: PDFDict;
  shown: (ShownWidget & { widget: PDFDict })[];
}

export function formChanges(signed: Revision, current: Revision): FormChanges {
  const [before, after] = [fieldsOf(signed), fieldsOf(current)];
  const changes: FormChanges = { filled: [], signed: [], altered: [], newWidgets: [], unsignedWidgets: [] };
  for (const [name, { shown }] of before) if (!after.has(name) && shown.length > 0) changes.altered.push(name);

  for (const [name, field] of after) {
    const earlier = before.get(name);
    const value = inherited(field.node, 'V');
    const isForSignature = isSignatureField(field.node);
    const isSigned = isForSignature && isSignature(value) && !isTimestamp(value);
    if (isSigned && (!earlier || isEmpty(earlier))) changes.signed.push(name);

    if (!earlier) {
      // A signature has one place. A second widget draws something elsewhere in its name.
      if (field.shown.length > (isForSignature ? 1 : 0)) changes.altered.push(name);
      else changes.newWidgets.push(...field.shown);
      if (isForSignature && !isSigned) changes.unsignedWidgets.push(...field.shown);
    } else if (!isInSamePlace(earlier, field) || isForSignature !== isSignatureField(earlier.node)) {
      changes.altered.push(name);
    } else if (!allEqual(looksOf(earlier), looksOf(field))) {
      if (!isOffered(earlier) && field.shown.length > 0) changes.altered.push(name);
      else if (!isForSignature) changes.filled.push(name);
      else if (!isSigned) changes.unsignedWidgets.push(...field.shown);
    }
  }
  const xfaOf = ({ catalog }: Revision) => [entry(entry(catalog, 'AcroForm'), 'XFA')];
  if (!allEqual(xfaOf(signed), xfaOf(current)))
    changes[changes.filled.length + changes.signed.length > 0 ? 'filled' : 'altered'].push(XFA_DATA);
  return changes;
}

function fieldsOf({ catalog, pages }: Revision): Map<string, Field> {
  const widgets = pages.flatMap((page, index) =>
    annotationsOf(page)
      .filter(isWidget)
      .map((widget) => ({ widget, name: fieldName(widget), page: index + 1, box: visibleBox(widget, page) })),
  );
  const fields = new Map(formLeaves(catalog).map((node): [string, Field] => [fieldName(node), { node, shown: [] }]));
  for (const [name, own] of groupBy(widgets, ({ name }) => name)) {
    const shown = own.flatMap(({ box, ...rest }) => (box ? [{ ...rest, box }] : []));
    fields.set(name, { node: fields.get(name)?.node ?? own[0]!.widget, shown });
  }
  return fields;
}

function isInSamePlace(before: Field, after: Field): boolean {
  return (
    before.shown.length === after.shown.length &&
    before.shown.every(({ page, box }, index) => {
      const now = after.shown[index]!;
      return page === now.page && box.every((edge, side) => Math.abs(edge - now.box[side]!) < SAME_PLACE);
    })
  );
}

function looksOf({ node, shown }: Field): (PDFObject | undefined)[] {
  // A signature's dictionary may refer to the whole document, so its value stands for it.
  const valueOf = (each: PDFDict) => entry(inherited(each, 'V'), 'Contents') ?? inherited(each, 'V');
  return [
    valueOf(node),
    ...shown.flatMap(({ widget }) => [valueOf(widget), ...WIDGET_LOOK.map((key) => inherited(widget, key))]),
  ];
}

function isEmpty({ node, shown }: Field): boolean {
  return [node, ...shown.map(({ widget }) => widget)].every((each) => {
    const value = inherited(each, 'V');
    if (isSignatureField(each)) return !isSignature(value);
    if (value instanceof PDFArray) return value.size() === 0;
    return (
      value === undefined ||
      value === PDFNull ||
      ['', 'Off'].includes(nameOf(value) ?? '-') ||
      textOf(value)?.trim() === ''
    );
  });
}

/** Whether the signer left it for someone else to fill in. */
function isOffered(field: Field): boolean {
  return isEmpty(field) && !(numberOf(inherited(field.node, 'Ff')) & (READ_ONLY_FLAG | PUSH_BUTTON_FLAG));
}
