import { AnnotationFlags, PDFDict, PDFName, PDFString, type PDFDocument } from '@cantoo/pdf-lib';
import { describe, expect, test } from 'vitest';
import { addSignatureField, appendRevision } from '../../scripts/examples/signing/sign-pdf.ts';
import { plainPdf, reportOf, signed } from './pdfs.ts';

type Change = (document: PDFDocument) => void;
type Rect = [number, number, number, number];

/** The fee is filled in and the start is left open. The seller has a field. */
const form = await plainPdf({
  change(document) {
    for (const [index, name] of ['Fee', 'Terms.Start', 'Fixed'].entries())
      document
        .getForm()
        .createTextField(name)
        .addToPage(document.getPage(0), { x: 40, y: 600 - 60 * index });
    document.getForm().getTextField('Fee').setText('100');
    document.getForm().getTextField('Fixed').enableReadOnly();
    document.getPage(0).drawLine({ start: { x: 220, y: 210 }, end: { x: 380, y: 210 } });
    addSignatureField(document, { name: 'Seller', rect: [40, 80, 200, 160] });
  },
});

const fieldOf = (document: PDFDocument, name: string) => document.getForm().getField(name).acroField.dict;
const fill = (name: string) => (document: PDFDocument) => document.getForm().getTextField(name).setText('900');
const nothing: Change = () => {};
const comment: Change = (document) => {
  const note = { Subtype: 'FreeText', Rect: [40, 690, 300, 730], Contents: PDFString.of('The fee is $900.') };
  document.getPage(0).node.addAnnot(document.context.register(document.context.obj(note)));
};
const newField = (rect: Rect, drawing: string) => (document: PDFDocument) => {
  addSignatureField(document, { name: 'Witness', rect });
  const look = document.context.stream(drawing, { Subtype: 'Form', BBox: [0, 0, 100, 100] });
  fieldOf(document, 'Witness').set(PDFName.of('AP'), document.context.obj({ N: document.context.register(look) }));
};
const OVER_FEE: Rect = [140, 690, 230, 730];

const certifies = (level: number) => `/Reference [<< /TransformMethod /DocMDP /TransformParams << /P ${level} >> >>]`;
const locks = (lock: string) => `/Reference [<< /TransformMethod /FieldMDP /TransformParams << ${lock} >> >>]`;

async function countersigned(change: Change, entries?: string, pdf: Buffer = form) {
  let file = await appendRevision(await signed({ entries }, pdf), change);
  if (file.includes('<FEFF005700690074006E006500730073>')) file = await signed({ field: { name: 'Witness' } }, file);
  const { verdict, digital } = await reportOf(await signed({ field: { name: 'Seller' } }, file));
  const { laterChanges, problem } = digital.find(({ field }) => field === 'Buyer')!;
  return { verdict, laterChanges, problem };
}

describe('before a countersignature', () => {
  test.each<[string, Change, string]>([
    ['nothing changes', nothing, 'signatures'],
    ['an open field is filled in', fill('Terms.Start'), 'fields'],
    ['a field is made read-only', (document) => document.getForm().getField('Fee').enableReadOnly(), 'signatures'],
    ['a witness signs on white, over a line', newField([220, 200, 380, 250], '1 g 0 0 100 100 re f'), 'signatures'],
    ['a witness signs across the print', newField(OVER_FEE, '0 0 m 30 90 60 10 100 80 c S'), 'signatures'],
  ])('%s, and the file is signed', async (_, change, laterChanges) => {
    expect(await countersigned(change)).toEqual({ verdict: 'signed', laterChanges });
  });

  const redraw: Change = (document) => {
    const widget = document.getForm().getField('Fee').acroField.getWidgets()[0]!;
    widget.setNormalAppearance(document.context.register(document.context.formXObject([], { BBox: [0, 0, 9, 9] })));
  };

  test.each<[string, Change, string]>([
    ['a comment is added', comment, 'Comments'],
    ['a value is changed', fill('Fee'), '"Fee"'],
    ['a read-only field is filled in', fill('Fixed'), '"Fixed"'],
    ['a field is drawn anew with its old value', redraw, '"Fee"'],
    ['a text field is added', (doc) => doc.getForm().createTextField('Extra').addToPage(doc.getPage(0)), '"Extra"'],
    [
      "the seller's field grows",
      (doc) => fieldOf(doc, 'Seller').set(PDFName.of('Rect'), doc.context.obj([40, 80, 200, 730])),
      '"Seller"',
    ],
    ['a signature paints the fee white', newField(OVER_FEE, '1 g 0 0 100 100 re f'), 'covers part of page 1'],
    ['a signature paints the fee black', newField(OVER_FEE, '0 0 100 100 re f'), 'covers part of page 1'],
    ['a signature takes half the page', newField([0, 0, 400, 400], ''), 'covers part of page 1'],
  ])('%s, and the file needs review', async (_, change, cause) => {
    const problem = expect.stringContaining(cause);
    expect(await countersigned(change)).toEqual({ verdict: 'review', laterChanges: 'annotations', problem });
  });
});

test('a field that is filled in and not signed for needs review', async () => {
  const both = await signed({ field: { name: 'Seller' } }, await signed({}, form));
  expect((await reportOf(await appendRevision(both, fill('Terms.Start')))).verdict).toBe('review');
});

describe('after the last signature', () => {
  const once = signed({}, form);
  const after = async (change: Change, pdf = once) => {
    const { verdict, digital } = await reportOf(await appendRevision(await pdf, change));
    return [verdict, digital[0]!.laterChanges];
  };
  const drawSeller = (drawing: string) => (document: PDFDocument) => {
    const look = document.context.stream(drawing, { Subtype: 'Form', BBox: [0, 0, 100, 100] });
    fieldOf(document, 'Seller').set(PDFName.of('AP'), document.context.obj({ N: document.context.register(look) }));
  };
  const BAR = '10 40 60 10 re f';
  const onPaperOnly: Change = (document) => {
    document.getForm().createTextField('Extra').addToPage(document.getPage(0));
    const [widget] = document.getForm().getField('Extra').acroField.getWidgets();
    widget!.setFlags(AnnotationFlags.Print | AnnotationFlags.NoView);
  };

  test.each<[string, Change]>([
    ['an empty signature field is drawn in', drawSeller(BAR)],
    ['a new signature field draws without being signed', newField([220, 300, 380, 350], BAR)],
    ['a field is added that shows only on paper', onPaperOnly],
  ])('%s, and the file needs review', async (_, change) => {
    expect(await after(change)).toEqual(['review', 'annotations']);
  });

  test('a blank look for an empty signature field is no change', async () => {
    expect(await after(drawSeller('% DSBlank'))).toEqual(['partly-signed', 'signatures']);
  });

  test.each(['P', 'Parent', 'Length'])('a drawing that is named %s cannot be swapped', async (name) => {
    const draws = (drawing: string) => (document: PDFDocument) => {
      const look = document.context.stream(drawing, { Subtype: 'Form', BBox: [0, 0, 100, 100] });
      const resources = document.getPage(0).node.Resources()!;
      resources.set(PDFName.XObject, document.context.obj({ [name]: document.context.register(look) }));
    };
    expect(await after(draws(BAR), signed({}, await plainPdf({ change: draws('') })))).toEqual(['review', 'pages']);
  });
});

describe('a signature field with two widgets', () => {
  function addTwice(document: PDFDocument) {
    const { context } = document;
    const field = context.nextRef();
    const kids = document.getPages().map((page) => {
      const widget = context.register(context.obj({ Subtype: 'Widget', Rect: [220, 80, 380, 160], Parent: field }));
      page.node.set(PDFName.Annots, context.obj([...(page.node.Annots()?.asArray() ?? []), widget]));
      return widget;
    });
    context.assign(field, context.obj({ FT: 'Sig', T: PDFString.of('Seller'), Kids: kids }));
    document.catalog.getOrCreateAcroForm().addField(field);
  }
  const offered = () => plainPdf({ change: addTwice });

  test('is one empty field', async () => {
    expect((await reportOf(await offered())).emptyFields).toEqual([{ name: 'Seller', page: 1 }]);
  });

  test('is one signature where it was offered', async () => {
    expect(await countersigned(nothing, undefined, await offered())).toEqual({
      verdict: 'signed',
      laterChanges: 'signatures',
    });
  });

  test('needs review where it was added', async () => {
    expect(await countersigned(addTwice, undefined, await plainPdf())).toMatchObject({
      verdict: 'review',
      problem: 'The field "Seller" was added, changed or removed after signing.',
    });
  });
});

describe('permissions', () => {
  const start = fill('Terms.Start');

  test.each<[string, Change, string?]>([
    [certifies(1), nothing, 'The certification forbids the later change to the field "Seller".'],
    [certifies(2), start],
    [certifies(2), comment, 'The certification forbids the later change to comments or fields.'],
    [certifies(2), newField([220, 200, 380, 250], ''), 'The certification forbids the new field "Witness".'],
    [certifies(3), comment, 'Comments or links were added, changed or removed after signing.'],
    [locks('/Action /Include /Fields [(Fee)]'), start],
    [locks('/Action /Include /Fields [(Terms)]'), start, 'locks the field "Terms.Start"'],
    [locks('/Action /Exclude /Fields [(Seller) (Terms.Start)]'), start],
    [locks('/Action /Exclude /Fields [(Seller)]'), start, 'locks the field "Terms.Start"'],
    [locks('/Action /All'), nothing, 'locks the field "Seller"'],
  ])('%s, case %#', async (entries, change, cause) => {
    expect(await countersigned(change, entries)).toMatchObject(
      cause ? { verdict: 'review', problem: expect.stringContaining(cause) } : { verdict: 'signed' },
    );
  });

  test("a field's own lock counts", async () => {
    const locking = await appendRevision(form, (document) => {
      addSignatureField(document, { name: 'Buyer' });
      fieldOf(document, 'Buyer').set(PDFName.of('Lock'), document.context.obj({ Action: 'Include', Fields: [], P: 1 }));
    });
    expect((await countersigned(nothing, undefined, locking)).problem).toContain('lock forbids');
  });

  test('a later revision cannot take a certification back', async () => {
    const lift: Change = (doc) =>
      fieldOf(doc, 'Buyer').lookup(PDFName.of('V'), PDFDict).delete(PDFName.of('Reference'));
    expect((await countersigned(lift, certifies(1))).problem).toContain('certification forbids');
  });
});

describe('objects are those that the cross-reference table names', async () => {
  const once = await signed();
  const text = once.toString('latin1');
  const [page, number] = /(\d+) 0 obj\s*<<\s*\/Type \/Page\s.*?endobj\n/s.exec(text)!;
  const cropped = page.replace('400 800', '400 600');
  const trailer = text.slice(text.lastIndexOf('trailer')).replace(/\/Prev \d+|startxref.*/gs, '');
  const previous = /(\d+)\s*%%EOF\s*$/.exec(text)![1];

  /** Appends both objects, and names the first in the table. */
  function withPages(named: string, unnamed: string) {
    const body = `${text}\n${named}${unnamed}`;
    const table = `xref\n${number} 1\n${String(text.length + 1).padStart(10, '0')} 00000 n \n`;
    return Buffer.from(
      `${body}${table}${trailer.replace('<<', `<< /Prev ${previous}`)}startxref\n${body.length}\n%%EOF\n`,
      'latin1',
    );
  }

  test('so a decoy that comes later hides no change', async () => {
    expect(await reportOf(withPages(cropped, page))).toMatchObject({
      verdict: 'review',
      digital: [{ laterChanges: 'pages' }],
    });
  });

  test('and an object that no viewer reads is no change', async () => {
    expect((await reportOf(withPages(page, cropped))).verdict).toBe('signed');
  });
});
