import { PDFDocument, PDFHexString, PDFInvalidObject, PDFName, PDFString, type PDFRef } from '@cantoo/pdf-lib';

const BLANK_VALUE = `<${'0'.repeat(8192)}>`;
const BLANK_RANGE = `[0${' '.repeat(40)}]`;
const PRINTED_AND_LOCKED = 132;
const HAS_SIGNATURES_APPEND_ONLY = 3;

export interface FieldPlace {
  name: string;
  /** From 1. */
  page?: number;
  /** In points from the bottom left. Without it the field is invisible. */
  rect?: [x0: number, y0: number, x1: number, y1: number];
}

export interface Signing {
  field: FieldPlace;
  time: Date;
  /** Gives the signature value for the signed bytes. */
  sign(content: Buffer): Promise<Buffer>;
  /** Of the signature dictionary, in PDF syntax. */
  entries?: string;
  /** The offsets and lengths to sign, given those that leave out only the value. */
  byteRange?(whole: [number, number, number, number]): number[];
}

export function addSignatureField(document: PDFDocument, place: FieldPlace, value?: PDFRef): void {
  const { context, catalog } = document;
  const page = document.getPage((place.page ?? 1) - 1);
  const [x0, y0, x1, y1] = place.rect ?? [0, 0, 0, 0];
  const widget = context.register(
    context.obj({
      Type: 'Annot',
      Subtype: 'Widget',
      FT: 'Sig',
      T: PDFHexString.fromText(place.name),
      Rect: [x0, y0, x1, y1],
      AP: { N: context.register(context.formXObject([], { BBox: [0, 0, x1 - x0, y1 - y0] })) },
      F: PRINTED_AND_LOCKED,
      P: page.ref,
      V: value,
    }),
  );
  // pdf-lib's `addAnnot` also rewrites the page's content, which earlier signers did not sign.
  page.node.set(PDFName.Annots, context.obj([...(page.node.Annots()?.asArray() ?? []), widget]));
  const form = catalog.getOrCreateAcroForm();
  form.addField(widget);
  if (value) form.dict.set(PDFName.of('SigFlags'), context.obj(HAS_SIGNATURES_APPEND_ONLY));
}

/** Changes a PDF by appending to it, which keeps earlier signatures intact. */
export async function appendRevision(pdf: Buffer, change: (document: PDFDocument) => void): Promise<Buffer> {
  const document = await PDFDocument.load(pdf, { forIncrementalUpdate: true, updateMetadata: false });
  change(document);
  return Buffer.from(await document.save({ useObjectStreams: false, updateFieldAppearances: false }));
}

export async function signPdf(pdf: Buffer, signing: Signing): Promise<Buffer> {
  return fillSignature(await appendRevision(pdf, (document) => addBlankSignature(document, signing)), signing);
}

export function addBlankSignature(document: PDFDocument, signing: Signing): void {
  const { field, time, entries = '/Type /Sig /SubFilter /adbe.pkcs7.detached' } = signing;
  // Written as raw text, so that the blanks keep their width.
  const dictionary = `<< ${entries} /Filter /Adobe.PPKLite /M ${PDFString.fromDate(time).toString()}
/ByteRange ${BLANK_RANGE} /Contents ${BLANK_VALUE} >>`;
  const value = document.context.register(PDFInvalidObject.of(Buffer.from(dictionary)));
  const offered = document.catalog.getAcroForm()?.getAllFields().find(([each]) => each.getFullyQualifiedName() === field.name);
  if (offered) offered[0].dict.set(PDFName.of('V'), value);
  else addSignatureField(document, field, value);
}

export async function fillSignature(pdf: Buffer, signing: Signing): Promise<Buffer> {
  const signed = Buffer.from(pdf);
  const valueStart = signed.lastIndexOf(BLANK_VALUE);
  const valueEnd = valueStart + BLANK_VALUE.length;
  const whole: [number, number, number, number] = [0, valueStart, valueEnd, signed.length - valueEnd];
  const range = signing.byteRange?.(whole) ?? whole;
  signed.write(`[${range.join(' ')}`, signed.lastIndexOf(BLANK_RANGE), 'latin1');

  const parts = range.flatMap((start, at) => (at % 2 ? [] : signed.subarray(start, start + range[at + 1]!)));
  const value = (await signing.sign(Buffer.concat(parts))).toString('hex');
  if (value.length > BLANK_VALUE.length - 2) throw new Error('The signature does not fit the room kept for it.');
  signed.write(value, valueStart + 1, 'latin1');
  return signed;
}
